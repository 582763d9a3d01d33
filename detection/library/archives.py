"""Unpack a ZIP archive, such as a learning platform's download of a class."""

import lzma
import os
import shutil
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from detection.library.attachments import LITTER, Entry, Verdict, sifted
from detection.messages import Message
from detection.readers import formats, latex
from detection.readers.errors import UnreadableError, damaged, locked
from detection.readers.limits import MAX_FILE_BYTES, MEGABYTE, refuse_past, refuse_past_bytes
from detection.readers.plain import decode_names
from detection.system import allowed_name

MAX_FILES = 20_000
MAX_BYTES = 10_000 * MEGABYTE
"""Of all the documents that one command unpacks. A thousand illustrated theses take half of it."""
MAX_ENTRIES = 500_000
"""Of all the archives of one command, with those that are not unpacked."""
MAX_NESTING = 100
LARGEST_LATEX_PART = 10 * MEGABYTE

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_HEAD_BYTES = 1 << 14
_PACKAGES = (
    {"[Content_Types].xml", "word/document.xml"},
    {"[Content_Types].xml", "ppt/presentation.xml"},
    {"META-INF/manifest.xml", "content.xml"},
    {"META-INF/container.xml", "mimetype"},
)
"""DOCX, PPTX, OpenDocument and EPUB files are ZIP archives too, and have these at their top."""
_BROKEN = (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error, lzma.LZMAError)


class Member(NamedTuple):
    name: PurePosixPath
    """Within the archive, and never leading out of it."""
    location: Path | None = None
    """Where its bytes now lie, if it was wanted and could be unpacked."""
    problem: str = ""
    verdict: Verdict = "read"


def is_archive(path: Path) -> bool:
    """Whether it is named as an archive, and is not a single document under that name."""
    return path.suffix.lower() == ".zip" and not os.path.isdir(path) and not _is_document(path)


