"""Run one spider to its end, in this process."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, cast

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from crawler.fetching.private_api import ERROR_LOGGERS
from crawler.fetching.spider import PageSpider
from detection.settings import Configuration

Spider = TypeVar("Spider", bound=PageSpider)

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
_FORCED_EXIT = 130  # what shells report for Ctrl-C


def run_spider(spider_class: type[Spider], configuration: Configuration, *context: Any, **arguments: Any) -> Spider:
    """Run the spider and return it, or raise what made it fail.

    A process can do this once, on its main thread, because Twisted's reactor does not restart.
    """
    settings = scrapy_settings(configuration)
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider_class)
    crawl = process.crawl(crawler, configuration, *context, **arguments)
    # Names are looked up in asyncio's threads. With its usual handful, a few slow names would hold up all the others.
    crawl.get_loop().set_default_executor(ThreadPoolExecutor(settings.getint("CONCURRENT_REQUESTS"), "look-up"))
    for name in ERROR_LOGGERS:
        logging.getLogger(name).setLevel(min(logging.ERROR, logging.getLevelNamesMapping()[settings["LOG_LEVEL"]]))
        logging.getLogger(name).addFilter(partial(_fail_on_error, crawler))
    # Each request leaves a burst of short-lived objects, and by default each burst has all the old ones searched.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    with _stopping_on_signals(crawler, crawl.get_loop()):
        process.start(install_signal_handlers=False)
    crawl.result()  # what kept the spider from being built
    spider = cast(Spider, crawler.spider)
    if spider.error:
        raise spider.error
    return spider


def scrapy_settings(configuration: Configuration) -> Settings:
    """The project's settings under the user's."""
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings.set("SPIDER_MODULES", [], priority="project")
    settings.set("LOG_LEVEL", "INFO" if "LOG_FILE" in configuration.scrapy_settings else "ERROR", priority="project")
    settings.setdict(dict(configuration.scrapy_settings), priority="cmdline")
    return settings


def _fail_on_error(crawler: Crawler, record: logging.LogRecord) -> bool:
    """A log filter that fails the run on an error which Scrapy would only log."""
    error = record.exc_info[1] if record.exc_info else None
    if record.levelno < logging.ERROR or error is None or not isinstance(crawler.spider, PageSpider):
        return True
    crawler.spider.fail(error)
    return False


@contextmanager
def _stopping_on_signals(crawler: Crawler, loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    """The first Ctrl-C or SIGTERM stops the spider, and what it has found is kept. The second ends the process."""
    signalled = False

    def stop() -> None:
        if isinstance(crawler.spider, PageSpider):
            crawler.spider.stop("interrupted")

    def on_signal(*_: object) -> None:
        nonlocal signalled
        if signalled:
            os._exit(_FORCED_EXIT)
        signalled = True
        loop.call_soon_threadsafe(stop)

    before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
