"""Files and fetched pages, read into text. A format's library is imported when the format is first met."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path, PurePath
from urllib.parse import urlsplit

from detection.readers import plain
from detection.readers.errors import Unreadable
from detection.readers.limits import MAX_CHARACTERS, MAX_FILE_BYTES, refuse_past, refuse_past_bytes
from detection.reading import Reading

__all__ = ["SUFFIXES", "read_bytes", "read_file", "read_page"]

SUFFIXES = frozenset({".txt", ".html", ".htm", ".xhtml", ".md", ".markdown", ".docx", ".doc", ".odt", ".rtf", ".pdf"})


def read_file(path: Path | str) -> Reading:
    """The whole text of a file. Raises `Unreadable`."""
    path = Path(path)
    try:
        with _named(str(path)):
            refuse_past_bytes(MAX_FILE_BYTES, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"{path}: {error.strerror}; check the path", "inaccessible") from error
    return read_bytes(data, name=str(path))


def read_bytes(data: bytes, *, name: str, content_type: str = "", encoding: str | None = None) -> Reading:
    """The whole text of a document. Raises `Unreadable`."""
    with _named(name):
        text = plain.decode(data, encoding)
        kind = "html" if PurePath(name).suffix.lower() in (".html", ".htm") or "html" in content_type else "plain"
        return _checked(import_module(f"{__name__}.{kind}").read(text))


def read_page(url: str, body: bytes, *, content_type: str = "", text: str | None = None) -> Reading:
    """The main text of a fetched page, or the whole of a fetched file. Raises `Unreadable`."""
    if "html" not in content_type and not re.match(rb"\s*<", body):
        return replace(read_bytes(body, name=urlsplit(url).path), extractor="plain")
    with _named(url):
        return _checked(import_module(f"{__name__}.main_text").read(text or plain.decode(body)))


def _checked(reading: Reading) -> Reading:
    if not reading.text or reading.text.isspace():
        raise Unreadable("No text to check; see that it is the right file", "no_text")
    refuse_past(MAX_CHARACTERS, len(reading.text), "characters")
    return reading


@contextmanager
def _named(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Unreadable(f"{name}: {error}", error.cause) from error
