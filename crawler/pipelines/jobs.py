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
class Job:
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


def extract(job: Job) -> ExtractedPage:
    declared = declared_encoding(job.body, job.content_type)
    text = "" if binary_format(job.body) else decode(job.body, declared)
    links = links_in(text, job.url, declared or "utf-8") if job.wants_links and text else ()
    try:
        extracted = read_page(job.url, job.body, content_type=job.content_type, text=text)
    except UnreadableError as error:
        markup = text if error.cause == "needs_javascript" else ""
        return ExtractedPage(error, links=() if error.cause == "wall" else links, markup=markup)
    collected = links if job.wants_links else None
    extracted, provenance = job.entry.applied(extracted)
    record = make_record(
        job.url, extracted, etag=job.etag, last_modified=job.last_modified, links=collected, provenance=provenance
    )
    return ExtractedPage(record, extracted.extractor, links)
