"""Portraits and groups of similar documents (Antonov, Bagley and Meshkov), and mirrors."""
