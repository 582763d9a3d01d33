"""Why a download came to nothing, as one word for the stats and a sentence for people."""

from http import HTTPStatus

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError


class PageLost(IgnoreRequest):
    """One page is lost, and the run goes on."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause


class BrokenConnection(PageLost):
    """A failure that a second try may not meet."""


def too_large(limit: int) -> PageLost:
    return PageLost("too_large", f"larger than {limit:,} bytes; raise DOWNLOAD_MAXSIZE to fetch it")


def loss_of(error: BaseException) -> PageLost:
    """The loss behind whatever a download raised."""
    if isinstance(error, PageLost):
        return error
    if isinstance(error, HttpError):
        return loss_by_status(error.response)
    # Scrapy's redirect and decompression middlewares tell their reasons only in words.
    if isinstance(error, IgnoreRequest) and "max redirections" in str(error):
        return PageLost("redirects", "too many redirects")
    if isinstance(error, IgnoreRequest) and "DOWNLOAD_MAXSIZE" in str(error):
        return PageLost("too_large", "too large once decompressed; raise DOWNLOAD_MAXSIZE to fetch it")
    return PageLost("bad_response", f"the answer made no sense ({type(error).__name__})")


def loss_by_status(response: Response) -> PageLost:
    status = response.status
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return PageLost("not_found", f"the page does not exist (HTTP {status})")
    if status in (401, 402, 403, 451):
        return PageLost("denied", f"the site refused to show it (HTTP {status})")
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return PageLost("proxy", "the proxy wants a user and password (HTTP 407); put them in http_proxy")
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return PageLost("rate_limited", "the site asked for fewer requests (HTTP 429); raise DOWNLOAD_DELAY")
    if 300 <= status < 400 and response.headers.get("Location"):
        return PageLost("bad_address", "it redirects to an address that is not http(s)")
    return PageLost("http_error", f"the site answered HTTP {status}")
