"""Write records to the index in batches, and only then say what became of each page."""

import asyncio
import logging
from dataclasses import replace

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetching.component import Component
from crawler.fetching.headers import header
from crawler.fetching.meta import CITED, MAY_BE_PAYWALLED, OUTCOME, PAGE
from crawler.fetching.outcome import PageOutcome
from crawler.fetching.spider import Page
from crawler.middlewares.conditional_get import FRESH
from detection.corpus.captures import CaptureOutcome, store_captures
from detection.messages import Message
from index.records import Record

logger = logging.getLogger(__name__)

GATHERING = 0.2  # seconds for which a batch fills: longer makes writes cheaper, and the planner slower to adapt
LARGEST_BATCH = 200


class IndexingPipeline(Component):
    """Stores each page. An error of the index fails the run, and no page of its batch counts as stored."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._waiting: list[tuple[Record, asyncio.Future[CaptureOutcome]]] = []
        self._writer: asyncio.Task[None] | None = None

    async def process_item(self, item: object) -> object:
        if not isinstance(item, Page):
            return item
        meta = item.request.meta
        outcome = PageOutcome(meta[PAGE], item.url, "lost", links=item.links)
        if item.is_queued:
            if item.record:
                await self._write(item.record)
            outcome = replace(outcome, status="queued")
        elif item.loss:
            logger.info("Lost %s: %s", outcome.url, item.loss)
            outcome = replace(outcome, cause=item.loss.cause, detail=str(item.loss))
            if outcome.cause == "not_found":
                outcome = await self.spider.in_thread(self._gone, outcome)
            elif outcome.cause in ("denied", "wall") and meta[MAY_BE_PAYWALLED]:
                outcome = replace(outcome, cause="paywall", detail=Message("paywall"))
        elif item.record:
            written = await self._write(item.record)
            outcome = replace(outcome, status="indexed" if written in ("new", "changed") else "unchanged")
            if self.spider.wants_sources:  # the stored one, which may be fuller than what has just come
                outcome = replace(outcome, source=await self.spider.in_thread(self.spider.corpus.source, item.url))
        else:
            outcome = await self.spider.in_thread(self._revisited, outcome, item.response)
        self._count(outcome, meta[CITED])
        if not meta[OUTCOME].done():  # a stop cancels it
            meta[OUTCOME].set_result(outcome)
        return outcome

    def _count(self, outcome: PageOutcome, is_cited: bool) -> None:
        """A scan that waits is counted when it has been read."""
        if outcome.status not in ("lost", "queued"):
            self.spider.count("pages/indexed" if outcome.status == "indexed" else "pages/unchanged")
        elif outcome.cause not in ("", "stopped") and not is_cited:
            self.spider.count(f"pages/failed/{outcome.cause}")

    async def _write(self, record: Record) -> CaptureOutcome:
        written: asyncio.Future[CaptureOutcome] = asyncio.get_running_loop().create_future()
        self._waiting.append((record, written))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.ensure_future(self._write_batches())
        return await written

    async def _write_batches(self) -> None:
        failure: Exception | None = None
        while self._waiting:
            if len(self._waiting) < LARGEST_BATCH:
                await asyncio.sleep(GATHERING)
            batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
            try:
                if failure:  # an index that is down would keep each batch waiting through its retries
                    raise failure
                outcomes = await self.spider.in_thread(store_captures, self.spider.corpus, [one for one, _ in batch])
            except Exception as error:  # noqa: BLE001 - raised in every page of the batch
                failure = error
                for _, written in batch:
                    written.set_exception(error)
            else:
                for (_, written), outcome in zip(batch, outcomes, strict=True):
                    written.set_result(outcome)

    def _gone(self, outcome: PageOutcome) -> PageOutcome:
        corpus = self.spider.corpus
        corpus.mark_vanished(outcome.final_url)
        return replace(outcome, vanished=corpus.metadata(outcome.final_url) is not None)

    def _revisited(self, outcome: PageOutcome, response: Response) -> PageOutcome:
        """The outcome for a stored copy that is fresh, or whose server has answered 304."""
        corpus, url = self.spider.corpus, outcome.final_url
        if FRESH not in response.flags:
            corpus.mark_seen(url, etag=header(response, "ETag"), last_modified=header(response, "Last-Modified"))
        if (metadata := corpus.metadata(url)) is None:
            return replace(outcome, cause="http_error", detail=Message("no_stored_copy"))
        return replace(
            outcome,
            status="fresh" if FRESH in response.flags else "unchanged",
            source=corpus.source(url) if self.spider.wants_sources else None,
            links=metadata.visit.links or (),
        )
