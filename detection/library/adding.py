"""Put the user's files into the index."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from detection.corpus.corpus import Corpus
from detection.corpus.records import as_source, derivation, make_record
from detection.library.batches import BATCH_DOCUMENTS, PASSED_OVER, Change, in_batches, on_all_cores
from detection.library.files import FoundFile
from detection.library.reindexing import upgrade
from detection.library.storing import store
from detection.progress import ProgressCallback
from detection.readers import read_file
from detection.readers.errors import UnreadableError
from detection.readers.limits import MAX_FILE_BYTES
from index.records import Record

_RELEASE = version("copytrail")


class FileJob(NamedTuple):
    """A file for a worker to read, with the fingerprint of its stored copy if that needs no new analysis."""

    path: Path
    fingerprint: str


def add_files(corpus: Corpus, files: Sequence[FoundFile], progress: ProgressCallback) -> Iterator[Change]:
    """Store the files that are new or changed. Those of other types are the caller's to mention."""
    upgrade(corpus, progress)
    yield from (Change(PASSED_OVER, problem=file.problem) for file in files if file.problem and not file.is_other_type)
    paths = [Path(os.path.realpath(file.path)) for file in files if not file.problem]
    results = on_all_cores(read_into_record, _jobs(corpus, paths), lambda job: job.path, len(paths), progress)
    yield from in_batches(corpus, results, lambda batch: store(corpus, batch))


def read_into_record(job: FileJob) -> list[Record | Change]:
    url = str(job.path)
    if os.path.exists(url) and not job.path.is_file():
        return [Change(PASSED_OVER, url, f"{url}: not an ordinary file; name a document or a folder")]
    fingerprint = _fingerprint(job.path)
    if fingerprint and fingerprint == job.fingerprint:
        return [Change("unchanged", url)]
    try:
        extracted = read_file(job.path)
    except UnreadableError as error:
        return [Change(PASSED_OVER, url, str(error))]
    # A file that is read only in part gets no fingerprint, so that every run names it.
    record = make_record(url, extracted, etag="" if extracted.problems else fingerprint)
    if not as_source(record.document).analysed.language:
        return [Change(PASSED_OVER, url, f"{url}: No text to add: the file holds no visible words")]
    return [*(Change("", url, f"{url}: {problem}") for problem in extracted.problems), record]


def _jobs(corpus: Corpus, paths: Sequence[Path]) -> Iterator[FileJob]:
    for first in range(0, len(paths), BATCH_DOCUMENTS):
        some = paths[first : first + BATCH_DOCUMENTS]
        for path, stored in zip(some, corpus.look_up(map(str, some)), strict=True):
            yield FileJob(path, stored.visit.etag if stored and stored.analyser == derivation() else "")


def _fingerprint(path: Path) -> str:
    """A hash of the bytes and the release, which together fix the text. Empty if the file cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        if path.stat().st_size <= MAX_FILE_BYTES:
            return f"{hashlib.file_digest(file, 'sha256').hexdigest()[:32]} {_RELEASE}"
    return ""
