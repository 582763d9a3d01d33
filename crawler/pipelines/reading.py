"""The work that a worker process does on one page: decode it, read it, analyse it, and list its links."""

from dataclasses import dataclass

from crawler.pipelines.links import links_in
from detection.corpus.pages import CatalogueEntry
from detection.corpus.records import make_record
from detection.readers import declared_encoding, read_page
from detection.readers.errors import UnreadableError
from detection.readers.formats import binary_format
from detection.readers.plain import decode
from index.records import Record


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


@dataclass(frozen=True, eq=False)
class ExtractedPage:
    """A page's record for the index, or the reason why it has none."""

    record: Record | UnreadableError
    extractor: str = ""
    links: tuple[str, ...] = ()
    markup: str = ""
    """The decoded page, if it needs the browser."""


def extract(download: DownloadedPage) -> ExtractedPage:
    declared = declared_encoding(download.body, download.content_type)
    text = "" if binary_format(download.body) else decode(download.body, declared)
    links = links_in(text, download.url, declared or "utf-8") if download.wants_links and text else ()
    try:
        extracted = read_page(download.url, download.body, content_type=download.content_type, text=text)
    except UnreadableError as error:
        markup = text if error.cause == "needs_javascript" else ""
        return ExtractedPage(error, links=() if error.cause == "wall" else links, markup=markup)
    collected = links if download.wants_links else None
    extracted, provenance = download.entry.applied(extracted)
    url, etag, modified = download.url, download.etag, download.last_modified
    record = make_record(url, extracted, etag=etag, last_modified=modified, links=collected, provenance=provenance)
    return ExtractedPage(record, extracted.extractor, links)
