"""Every use of the private parts of Scrapy and scrapy-playwright.

pyproject.toml bounds both versions, and tests/crawler/fetching/test_private_api.py notices when one of these changes.
"""

import time
from typing import Any

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware

# These parts of Scrapy catch an error in a callback, a pipeline or a signal handler, log it, and carry on.
ERROR_LOGGERS = ("scrapy.core.engine", "scrapy.core.scraper", "scrapy.utils.signal")
# Its redirect and decompression middlewares tell their reasons only in words.
TOO_MANY_REDIRECTS, TOO_LARGE_UNPACKED = "max redirections", "DOWNLOAD_MAXSIZE"


class ProxyMiddleware(HttpProxyMiddleware):
    """Proxies from the environment. It reads `https_proxy=host:3128` as curl does, where Scrapy would speak TLS."""

    def _get_proxy(self, url: str, orig_type: str) -> tuple[bytes | None, str]:
        return super()._get_proxy(url, "http")


def slow_down(crawler: Crawler, host: str, delay: float) -> None:
    """Give the host one download at a time, this many seconds apart, unless it is slower already."""
    downloader = crawler.engine.downloader
    if delay > downloader.per_slot_settings.get(host, {}).get("delay", crawler.settings["DOWNLOAD_DELAY"]):
        downloader.per_slot_settings[host] = {"concurrency": 1, "delay": delay, "jitter": 0}
        if slot := downloader.slots.get(host):
            slot.concurrency, slot.delay, slot.jitter = 1, delay, 0


def pause(crawler: Crawler, host: str, seconds: float) -> None:
    """Send the host nothing for this long, not even what is queued for it. It must have been asked just now."""
    if slot := crawler.engine.downloader.slots.get(host):
        slot.delay = slot.delay or 1e-6  # without one, Scrapy does not look at the time
        slot.lastseen = max(slot.lastseen, time.monotonic() + seconds)


def flush_download_queues(crawler: Crawler) -> None:
    """Release the requests that wait for their host's turn, which would otherwise end one delay apart."""
    for slot in crawler.engine.downloader.slots.values():
        slot.delay = 0
        slot.close()
        crawler.engine.downloader._process_queue(slot)


def pages_in_pipelines(crawler: Crawler) -> int:
    slot = crawler.engine.scraper.slot
    return len(slot.active) if slot else 0


async def launch_browser(handler: Any, options: dict[str, Any]) -> None:
    """Start scrapy-playwright's handler in mid-run. It expects to be built, and so launched, with the engine."""
    handler.config.launch_options = options
    await handler._launch()
    await handler._maybe_launch_browser()


async def close_browser_context(handler: Any, name: str) -> None:
    if wrapper := handler.context_wrappers.get(name):
        await wrapper.context.close()
