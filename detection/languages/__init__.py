"""A file per language, and translation between them."""
