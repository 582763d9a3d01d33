"""Files and fetched pages, read into text. A format's library is imported when the format is first met."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from detection.messages import Message, about
from detection.programs.languages import language_of_file
from detection.readers import formats, latex, program
from detection.readers.accounting import with_garbage_named
from detection.readers.errors import UnreadableError
from detection.readers.formats import Format
from detection.readers.legibility import is_misdecoded
from detection.readers.limits import MAX_CHARACTERS, MAX_FILE_BYTES, refuse_past, refuse_past_bytes
from detection.readers.ocr import Ocr
from detection.readers.plain import decode
from detection.readers.properties import office_properties
from detection.text.extracted import ExtractedText

SUFFIXES = frozenset(suffix for kind in formats.FORMATS for suffix in kind.suffixes) | {*latex.SUFFIXES}
PAGE_SUFFIXES = SUFFIXES - {*formats.IMAGE.suffixes, *latex.SUFFIXES}
"""Of what is read when it is fetched, which is without OCR."""


def read_file(path: Path | str, ocr: Ocr | None = None) -> ExtractedText:
    """The whole text of a file, read in this process. Raises `UnreadableError`."""
    return read_bytes(load(Path(path)), name=str(path), ocr=ocr)


def load(path: Path) -> bytes:
    try:
        with _named(str(path)):
            refuse_past_bytes(MAX_FILE_BYTES, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(
            about(str(path), Message("inaccessible", reason=error.strerror)), "inaccessible"
        ) from error


def read_bytes(data: bytes, *, name: str, ocr: Ocr | None = None) -> ExtractedText:
    """The whole text of a document. Raises `UnreadableError`."""
    with _named(name), closing(ocr or Ocr()) as ocr:
        kind = _format(data, name, "")
        if not kind.signature and _is_latex(name):
            formats.refuse_binary(text := decode(data), name)
            return _checked(latex.read(text))
        if kind is formats.TEXT and (language := language_of_file(name)):
            formats.refuse_binary(text := decode(data), name)
            return _checked(program.read(text, language))
        extracted = _checked(kind.read(data if kind.signature else _legible(decode(data), data, name), ocr))
        extracted = replace(extracted, properties=extracted.properties or office_properties(data))
        return with_garbage_named(extracted) if kind.module.startswith("office") else extracted


def is_plain_text(data: bytes, name: str) -> bool:
    with _named(name):
        return _format(data, name, "") is formats.TEXT and not _is_latex(name)


def is_text_by_name(name: str) -> bool:
    """Whether it is named as a file that is typed, and that no program exports."""
    typed = (*formats.TEXT.suffixes, *formats.HTML.suffixes, *formats.MARKDOWN.suffixes, *latex.SUFFIXES, ".rst")
    return name.lower().endswith(typed) or bool(language_of_file(name))


def _is_latex(name: str) -> bool:
    return name.lower().endswith(latex.SUFFIXES)


def read_page(url: str, body: bytes, *, content_type: str = "", text: str | None = None) -> ExtractedText:
    """The main text of a fetched page, or the whole of a fetched file. `text` is the body, if it is decoded already.

    Raises `UnreadableError`; with the cause `needs_javascript`, render the page and call again.
    """
    with _named(url):
        name = urlsplit(url).path
        kind = _format(body, name, content_type)
        no_ocr = Ocr(looks_at_pictures=False)  # a crawl could not keep its pace
        if kind.signature:
            return replace(_checked(kind.read(body, no_ocr)), extractor=kind.name)
        text = _legible(decode(body, declared_encoding(body, content_type)) if text is None else text, body, name)
        if kind is formats.HTML:
            from detection.readers.web import main_text

            return _checked(main_text.read(text))
        return replace(_checked(kind.read(text, no_ocr)), extractor=kind.name)


def declared_encoding(body: bytes, content_type: str) -> str | None:
    return http_content_type_encoding(content_type) or html_body_declared_encoding(body)


def _format(data: bytes, name: str, content_type: str) -> Format:
    refuse_past_bytes(MAX_FILE_BYTES, len(data))
    return formats.binary_format(data) or formats.text_format(data, name, content_type.lower())


def _legible(text: str, data: bytes, name: str) -> str:
    """The text that was decoded from the data, unless it is garbage. Valid UTF-8 is what it says."""
    formats.refuse_binary(text, name)
    if not data.endswith(text.encode()) and is_misdecoded(text):
        raise UnreadableError(Message("unknown_encoding"), "broken_text")
    return text


def _checked(extracted: ExtractedText) -> ExtractedText:
    if not extracted.text or extracted.text.isspace():
        raise UnreadableError(Message("no_text"), "no_text")
    refuse_past(MAX_CHARACTERS, len(extracted.text), "characters")
    return extracted


@contextmanager
def _named(name: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise error.about(name) from error
    except (MemoryError, RecursionError) as error:
        code = "nested_tags" if isinstance(error, RecursionError) else "too_demanding"
        raise UnreadableError(about(name, Message(code)), "too_large") from None
