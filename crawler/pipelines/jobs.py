"""The work that a worker process does on one page: read it, analyse it, and list its links."""

from dataclasses import dataclass

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from crawler.pipelines.links import links_in
from detection.corpus import Entry, prepare
from detection.readers import read_page
from detection.readers.errors import Unreadable
from detection.readers.formats import binary_format
from detection.readers.plain import decode_markup


@dataclass(frozen=True)
class Job:
    url: str
    body: bytes
    content_type: str
    etag: str
    last_modified: str
    wants_links: bool


@dataclass(frozen=True, eq=False)
class Extracted:
    entry: Entry | Unreadable
    extractor: str = ""
    links: tuple[str, ...] = ()


def extract(job: Job) -> Extracted:
    # What `response.text` would give for a declared encoding. An undeclared one is for the reader to find: Scrapy's
    # guess is poor on short Russian pages, and would be made on the reactor.
    declared = http_content_type_encoding(job.content_type) or html_body_declared_encoding(job.body)
    text = html_to_unicode(job.content_type, job.body)[1] if declared else None
    links: tuple[str, ...] = ()
    if job.wants_links and not binary_format(job.body):
        links = links_in(decode_markup(job.body, text), job.url, declared or "utf-8")
    try:
        reading = read_page(job.url, job.body, content_type=job.content_type, text=text)
    except Unreadable as error:
        return Extracted(error, links=() if error.cause == "wall" else links)
    collected = links if job.wants_links else None
    entry = prepare(job.url, reading, etag=job.etag, last_modified=job.last_modified, links=collected)
    return Extracted(entry, reading.extractor, links)
