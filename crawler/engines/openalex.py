"""OpenAlex: scholarly works. It allows 100 searches a day, or 1,000 with a free key."""

import json
from typing import Any

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import EMPTY, Engine, Hit, Reply, get, results
from crawler.queries.query import Query

FIELDS = "id,title,doi,best_oa_location,primary_location,abstract_inverted_index"


class OpenAlex(Engine):
    name = "openalex"
    default_url = "https://api.openalex.org/works"
    languages = ("en",)
    whole_web = False
    keywords_only = True

    def request(self, query: Query, page: int) -> Request:
        parameters: dict[str, str | int] = {"search": query.text, "per_page": query.results, "page": page + 1}
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else None
        return get(self.url, parameters | {"select": FIELDS}, headers)

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        return EMPTY if reply["meta"]["count"] == 0 else results(map(_hit, reply["results"]))


def _hit(work: dict[str, Any]) -> Hit:
    url = (
        (work.get("best_oa_location") or {}).get("pdf_url")
        or (work.get("primary_location") or {}).get("landing_page_url")
        or work.get("doi")
        or work.get("id", "")
    )
    places = work.get("abstract_inverted_index") or {}
    abstract = sorted((place, word) for word in places for place in places[word])
    return Hit(url, work.get("title", ""), " ".join(word for _, word in abstract))
