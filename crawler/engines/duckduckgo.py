"""DuckDuckGo's page without JavaScript. Only the first page is read: asking for later ones gets a client blocked."""

from urllib.parse import parse_qs, urlencode, urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.utils.url import strip_url

from crawler.engines.engine import CAPTCHA, EMPTY, Engine, Hit, Reply, accept_language, page_of, results, text_of
from crawler.queries.query import Query
from detection.languages import OTHER, language_of

WITHOUT_REGION = ("be", OTHER.code)


class DuckDuckGo(Engine):
    name = "duckduckgo"
    default_url = "https://html.duckduckgo.com/html/"
    default_delay = 5.0

    def request(self, query: Query, page: int) -> Request:
        language = language_of(query.language)
        region = "wt-wt" if language.code in WITHOUT_REGION else f"{language.country}-{language.code}"
        form = urlencode({"q": query.text, "b": "", "kl": region})
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": strip_url(self.url)}
        return Request(self.url, method="POST", body=form, headers=headers | accept_language(query))

    def parse(self, response: Response, query: Query) -> Reply:
        page = page_of(response)
        if page.css("form#challenge-form"):
            return CAPTCHA
        hits = [
            Hit(_target(link), text_of(block, "a.result__a"), text_of(block, ".result__snippet"))
            for block in page.css("#links > div.web-result:not(.result--ad):not(.result--no-result)")
            if (link := block.css("a.result__a::attr(href)").get())
        ]
        return EMPTY if not hits and page.css(".no-results, .result--no-result") else results(hits)


def _target(link: str) -> str:
    parts = urlsplit(link)
    return parse_qs(parts.query).get("uddg", [link])[0] if parts.path == "/l/" else link
