"""A whole file within a DOCX file's body, as programs that turn web pages into documents leave it."""

import re
from collections.abc import Callable, Iterable

from detection.readers import html, web_archive
from detection.readers.errors import UnreadableError
from detection.readers.flow import Item, Paragraph
from detection.readers.office import rtf
from detection.readers.plain import decode

_WEB_ARCHIVE = re.compile(rb"\s*(?:MIME-Version|Content-Type|From):", re.IGNORECASE)


def embedded_items(data: bytes, name: str, read_docx: Callable[[bytes], Iterable[Item]]) -> list[Item] | None:
    """The file's paragraphs and pictures, or None if it cannot be read."""
    try:
        if data.startswith(b"PK"):
            return list(read_docx(data))
        if data.lstrip().startswith(b"{\\rtf"):
            return rtf.items_of(data)
        if _WEB_ARCHIVE.match(data):
            return html.items_of(*web_archive.unpacked(data))
    except UnreadableError:
        return None
    if name.lower().endswith(".txt"):
        return [Paragraph([(line, "")]) for line in decode(data).splitlines()]
    return html.items_of(decode(data)) if data else None
