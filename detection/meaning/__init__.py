"""Text as vectors, by a multilingual sentence model. Only this package needs the `semantic` extra."""
