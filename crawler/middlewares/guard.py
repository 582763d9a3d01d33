"""The first look at every request, and at every redirect of it."""

from scrapy import Request

from crawler.middlewares.addresses import is_web_address
from crawler.middlewares.base import Component
from crawler.middlewares.losses import PageLost
from crawler.middlewares.marks import ENGINE, PAGE, RENDERED_HOST


class AddressGuard(Component):
    """Refuses what can be told from the URL. Where a name leads is checked as it is connected to, in `connections`."""

    def process_request(self, request: Request) -> None:
        if self.spider.ended:
            raise PageLost("stopped", "the run ended first")
        if not is_web_address(request.url):
            raise PageLost("bad_address", "not an http(s) address")
        if "redirect_urls" in request.meta and not request.meta.get(ENGINE):
            # Scrapy carries the first host's slot along, and the new host would be throttled in its name.
            if RENDERED_HOST not in request.meta:
                request.meta.pop("download_slot", None)
            if PAGE in request.meta and not self.spider.may_redirect_to(request.url):
                raise PageLost("off_site", "it redirects out of the crawl's domains")
        # A redirect inherits this. Dropped as a duplicate, it would leave its page without an outcome.
        request.dont_filter = True
