"""The Brave Search API. Its terms forbid storing results."""

import json

from scrapy import Request
from scrapy.http import Response
from w3lib.html import replace_entities

from crawler.engines.engine import EMPTY, Engine, Hit, Reply, get, listing
from crawler.queries.query import Query
from detection.languages import LANGUAGES, OTHER, language_of

PAGE_SIZE = 20
# Where its codes differ from ours. Without one it prefers English, and it has none for Belarusian.
CODES = {"zh": "zh-hans", "be": "ru", OTHER.code: ""}
COUNTRIES = ("US", "RU", "CN", "DE")  # those of our languages that it has. Without one it prefers American pages


class Brave(Engine):
    name = "brave"
    default_url = "https://api.search.brave.com/res/v1/web/search"
    needs = ("key",)
    may_cache = False
    languages = tuple(code for code in LANGUAGES if code != "be")

    def request(self, query: Query, page: int) -> Request:
        parameters: dict[str, str | int] = {"q": query.text, "count": PAGE_SIZE, "offset": page}
        parameters |= {"spellcheck": "false", "text_decorations": "false"}
        country = language_of(query.language).country.upper()
        parameters["country"] = country if country in COUNTRIES and query.language != OTHER.code else "ALL"
        if code := CODES.get(query.language, query.language):
            parameters["search_lang"] = code
        return get(self.url, parameters, {"X-Subscription-Token": self.key, "Accept": "application/json"})

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        # Without results there may be no `web`, so the echo of the query is the marker.
        if "web" not in reply and isinstance(reply["query"], dict):
            return EMPTY
        return listing(
            reply["web"].get("results", []),
            lambda hit: Hit(hit.get("url"), hit.get("title"), replace_entities(hit.get("description") or "")),
            more=bool(reply.get("query", {}).get("more_results_available")),
        )

    def refusal(self, response: Response) -> Reply:
        return self.refused_key() if b"SUBSCRIPTION_TOKEN_INVALID" in response.body else super().refusal(response)
