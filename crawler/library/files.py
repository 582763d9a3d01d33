"""Find the files that a user means, and read each into an entry."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from detection.corpus import Entry, as_source, prepare
from detection.readers import SUFFIXES, read_file
from detection.readers.errors import Unreadable
from detection.readers.limits import MAX_FILE_BYTES

_LITTER = (".", "~$", "__MACOSX")
"""Hidden files and folders, Word's lock files, and what a Mac adds to an archive."""


@dataclass
class Finds:
    files: dict[Path, None] = field(default_factory=dict)
    """Resolved, in order and without repeats."""
    other_types: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class FileJob(NamedTuple):
    path: Path
    fingerprint: str
    """That of the stored copy, if there is one and analysing it again could not improve it."""


class FileResult(NamedTuple):
    """No entry and no problem means that the file is unchanged."""

    entry: Entry | None = None
    problems: tuple[str, ...] = ()


def find_files(paths: Iterable[str]) -> Finds:
    """A named file is taken whatever its name. A folder gives the files of known types, at any depth."""
    finds = Finds()
    walked: set[str] = set()
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 (Path("") is the current folder)
            _walk(path, finds, walked)
        else:
            finds.files[Path(os.path.realpath(path)) if path else Path()] = None
    return finds


def _walk(top: str, finds: Finds, walked: set[str]) -> None:
    def unlisted(error: OSError) -> None:
        finds.problems.append(f"{error.filename}: {error.strerror}; the folder was passed over")

    for folder, subfolders, names in os.walk(top, onerror=unlisted, followlinks=True):
        if (real := os.path.realpath(folder)) in walked:  # a link has led back here
            subfolders.clear()
            continue
        walked.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(_LITTER))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(_LITTER)):
            if path.suffix.lower() in SUFFIXES:
                finds.files[Path(os.path.realpath(path))] = None
            else:
                finds.other_types.append(path)


def read_into_entry(job: FileJob) -> FileResult:
    """Runs in a worker."""
    if os.path.exists(job.path) and not job.path.is_file():  # noqa: PTH110 (it never raises)
        return FileResult(problems=(f"{job.path}: not an ordinary file; name a document or a folder",))
    fingerprint = _fingerprint(job.path)
    if fingerprint and fingerprint == job.fingerprint:
        return FileResult()
    try:
        reading = read_file(job.path)
    except Unreadable as error:
        return FileResult(problems=(str(error),))
    # A file that is read only in part gets no fingerprint, so that every run names it.
    entry = prepare(str(job.path), reading, etag="" if reading.problems else fingerprint)
    if not as_source(entry.document).analysed.stretches:
        return FileResult(problems=(f"{job.path}: No text to add: the file holds no visible words",))
    return FileResult(entry, tuple(f"{job.path}: {problem}" for problem in reading.problems))


def _fingerprint(path: Path) -> str:
    """The same bytes give the same text, until the readers change. Empty where the reader will say what is wrong."""
    with suppress(OSError), path.open("rb") as file:
        if path.stat().st_size <= MAX_FILE_BYTES:
            return f"{hashlib.file_digest(file, 'sha256').hexdigest()[:32]} {_release()}"
    return ""


@cache
def _release() -> str:
    return version("copytrail")
