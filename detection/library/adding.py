"""Put the user's files into the index."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import NamedTuple

from detection.analysis.words import visible_text
from detection.corpus.corpus import Corpus
from detection.corpus.records import derivation, make_record
from detection.document import file_hash
from detection.languages.identification import has_letters
from detection.library.adding_dumps import add_dumps
from detection.library.batches import BATCH_DOCUMENTS, PASSED_OVER, Change, in_batches, on_all_cores, with_stored
from detection.library.files import FoundFile
from detection.library.reindexing import upgrade
from detection.library.storing import store, titled
from detection.messages import Message, about
from detection.progress import ProgressCallback
from detection.provenance import filled
from detection.readers import read_file
from detection.readers.allowance import allowance
from detection.readers.errors import UnreadableError, is_mere_picture
from detection.readers.limits import MAX_FILE_BYTES
from detection.text.extracted import ExtractedText
from index.records import Provenance, Record

_RELEASE = version("copytrail")


class FileJob(NamedTuple):
    """A file for a worker to read, with the fingerprint of its stored copy if that needs no change."""

    file: FoundFile
    fingerprint: str


def add_files(
    corpus: Corpus, files: Sequence[FoundFile], progress: ProgressCallback, given: Provenance = Provenance()
) -> Iterator[Change]:
    """Store the files that are new or changed. Those of other types are the caller's to mention."""
    upgrade(corpus, progress)
    yield from (Change(PASSED_OVER, problem=file.problem) for file in files if file.problem and not file.is_other_type)
    wanted = [_with_provenance(file, given) for file in files if not file.problem]
    documents, dumps = [file for file in wanted if not file.is_dump], [file for file in wanted if file.is_dump]
    if documents or not dumps:
        jobs = _jobs(corpus, documents)
        results = on_all_cores(read_into_record, jobs, lambda job: job.file.url, len(documents), progress)
        yield from in_batches(corpus, results, lambda batch: store(corpus, batch))
    if dumps:
        yield from add_dumps(corpus, dumps, progress)


def _with_provenance(file: FoundFile, given: Provenance) -> FoundFile:
    """The folders of a collection may be its students'. Those of a library are only its shelves."""
    is_shelf = file.root and file.root.is_guess and not (given.collection or file.provenance.collection)
    return replace(file, provenance=filled(given, replace(file.provenance, work="") if is_shelf else file.provenance))


def read_into_record(job: FileJob) -> list[Record | Change]:
    url, location = job.file.url, job.file.location
    if os.path.exists(location) and not location.is_file():
        return [Change(PASSED_OVER, url, about(url, Message("not_a_file")))]
    sha256 = file_hash(location) if os.path.isfile(location) and location.stat().st_size <= MAX_FILE_BYTES else ""
    fingerprint = sha256 and f"{sha256[:32]} {_RELEASE}"  # the bytes and the release together fix the text
    if fingerprint and fingerprint == job.fingerprint:
        return [Change("unchanged", url)]
    try:
        with allowance(location.stat().st_size if sha256 else 0):
            extracted = titled(read_file(location))
    except UnreadableError as error:
        if is_mere_picture(error):
            alone = make_record(
                url, ExtractedText("", pictures=error.pictures), etag=fingerprint, provenance=job.file.provenance
            )
            return [alone if error.pictures else Change("without prose", url)]
        return [Change(PASSED_OVER, url, about(url, str(error)))]
    if not has_letters(visible_text(extracted.text, extracted.hidden)):
        return [Change(PASSED_OVER, url, f"{url}: No text to add: the file holds no visible words")]
    # A file that is read only in part gets no fingerprint, so that every run names it.
    etag = "" if extracted.problems else fingerprint
    record = make_record(url, extracted, etag=etag, provenance=job.file.provenance, sha256=sha256)
    return [*(Change("", url, about(url, problem)) for problem in extracted.problems), record]


def _jobs(corpus: Corpus, files: Sequence[FoundFile]) -> Iterator[FileJob]:
    for file, stored in with_stored(corpus, files, lambda file: file.url, BATCH_DOCUMENTS):
        is_current = (
            stored
            and stored.analyser == derivation()
            and filled(file.provenance, stored.provenance) == stored.provenance
        )
        yield FileJob(file, stored.visit.etag if stored and is_current else "")
