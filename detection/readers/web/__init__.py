"""Fetched pages: their main text, or the reason why they have none."""
