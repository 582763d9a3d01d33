"""Every use of the private parts of Scrapy and scrapy-playwright.

pyproject.toml bounds both versions, and tests/crawler/fetching/test_private_api.py notices when one of these changes.
"""

import asyncio
import time
from typing import Any

from scrapy import Request
from scrapy.core.downloader import Downloader, Slot
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.utils.asyncio import call_later

from crawler.fetching.addresses import site_of
from crawler.fetching.meta import ENGINE, RENDERED_HOST

# These parts of Scrapy catch an error in a callback, a pipeline or a signal handler, log it, and carry on.
ERROR_LOGGERS = ("scrapy.core.engine", "scrapy.core.scraper", "scrapy.utils.signal")
# Its redirect and decompression middlewares tell their reasons only in words.
TOO_MANY_REDIRECTS, TOO_LARGE_UNPACKED = "max redirections", "DOWNLOAD_MAXSIZE"


class ProxyMiddleware(HttpProxyMiddleware):
    """Proxies from the environment. It reads `https_proxy=host:3128` as curl does, where Scrapy would speak TLS."""

    def _get_proxy(self, url: str, orig_type: str) -> tuple[bytes | None, str]:
        return super()._get_proxy(url, "http")


class SiteDownloader(Downloader):
    """Holds each site to its number of downloads at once, whatever asks for them.

    Scrapy counts a download only once its task has begun to run. So where no delay parts two downloads, it starts all
    that are queued before it has counted the first.
    """

    def get_slot_key(self, request: Request) -> str:
        """By the address alone. Scrapy would let a redirect keep the slot of the site that it came from."""
        return "engines" if request.meta.get(ENGINE) else site_of(request.url)

    def _process_queue(self, slot: Slot) -> None:
        while slot.queue and slot.free_transfer_slots() > 0:
            # A page in the browser has only seconds to load its scripts, so they go first and without the delay.
            turn = next((queued for queued in slot.queue if RENDERED_HOST in queued[0].meta), None)
            if turn is None:
                if slot.latercall:
                    return
                if slot.delay and (wait := slot.lastseen + slot.download_delay() - time.monotonic()) > 0:
                    slot.latercall = call_later(wait, self._latercall, slot)
                    return
                turn, slot.lastseen = slot.queue[0], time.monotonic()
            slot.queue.remove(turn)
            slot.transferring.add(turn[0])
            asyncio.ensure_future(self._wait_for_download(slot, *turn))  # noqa: RUF006 - what it awaits holds it


def slow_down(crawler: Crawler, url: str, delay: float) -> None:
    """Give the address's site one download at a time, this many seconds apart, unless it is slower already."""
    downloader, host = crawler.engine.downloader, site_of(url)
    if delay > downloader.per_slot_settings.get(host, {}).get("delay", crawler.settings["DOWNLOAD_DELAY"]):
        downloader.per_slot_settings[host] = {"concurrency": 1, "delay": delay, "jitter": 0}
        if slot := downloader.slots.get(host):
            slot.concurrency, slot.delay, slot.jitter = 1, delay, 0


def pause(crawler: Crawler, url: str, seconds: float) -> None:
    """Ask the site for no page for this long, not even for one that is queued. It must have been asked just now."""
    if slot := crawler.engine.downloader.slots.get(site_of(url)):
        slot.delay = slot.delay or 1e-6  # without one, the time is not looked at
        slot.lastseen = max(slot.lastseen, time.monotonic() + seconds)


def flush_download_queues(crawler: Crawler) -> None:
    """Release the requests that wait for their host's turn, which would otherwise end one delay apart."""
    for slot in crawler.engine.downloader.slots.values():
        slot.delay, slot.concurrency = 0, slot.concurrency + len(slot.active)
        slot.close()
        crawler.engine.downloader._process_queue(slot)


def pages_in_pipelines(crawler: Crawler) -> int:
    slot = crawler.engine.scraper.slot
    return len(slot.active) if slot else 0


async def launch_browser(handler: Any, options: dict[str, Any]) -> None:
    """Start scrapy-playwright's handler in mid-run. It expects to be built, and so launched, with the engine."""
    handler.config.launch_options = options
    # On Windows, Playwright runs in a thread with a loop of its own, since the reactor's cannot start a process.
    await handler._maybe_future_from_coro(handler._launch())
    await handler._maybe_future_from_coro(handler._maybe_launch_browser())


async def close_browser_context(handler: Any, name: str) -> None:
    if wrapper := handler.context_wrappers.get(name):
        await handler._maybe_future_from_coro(wrapper.context.close())
