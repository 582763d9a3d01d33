"""Storage only: documents, opaque keys and term counts. It knows no language."""
