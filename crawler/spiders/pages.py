"""The base of both spiders: it takes an address all the way into the index, and tells what became of it."""

import asyncio
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.middlewares.connections import allows_private_hosts
from crawler.middlewares.losses import loss_of
from crawler.middlewares.marks import CONTEXT, PAGE
from crawler.pipelines.items import Page
from crawler.pipelines.outcome import PageOutcome
from crawler.spiders.lifecycle import StoppableSpider, Stopped
from detection.corpus import Corpus

FRESH_DAYS = 7  # longer spares more downloads, and misses more edits
_DAY = 24 * 60 * 60
_TICKET = "copytrail_ticket"


class PageSpider(StoppableSpider):
    """A subclass overrides `run` and awaits `fetch_page`, or yields `page_request`s and overrides `page_done`.

    A CopytrailError from any hook or callback ends the run with one line. Any other exception adds its traceback.
    """

    wants_sources = False
    """Outcomes carry the page as a `Source`."""
    wants_links = False
    """Outcomes carry the page's links, which are stored with it."""
    fresh_for: float
    """Seconds for which a stored copy is used without asking its server."""

    corpus: Corpus
    corpus_is_open = False
    _begun = False
    _awaited: dict[int, asyncio.Future[PageOutcome]]
    _tickets: Iterator[int]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        allows_private_hosts(spider.configuration)  # a bad value is refused now, not at the first download
        if not hasattr(spider, "fresh_for"):
            spider.fresh_for = spider.configuration.number("COPYTRAIL_FRESH_DAYS", FRESH_DAYS) * _DAY
        spider._awaited, spider._tickets = {}, count()
        crawler.signals.connect(spider._on_opened, signals.spider_opened)
        crawler.signals.connect(spider._on_outcome, signals.item_scraped)
        crawler.signals.connect(spider._on_engine_stopped, signals.engine_stopped)
        return spider

    async def begin(self) -> None:
        """Hook: the corpus is open, and nothing has been requested yet."""

    async def run(self) -> None:
        """Hook: the whole run as one coroutine. A stop cancels it. When it returns, the spider closes."""

    async def page_done(self, page: PageOutcome) -> None:
        """Hook: a page is durably stored, or lost."""

    async def finish(self) -> None:
        """Hook: all is written, and the corpus is still open. A stop comes here too; a failure does not."""

    def may_redirect_to(self, url: str) -> bool:
        """Hook: whether a page may lead there."""
        return True

    def page_request(
        self, url: str, *, priority: int = 0, context: Mapping[str, Any] | None = None, dont_filter: bool = False
    ) -> Request:
        """A request that can be serialised. It ends in one outcome, unless it is a duplicate or the run stops."""
        meta = {PAGE: url, CONTEXT: dict(context or {}), "handle_httpstatus_list": [304]}
        request = Request("about:invalid", self.take_page, errback=self.lose_page, meta=meta, priority=priority)
        try:
            return request.replace(url=url.partition("#")[0], dont_filter=dont_filter)
        except ValueError:
            return request.replace(dont_filter=True)  # for the guard to refuse, like any other bad address

    def schedule(self, request: Request) -> None:
        if not self.ended:
            self.crawler.engine.crawl(request)

    async def fetch_page(self, url: str, *, priority: int = 0) -> PageOutcome:
        """Take one page into the index, by way of this process's own scheduler."""
        request = self.page_request(url, priority=priority, dont_filter=True)
        ticket = next(self._tickets)
        request.meta[CONTEXT][_TICKET] = ticket
        outcome: asyncio.Future[PageOutcome] = asyncio.get_running_loop().create_future()
        self._awaited[ticket] = outcome
        try:
            self.schedule(request)
            await asyncio.wait([outcome, self._ended], return_when=asyncio.FIRST_COMPLETED)
            if not outcome.done():
                raise Stopped
            return outcome.result()
        finally:
            del self._awaited[ticket]

    async def download(self, request: Request) -> Response:
        """Download without the scheduler or the index. Any status is returned; the lack of one raises PageLost."""
        if self.ended:
            raise Stopped
        try:
            return await self.crawler.engine.download_async(request)
        except Exception as error:  # noqa: BLE001 - every one of them becomes a loss
            raise (Stopped() if self.ended else loss_of(error)) from None

    def take_page(self, response: Response) -> Iterator[Page]:
        assert response.request is not None
        yield Page(response.request, response)

    def lose_page(self, failure: Failure) -> Iterator[Page]:
        yield Page(failure.request, loss=loss_of(failure.value))  # type: ignore[attr-defined, arg-type]

    async def wind_up(self) -> None:
        """Called by the last pipeline as it closes, so that whoever records the run sees how it ended."""
        await self.settle()
        try:
            if self.error is None and self._begun:
                await self.finish()
        except Exception as error:  # noqa: BLE001 - fails the run
            self.fail(error)
        self.crawler.stats.set_value("copytrail/exit_code", int(self.exit_code))
        if self.error:
            self.crawler.stats.set_value("copytrail/error", self.error)

    async def _on_opened(self) -> None:
        opening = self.spawn(self._open())
        await asyncio.wait([opening])
        if not self._begun:
            if opening.cancelled():
                self.fail(InterruptedError("stopped before anything was done"))
            raise CloseSpider(self.stopped or "failed")

    async def _open(self) -> None:
        self.corpus = await self.in_thread(self.configuration.open_corpus)
        self.corpus_is_open = True
        await self.begin()
        self._begun = True

    def _on_engine_started(self) -> None:
        super()._on_engine_started()
        if type(self).run is not PageSpider.run:
            self.spawn(self._run_to_the_end())

    async def _run_to_the_end(self) -> None:
        await self.run()
        self.end()

    async def _on_outcome(self, item: object) -> None:
        if isinstance(item, PageOutcome) and item.cause != "stopped":
            await self.page_done(item)
            if awaited := self._awaited.get(item.context.get(_TICKET, -1)):
                awaited.set_result(item)

    def _on_engine_stopped(self) -> None:
        if self.corpus_is_open:
            self.corpus_is_open = False
            self.corpus.close()
