"""SearXNG: the user's own server, which asks other engines."""

import json

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import Engine, Hit, Reply, get, listing
from crawler.queries.query import Query
from detection.languages import OTHER
from detection.messages import Message

FULL_PAGE = 10  # it does not say whether more follows, and the engines behind it give ten or more


class Searxng(Engine):
    name = "searxng"
    needs = ("URL",)

    def request(self, query: Query, page: int) -> Request:
        url = f"{self.url.rstrip('/').removesuffix('/search')}/search"
        language = "all" if query.language == OTHER.code else query.language
        return get(url, {"q": query.text, "format": "json", "pageno": page + 1, "language": language})

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        entries = reply["results"]
        if not entries and reply.get("unresponsive_engines"):
            cause = Message("upstream_silent")
            return Reply("failed", cause=cause, advice="skip")
        return listing(
            entries,
            lambda entry: Hit(entry.get("url"), entry.get("title"), entry.get("content")),
            more=len(entries) >= FULL_PAGE,
        )

    def refusal(self, response: Response) -> Reply:
        if response.status == 403:
            return Reply("blocked", cause=Message("json_forbidden"), advice="stop")
        return super().refusal(response)
