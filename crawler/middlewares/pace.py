"""Go slower on a host that asks for it. The usual pace is DOWNLOAD_DELAY and CONCURRENT_REQUESTS_PER_DOMAIN."""

from http import HTTPStatus

from scrapy import Request
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawler.middlewares.base import Component
from crawler.middlewares.marks import ENGINE, RENDERED_HOST

LONGEST_DELAY = 10  # seconds; more would let one site use up a check's deadline
UNSTATED_DELAY = 2  # after a 429 that does not say how long to wait


class Pace(Component):
    """After HTTP 429 the host stays slowed for the run, and the page is tried again if the wait asked for is short."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status != HTTPStatus.TOO_MANY_REQUESTS or request.meta.get(ENGINE):
            return response
        asked = response.headers.get("Retry-After") or b"%d" % UNSTATED_DELAY
        seconds = float(asked) if asked.isdigit() else float("inf")  # a date is used for waits that are long
        self.slow_down(urlparse_cached(request).hostname or "", seconds)
        if seconds > LONGEST_DELAY or RENDERED_HOST in request.meta:
            return response
        return get_retry_request(request, spider=self.spider, reason="429") or response

    def slow_down(self, host: str, seconds: float) -> None:
        downloader = self.crawler.engine.downloader
        delay = min(seconds, LONGEST_DELAY)
        present = downloader.per_slot_settings.get(host, {}).get("delay", self.crawler.settings["DOWNLOAD_DELAY"])
        if delay > present and not self.spider.ended:
            downloader.per_slot_settings[host] = {"concurrency": 1, "delay": delay, "jitter": 0}
            if slot := downloader.slots.get(host):
                slot.concurrency, slot.delay, slot.jitter = 1, delay, 0
