"""Scrapy commands that differ from the built-in ones."""
