"""A file per search engine: build a request, read a reply. `searcher` sends the queries."""
