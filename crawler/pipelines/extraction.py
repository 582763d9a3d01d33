"""Turn each downloaded body into an index entry, in worker processes. A page that is empty is rendered first."""

import logging
import os
from dataclasses import replace
from http import HTTPStatus

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.middlewares.base import Component
from crawler.middlewares.browser import Browser
from crawler.middlewares.losses import PageLost
from crawler.pipelines.items import Page, header
from crawler.pipelines.jobs import Extracted, Job, extract
from crawler.pipelines.workers import JobError, JobTimeoutError, WorkerPool
from detection.readers.errors import Unreadable

logger = logging.getLogger(__name__)

MOST_WORKERS = 8  # by default: each holds the language models, and more would only wait for downloads
SECONDS_PER_PAGE = 120  # a PDF of 1,000 pages takes a fraction of it


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_WORKERS)


class ExtractionPipeline(Component):
    """Settings: COPYTRAIL_WORKERS, COPYTRAIL_EXTRACTION_TIMEOUT."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        configuration = self.spider.configuration
        self._seconds = configuration.number("COPYTRAIL_EXTRACTION_TIMEOUT", SECONDS_PER_PAGE, minimum=1)
        size = configuration.integer("COPYTRAIL_WORKERS", default_workers(), minimum=1)
        self._workers = WorkerPool(extract, size, self._seconds)
        self._browser = Browser(crawler)

    async def process_item(self, item: object) -> object:
        if not isinstance(item, Page) or item.response is None or item.response.status == HTTPStatus.NOT_MODIFIED:
            return item
        self.crawler.stats.inc_value("copytrail/pages/fetched")
        page = item
        try:
            extracted = await self._extract(page.url, item.response)
            if isinstance(extracted.entry, Unreadable) and extracted.entry.cause == "needs_javascript":
                page = replace(page, links=extracted.links)
                extracted = await self._extract(page.url, await self._browser.render(item.response))
        except PageLost as loss:
            return replace(page, loss=loss)
        if isinstance(extracted.entry, Unreadable):
            return replace(page, loss=_loss(page.url, extracted.entry), links=extracted.links)
        self.crawler.stats.inc_value(f"copytrail/extractor/{extracted.extractor}")
        return replace(page, entry=extracted.entry, links=extracted.links)

    async def close_spider(self) -> None:
        await self.spider.in_thread(self._workers.close)
        await self._browser.close()

    async def _extract(self, url: str, response: Response) -> Extracted:
        content_type, etag, modified = (header(response, name) for name in ("Content-Type", "ETag", "Last-Modified"))
        job = Job(url, response.body, content_type, etag, modified, self.spider.wants_links)
        try:
            return await self.spider.unless_ended(self._workers.run(job))
        except JobTimeoutError:
            detail = f"its text was not extracted within {self._seconds:g} s (COPYTRAIL_EXTRACTION_TIMEOUT)"
            raise PageLost("extraction_timeout", detail) from None
        except JobError as error:
            logger.warning("Extraction failed on %s: %s", url, error)
            raise PageLost("extraction_error", "the extractor failed on it") from None


def _loss(url: str, error: Unreadable) -> PageLost:
    if error.cause in ("no_text", "needs_javascript"):  # the latter even after rendering
        return PageLost("no_text", "it has no main text")
    return PageLost(error.cause, str(error).removeprefix(f"{url}: "))
