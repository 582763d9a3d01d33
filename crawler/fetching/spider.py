"""The base of both spiders: it takes an address all the way into the index, and tells what became of it."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import cast

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.fetching.errors import FetchError, as_fetch_error
from crawler.fetching.lifecycle import StoppableSpider
from crawler.fetching.meta import CITED, ENTRY, MAY_BE_PAYWALLED, OUTCOME, PAGE, WITH_OCR
from crawler.fetching.outcome import PageOutcome
from crawler.fetching.scan_queue import ScanQueue
from crawler.history.counts import PREFIX
from detection.corpus.corpus import Corpus
from detection.corpus.pages import CatalogueEntry
from detection.errors import UsageError
from detection.progress import ProgressCallback
from detection.settings import Configuration
from index.records import Record

ROBOT_NAME = "copytrail"


@dataclass(frozen=True, eq=False)
class Page:
    """The item that goes through the pipelines: a response or a loss, and after extraction a record or a loss."""

    request: Request
    """The last one, after any redirects."""
    response: Response | None = None
    loss: FetchError | None = None
    record: Record | None = field(default=None, repr=False)
    links: tuple[str, ...] = field(default=(), repr=False)
    is_queued: bool = False
    """It waits for OCR. Its record, if it has one, lacks the pages that are pictures."""

    @property
    def url(self) -> str:
        return self.request.url.partition("#")[0]


class PageSpider(StoppableSpider):
    """A spider that fetches pages into the index. Settings: COPYTRAIL_ALLOW_PRIVATE_HOSTS, COPYTRAIL_CONTACT."""

    wants_sources = False
    """Outcomes carry the page as a `Source`."""
    wants_links = False
    """Outcomes carry the page's links, which are stored with it."""
    fresh_for = 0.0
    """Seconds for which a stored copy is used without asking its server."""
    longest_wait = 60.0
    """Seconds for which a page waits when its site says `Retry-After`."""
    scans: ScanQueue | None = None
    """Where files that need OCR wait for it. Without a queue they are lost, or lack their scanned pages."""

    def __init__(
        self, configuration: Configuration, corpus: Corpus, run_id: int | None, progress: ProgressCallback
    ) -> None:
        """`run_id` is the run in the history that gets the spider's counts."""
        super().__init__()
        self.configuration, self.corpus, self.run_id, self.progress = configuration, corpus, run_id, progress
        self.allows_private_hosts = configuration.allow_private_hosts
        contact = configuration.contact
        if not (contact.isascii() and contact.isprintable()):
            raise UsageError("COPYTRAIL_CONTACT goes into a header: give a mail or web address on one line, in ASCII")
        self.user_agent = f"{ROBOT_NAME}/{version('copytrail')} (text-reuse checker{f'; {contact}' if contact else ''})"

    def count(self, name: str, amount: float = 1) -> None:
        """Add to one of the counts that the run history keeps."""
        self.crawler.stats.inc_value(PREFIX + name, cast(int, amount))

    def may_redirect_to(self, url: str) -> bool:
        return True

    async def fetch_page(
        self,
        url: str,
        *,
        priority: int = 0,
        may_be_paywalled: bool = False,
        entry: CatalogueEntry | None = None,
        with_ocr: bool = False,
        is_cited: bool = False,
    ) -> PageOutcome:
        """Take one page through the scheduler and the pipelines. When this returns, it is durably stored or lost."""
        outcome: asyncio.Future[PageOutcome] = asyncio.get_running_loop().create_future()
        meta = {
            PAGE: url,
            OUTCOME: outcome,
            MAY_BE_PAYWALLED: may_be_paywalled,
            ENTRY: entry,
            WITH_OCR: with_ocr,
            CITED: is_cited,
            "handle_httpstatus_list": [304],
        }
        request = Request(
            "about:invalid", self.parse, errback=self.lose, meta=meta, priority=priority, dont_filter=True
        )
        with suppress(ValueError):  # the guard then refuses it, like any other bad address
            request = request.replace(url=url.partition("#")[0])
        self.crawler.engine.crawl(request)
        return await outcome

    async def download(self, request: Request) -> Response:
        """Download without the scheduler or the index. Any status is returned; the lack of one raises FetchError."""
        try:
            return await self.crawler.engine.download_async(request)
        except Exception as error:  # noqa: BLE001 - every one of them becomes a FetchError
            raise as_fetch_error(error) from None

    def parse(self, response: Response) -> Iterator[Page]:
        assert response.request is not None
        yield Page(response.request, response)

    def lose(self, failure: Failure) -> Iterator[Page]:
        yield Page(failure.request, loss=as_fetch_error(failure.value))  # type: ignore[attr-defined, arg-type]
