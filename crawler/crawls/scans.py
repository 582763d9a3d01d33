"""Read a crawl's scans by OCR, one at a time, while the crawl goes on."""

import asyncio
import time
from collections.abc import Callable

from crawler.fetching.outcome import PageOutcome
from crawler.fetching.scan_queue import ScanQueue
from crawler.fetching.spider import PageSpider
from detection.corpus.pages import CatalogueEntry
from detection.readers.ocr.tesseract import INSTALL

POLL_SECONDS = 0.25
PASSING = frozenset(("stopped", "dns", "connection", "proxy", "timeout", "rate_limited", "http_error"))
"""Causes with which a scan stays in the queue for the next run."""


class ScanReader:
    """`note` is told what became of each scan."""

    def __init__(self, spider: PageSpider, queue: ScanQueue, note: Callable[[PageOutcome], None]) -> None:
        self._spider, self._queue, self._note = spider, queue, note
        self.expects_more = True
        self.left = 0
        """How many still wait, once the run is over."""

    async def fetch(self, url: str, entry: CatalogueEntry | None) -> PageOutcome:
        """Fetch a page, unless it is a scan that waits for its turn already."""
        if await self._spider.in_thread(self._queue.renew, url, entry) and self._queue.has_ocr:
            return PageOutcome(url, url, "queued")
        return await self._spider.fetch_page(url, entry=entry)

    async def run(self) -> None:
        spider, queue, began = self._spider, self._queue, time.time()
        if not await spider.in_thread(lambda: queue.has_ocr):
            return
        while True:
            expected_more = self.expects_more  # read first: if none was expected and none is there, none will come
            if scan := await spider.in_thread(queue.take, began):
                url, entry = scan
                page = await spider.fetch_page(url, entry=entry, with_ocr=True)
                if page.cause not in PASSING:
                    await spider.in_thread(queue.finish, url)
                self._note(page)
            elif expected_more:
                await asyncio.sleep(POLL_SECONDS)
            else:
                return

    @property
    def problems(self) -> list[str]:
        if not self.left or self._queue.has_ocr:
            return []
        scans = "1 scanned file waits" if self.left == 1 else f"{self.left:,} scanned files wait"
        return [f"{scans} for OCR: install Tesseract (`{INSTALL}`), and run the crawl again"]

    def close(self) -> None:
        self.left = self._queue.count()
        self._queue.close()
