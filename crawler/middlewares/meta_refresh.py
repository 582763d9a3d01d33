"""Follow `<meta http-equiv="refresh">`."""

import re

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response

_REFRESH = re.compile(rb"""http-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
HEAD_BYTES = 16 * 1024  # a page that only points elsewhere is short


class RefreshMiddleware(MetaRefreshMiddleware):
    """Follows a refresh. Scrapy's own would decode every page on the reactor, and chase one that reloads itself."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        head = response.body[:HEAD_BYTES]
        if _REFRESH.search(head):
            target = super().process_response(request, response.replace(body=head))
            if isinstance(target, Request) and target.url != request.url:
                return target
        return response
