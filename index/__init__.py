"""Storage: documents, opaque keys and term counts, in SQLite or on a search server. It knows no language."""