def _is_document(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            if not (head := file.read(_HEAD_BYTES)).startswith(b"PK"):
                return formats.binary_format(head) is not None or formats.is_html(head)
            with ZipFile(file) as archive:
                return any(parts <= set(archive.namelist()) for parts in _PACKAGES)
    except (OSError, *_BROKEN):
        return False


class Unpacker:
    """Unpacks archives into one folder, within one limit. Members get numbers for names, so none can escape it."""

    def __init__(self, folder: Path, most_bytes: int = 0) -> None:
        self._folder, self._numbers, self._most_bytes = folder, count(), most_bytes or MAX_BYTES
        self._entries = self._files = self._bytes = self._searched = 0

    def unpack(self, path: Path) -> list[Member]:
        """The archive's files, of which only those that are read are unpacked.

        Raises `UnreadableError` before anything is written if there is too much.
        """
        try:
            with ZipFile(path) as archive:
                entries = archive.infolist()
                refuse_past(MAX_ENTRIES, self._entries + len(entries), "files")
                self._entries += len(entries)
                named = {name: entry for name, entry in zip(_names(entries), entries, strict=True) if name.name}
                verdicts = {PurePosixPath(name): one for name, one in sifted(self._as_folder(archive, named))}
                wanted = _wanted(verdicts, named)
                size = sum(named[name].file_size for name in wanted)
                refuse_past(MAX_FILES, self._files + len(wanted), "files")
                refuse_past_bytes(self._most_bytes, self._bytes + size)
                self._files, self._bytes = self._files + len(wanted), self._bytes + size
                members = [
                    (self._member(archive, name, named[name]) if name in wanted else Member(name))._replace(verdict=one)
                    for name, one in verdicts.items()
                ]
                return [*sorted(members, key=lambda member: member.name), *_lone_litter(named, verdicts)]
        except _BROKEN as error:
            raise damaged("ZIP") from error

    def _as_folder(self, archive: ZipFile, named: dict[PurePosixPath, ZipInfo]) -> Entry:
        files: defaultdict[tuple[str, ...], list[PurePosixPath]] = defaultdict(list)
        folders: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for name in named:
            if len(parts := name.parts[:-1]) > MAX_NESTING:
                raise damaged("ZIP")
            files[parts].append(name)
            while parts and parts[-1] not in folders[parts[:-1]]:
                folders[parts[:-1]].add(parts[-1])
                parts = parts[:-1]

        def folder(parts: tuple[str, ...]) -> Entry:
            return Entry(PurePosixPath(*parts), lambda _: b"", partial(within, parts))

        def within(parts: tuple[str, ...]) -> list[Entry]:
            own = (Entry(name, partial(self._head, archive, named[name])) for name in sorted(files[parts]))
            return [*own, *(folder((*parts, name)) for name in sorted(folders[parts]))]

        return folder(())

    def _head(self, archive: ZipFile, entry: ZipInfo, size: int) -> bytes:
        self._searched += min(size, entry.file_size)
        refuse_past_bytes(3 * self._most_bytes, self._searched)
        try:
            with archive.open(entry) as packed:
                return packed.read(size)
        except (RuntimeError, *_BROKEN):  # the first is for a password
            return b""

    def _member(self, archive: ZipFile, name: PurePosixPath, entry: ZipInfo) -> Member:
        location = self._folder / f"{next(self._numbers)}{name.suffix}"
        try:
            if entry.flag_bits & _ENCRYPTED:
                raise locked()
            refuse_past_bytes(MAX_BYTES if is_archive(location) else MAX_FILE_BYTES, entry.file_size)
            with archive.open(entry) as packed, location.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except UnreadableError as error:
            return Member(name, problem=str(error))
        except _BROKEN:
            return Member(name, problem=str(damaged("ZIP")))
        return Member(name, location)


def _wanted(verdicts: dict[PurePosixPath, Verdict], named: dict[PurePosixPath, ZipInfo]) -> set[PurePosixPath]:
    """Those that are read, and those that a LaTeX document may name, such as its bibliography."""
    has_latex = any(name.suffix.lower() in latex.SUFFIXES for name in verdicts)
    return {
        name
        for name, verdict in verdicts.items()
        if verdict == "read"
        or (
            has_latex
            and verdict in ("data", "settings", "unknown", "build")
            and name in named
            and _is_small(named[name])
        )
    }


def _is_small(entry: ZipInfo) -> bool:
    return entry.file_size <= LARGEST_LATEX_PART


def _lone_litter(names: Collection[PurePosixPath], listed: Collection[PurePosixPath]) -> Iterator[Member]:
    """A resource fork or a lock file that is all that a student handed in. Passing it over would lose the student."""
    lone = [name for name in names if LITTER.match(name.name) and "_assignsubmission_" in name.parent.name]
    folders = Counter(folder for name in (names if lone else ()) for folder in name.parents)
    for name in lone:
        if folders[name.parent] == 1 and name not in listed and not any(map(LITTER.match, name.parent.parts)):
            yield Member(name, problem=Message("only_hidden"))


def _names(entries: list[ZipInfo]) -> Iterator[PurePosixPath]:
    """Each entry's path, distinct from the others', or an empty one for a folder.

    Windows writes names in its own code page and does not say which.
    """
    unmarked = [entry.orig_filename.encode("cp437") for entry in entries if not entry.flag_bits & _NAMED_IN_UTF8]
    decoded = iter(decode_names(unmarked))
    taken: set[PurePosixPath] = set()
    for entry in entries:
        text = (entry.filename if entry.flag_bits & _NAMED_IN_UTF8 else next(decoded, entry.filename)).replace(
            "\\", "/"
        )
        parts = (allowed_name(part) for part in text.split("/") if part.strip(".") and not text.endswith("/"))
        name = first = PurePosixPath(*parts)
        numbers = count(2)
        while name.name and name in taken:
            name = first.with_stem(f"{first.stem} ({next(numbers)})")
        taken.add(name)
        yield name
