"""The base of the middlewares, pipelines and extensions."""

from typing import Self, cast

from scrapy.crawler import Crawler

from crawler.fetching.spider import PageSpider


class Component:
    """A Scrapy component that is built from the crawler and serves its PageSpider."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.spider = cast(PageSpider, crawler.spider)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
