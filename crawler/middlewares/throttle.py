"""Go slower on a host that asks for it. The usual pace is DOWNLOAD_DELAY and CONCURRENT_REQUESTS_PER_DOMAIN."""

from http import HTTPStatus

from scrapy import Request
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawler.fetching.component import Component
from crawler.fetching.headers import retry_after
from crawler.fetching.meta import ENGINE, RENDERED_HOST
from crawler.fetching.private_api import slow_down

LONGEST_DELAY = 10  # seconds; more would let one site use up a check's deadline
UNSTATED_DELAY = 2  # after a 429 that does not say how long to wait


class ThrottleMiddleware(Component):
    """Slows a host for the rest of the run after HTTP 429, and tries the page again if the wait is short."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status != HTTPStatus.TOO_MANY_REQUESTS or request.meta.get(ENGINE):
            return response
        seconds = retry_after(response, UNSTATED_DELAY)
        self.slow_down(urlparse_cached(request).hostname or "", seconds)
        if seconds > LONGEST_DELAY or RENDERED_HOST in request.meta:
            return response
        return get_retry_request(request, spider=self.spider, reason="429") or response

    def slow_down(self, host: str, seconds: float) -> None:
        if not self.spider.ended:
            slow_down(self.crawler, host, min(seconds, LONGEST_DELAY))
