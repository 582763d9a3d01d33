"""Do not download what the index already holds."""

from datetime import UTC, datetime
from http import HTTPStatus

from scrapy import Request
from scrapy.http import Response

from crawler.fetching.component import Component
from crawler.fetching.errors import FetchError
from crawler.fetching.meta import ENTRY, PAGE, STORED
from detection.corpus.pages import CUT_OFF, is_part
from detection.messages import Message

FRESH = "fresh"
"""The flag of a 304 that no server was asked for."""


class ConditionalGetMiddleware(Component):
    """Answers for a fresh copy itself, and makes the request for an older one conditional. Redirects come here too."""

    async def process_request(self, request: Request) -> Response | None:
        if PAGE not in request.meta:
            return None
        for condition in ("If-None-Match", "If-Modified-Since"):  # left from before a redirect
            request.headers.pop(condition, None)
        try:
            metadata = await self.spider.in_thread(self.spider.corpus.metadata, request.url.partition("#")[0])
        except Exception as error:
            self.spider.fail(error)  # it is the index that failed, not the page
            raise FetchError("stopped", Message("stopped")) from error
        request.meta[STORED] = metadata
        if metadata is None or (self.spider.wants_links and metadata.visit.links is None):
            return None
        if (entry := request.meta.get(ENTRY)) and not entry.is_applied_to(metadata):
            return None
        visit = metadata.visit
        age = (datetime.now(UTC) - datetime.fromisoformat(visit.last_seen)).total_seconds()
        if 0 <= age < self.spider.fresh_for and not visit.vanished_at and visit.etag != CUT_OFF:
            return Response(request.url, status=HTTPStatus.NOT_MODIFIED, flags=[FRESH])
        if is_part(metadata):
            return None
        if visit.etag:
            request.headers["If-None-Match"] = visit.etag
        if visit.last_modified:
            request.headers["If-Modified-Since"] = visit.last_modified
        return None
