"""The `copytrail` and `scrapy crawl` commands: arguments in, text and an exit code out."""
