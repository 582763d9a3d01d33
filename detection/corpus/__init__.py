"""The index as detection sees it: what is stored for a text, and how candidate sources are found."""
