"""Why a download came to nothing, as one word for the stats and a sentence for people."""

from http import HTTPStatus

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawler.fetching.private_api import TOO_LARGE_UNPACKED, TOO_MANY_REDIRECTS
from detection.messages import Message


class FetchError(IgnoreRequest):
    """The loss of one page, after which the run goes on. `cause` is one word, and the message a sentence."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(detail)
        self.cause = cause


class BrokenConnectionError(FetchError):
    """A failure that a second try may not meet."""


def too_large(limit: int) -> FetchError:
    return FetchError("too_large", Message("download_too_large", limit=limit))


def as_fetch_error(error: BaseException) -> FetchError:
    """Whatever a download raised, as a FetchError."""
    if isinstance(error, FetchError):
        return error
    if isinstance(error, HttpError):
        return status_error(error.response)
    if isinstance(error, IgnoreRequest) and TOO_MANY_REDIRECTS in str(error):
        return FetchError("redirects", Message("redirects"))
    if isinstance(error, IgnoreRequest) and TOO_LARGE_UNPACKED in str(error):
        return FetchError("too_large", Message("decompressed_too_large"))
    return FetchError("bad_response", Message("bad_response", error=type(error).__name__))


def status_error(response: Response) -> FetchError:
    status = response.status
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return FetchError("not_found", Message("not_found", status=status))
    if status in (401, 402, 403, 451):
        return FetchError("denied", Message("denied", status=status))
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return FetchError("proxy", Message("proxy_login"))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return FetchError("rate_limited", Message("rate_limited"))
    if 300 <= status < 400 and response.headers.get("Location"):
        return FetchError("bad_address", Message("redirect_not_http"))
    return FetchError("http_error", Message("http_error", status=status))
