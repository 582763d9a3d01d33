"""Harvest a repository by OAI-PMH: list its records, and go from each to its full text."""
