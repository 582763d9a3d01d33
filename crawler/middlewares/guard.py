"""The first look at every request, and at every redirect of it."""

from scrapy import Request

from crawler.fetching.component import Component
from crawler.fetching.errors import FetchError
from crawler.fetching.meta import PAGE
from detection.messages import Message
from detection.urls import is_web_address


class AddressGuardMiddleware(Component):
    """Refuses what can be told from the URL, and signs the rest. The download handler checks where a name leads."""

    def process_request(self, request: Request) -> None:
        if self.spider.ended:
            raise FetchError("stopped", Message("stopped"))
        if not is_web_address(request.url):
            raise FetchError("bad_address", Message("not_http"))
        if "redirect_urls" in request.meta and PAGE in request.meta and not self.spider.may_redirect_to(request.url):
            raise FetchError("off_site", Message("off_site"))
        request.headers["User-Agent"] = self.spider.user_agent
