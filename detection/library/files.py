"""From the paths that a user names to files. `check`, `compare` and `add` all walk folders and archives here."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from detection.document import Document
from detection.library import author_lists
from detection.library.archives import Unpacker, is_archive
from detection.library.dumps.reading import is_dump
from detection.library.platforms import Origin, origins
from detection.messages import Message, about
from detection.programs.languages import language_of_file
from detection.progress import ProgressCallback
from detection.provenance import filled
from detection.readers import SUFFIXES
from detection.readers.errors import UnreadableError
from detection.report.ownership import is_report_file
from detection.scratch import scratch_folder
from detection.urls import file_address
from index.records import Provenance

DEEPEST_ARCHIVE = 3
"""A class's archive, a student's within it, and one more."""

_LITTER = re.compile(r"[.]|~\$|__MACOSX$|(?i:thumbs\.db|desktop\.ini|authors\.csv)$")
"""Hidden files and folders, Word's lock files, what macOS and Windows leave in a folder, and the list of authors."""


@dataclass(frozen=True)
class FoundFile:
    """A file to read, or a path with the reason why it is not read. An archive's members have paths under its own."""

    path: Path
    problem: str = ""
    is_other_type: bool = False
    unpacked: Path | None = None
    provenance: Provenance = Provenance()
    handed_in: str = ""
    submission: str = ""
    """A platform's key for the submission that it is a part of."""
    is_dump: bool = False
    """It holds many web pages, which `add` stores under their own addresses."""

    @property
    def location(self) -> Path:
        return self.unpacked or self.path

    @property
    def url(self) -> str:
        return file_address(self.path)

    def read(self, progress: ProgressCallback = lambda _: None) -> Document:
        """Raises `UnreadableError`."""
        if self.problem:
            raise UnreadableError(self.problem, "unsupported")
        try:
            document = Document.read(self.location, progress)
        except UnreadableError as error:
            raise UnreadableError(about(str(self.path), str(error)), error.cause) from error
        return replace(
            document, name=self.path.name, url=self.url, provenance=self.provenance, handed_in=self.handed_in
        )


@contextmanager
def found_files(
    paths: Sequence[Path], author_list: Path | None = None, *, with_dumps: bool = False
) -> Iterator[list[FoundFile]]:
    """Each file once, with what a platform's name for it or a list of authors says of it.

    A named file is taken whatever its name, and a folder is searched at any depth, through links.
    """
    lists = [
        author_lists.AuthorList(path) for path in ([author_list] if author_list else author_lists.lists_beside(paths))
    ]
    with scratch_folder() as scratch:
        unpacker = Unpacker(scratch)
        found: dict[str, FoundFile] = {}
        for path in paths:
            named = _walk(path) if os.path.isdir(path) else [FoundFile(path)]
            named = [_as_dump(file, with_dumps) if is_dump(file.path) else file for file in named]
            files = [member for file in named for member in _unpacked(file, unpacker, DEEPEST_ARCHIVE)]
            if all(file.is_other_type for file in files):
                problem = Message("no_documents", name=str(path), suffixes=" ".join(sorted(SUFFIXES)))
                files.append(FoundFile(path, problem))
            for file in files:
                found.setdefault(file.url, file)
        yield list(_with_authors(list(found.values()), lists))


def _with_authors(files: Sequence[FoundFile], lists: Sequence[author_lists.AuthorList]) -> Iterator[FoundFile]:
    paths = [Path(os.path.abspath(file.path)) for file in files]
    named = origins({path: file.location for path, file in zip(paths, files, strict=True)})
    for path, file in zip(paths, files, strict=True):
        origin = named.get(path, Origin())
        listed = next(filter(None, (one.look_up(path) for one in lists)), Provenance())
        if not origin.is_passed_over:
            yield replace(
                file,
                problem=about(str(file.path), origin.problem) if origin.problem else file.problem,
                provenance=filled(listed, origin.provenance),
                handed_in=origin.provenance.moment,
                submission=origin.submission,
            )


def _walk(top: Path) -> Iterator[FoundFile]:
    errors: list[OSError] = []
    walked: set[str] = set()
    for folder, subfolders, names in os.walk(top, onerror=errors.append, followlinks=True):
        if (real := os.path.realpath(folder)) in walked:  # a link has led back here
            subfolders.clear()
            continue
        walked.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _LITTER.match(name))
        for path in (Path(folder, name) for name in sorted(names) if not _LITTER.match(name)):
            if is_report_file(path):
                continue
            if not _is_read(path):
                yield _of_other_type(path)
            elif os.path.exists(path) and not path.is_file():
                yield FoundFile(path, about(str(path), Message("not_a_file")))
            else:
                yield FoundFile(path)
    for error in errors:
        yield FoundFile(Path(error.filename), about(error.filename, Message("inaccessible", reason=error.strerror)))


def _unpacked(file: FoundFile, unpacker: Unpacker, depth: int) -> Iterator[FoundFile]:
    """The file itself, or its members if it is an archive."""
    if file.problem or not is_archive(file.location):
        yield file
        return
    if not depth:
        yield _of_other_type(file.path)
        return
    try:
        members = unpacker.unpack(file.location, lambda name: _is_read(name) and not _is_litter(name.parts))
    except (UnreadableError, OSError) as error:
        cause = Message("inaccessible", reason=error.strerror) if isinstance(error, OSError) else str(error)
        yield FoundFile(file.path, about(str(file.path), cause))
        return
    for name, location, problem in sorted(member for member in members if not _is_litter(member.name.parts)):
        path = file.path / name
        if location:
            yield from _unpacked(FoundFile(path, unpacked=location), unpacker, depth - 1)
        else:
            yield FoundFile(path, about(str(path), problem)) if problem else _of_other_type(path)
    yield from _lone_litter([file.path / member.name for member in members], file.path)


def _lone_litter(paths: Sequence[Path], archive: Path) -> Iterator[FoundFile]:
    """A hidden file or a lock file that is all that a student handed in. Passing it over would lose the student."""
    folders = Counter(folder for path in paths for folder in path.parents)
    for path in paths:
        is_alone = folders[path.parent] == 1 and "_assignsubmission_" in path.parent.name
        if is_alone and _LITTER.match(path.name) and not _is_litter(path.parent.relative_to(archive).parts):
            yield FoundFile(path, about(str(path), Message("only_hidden")))


def _as_dump(file: FoundFile, is_wanted: bool) -> FoundFile:
    if is_wanted:
        return FoundFile(file.path, is_dump=True)
    return replace(file, problem=about(str(file.path), Message("only_added")))


def _is_read(path: PurePath) -> bool:
    return path.suffix.lower() in (*SUFFIXES, ".zip") or bool(language_of_file(path.name))


def _is_litter(names: Iterable[str]) -> bool:
    return any(map(_LITTER.match, names))


def _of_other_type(path: Path) -> FoundFile:
    return FoundFile(path, about(str(path), Message("other_type")), is_other_type=True)
