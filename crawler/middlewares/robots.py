"""Obey robots.txt, as RFC 9309 has it.

Scrapy's own middleware logs a traceback for every dead host, reads an error page as rules, and ignores Crawl-delay.
"""

import asyncio
from http import HTTPStatus

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.httpobj import urlparse_cached

from crawler.middlewares.base import Component
from crawler.middlewares.identity import ROBOT_NAME
from crawler.middlewares.losses import PageLost, loss_of

PARSED_BYTES = 500 * 1024  # what the RFC asks for
LARGEST_FILE = 5 * 2**20
LONGEST_CRAWL_DELAY = 10  # seconds; more would let one site use up a check's deadline
REMEMBERED_SITES = 10_000

# With these, the site did answer, but with nothing that can be read as rules.
_NO_RULES = ("redirects", "too_large", "bad_response", "bad_address")


class Robots(Component):
    """Asks each site once. A site that cannot be asked is not fetched from, and its pages are lost for that cause."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self._sites: LocalCache[str, asyncio.Task[Protego | PageLost]] = LocalCache(REMEMBERED_SITES)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        parts = urlparse_cached(request)
        site = f"{parts.scheme}://{parts.netloc}"
        if site not in self._sites:
            self._sites[site] = asyncio.ensure_future(self._rules(site))
        rules = await self._sites[site]
        if isinstance(rules, PageLost):
            raise PageLost(rules.cause, str(rules))
        if not rules.can_fetch(request.url, ROBOT_NAME):
            raise PageLost("robots", "the site's robots.txt forbids it")
        if delay := rules.crawl_delay(ROBOT_NAME):
            self._slow_down(parts.hostname or "", min(delay, LONGEST_CRAWL_DELAY))

    async def _rules(self, site: str) -> Protego | PageLost:
        meta = {"dont_obey_robotstxt": True, "download_maxsize": LARGEST_FILE}
        try:
            response = await self.crawler.engine.download_async(Request(f"{site}/robots.txt", NO_CALLBACK, meta=meta))
        except Exception as error:  # noqa: BLE001 - whatever it is, it is the site's, and becomes a loss
            loss = loss_of(error)
            return Protego.parse("") if loss.cause in _NO_RULES else loss
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return PageLost("http_error", f"the site answered HTTP {response.status} for its robots.txt")
        rules = response.body[:PARSED_BYTES] if response.status == HTTPStatus.OK else b""
        return Protego.parse(rules.decode("utf-8-sig", errors="replace"))

    def _slow_down(self, host: str, delay: float) -> None:
        downloader = self.crawler.engine.downloader
        if self.spider.ended or delay <= self.crawler.settings.getfloat("DOWNLOAD_DELAY"):
            return
        downloader.per_slot_settings[host] = {"concurrency": 1, "delay": delay, "jitter": 0}
        if slot := downloader.slots.get(host):
            slot.concurrency, slot.delay, slot.jitter = 1, delay, 0
