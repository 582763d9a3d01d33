"""Turn each downloaded body into an index record, in worker processes. A page that is empty is rendered first."""

import asyncio
import logging
from dataclasses import replace
from http import HTTPStatus

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetching.browser import Browser
from crawler.fetching.component import Component
from crawler.fetching.errors import FetchError
from crawler.fetching.headers import header
from crawler.fetching.meta import ENTRY, STORED
from crawler.fetching.spider import Page
from crawler.pipelines.reading import DownloadedPage, ExtractedPage, extract
from detection.corpus.pages import CatalogueEntry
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
        self._browser = Browser(crawler)

    async def process_item(self, item: object) -> object:
        if not isinstance(item, Page) or item.response is None or item.response.status == HTTPStatus.NOT_MODIFIED:
            return item
        self.spider.count("pages/fetched")
        page = item
        try:
            extracted = await self._extract(page, item.response)
            if extracted.markup:
                page = replace(page, links=extracted.links)
                extracted = await self._extract(page, await self._browser.render(page.url, extracted.markup))
        except FetchError as loss:
            return replace(page, loss=loss)
        if isinstance(extracted.record, UnreadableError):
            return replace(page, loss=_loss(extracted.record), links=extracted.links)
        self.spider.count(f"extractor/{extracted.extractor}")
        return replace(page, record=extracted.record, links=extracted.links)

    async def close_spider(self) -> None:
        await self.spider.in_thread(self._workers.close)
        await self._browser.close()

    async def _extract(self, page: Page, response: Response) -> ExtractedPage:
        content_type, etag, modified = (header(response, name) for name in ("Content-Type", "ETag", "Last-Modified"))
        entry = page.request.meta[ENTRY] or CatalogueEntry.kept_with(page.request.meta.get(STORED))
        download = DownloadedPage(page.url, response.body, content_type, etag, modified, self.spider.wants_links, entry)
        try:
            return await self.spider.unless_ended(asyncio.wrap_future(self._workers.submit(download)))
        except WorkerTimeoutError:
            detail = Message("extraction_timeout", seconds=self._seconds)
            raise FetchError("extraction_timeout", detail) from None
        except WorkerError as error:
            logger.warning("Extraction failed on %s: %s", page.url, error)
            raise FetchError("extraction_error", Message("extraction_error")) from None


def _loss(error: UnreadableError) -> FetchError:
    if error.cause in ("no_text", "no_prose", "needs_javascript"):  # the last even after rendering
        return FetchError("no_text", Message("no_main_text"))
    return FetchError(error.cause, without_name(str(error)))
