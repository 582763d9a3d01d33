"""Looking after the user's files and the index: finding, adding, removing, reindexing, export and import."""
