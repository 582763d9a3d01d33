"""A plain library: text in, report out. It never touches the network."""
