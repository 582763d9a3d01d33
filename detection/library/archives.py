"""Unpack a ZIP archive, such as a learning platform's download of a class."""

import lzma
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from detection.readers import formats
from detection.readers.errors import UnreadableError, damaged, locked
from detection.readers.limits import MAX_FILE_BYTES, MEGABYTE, refuse_past, refuse_past_bytes
from detection.readers.plain import decode_names
from detection.system import allowed_name

MAX_FILES = 20_000
MAX_BYTES = 10_000 * MEGABYTE
"""Of all the documents that one command unpacks. A thousand illustrated theses take half of it."""

_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_HEAD_BYTES = 1 << 14
_PACKAGES = ({"[Content_Types].xml", "word/document.xml"}, {"META-INF/manifest.xml", "content.xml"})
"""DOCX and ODT files are ZIP archives too, and have these at their top."""
_BROKEN = (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error, lzma.LZMAError)


class Member(NamedTuple):
    name: PurePosixPath
    """Within the archive, and never leading out of it."""
    location: Path | None = None
    """Where its bytes now lie, if it was wanted and could be unpacked."""
    problem: str = ""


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

    def __init__(self, folder: Path) -> None:
        self._folder, self._numbers = folder, count()
        self._files = self._bytes = 0

    def unpack(self, path: Path, is_wanted: Callable[[PurePosixPath], bool]) -> list[Member]:
        """Every file of the archive. Raises `UnreadableError` before anything is written if there is too much."""
        try:
            with ZipFile(path) as archive:
                entries = archive.infolist()
                refuse_past(MAX_FILES, self._files + len(entries), "files")
                named = [(name, entry) for name, entry in zip(_names(entries), entries, strict=True) if name.name]
                size = sum(entry.file_size for name, entry in named if is_wanted(name))
                refuse_past_bytes(MAX_BYTES, self._bytes + size)
                self._files, self._bytes = self._files + len(entries), self._bytes + size
                return [self._member(archive, *one) if is_wanted(one[0]) else Member(one[0]) for one in named]
        except _BROKEN as error:
            raise damaged("ZIP") from error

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
