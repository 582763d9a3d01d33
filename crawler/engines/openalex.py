"""OpenAlex: scholarly works. It allows 100 searches a day, or 1,000 with a free key."""

import json
from typing import Any

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import EMPTY, Engine, Hit, Reply, get, results
from crawler.queries.query import Query

FIELDS = "id,title,doi,best_oa_location,primary_location,locations,abstract_inverted_index"


class OpenAlex(Engine):
    name = "openalex"
    default_url = "https://api.openalex.org/works"
    languages = ("en",)
    whole_web = False
    keywords_only = True

    def request(self, query: Query, page: int) -> Request:
        parameters: dict[str, str | int] = {"search": query.text, "per_page": query.results, "page": page + 1}
        return get(self.url, parameters | {"select": FIELDS}, self.login)

    @property
    def login(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        return EMPTY if reply["meta"]["count"] == 0 else results(map(_hit, reply["results"]))


def open_copies(work: dict[str, Any]) -> list[str]:
    """The addresses at which the work may be read, the most promising first."""
    # A repository serves anybody. A publisher often refuses programs, even an article that is open to people.
    others = (one for one in work.get("locations") or () if one.get("is_oa"))
    copies = sorted(
        filter(None, (work.get("best_oa_location"), *others)),
        key=lambda one: (one.get("source") or {}).get("type") != "repository",
    )
    urls = (one.get(field) for field in ("pdf_url", "landing_page_url") for one in copies)
    return list(dict.fromkeys(filter(None, urls)))


def _hit(work: dict[str, Any]) -> Hit:
    urls = [
        *open_copies(work),
        (work.get("primary_location") or {}).get("landing_page_url"),
        work.get("doi"),
        work.get("id"),
    ]
    places = work.get("abstract_inverted_index") or {}
    abstract = sorted((place, word) for word in places for place in places[word])
    snippet = " ".join(word for _, word in abstract)
    return Hit(next(filter(None, urls), ""), work.get("title", ""), snippet, may_be_paywalled=True)
