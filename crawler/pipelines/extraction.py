"""Turn each downloaded body into an index record, in worker processes.

A page that is empty is rendered first. In a crawl, a scan is put into a queue, and comes here again for OCR.
"""

import asyncio
import logging
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetching.browser import Browser
from crawler.fetching.component import Component
from crawler.fetching.errors import FetchError
from crawler.fetching.headers import header
from crawler.fetching.meta import ENTRY, PAGE, STORED, WITH_OCR
from crawler.fetching.scan_queue import Reading, ScanQueue
from crawler.fetching.spider import Page
from crawler.pipelines.reading import DownloadedPage, ExtractedPage, extract, recognise
from detection.corpus.pages import CatalogueEntry
from detection.library.batches import SECONDS_PER_DOCUMENT
from detection.messages import Message, without_name
from detection.readers.errors import UnreadableError
from detection.workers import MOST_WORKERS, WorkerError, WorkerPool, WorkerTimeoutError, core_count

logger = logging.getLogger(__name__)


class ExtractionPipeline(Component):
    """Extracts and analyses each page's main text. Settings: COPYTRAIL_WORKERS, COPYTRAIL_EXTRACTION_TIMEOUT."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        configuration = self.spider.configuration
        self._seconds = configuration.extraction_timeout
        size = configuration.workers or min(core_count(), MOST_WORKERS)
        self._workers = WorkerPool(extract, size, self._seconds)
        self._ocr_worker = WorkerPool(recognise, 1, SECONDS_PER_DOCUMENT)
        self._browser = Browser(crawler)

    async def process_item(self, item: object) -> object:
        if not isinstance(item, Page) or item.response is None or item.response.status == HTTPStatus.NOT_MODIFIED:
            return item
        self.spider.count("pages/fetched")
        page = item
        try:
            extracted = await self._extract(self._workers, self._download(page, item.response))
            if extracted.markup:
                page = replace(page, links=extracted.links)
                rendered = await self._browser.render(page.url, extracted.markup)
                extracted = await self._extract(self._workers, self._download(page, rendered))
            elif extracted.needs_ocr and self.spider.scans:
                return await self._scan(self.spider.scans, page, item.response, extracted)
        except FetchError as loss:
            return replace(page, loss=loss)
        return self._with(page, extracted)

    async def close_spider(self) -> None:
        await self.spider.in_thread(self._ocr_worker.close)
        await self.spider.in_thread(self._workers.close)
        await self._browser.close()

    async def _scan(self, scans: ScanQueue, page: Page, response: Response, without_ocr: ExtractedPage) -> Page:
        """Read the file if its turn has come, or else queue it, unless these very bytes have been read before."""
        in_thread, meta, download = self.spider.in_thread, page.request.meta, self._download(page, response)
        digest = await in_thread(scans.digest, download.body, meta[ENTRY])
        if meta[WITH_OCR]:
            page = self._with(page, await self._extract(self._ocr_worker, download))
            version = page.record.document.metadata.version if page.record else ""
            await in_thread(scans.note, page.url, Reading(digest, version, str(page.loss or "")))
            return page
        if (reading := await in_thread(scans.reading, page.url)) and reading.digest == digest:
            if reading.fault:
                return replace(page, loss=FetchError("scan", reading.fault))
            if meta[STORED] and meta[STORED].version == reading.version:
                return replace(page, response=Response(page.url, status=HTTPStatus.NOT_MODIFIED))
        has_room = await in_thread(scans.put, meta[PAGE], meta[ENTRY])
        return replace(self._with(page, without_ocr), is_queued=has_room and scans.has_ocr)

    def _with(self, page: Page, extracted: ExtractedPage) -> Page:
        if isinstance(extracted.record, UnreadableError):
            return replace(page, loss=_loss(extracted.record), links=extracted.links)
        self.spider.count(f"extractor/{extracted.extractor}")
        return replace(page, record=extracted.record, links=extracted.links)

    def _download(self, page: Page, response: Response) -> DownloadedPage:
        meta = page.request.meta
        return DownloadedPage(
            page.url,
            response.body,
            header(response, "Content-Type"),
            header(response, "ETag"),
            header(response, "Last-Modified"),
            self.spider.wants_links,
            meta[ENTRY] or CatalogueEntry.kept_with(meta.get(STORED)),
            has_length=any(header(response, name) for name in ("Content-Length", "Transfer-Encoding")),
            was_redirected=_last_step(page.url) != _last_step(meta[PAGE]),
        )

    async def _extract(self, workers: WorkerPool[ExtractedPage], download: DownloadedPage) -> ExtractedPage:
        try:
            return await self.spider.unless_ended(asyncio.wrap_future(workers.submit(download)))
        except WorkerTimeoutError:
            seconds = self._seconds if workers is self._workers else SECONDS_PER_DOCUMENT
            raise FetchError("extraction_timeout", Message("extraction_timeout", seconds=seconds)) from None
        except WorkerError as error:
            logger.warning("Extraction failed on %s: %s", download.url, error)
            raise FetchError("extraction_error", Message("extraction_error")) from None


def _last_step(url: str) -> str:
    """It outlasts a redirect that only changes the scheme, the host or the language."""
    return urlsplit(url).path.rpartition("/")[2]


def _loss(error: UnreadableError) -> FetchError:
    if error.cause in ("no_text", "no_prose", "needs_javascript"):  # the last even after rendering
        return FetchError("no_text", Message("no_main_text"))
    return FetchError(error.cause, without_name(str(error)))
