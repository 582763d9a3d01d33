"""What is known of a DOI: whether it is registered, for which title, and where its open copies are."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Response

from crawler.engines.choice import configured
from crawler.engines.client import EngineClient, Tell
from crawler.engines.engine import EMPTY, Hit, Reply, get
from crawler.engines.openalex import OpenAlex, open_copies
from crawler.engines.pace import SharedPace
from crawler.engines.references import References, in_path
from crawler.fetching.errors import FetchError
from crawler.fetching.headers import header
from crawler.fetching.meta import as_engine_request
from crawler.fetching.spider import PageSpider
from crawler.queries.query import Query
from detection.judging.cited_sources import Registration
from detection.settings import EngineSettings

CSL = {"Accept": "application/vnd.citationstyles.csl+json"}
LARGEST_RECORD = 5 * 2**20  # bytes; a record may list thousands of authors and references
LOOKUP_DELAY = 0.2  # seconds, at most: OpenAlex counts searches against its quota, but not look-ups


@dataclass(frozen=True)
class DoiFacts:
    exists: bool | None
    """None if the resolver gave no answer."""
    page: str = ""
    """The publisher's."""
    registration: Registration | None = None
    open_copies: list[str] = field(default_factory=list)
    trouble: str = ""
    """Why the resolver, or else the catalogue of open copies, gave no answer."""


class OpenAlexLookup(OpenAlex):
    """Its "query" is a DOI, and its hits are that work's open copies."""

    def request(self, query: Query, page: int) -> Request:
        address = f"{self.url.rstrip('/')}/doi:{in_path(query.words)}"
        return get(address, {"select": "best_oa_location,locations"}, self.login)

    def parse(self, response: Response, query: Query) -> Reply:
        copies = open_copies(json.loads(response.body))
        return Reply("results", tuple(map(Hit, copies))) if copies else EMPTY

    def refusal(self, response: Response) -> Reply:
        return EMPTY if response.status == 404 else super().refusal(response)


class DoiServices:
    """Settings: COPYTRAIL_REFERENCES_URL and _DELAY for the resolver, and COPYTRAIL_OPENALEX_URL and _KEY."""

    def __init__(self, spider: PageSpider, resolver: EngineClient, tell: Tell, pace: SharedPace) -> None:
        self._spider, self._resolver = spider, resolver
        given = spider.configuration.engine_settings.get(OpenAlex.name, EngineSettings())
        delay = LOOKUP_DELAY if given.delay is None else given.delay
        catalogue = configured(OpenAlexLookup, EngineSettings(given.url, given.key, delay))
        # Look-ups stay out of the history, where they would hide that OpenAlex refuses searches.
        self._catalogue = EngineClient(catalogue, spider.download, lambda *_: None, tell, pace)
        self._asking_agency = asyncio.Lock()  # Crossref allows one request at a time

    async def look_up(self, doi: str) -> DoiFacts:
        resolved = await _ask(self._resolver, doi)
        if resolved == EMPTY:
            return DoiFacts(exists=False)
        copies = await _ask(self._catalogue, doi)
        addresses = [hit.url for hit in copies.hits] if copies else []
        if resolved is None:
            return DoiFacts(None, open_copies=addresses, trouble=self._resolver.cause)
        trouble = "" if copies else self._catalogue.cause
        return DoiFacts(True, resolved.hits[0].url, await self._registration(doi), addresses, trouble)

    async def _registration(self, doi: str) -> Registration | None:
        """The record of the DOI's agency, to which the resolver redirects a request for CSL. Not all have one."""
        resolver = self._resolver.engine
        assert isinstance(resolver, References)
        try:
            async with self._asking_agency:
                await asyncio.sleep(resolver.delay)
                response = await self._spider.download(
                    as_engine_request(Request(resolver.address_of(doi), headers=CSL))
                )
                # The DOI's owner may have chosen this address, so unlike the resolver's it is guarded.
                if 300 <= response.status < 400:
                    address = urljoin(response.url, header(response, "Location"))
                    meta = {"download_maxsize": LARGEST_RECORD}
                    response = await self._spider.download(Request(address, headers=CSL, meta=meta))
            return _registration(json.loads(response.body)) if response.status == 200 else None
        except (FetchError, ValueError, LookupError, TypeError, AttributeError):
            return None


async def _ask(client: EngineClient, doi: str) -> Reply | None:
    """The answer, on the first try or the second."""
    for _ in range(2):
        if (reply := await client.send(Query(doi, ""))) is None:
            break
        client.tally(reply)
        if reply.answered:
            return reply
    return None


def _registration(record: dict[str, Any]) -> Registration | None:
    def texts(name: str) -> list[str]:
        value = record.get(name) or []
        return [str(one) for one in (value if isinstance(value, list) else [value])]

    people = (*record.get("author", ()), *record.get("editor", ()))
    names = (one.get("family") or one.get("literal") or one.get("name") for one in people)
    dates = (record.get(name) or {} for name in ("issued", "published-print", "published-online"))
    years = (str(parts[0]) for date in dates for parts in date.get("date-parts", ()) if parts and parts[0])
    titles = (*texts("title"), *texts("original-title"))
    return Registration(titles, tuple(map(str, filter(None, names))), tuple(years)) if titles else None
