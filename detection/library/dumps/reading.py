"""Tell a dump from other files, unpack it as it is read, and hand it to its format's reader."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from io import BufferedIOBase, BufferedReader
from pathlib import Path

from detection.library.dumps.page import DamagedDumpError, DumpedPage

# Wikimedia numbers the parts of a large dump after the suffix: `…articles1.xml-p1p41242.bz2`.
_NAME = re.compile(r"\.(?:(?P<warc>warc|wet)|xml(?P<part>-p\d+p\d+)?)(?P<packed>\.gz|\.bz2)?$", re.IGNORECASE)
_UNPACKING_ERRORS = (OSError, EOFError, zlib.error)


def is_dump(path: Path) -> bool:
    if not (name := _NAME.search(path.name)) or not path.is_file():
        return False
    if name["warc"] or name["part"] or (name["packed"] or "").lower() == ".bz2":
        return True
    with suppress(*_UNPACKING_ERRORS), path.open("rb") as file:
        return b"<mediawiki" in _unpacked(file).read(500)
    return False


def pages_of(path: Path, file: BufferedReader) -> Iterator[DumpedPage]:
    """The pages of the file, which is open at that path. Raises `DamagedDumpError` where they break off."""
    name = _NAME.search(path.name)
    reader = import_module(f"detection.library.dumps.{'warc' if name and name['warc'] else 'mediawiki'}")
    try:
        yield from reader.pages(_unpacked(file))
    except _UNPACKING_ERRORS as error:
        raise DamagedDumpError from error


def _unpacked(file: BufferedReader) -> BufferedIOBase:
    """By its first bytes, since a browser may unpack a download and leave its name."""
    start = file.peek(3)
    return gzip.open(file) if start.startswith(b"\x1f\x8b") else bz2.open(file) if start.startswith(b"BZh") else file
