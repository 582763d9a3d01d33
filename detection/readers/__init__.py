"""Files and fetched pages, read into text. A format's library is imported when the format is first met."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from urllib.parse import urlsplit

from detection.readers import formats, plain
from detection.readers.errors import Unreadable
from detection.readers.formats import Format
from detection.readers.limits import MAX_CHARACTERS, MAX_FILE_BYTES, refuse_past, refuse_past_bytes
from detection.reading import Reading

__all__ = ["SUFFIXES", "read_bytes", "read_file", "read_page"]

SUFFIXES = frozenset(suffix for kind in formats.FORMATS for suffix in kind.suffixes)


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
        kind, content = _identified(data, name, content_type, lambda: plain.decode(data, encoding))
        return _checked(kind.read(content))


def read_page(url: str, body: bytes, *, content_type: str = "", text: str | None = None) -> Reading:
    """The main text of a fetched page, or the whole of a fetched file. `text` is the body as the client decoded it.

    Raises `Unreadable`; with the cause `needs_javascript`, render the page and call again.
    """
    from detection.readers import web

    with _named(url):
        kind, content = _identified(body, urlsplit(url).path, content_type, lambda: web.decoded(body, text))
        if kind is formats.HTML and isinstance(content, str):
            return _checked(web.read(content))
        return replace(_checked(kind.read(content)), extractor=kind.name)


def _identified(data: bytes, name: str, content_type: str, decode: Callable[[], str]) -> tuple[Format, bytes | str]:
    refuse_past_bytes(MAX_FILE_BYTES, len(data))
    if kind := formats.binary_format(data):
        return kind, data
    text = decode()
    return formats.text_format(text, PurePath(name).suffix.lower(), content_type.lower()), text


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
