"""Normalising with offsets, sentences, and the analysed form of a text."""
