"""Read the addresses out of a sitemap (XML or text), a sitemap index, a robots.txt, or an RSS or Atom feed."""

import gzip
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import urljoin, urlsplit

import feedparser
from lxml.etree import XMLSyntaxError
from scrapy.utils.sitemap import Sitemap, sitemap_urls_from_robots

from crawler.crawls.addresses import web_address
from detection.errors import CopytrailError

LARGEST_SITEMAP = 100 * 2**20  # unpacked; twice what the sitemap protocol allows
_GZIP = b"\x1f\x8b"
_FEED_ROOTS = ("rss", "feed", "RDF")


class SitemapError(CopytrailError):
    """A sitemap that cannot be read. The message is the cause alone: the caller knows the address."""


@dataclass(frozen=True)
class SitemapEntries:
    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()


def read_sitemap(url: str, body: bytes, content_type: str = "") -> SitemapEntries:
    body = _unpacked(body).removeprefix(BOM_UTF8).strip(b" \t\r\n")
    if urlsplit(url).path == "/robots.txt":
        if sitemaps := _absolute(url, sitemap_urls_from_robots(body)):
            return SitemapEntries(sitemaps=sitemaps)
        raise SitemapError("it names no sitemap")
    if body[:4].lower() == b"http":
        return SitemapEntries(pages=tuple(filter(None, map(web_address, body.decode(errors="replace").splitlines()))))
    try:
        sitemap = Sitemap(body)
        if sitemap.type == "urlset":
            return SitemapEntries(pages=_absolute(url, (entry["loc"] for entry in sitemap)))
        if sitemap.type == "sitemapindex":
            return SitemapEntries(sitemaps=_absolute(url, (entry["loc"] for entry in sitemap)))
    except (XMLSyntaxError, StopIteration) as error:
        raise SitemapError("it is not a sitemap or a feed") from error
    if sitemap.type not in _FEED_ROOTS:
        raise SitemapError("it is not a sitemap or a feed (the address of an ordinary page goes in the urls list)")
    # A stream, because feedparser would take anything else for a file to open or an address to fetch.
    headers = {"content-type": content_type, "content-location": url}
    feed = feedparser.parse(BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    return SitemapEntries(pages=_absolute(url, (entry.get("link", "") for entry in feed.entries)))


def _unpacked(body: bytes) -> bytes:
    try:
        body = gzip.GzipFile(fileobj=BytesIO(body)).read(LARGEST_SITEMAP + 1) if body.startswith(_GZIP) else body
    except (OSError, EOFError, zlib.error) as error:
        raise SitemapError("its gzip packing is damaged") from error
    if len(body) > LARGEST_SITEMAP:
        raise SitemapError(f"it unpacks to over {LARGEST_SITEMAP // 2**20} MB")
    return body


def _absolute(base: str, addresses: Iterable[str]) -> tuple[str, ...]:
    found: dict[str | None, None] = {}
    for address in filter(None, addresses):
        with suppress(ValueError):
            found[web_address(urljoin(base, address.strip()))] = None
    return tuple(filter(None, found))
