"""The formats that are read. A file is known by its content first, since names and servers often lie."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import Any

from detection.readers.errors import damaged, unsupported
from detection.readers.ocr import Ocr
from detection.text.extracted import ExtractedText


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    """Under `detection.readers`. Its `read` takes bytes if the format has a signature, or else text, and OCR."""
    suffixes: tuple[str, ...]
    signature: re.Pattern[bytes] | None = None

    @property
    def read(self) -> Callable[[Any, Ocr], ExtractedText]:
        reader: Callable[[Any, Ocr], ExtractedText] = import_module(f"detection.readers.{self.module}").read
        return reader


TEXT = Format("text", "plain", (".txt",))
HTML = Format("html", "html", (".html", ".htm", ".xhtml"))
MARKDOWN = Format("markdown", "markdown", (".md", ".markdown"))
NOTEBOOK = Format("ipynb", "notebook", (".ipynb",))
IMAGE = Format(
    "image",
    "image",
    (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif"),
    re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|GIF8[79]a", re.S),
)
ODP_TYPE = b"opendocument.presentation"
_PART = rb"PK\x03\x04.*?[\0-\x1f\xff]"
"""Of a ZIP file, up to where the name of one of its parts begins."""
BINARY = (
    Format("epub", "epub", (".epub",), re.compile(_PART + rb"META-INF/container\.xml", re.S)),
    Format("odp", "office.open_document", (".odp",), re.compile(rb"PK\x03\x04.{26,70}?" + ODP_TYPE, re.S)),
    Format(
        "odt",
        "office.open_document",
        (".odt",),
        re.compile(rb"PK\x03\x04(?=.*?META-INF/manifest\.xml).*?content\.xml", re.S),
    ),
    Format("pptx", "office.pptx", (".pptx", ".pptm", ".ppsx"), re.compile(_PART + rb"ppt/", re.S)),
    Format("docx", "office.docx", (".docx", ".docm"), re.compile(_PART + rb"word/", re.S)),
    Format("doc", "office.doc", (".doc",), re.compile(rb"\xd0\xcf\x11\xe0")),
    Format("rtf", "office.rtf", (".rtf",), re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")),
    Format(
        "xml",
        "office.flat",
        (".fodt", ".fodp"),
        re.compile(
            rb"(?:\xef\xbb\xbf)?(?:\s*<\?[^>]*>|\s*<!--[^>]*>)*+\s*<(?:\w+:)?"
            rb"(?:package\s[^>]*/xmlPackage|wordDocument\s|document\s[^>]*opendocument\.(?:text|presentation))"
        ),
    ),
    Format(
        "jats",
        "jats",
        (".nxml",),  # an article that is named .xml is known by its content, as most files of that name are data
        re.compile(
            rb"(?:\xef\xbb\xbf)?(?:\s*+(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>|<pmc-articleset[^>]*>))*+"
            rb"\s*<article(?:\s[^>]*)?>(?:\s*+(?:<\?[^>]*>|<!--.*?-->))*+\s*<(?:front|processing-meta)[\s>/]",
            re.S,
        ),
    ),
    Format(
        "mhtml",
        "web_archive",
        (".mht", ".mhtml"),
        re.compile(
            rb"(?:\xef\xbb\xbf)?\s*+(?:(?:[\w-]+:|[ \t])[^\n]*\n){0,40}?"
            rb"Content-Type:\s*(?:multipart/related|text/html)",
            re.I,
        ),
    ),
    IMAGE,
    Format("pdf", "pdf", (".pdf",), re.compile(rb"%PDF-|.{1,1024}?%PDF-\d\.\d\s*[\r\n](?=.*endobj)", re.S)),
)
FORMATS = (TEXT, HTML, MARKDOWN, NOTEBOOK, *BINARY)
MARKUP = re.compile(
    rb"[\s\xef\xbb\xbf]*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)\b", re.I | re.S
)
OTHER_MARKUP = re.compile(rb"[\s\xef\xbb\xbf]*(?:<\?xml|%!PS|From: <Saved|MIME-Version:)")
NOTEBOOK_START = re.compile(
    rb'[\s\xef\xbb\xbf]*\{\s*"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:(?=.*?"cell_type"\s*:)', re.S
)
SPREADSHEET = re.compile(_PART + rb"xl/workbook\.", re.S)
CONTROL = re.compile("[\x00-\x08\ufffd]")
_ZIP_START, _ZIP64_END, _LONGEST_ZIP_END = 100, 76, 65_557
"""Bytes: of the first entry as far as a `mimetype` reaches, and of the records that follow the list of parts."""
MOST_CONTROLS = 0.2
"""Text that went through a careless converter has some control codes; other data is half codes and stray bytes."""


def binary_format(data: bytes) -> Format | None:
    signs = _signs(data)
    return next((kind for kind in BINARY if kind.signature and kind.signature.match(signs)), None)


def _signs(data: bytes) -> bytes:
    """What a signature is looked for in. Of a ZIP file, that is its start and its list of parts.

    The parts themselves would mislead, since slides may hold a whole Word file, and a Word file slides.
    """
    if data.startswith(b"PK") and (end := data.rfind(b"PK\x05\x06", -_LONGEST_ZIP_END)) > 0:
        listed = end - int.from_bytes(data[end + 12 : end + 16], "little") - _ZIP64_END
        return data[:_ZIP_START] + data[max(listed, _ZIP_START) :]
    return narrow if (narrow := _narrowed(data)).startswith(b"<?xml") else data


def _narrowed(data: bytes) -> bytes:
    """The start of a text in UTF-16, as UTF-8. Any other data is left as it is."""
    return data[:8192].decode("utf-16", "ignore").encode() if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data


def text_format(data: bytes, name: str, media_type: str) -> Format:
    suffix = PurePath(name).suffix.lower()
    if "html" in media_type or (suffix in HTML.suffixes and "text/plain" not in media_type):
        return HTML
    if "markdown" in media_type or suffix in MARKDOWN.suffixes:
        return MARKDOWN
    if NOTEBOOK_START.match(data):
        return NOTEBOOK
    if suffix in TEXT.suffixes:
        return TEXT
    if is_html(data):
        return HTML
    if suffix in NOTEBOOK.suffixes:
        return NOTEBOOK
    if SPREADSHEET.match(data):
        raise unsupported("spreadsheet")
    if OTHER_MARKUP.match(data):
        raise unsupported("other_markup")
    return TEXT


def is_html(data: bytes) -> bool:
    """Whether it begins as a page does. Word may write one in UTF-16."""
    return bool(MARKUP.match(_narrowed(data)))


def refuse_binary(decoded: str, name: str) -> None:
    """Refuses what was never text: a picture, an archive, or a document that has lost its signature."""
    is_data = "\0" in decoded and len(CONTROL.findall(sample := decoded[:20_000])) > MOST_CONTROLS * len(sample)
    if is_data or decoded.startswith("PK\x03\x04"):
        named = next((kind for kind in BINARY if PurePath(name).suffix.lower() in kind.suffixes), None)
        raise damaged(named.name.upper()) if named else unsupported("unknown_format")
