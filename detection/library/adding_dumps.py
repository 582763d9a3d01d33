"""Put the pages of dumps into the index, each under its own address.

Nothing records how far a dump has been read. The index shows it: a page that it holds from the same time is passed by
unread. So a killed run catches up quickly, and a newer dump costs only what has changed. An older capture is read,
since the stored one may be only a part of it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from detection.corpus.captures import store_captures
from detection.corpus.corpus import Corpus
from detection.corpus.pages import CUT_OFF, CatalogueEntry, part_mark
from detection.corpus.records import make_record
from detection.library.batches import PASSED_OVER, Change, in_batches, on_all_cores, with_stored
from detection.library.dumps.page import DamagedDumpError, DumpedPage
from detection.library.dumps.reading import pages_of
from detection.library.files import FoundFile
from detection.library.storing import ALREADY_NEWER
from detection.messages import Message, about
from detection.progress import Progress, ProgressCallback
from detection.readers.allowance import allowance
from detection.readers.errors import UnreadableError
from index.records import DocumentMetadata, Provenance, Record

WITHOUT_TEXT = "without text"
_OUTCOMES = {"older": ALREADY_NEWER, "part": "already fuller"}


class PageJob(NamedTuple):
    page: DumpedPage
    entry: CatalogueEntry


def add_dumps(corpus: Corpus, files: Sequence[FoundFile], progress: ProgressCallback) -> Iterator[Change]:
    place = ""

    def jobs() -> Iterator[PageJob | Change]:
        nonlocal place
        for number, file in enumerate(files, 1):
            of_all = f" ({number} of {len(files)})" if len(files) > 1 else ""
            for (page, share), stored in with_stored(corpus, _pages(file), lambda found: found[0].url):
                place = f"{share:.0%} of {file.path.name}{of_all}"
                yield page if isinstance(page, Change) else _job(page, stored, file)

    def tell(step: Progress) -> None:
        progress(replace(step, detail=place))

    # A page is in memory and has its allowance. A limit by the clock would start and end a thread for each.
    results = on_all_cores(read_into_record, jobs(), lambda job: job.page.url, None, tell, seconds=0)
    return in_batches(corpus, results, partial(_store, corpus))


def _store(corpus: Corpus, records: Sequence[Record]) -> Iterator[Change]:
    for record, outcome in zip(records, store_captures(corpus, records), strict=True):
        yield Change(_OUTCOMES.get(outcome, outcome), record.document.metadata.url)


def read_into_record(job: PageJob) -> list[Record | Change]:
    """Any crawl has menus, login pages and broken files by the thousand, so they are only counted."""
    page = job.page
    try:
        with allowance(page.size):
            extracted, provenance = job.entry.applied(page.read())
    except UnreadableError:
        return [Change(WITHOUT_TEXT, page.url)]
    provenance = replace(provenance, date=provenance.date or page.seen[:10])
    mark = part_mark(extracted, is_cut_off=page.is_cut_off)
    record = make_record(page.url, extracted, fetched_at=page.seen, etag=mark, provenance=provenance)
    return [record if len(record.terms) else Change(WITHOUT_TEXT, page.url)]


def _job(page: DumpedPage, stored: DocumentMetadata | None, file: FoundFile) -> PageJob | Change:
    is_held = stored and stored.visit.last_seen == page.seen and (page.is_cut_off or stored.visit.etag != CUT_OFF)
    if stored and is_held and CatalogueEntry("", file.provenance).is_applied_to(stored):
        return Change("unchanged", page.url)
    is_described = file.provenance != Provenance()
    return PageJob(page, CatalogueEntry("", file.provenance) if is_described else CatalogueEntry.kept_with(stored))


def _pages(file: FoundFile) -> Iterator[tuple[DumpedPage | Change, float]]:
    """Each page with the share of the file that has been read, and at the end a problem if there is one."""
    name, problem = str(file.path), Message("dump_without_pages")
    count = 0
    try:
        size = file.path.stat().st_size
        with file.path.open("rb") as opened:
            for page in pages_of(file.path, opened):
                count += 1
                yield page, opened.tell() / size
        if count:
            return
    except DamagedDumpError:
        problem = Message("damaged_dump", count=count)
    except OSError as error:
        problem = Message("inaccessible", reason=error.strerror)
    yield Change("" if count else PASSED_OVER, name, about(name, problem)), 1
