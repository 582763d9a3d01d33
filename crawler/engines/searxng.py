"""SearXNG: the user's own server, which asks other engines."""

import json
from dataclasses import replace

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import Engine, Hit, Reply, accept_language, get, listing
from crawler.queries.query import Query
from detection.languages import OTHER
from detection.messages import Message

FULL_PAGE = 10  # it does not say whether more follows, and the engines behind it give ten or more


class Searxng(Engine):
    name = "searxng"
    needs = ("url",)

    def request(self, query: Query, page: int) -> Request:
        url = f"{self.url.rstrip('/').removesuffix('/search')}/search"
        language = "all" if query.language == OTHER.code else query.language
        parameters: dict[str, str | int] = {"q": query.text, "format": "json", "pageno": page + 1, "language": language}
        return get(url, parameters, accept_language(query))

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        entries = reply["results"]
        found = listing(
            entries,
            lambda entry: Hit(entry.get("url"), entry.get("title"), entry.get("content")),
            more=len(entries) >= FULL_PAGE,
        )
        # Each is a name and a reason. The reason is in the request's language, and so tells nothing.
        return replace(found, unresponsive=frozenset(str(one[0]) for one in reply.get("unresponsive_engines") or ()))

    def refusal(self, response: Response) -> Reply:
        if response.status == 403:
            return Reply("blocked", cause=Message("json_forbidden"), advice="stop")
        return super().refusal(response)
