"""Google, through the reseller Serper."""

import json

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import NO_QUOTA, Engine, Hit, Reply, listing, post
from crawler.queries.query import Query
from detection.languages import language_of
from detection.messages import Message

PAGE_SIZE = 10  # asking for more is refused on free accounts
CODES = {"zh": "zh-cn"}  # where they differ from ours


class Google(Engine):
    name = "google"
    default_url = "https://google.serper.dev/search"
    default_delay = 0.3
    needs = ("key",)

    def request(self, query: Query, page: int) -> Request:
        body = {"q": query.text, "page": page + 1, "autocorrect": False}
        if country := language_of(query.language).country:
            body |= {"gl": country, "hl": CODES.get(query.language, query.language)}
        return post(self.url, body, {"X-API-KEY": self.key})

    def parse(self, response: Response, query: Query) -> Reply:
        entries = json.loads(response.body)["organic"]
        return listing(
            entries,
            lambda entry: Hit(entry.get("link"), entry.get("title"), entry.get("snippet")),
            more=len(entries) >= PAGE_SIZE,
        )

    def refusal(self, response: Response) -> Reply:
        if b"Not enough credits" in response.body:
            return NO_QUOTA
        if b"Query pattern not allowed" in response.body:
            return Reply("failed", cause=Message("free_plan"), advice="skip")
        return super().refusal(response)
