"""From a text to its words, terms and sentences, each with its offsets in the original."""
