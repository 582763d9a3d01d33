"""Obey robots.txt, as RFC 9309 has it.

Scrapy's own middleware logs a traceback for every dead host, reads an error page as rules, and ignores Crawl-delay.
"""

import asyncio
import time
from http import HTTPStatus
from typing import NamedTuple

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.httpobj import urlparse_cached

from crawler.fetching.component import Component
from crawler.fetching.errors import FetchError, as_fetch_error
from crawler.fetching.meta import RENDERED_HOST
from crawler.fetching.spider import ROBOT_NAME
from crawler.middlewares.throttle import ThrottleMiddleware
from detection.messages import Message

PARSED_BYTES = 500 * 1024  # what the RFC asks for
LARGEST_FILE = 5 * 2**20
REMEMBERED_SITES = 10_000
RULES_LAST = 24 * 60 * 60  # seconds
FAILURE_LASTS = 120  # seconds; then the site is asked again, so that one bad moment does not lose it for a long crawl

# With these, the site did answer, but with nothing that can be read as rules.
_NO_RULES = ("redirects", "too_large", "bad_response", "bad_address")


class _Site(NamedTuple):
    origin: str
    for_page_at: str | None
    """The other host whose page in the browser is asking. The guard is stricter then, with robots.txt too."""


class RobotsTxtMiddleware(Component):
    """Asks each site once. A site that cannot be asked is not fetched from, and its pages are lost for that cause."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self._sites: LocalCache[_Site, tuple[float, asyncio.Task[Protego | FetchError]]] = LocalCache(REMEMBERED_SITES)
        self._throttle = ThrottleMiddleware(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        parts = urlparse_cached(request)
        page_host = request.meta.get(RENDERED_HOST)
        site = _Site(f"{parts.scheme}://{parts.netloc}", None if page_host == parts.hostname else page_host)
        rules = await self._remembered_rules(site)
        if isinstance(rules, FetchError):
            raise FetchError(rules.cause, str(rules))
        if not rules.can_fetch(request.url, ROBOT_NAME):
            raise FetchError("robots", Message("robots"))
        if delay := rules.crawl_delay(ROBOT_NAME):
            self._throttle.slow_down(request.url, delay)

    def _remembered_rules(self, site: _Site) -> asyncio.Task[Protego | FetchError]:
        if site in self._sites:
            asked_at, rules = self._sites[site]
            failed = rules.done() and isinstance(rules.result(), FetchError)
            if time.monotonic() - asked_at < (FAILURE_LASTS if failed else RULES_LAST):
                return rules
        rules = asyncio.ensure_future(self._rules(site))
        self._sites[site] = time.monotonic(), rules
        return rules

    async def _rules(self, site: _Site) -> Protego | FetchError:
        meta: dict[str, object] = {"dont_obey_robotstxt": True, "download_maxsize": LARGEST_FILE}
        if site.for_page_at:
            meta[RENDERED_HOST] = site.for_page_at
        try:
            response = await self.crawler.engine.download_async(
                Request(f"{site.origin}/robots.txt", NO_CALLBACK, meta=meta)
            )
        except Exception as error:  # noqa: BLE001 - whatever it is, it is the site's, and becomes a loss
            loss = as_fetch_error(error)
            return Protego.parse("") if loss.cause in _NO_RULES else loss
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return FetchError("http_error", Message("robots_error", status=response.status))
        rules = response.body[:PARSED_BYTES] if response.status == HTTPStatus.OK else b""
        return Protego.parse(rules.decode("utf-8-sig", errors="replace"))
