"""The application: the only package that knows Scrapy, the settings or a terminal."""
