"""The work that a worker process does on one page: read it, analyse it, and list its links."""

from dataclasses import dataclass

from crawler.pipelines.links import links_in
from detection.corpus import Entry, prepare
from detection.readers import read_page
from detection.readers.errors import Unreadable


@dataclass(frozen=True)
class Job:
    url: str
    body: bytes
    content_type: str
    text: str | None
    """The body as Scrapy decodes it, if it is text."""
    encoding: str
    etag: str
    last_modified: str
    wants_links: bool


@dataclass(frozen=True, eq=False)
class Extracted:
    entry: Entry | Unreadable
    extractor: str = ""
    links: tuple[str, ...] = ()


def extract(job: Job) -> Extracted:
    links = links_in(job.text, job.url, job.encoding) if job.wants_links and job.text else ()
    try:
        reading = read_page(job.url, job.body, content_type=job.content_type, text=job.text)
    except Unreadable as error:
        return Extracted(error, links=() if error.cause == "wall" else links)
    collected = links if job.wants_links else None
    entry = prepare(job.url, reading, etag=job.etag, last_modified=job.last_modified, links=collected)
    return Extracted(entry, reading.extractor, links)
