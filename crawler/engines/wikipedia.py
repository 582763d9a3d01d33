"""Wikipedia in the query's language, or any other MediaWiki."""

import json
from typing import Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Response
from w3lib.html import remove_tags, replace_entities

from crawler.engines.engine import Engine, Hit, Reply, get, listing
from crawler.queries.query import Query
from detection.languages import OTHER
from detection.messages import Message
from detection.urls import wiki_name


class Wikipedia(Engine):
    name = "wikipedia"
    default_url = "https://{language}.wikipedia.org/w/api.php"
    whole_web = False

    def request(self, query: Query, page: int) -> Request:
        search: dict[str, str | int] = {"action": "query", "list": "search", "format": "json", "srsearch": query.text}
        url = self.url.replace("{language}", "en" if query.language == OTHER.code else query.language)
        return get(url, search | {"srlimit": query.results, "sroffset": page * query.results})

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        if "error" in reply:
            limited = reply["error"].get("code") == "ratelimited"
            return (
                Reply("blocked", cause=Message("rate_limit"))
                if limited
                else Reply("failed", cause=Message("api_error"))
            )

        def hit(entry: dict[str, Any]) -> Hit:
            snippet = replace_entities(remove_tags(entry.get("snippet", "")))
            return Hit(urljoin(response.url, f"/wiki/{wiki_name(entry['title'])}"), entry["title"], snippet)

        return listing(reply["query"]["search"], hit, more="continue" in reply)
