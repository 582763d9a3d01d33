"""The Scrapy commands that differ from the built-in ones. Scrapy finds them through COMMANDS_MODULE."""
