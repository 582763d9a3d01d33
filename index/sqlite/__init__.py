"""The embedded store: one SQLite file, with no set-up."""
