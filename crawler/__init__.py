"""What runs inside Scrapy: the spiders, and the engines, queries, middlewares and pipelines that they use."""
