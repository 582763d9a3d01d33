"""Run one spider to its end, and say how it went: an exit code, and one line if it failed."""

import asyncio
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from crawler.cli.terminal import printable
from crawler.configuration import Configuration, environment
from crawler.exit_codes import ExitCode
from crawler.setting_names import refuse_unknown
from crawler.spiders.lifecycle import EXPECTED_ERRORS, StoppableSpider, verdict_on

logger = logging.getLogger(__name__)

# Scrapy's own settings that the docs offer. It would meet a bad value with a traceback, or halfway through a run.
_WHOLE_NUMBERS = {
    "CONCURRENT_REQUESTS": 1,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "DOWNLOAD_MAXSIZE": 1,
    "REDIRECT_MAX_TIMES": 0,
    "RETRY_TIMES": 0,
}
_NUMBERS = {"DOWNLOAD_DELAY": 0, "DOWNLOAD_TIMEOUT": 0.1}
_SWITCHES = ("DOWNLOAD_VERIFY_CERTIFICATES", "ROBOTSTXT_OBEY")
_LOG_LEVELS = ("ERROR", "DEBUG", "INFO", "WARNING", "CRITICAL")

# These parts of Scrapy catch an error in a callback, a pipeline or a signal handler, log it, and carry on.
_SWALLOWERS = ("scrapy.core.engine", "scrapy.core.scraper", "scrapy.utils.signal")
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
_FORCED_EXIT = 130  # what shells report for Ctrl-C


def run_spider(spider_class: type[Spider], configuration: Configuration, /, **arguments: Any) -> ExitCode:
    """Run a spider from any folder. A process can do so once, because Twisted's reactor does not restart."""
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings.set("SPIDER_MODULES", [], priority="project")
    settings.setdict(dict(configuration.values), priority="cmdline")
    return run_with_settings(spider_class, settings, arguments)


def run_with_settings(spider_class: type[Spider], settings: Settings, arguments: Mapping[str, Any]) -> ExitCode:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a title that the locale lacks must not fail the run
    try:
        _settle(settings)
        code, line = _crawl(spider_class, settings, arguments)
    except EXPECTED_ERRORS as error:
        code, line = verdict_on(error)
    if line:
        print(f"copytrail: {printable(line)}", file=sys.stderr)
        if settings.get("LOG_FILE"):
            logger.error("%s", printable(line))
    return code


def _settle(settings: Settings) -> None:
    """Refuse bad values, and write the good ones in the only spelling that Scrapy takes."""
    refuse_unknown(environment(), only_slips=True)
    refuse_unknown(set(map(str, settings)) - set(environment()))
    configuration = Configuration(settings)
    values: dict[str, Any] = {name: configuration.integer(name, least, least) for name, least in _WHOLE_NUMBERS.items()}
    values |= {name: configuration.number(name, least, least) for name, least in _NUMBERS.items()}
    values |= {name: configuration.switch(name, True) for name in _SWITCHES}
    values["LOG_LEVEL"] = configuration.choice("LOG_LEVEL", _LOG_LEVELS)
    for name, value in values.items():
        settings.set(name, value, priority=settings.getpriority(name) or 0)
    if settings.get("LOG_FILE"):
        settings.set("LOG_LEVEL", "INFO", priority="project")


def _crawl(spider_class: type[Spider], settings: Settings, arguments: Mapping[str, Any]) -> tuple[ExitCode, str | None]:
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider_class)
    crawl = process.crawl(crawler, **arguments)
    # Names are looked up in asyncio's threads. With its usual handful, a few slow names would hold up all the others.
    crawl.get_loop().set_default_executor(ThreadPoolExecutor(settings.getint("CONCURRENT_REQUESTS"), "look-up"))
    for name in _SWALLOWERS:
        logging.getLogger(name).setLevel(min(logging.ERROR, logging.getLevelNamesMapping()[settings["LOG_LEVEL"]]))
        logging.getLogger(name).addFilter(partial(_notice_error, crawler))
    # Each request leaves a burst of short-lived objects, and by default each burst has all the old ones searched.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    with _stopping_on_signals(crawler, crawl.get_loop()):
        process.start(install_signal_handlers=False)
    crawl.result()  # what kept the spider from being built
    spider = crawler.spider
    return (spider.exit_code, spider.error) if isinstance(spider, StoppableSpider) else (ExitCode.COMPLETE, None)


def _notice_error(crawler: Crawler, record: logging.LogRecord) -> bool:
    """Fail the run on an error that Scrapy only logs. Let it into the log if it is a fault in the program."""
    error = record.exc_info[1] if record.exc_info else None
    if record.levelno < logging.ERROR or error is None or not isinstance(crawler.spider, StoppableSpider):
        return True
    crawler.spider.fail(error)  # which logs a fault's traceback itself
    return False


@contextmanager
def _stopping_on_signals(crawler: Crawler, loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    """The first Ctrl-C or SIGTERM stops the spider, which still finishes its work on what it has. The second kills."""
    signalled = False

    def stop() -> None:
        if isinstance(crawler.spider, StoppableSpider):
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
