"""The one place where the crawler opens a connection.

The address is judged at the moment the socket is made. So the guard holds however a host is spelt, after any redirect,
and when a name resolves differently the second time. Scrapy's own handlers have no such hook.
"""

import asyncio
import socket
import ssl
import time
from typing import cast

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from yarl import URL

from crawler.fetching.addresses import is_public
from crawler.fetching.errors import BrokenConnectionError, FetchError, too_large
from crawler.fetching.meta import ENGINE, PAGE, RENDERED_HOST
from crawler.fetching.spider import PageSpider
from detection.messages import Message
from detection.readers.web.cut_off import is_partial_range

# A server silent for this many seconds is given up before DOWNLOAD_TIMEOUT. Less would lose overloaded repositories.
LONGEST_SILENCE = 30
LONGEST_HEADER = 64 * 1024  # bytes; security policies outgrow aiohttp's 8 kB
_MEDIA = ("audio/", "font/", "image/", "video/")


class _NotPublicError(OSError):
    """The refusal of a private address. It is an OSError, so that the host's other addresses are still tried."""

    def __init__(self) -> None:
        super().__init__("not a public address")


def _public_socket(address_info: aiohttp.AddrInfoType) -> socket.socket:
    family, kind, protocol, _, address = address_info
    if not is_public(str(address[0])):
        raise _NotPublicError
    return socket.socket(family, kind, protocol)


def _refusal() -> FetchError:
    return FetchError("private_address", Message("private_address"))


class GuardedDownloadHandler(BaseDownloadHandler):
    """Downloads over http(s), from public addresses only unless COPYTRAIL_ALLOW_PRIVATE_HOSTS is on."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spider = cast(PageSpider, crawler.spider)
        self._tls = ssl.create_default_context() if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES") else False
        # Two pools, so that a page never travels over a connection that was opened for an engine.
        self._guarded = _session(_public_socket)
        self._unguarded = _session(None)

    async def download_request(self, request: Request) -> Response:
        return await self._spider.unless_ended(self._download(request))

    async def close(self) -> None:
        await self._guarded.close()
        await self._unguarded.close()

    async def _download(self, request: Request) -> Response:
        seconds = float(request.meta["download_timeout"])
        try:
            async with asyncio.timeout(seconds):
                return await self._exchange(request)
        except aiohttp.ServerTimeoutError as error:
            raise FetchError("timeout", Message("silent_server", seconds=LONGEST_SILENCE)) from error
        except TimeoutError as error:
            raise FetchError("timeout", Message("download_timeout", seconds=seconds)) from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _loss(error) from None  # aiohttp's errors quote the request, with an engine's key

    async def _exchange(self, request: Request) -> Response:
        url = URL(request.url, encoded=True)
        # Even where private hosts are allowed, a page's scripts may read no private host but the page's own.
        foreign = request.meta.get(RENDERED_HOST, url.raw_host) != url.raw_host
        guarded = not request.meta.get(ENGINE) and (foreign or not self._spider.allows_private_hosts)
        proxy = request.meta.get("proxy")
        if proxy and not proxy.startswith(("http://", "https://")):
            raise FetchError("proxy", Message("socks_proxy", scheme=url.scheme))
        if guarded and proxy:
            await _refuse_private_name(url.raw_host or "")
        headers = [
            (name.decode(), value.decode(errors="replace"))
            for name, values in request.headers.items()
            for value in values
        ]
        for_proxy = {name: value for name, value in headers if name == "Proxy-Authorization"}
        if url.scheme == "https" or not proxy:  # inside a tunnel, the site would read the proxy's password
            headers = [header for header in headers if header[0] not in for_proxy]
        began = time.monotonic()
        async with (self._guarded if guarded and not proxy else self._unguarded).request(
            request.method,
            url,
            data=request.body or None,
            headers=headers,
            allow_redirects=False,
            ssl=self._tls,
            proxy=proxy,
            proxy_headers=for_proxy if proxy else None,
        ) as answer:
            request.meta["download_latency"] = time.monotonic() - began
            if PAGE in request.meta and answer.status == 200 and answer.content_type.startswith(_MEDIA):
                raise FetchError("not_text", Message("not_text", media_type=answer.content_type))
            is_page = PAGE in request.meta and answer.status in (200, 206)
            if is_page and is_partial_range(answer.status, answer.headers.get("Content-Range", "")):
                raise BrokenConnectionError("connection", Message("broken_connection", error="Content-Range"))
            body = await self._read(answer, request)
        received = Headers()
        for name, value in answer.raw_headers:
            received.appendlist(name, value)
        kind = responsetypes.from_args(headers=received, url=request.url, body=body)
        return kind(request.url, status=answer.status, headers=received, body=body)

    async def _read(self, answer: aiohttp.ClientResponse, request: Request) -> bytes:
        limit = request.meta.get("download_maxsize") or self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
        if (answer.content_length or 0) > limit:
            raise too_large(limit)
        body = bytearray()
        async for piece in answer.content.iter_any():
            body += piece
            if len(body) > limit:
                raise too_large(limit)
        return bytes(body)


def _session(socket_factory: aiohttp.SocketFactoryType | None) -> aiohttp.ClientSession:
    """A bare transport: concurrency, cookies, redirects and decompression are Scrapy's."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ttl_dns_cache=300, socket_factory=socket_factory),
        timeout=aiohttp.ClientTimeout(sock_connect=LONGEST_SILENCE, sock_read=LONGEST_SILENCE),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        max_field_size=LONGEST_HEADER,
    )


async def _refuse_private_name(host: str) -> None:
    """Raise if the name leads to a private address from here. With a proxy, nothing more can be judged."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except socket.gaierror:
        return  # behind a proxy, outside names often resolve only there
    if not all(is_public(str(address[0])) for *_, address in found):
        raise _refusal()


def _loss(error: Exception) -> FetchError:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", "invalid")
        return FetchError("certificate", Message("certificate", reason=reason))
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return FetchError("proxy", Message("proxy_unreachable", host=error.host, port=error.port))
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return FetchError("proxy", Message("proxy_refused", status=error.status))
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return FetchError("dns", Message("dns", host=error.host))
    if isinstance(error, aiohttp.ClientConnectorError):
        if str(_NotPublicError()) in str(error.os_error):  # failures at several addresses come as one joined message
            return _refusal()
        return BrokenConnectionError("connection", Message("cannot_connect", host=error.host, port=error.port))
    if isinstance(error, ValueError):
        return FetchError("bad_address", Message("bad_address"))
    return BrokenConnectionError("connection", Message("broken_connection", error=type(error).__name__))
