"""Go slower on a host that asks for it. The usual pace is DOWNLOAD_DELAY and CONCURRENT_REQUESTS_PER_DOMAIN."""

import math
import time
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawler.fetching.component import Component
from crawler.fetching.errors import FetchError
from crawler.fetching.headers import retry_after
from crawler.fetching.meta import ENGINE, RENDERED_HOST
from crawler.fetching.private_api import pause, slow_down
from detection.messages import Message

LONGEST_DELAY = 10  # seconds; more would let one site use up a check's deadline
UNSTATED_DELAY = 2  # after a 429 that does not say how long to wait


class ThrottleMiddleware(Component):
    """Leaves a site alone for as long as its `Retry-After` asks, and slows it for the rest of the run after HTTP 429.

    If the spider can wait that long, the page is tried again. If not, the site's pages are lost until the time is up.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._closed_until: dict[str, tuple[float, int]] = {}

    def process_request(self, request: Request) -> None:
        until, status = self._closed_until.get(urlparse_cached(request).netloc, (0, 0))
        if (seconds := until - time.monotonic()) > 0 and not request.meta.get(ENGINE):
            raise _turned_away(status, seconds)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        is_limited = response.status == HTTPStatus.TOO_MANY_REQUESTS
        if request.meta.get(ENGINE) or not (is_limited or response.status == HTTPStatus.SERVICE_UNAVAILABLE):
            return response
        seconds, parts = retry_after(response, UNSTATED_DELAY if is_limited else 0), urlparse_cached(request)
        if is_limited:
            self.slow_down(request.url, seconds)
        if RENDERED_HOST in request.meta:
            return response
        if seconds > self.spider.longest_wait:
            self._closed_until[parts.netloc] = time.monotonic() + seconds, response.status
            raise _turned_away(response.status, seconds)
        if seconds and not self.spider.ended:
            pause(self.crawler, request.url, seconds)
        return get_retry_request(request, spider=self.spider, reason=str(response.status)) or response

    def slow_down(self, url: str, seconds: float) -> None:
        if not self.spider.ended:
            slow_down(self.crawler, url, min(seconds, LONGEST_DELAY))


def _turned_away(status: int, seconds: float) -> FetchError:
    return FetchError("rate_limited", Message("come_back_later", status=status, minutes=math.ceil(seconds / 60)))
