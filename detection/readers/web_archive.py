"""MHTML: a page and its pictures in one MIME message, as browsers and Word save it. It is often named `.doc`."""

import email
import email.policy
import posixpath
from email.message import Message as MimePart
from urllib.parse import unquote

from w3lib.encoding import html_body_declared_encoding, resolve_encoding

from detection.readers import html
from detection.readers.errors import damaged
from detection.readers.ocr import Ocr
from detection.readers.plain import decode
from detection.text.extracted import ExtractedText


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    markup, pictures = unpacked(data)
    return html.read(markup, ocr, pictures)


def unpacked(data: bytes) -> tuple[str, dict[str, bytes]]:
    """The markup of the first page, and each picture by the last part of its address. Raises `UnreadableError`."""
    message = email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf \t\r\n"), policy=email.policy.compat32)
    parts = [part for part in message.walk() if not part.is_multipart()]
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise damaged("MHTML")
    pictures = {
        posixpath.basename(unquote(address)): _content(part)
        for part in parts
        if part.get_content_maintype() == "image"
        for address in (str(part.get("Content-Location", "")), f"cid:{str(part.get('Content-ID', '')).strip('<>')}")
    }
    content, charset = _content(page), page.get_content_charset("")
    # Word calls a page ASCII whenever it has escaped the rest, and names the true encoding in the page itself.
    declared = None if "ascii" in charset or content.startswith(b"\xff\xfe") else resolve_encoding(charset)
    return decode(content, declared or html_body_declared_encoding(content)), pictures


def _content(part: MimePart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
