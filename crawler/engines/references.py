"""The engine `references`, which fetches what a work cites. As an engine it is the DOI resolver, and gets no query.

crawler/search/references.py does the fetching.
"""

import json
from urllib.parse import quote

from scrapy import Request
from scrapy.http import Response

from crawler.engines.engine import EMPTY, UNRECOGNISED, Engine, Hit, Reply, get
from crawler.queries.query import Query

# The Handle System's response codes. Any other says nothing about the DOI.
FOUND, FOUND_WITHOUT_ADDRESS, NOT_FOUND = 1, 200, 100


class References(Engine):
    """Its "query" is a DOI. The reply is that DOI's page, or is empty if the DOI is not registered."""

    name = "references"
    default_url = "https://doi.org"
    default_delay = 0.2
    searches = False
    known_words = "10.1000/182"  # the DOI Handbook

    def address_of(self, doi: str) -> str:
        return f"{self.url.rstrip('/')}/{in_path(doi)}"

    def request(self, query: Query, page: int) -> Request:
        return get(f"{self.url.rstrip('/')}/api/handles/{in_path(query.words)}", {"type": "URL"})

    def parse(self, response: Response, query: Query) -> Reply:
        reply = json.loads(response.body)
        if reply["responseCode"] not in (FOUND, FOUND_WITHOUT_ADDRESS):
            return UNRECOGNISED
        addresses = (value["data"]["value"] for value in reply.get("values", ()) if value["type"] == "URL")
        return Reply("results", (Hit(str(next(addresses, ""))),))

    def refusal(self, response: Response) -> Reply:
        """A proxy or a wrong address gives HTTP 404 too, so only the resolver's own code means "not registered"."""
        if response.status == 404 and json.loads(response.body)["responseCode"] == NOT_FOUND:
            return EMPTY
        return super().refusal(response)


def in_path(doi: str) -> str:
    """A DOI as part of an address. Only its first slash stays, so that `/../` in it cannot lead elsewhere."""
    return "/".join(quote(part, safe="") for part in doi.split("/", 1))
