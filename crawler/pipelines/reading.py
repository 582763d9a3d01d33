"""The work that a worker process does on one page: decode it, read it, analyse it, and list its links."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from crawler.pipelines.links import links_in
from detection.corpus.pages import CatalogueEntry, part_mark
from detection.corpus.records import make_record
from detection.messages import Message
from detection.readers import declared_encoding, html, read_bytes, read_page
from detection.readers.allowance import allowance
from detection.readers.errors import UnreadableError
from detection.readers.formats import binary_format, is_html
from detection.readers.plain import decode
from detection.readers.web.cut_off import breaks_off
from detection.readers.web.metadata import PageMetadata
from detection.system import give_way
from detection.text.extracted import ExtractedText
from index.records import Record

_give_way_once = cache(give_way)


@dataclass(frozen=True)
class DownloadedPage:
    """A downloaded page, with the headers that matter."""

    url: str
    body: bytes
    content_type: str
    etag: str
    last_modified: str
    wants_links: bool
    entry: CatalogueEntry
    has_length: bool = True
    """Its server stated where it ends, so a cut would have been noticed."""
    was_redirected: bool = False


@dataclass(frozen=True, eq=False)
class ExtractedPage:
    """A page's record for the index, or the reason why it has none."""

    record: Record | UnreadableError
    extractor: str = ""
    links: tuple[str, ...] = ()
    markup: str = ""
    """The decoded page, if it needs the browser."""
    needs_ocr: bool = False


def extract(download: DownloadedPage) -> ExtractedPage:
    declared = declared_encoding(download.body, download.content_type)
    text = "" if binary_format(download.body) else decode(download.body, declared)
    if text and _stands_in_for_full_text(download, text):
        return ExtractedPage(UnreadableError(Message("wall"), "wall"))
    links = links_in(text, download.url, declared or "utf-8") if download.wants_links and text else ()
    try:
        extracted = read_page(download.url, download.body, content_type=download.content_type, text=text)
    except UnreadableError as error:
        markup = text if error.cause == "needs_javascript" else ""
        needs_ocr = not text and bool(download.body) and error.cause in ("scan", "broken_text", "no_text")
        return ExtractedPage(error, links=() if error.cause == "wall" else links, markup=markup, needs_ocr=needs_ocr)
    record = _record(download, extracted, links)
    return ExtractedPage(record, extracted.extractor, links, needs_ocr=bool(extracted.unreadable_pages))


def recognise(download: DownloadedPage) -> ExtractedPage:
    """Read a file as `add` would, with OCR. Its process gives way to those that extract pages."""
    _give_way_once()
    try:
        with allowance(len(download.body)):
            extracted = read_bytes(download.body, name=download.url)
    except UnreadableError as error:
        return ExtractedPage(error)
    return ExtractedPage(_record(download, extracted, ()), "ocr")


def _record(download: DownloadedPage, extracted: ExtractedText, links: tuple[str, ...]) -> Record:
    collected = links if download.wants_links else None
    extracted, provenance = download.entry.applied(extracted)
    mark = part_mark(extracted, is_cut_off=not download.has_length and breaks_off(download.body))
    url, etag, modified = download.url, mark or download.etag, download.last_modified
    return make_record(url, extracted, etag=etag, last_modified=modified, links=collected, provenance=provenance)


def _stands_in_for_full_text(download: DownloadedPage, text: str) -> bool:
    """Whether a repository has answered for a record's file with a page of its own."""
    expects = download.entry.expects
    if expects == "anything" or not is_html(download.body):
        return False
    with suppress(UnreadableError):  # the reader will give the cause
        return expects == "file" or (download.was_redirected and PageMetadata(html.parse(text)).is_catalogue_page)
    return False
