"""A record's landing page, which shows its abstract, and the record's own files among all that it links to."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

from lxml.html import HtmlElement

from crawler.crawls.addresses import web_address
from detection.readers import PAGE_SUFFIXES, formats, html
from detection.readers.web.metadata import PageMetadata
from detection.text.characters import weighted_length

SHORTEST_FULL_TEXT = 3_000
"""Letters, a printed page or so. A shorter page that shows nothing of its kind is taken for an abstract."""
DOCUMENTS = PAGE_SUFFIXES - set(formats.HTML.suffixes)
ATTACHMENT = re.compile(
    # The last two are DSpace's own: the deposit's licence, and the text that it extracts for its search.
    r"\.(?:png|jpe?g|gif|tiff?|zip|rar|gz|xlsx?|pptx?|mp[34]|djvu|csv)$|/license(?:\.txt|_\w+)$|\.(?:pdf|docx?)\.txt$",
    re.IGNORECASE,
)
LANDING_PATH = re.compile(r"/handle/(?P<handle>[^/]+/[^/]+)/?$|/(?:items|entities/\w+)/[^/]+$|/article/view/[^/]+/?$")
_NOT_TEXT = re.compile(r"image/|audio/|video/|zip|spreadsheet|excel|presentation|powerpoint|csv|json")
_BITSTREAM = re.compile(r"/bitstream/(?:handle/)?(?P<handle>[^/]+/[^/]+)/(?:(?P<number>\d+)/)?(?P<name>.+)")
_BITSTREAM_ID = re.compile(r"/bitstreams/([^/]+)/(?:download|content)$")
_ARTICLE = re.compile(r"/article/(?:view|download|viewFile)/(?P<article>[^/]+)/(?:version/\d+/)?(?P<galley>[^/]+)")
_LINK = re.compile(r"<([^>]*)>([^<]*)")
_PARAMETER = re.compile(r';\s*(\w+)\s*=\s*(?:"([^"]*)"|([^;,\s]*))')


class FullText(NamedTuple):
    url: str
    may_be_page: bool = False
    """HTML is no sign that something else has come in its place."""


def suffix_of(url: str) -> str:
    return PurePosixPath(urlsplit(url).path).suffix.lower()


def handle_of(url: str) -> str:
    """That of the item which a file of DSpace 6 belongs to, or nothing."""
    found = _BITSTREAM.search(urlsplit(url).path)
    return found["handle"] if found else ""


def galley_of(url: str) -> tuple[str, str] | None:
    """The article and the galley that an address of OJS names. A galley is one form of an article, such as its PDF."""
    found = _ARTICLE.search(url.partition("?")[0])
    return (found["article"], found["galley"]) if found else None


def distinct(texts: Iterable[FullText]) -> list[FullText]:
    """Each file under the first of its addresses. DSpace and OJS have several for one."""
    files: dict[object, FullText] = {}
    for text in texts:
        parts = urlsplit(text.url)
        key: object = galley_of(text.url) or text.url
        if found := _BITSTREAM.search(parts.path):
            key = found["handle"], found["number"] or parse_qs(parts.query).get("sequence", [unquote(found["name"])])[0]
        elif found := _BITSTREAM_ID.search(parts.path):
            key = found[1]
        files.setdefault(key, text)
    return list(files.values())


class LandingPage:
    """`link_header` is its response's `Link`. Making one may raise `UnreadableError`."""

    def __init__(self, url: str, markup: str, link_header: str = "") -> None:
        self._url, self._link_header = url, link_header
        self._root: HtmlElement = html.parse(markup)
        self._metadata = PageMetadata(self._root)

    @property
    def describes_a_paper(self) -> bool:
        return self._metadata.is_catalogue_page or bool(LANDING_PATH.search(urlsplit(self._url).path))

    @property
    def is_the_text_itself(self) -> bool:
        if self.describes_a_paper:
            return False
        prose = (block.text for block in html.blocks(self._root) if not block.is_links and not block.in_chrome)
        return sum(map(weighted_length, prose)) >= SHORTEST_FULL_TEXT

    @property
    def files(self) -> list[FullText]:
        """Google Scholar's tag names only one of them, and a page also links to works that it cites."""
        tagged = [FullText(url) for url in self._resolved(self._metadata.full_text_files)]
        found = distinct([*tagged, *self._signposted(), *self._bitstreams()])
        return found or [FullText(url, True) for url in self._resolved(self._metadata.full_text_pages)]

    @property
    def galleys(self) -> list[str]:
        """Those of the OJS article whose page this is."""
        links = self._resolved(self._root.xpath("//a/@href"))
        return [url for url in links if url.startswith(f"{self._url.rstrip('/')}/") and galley_of(url)]

    def shown_galley(self) -> str | None:
        """The file that this viewer of OJS shows: HTML in a frame, or a PDF with a link to download it."""
        links = self._resolved(self._root.xpath("//iframe/@src | //a/@href"))
        return next((url for url in links if "/view/" not in url and galley_of(url) == galley_of(self._url)), None)

    def _signposted(self) -> Iterator[FullText]:
        """From 7.6 on, DSpace names each file as an `item`, in the page's head and in its `Link` header."""
        links = [dict(link.attrib) for link in self._root.iter("link")]
        for target, parameters in _LINK.findall(self._link_header):
            links.append({name: quoted or bare for name, quoted, bare in _PARAMETER.findall(parameters)})
            links[-1]["href"] = target
        for link in links:
            media_type = link.get("type", "").lower()
            if "item" in link.get("rel", "").lower().split() and not _NOT_TEXT.search(media_type):
                yield from (FullText(url, "html" in media_type) for url in self._resolved([link.get("href", "")]))

    def _bitstreams(self) -> Iterator[FullText]:
        """Before that there are only the page's links. DSpace 6 puts the item's handle into each."""
        for link in self._root.xpath("//ds-file-download-link//a[@href]"):
            name = link.text_content().rpartition("(")[0].strip()  # it is followed by the file's size
            if not ATTACHMENT.search(f"/{name}"):
                yield from (FullText(url) for url in self._resolved([link.get("href")]) if _BITSTREAM_ID.search(url))
        if (own := LANDING_PATH.search(urlsplit(self._url).path)) and own["handle"]:
            for url in self._resolved(self._root.xpath("//a/@href")):
                if handle_of(url) == own["handle"]:
                    yield FullText(url, suffix_of(url) in formats.HTML.suffixes)

    def _resolved(self, links: Iterable[str]) -> Iterator[str]:
        for link in filter(None, map(str.strip, links)):
            with suppress(ValueError):
                if (url := web_address(urljoin(self._url, link))) and not ATTACHMENT.search(urlsplit(url).path):
                    yield url
