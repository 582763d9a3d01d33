"""A whole file within a DOCX file's body, as programs that turn web pages into documents leave it."""

import email
import email.policy
import re
from collections.abc import Callable, Iterable

from detection.readers import html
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
    except UnreadableError:
        return None
    if _WEB_ARCHIVE.match(data):
        parts = email.message_from_bytes(data.lstrip(), policy=email.policy.default).walk()
        pages = [part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html"]
        return html.items_of(decode(pages[0])) if pages and isinstance(pages[0], bytes) else None
    if name.lower().endswith(".txt"):
        return [Paragraph([(line, "")]) for line in decode(data).splitlines()]
    return html.items_of(decode(data)) if data else None
