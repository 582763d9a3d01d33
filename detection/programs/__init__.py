"""Programs: their languages, their tokens, where they stand in a document, and what every program has."""
