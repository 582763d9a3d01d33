"""Read a repository's lists of records into the job's store, asking only for what has changed."""

from datetime import date, timedelta
from urllib.parse import urlencode

from scrapy import Request

from crawler.fetching.errors import status_error
from crawler.fetching.spider import PageSpider
from crawler.oai.protocol import OaiError, OaiReply
from crawler.oai.store import HarvestStore, ListPlace

OVERLAP = timedelta(days=2)
"""DSpace lists a change only after its nightly import, but under the time when it was made."""
MOST_RESTARTS = 3
MOST_TRIES = 8  # of one request: a repository paces its harvesters with 503 and Retry-After
SETS_NAMED = 20


class Lister:
    """Its calls raise `FetchError` or `OaiError`."""

    def __init__(self, spider: PageSpider, url: str, store: HarvestStore) -> None:
        self._spider, self._url, self._store = spider, url, store

    async def ask(self, verb: str, arguments: dict[str, str] | None = None) -> OaiReply:
        query = urlencode({"verb": verb, **{name: value for name, value in (arguments or {}).items() if value}})
        # It is there for programs, yet EPrints' robots.txt forbids the whole of /cgi/.
        meta = {"dont_obey_robotstxt": True, "max_retry_times": MOST_TRIES}
        url = f"{self._url}{'&' if '?' in self._url else '?'}{query}"
        response = await self._spider.download(Request(url, headers={"Accept": "text/xml,*/*;q=0.8"}, meta=meta))
        if response.status != 200 and b"OAI-PMH" not in response.body[:1000]:  # some send their errors with 400 or 422
            raise status_error(response)
        return await self._spider.in_thread(OaiReply, response.body)

    async def read_list(self, set_name: str) -> None:
        """Go on with the list of a set, or of all records, to its end. It begins again if its token has expired."""
        for _ in range(MOST_RESTARTS + 1):
            try:
                await self._read_on(set_name)
            except OaiError as error:
                if error.code != "badResumptionToken":
                    raise
                place = await self._spider.in_thread(self._store.place, set_name)
                await self._spider.in_thread(self._store.advance, set_name, ListPlace(place.since), ())
            else:
                return
        raise OaiError("its list breaks off each time; harvest a few --sets at a time")

    async def _read_on(self, set_name: str) -> None:
        place = await self._spider.in_thread(self._store.place, set_name)
        tokens: set[str] = set()
        while True:
            first = {"metadataPrefix": "oai_dc", "set": set_name, "from": place.since}
            reply = await self.ask("ListRecords", {"resumptionToken": place.token} if place.token else first)
            records = await self._spider.in_thread(getattr, reply, "records")
            if not (records or reply.token or place.token or place.since):
                raise OaiError(await self._why_empty(set_name))
            if reply.token in tokens:
                raise OaiError("its list goes round in a circle", "badResumptionToken")
            tokens.add(reply.token)
            began = place.began if place.token else reply.day
            place = ListPlace(place.since, began, reply.token) if reply.token else ListPlace(_since(began))
            await self._spider.in_thread(self._store.advance, set_name, place, records)
            self._spider.count("oai/listed", len(records))
            if not reply.token:
                return

    async def _why_empty(self, set_name: str) -> str:
        if not set_name:
            return "it lists no records"
        sets = (await self.ask("ListSets")).sets
        more = ", and more" if len(sets) > SETS_NAMED else ""
        return f"it has no records in the set {set_name}; its sets are {', '.join(sets[:SETS_NAMED])}{more}"


def _since(began: str) -> str:
    """In days, which every repository takes. If it did not tell the day, the next list is whole again."""
    return (date.fromisoformat(began) - OVERLAP).isoformat() if len(began) == 10 else ""
