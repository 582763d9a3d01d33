"""Files and fetched pages, read into text. A format's library is imported when the format is first met."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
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


def read_bytes(data: bytes, *, name: str) -> Reading:
    """The whole text of a document. Raises `Unreadable`."""
    with _named(name):
        kind = _format(data, name, "")
        return _checked(kind.read(data if kind.signature else _text(data, kind, name)))


def read_page(url: str, body: bytes, *, content_type: str = "", text: str | None = None) -> Reading:
    """The main text of a fetched page, or the whole of a fetched file. `text` is the body in its declared encoding.

    Raises `Unreadable`; with the cause `needs_javascript`, render the page and call again.
    """
    with _named(url):
        name = urlsplit(url).path
        kind = _format(body, name, content_type)
        if kind is formats.HTML:
            from detection.readers.web import main_text

            return _checked(main_text.read(formats.as_text(plain.decode_markup(body, text), name)))
        return replace(_checked(kind.read(body if kind.signature else _text(body, kind, name))), extractor=kind.name)


def _format(data: bytes, name: str, content_type: str) -> Format:
    refuse_past_bytes(MAX_FILE_BYTES, len(data))
    return formats.binary_format(data) or formats.text_format(data, name, content_type.lower())


def _text(data: bytes, kind: Format, name: str) -> str:
    if kind is formats.HTML:
        return formats.as_text(plain.decode_markup(data), name)
    encoding = plain.encoding_of(data)
    text = formats.as_text(plain.decode(data, encoding), name)
    is_certain = encoding.startswith(("utf", "ascii")) and "\ufffd" not in text
    if not is_certain and not plain.is_rightly_decoded(text):
        raise Unreadable("the text is in an unknown or mixed encoding; save it as UTF-8", "broken_text")
    return text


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
