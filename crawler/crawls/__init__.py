"""The parts of the corpus spider: what to crawl, where it starts, and the frontier that remembers how far it got."""
