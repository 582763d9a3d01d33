"""Baidu's result page. Its robots.txt forbids this and it soon shows a captcha, so it is used only when named."""

from urllib.parse import urlsplit

from scrapy import Request, Selector
from scrapy.http import Response

from crawler.engines.engine import CAPTCHA, EMPTY, Engine, Hit, Reply, get, page_of, results, text_of
from crawler.queries.query import Query

PAGE_SIZE = 10


class Baidu(Engine):
    name = "baidu"
    default_url = "https://www.baidu.com/s"
    default_delay = 5.0
    by_default = False
    languages = ("zh",)

    def request(self, query: Query, page: int) -> Request:
        return get(self.url, {"wd": query.text, "ie": "utf-8", "rn": PAGE_SIZE, "pn": page * PAGE_SIZE})

    def parse(self, response: Response, query: Query) -> Reply:
        page = page_of(response)
        if text_of(page, "title").strip() == "百度安全验证":
            return CAPTCHA
        if page.css("div.nors, div.content_none"):
            return EMPTY
        hits = [
            Hit(_target(block), text_of(block, "h3 a"), text_of(block, "[data-module=abstract], .c-abstract"))
            for block in page.css("#content_left div.result.c-container")
        ]
        # Special cards take places on the page too.
        return results(hits, more=len(page.css("#content_left > .c-container")) >= PAGE_SIZE)

    def refusal(self, response: Response) -> Reply:
        location = response.headers.get("Location") or b""
        return CAPTCHA if b"wappass." in location or b"captcha" in location else super().refusal(response)


def _target(block: Selector) -> str:
    """The real address if the block gives it, or else Baidu's redirect to it."""
    real = block.attrib.get("mu", "")
    usable = real.startswith(("http://", "https://")) and urlsplit(real).hostname != "nourl.ubs.baidu.com"
    return real if usable else block.css("h3 a::attr(href)").get("")
