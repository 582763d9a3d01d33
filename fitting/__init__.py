"""The scripts that make the shipped table of words and fit the scorers. They are no part of the product."""
