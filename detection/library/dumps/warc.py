"""WARC files, as wget and Common Crawl write them, and WET files, which hold the same pages as plain text."""

import logging
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from typing import Any

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from detection.corpus.records import parsed_time
from detection.library.dumps.page import DamagedDumpError, DumpedPage
from detection.readers import read_page
from detection.readers.limits import MEGABYTE, refuse_past_bytes
from detection.readers.web.cut_off import breaks_off, is_partial_range
from detection.text.characters import shortened
from detection.text.extracted import ExtractedText
from detection.urls import is_web_address

LARGEST_PAGE = 100 * MEGABYTE
"""As for a download. One byte more is read, so that a larger page is refused and not cut short."""
LONGEST_TITLE = 200
_NOT_TEXT = ("image/", "audio/", "video/", "font/", "css", "script", "json", "rss", "atom", "/xml", "zip")

logging.getLogger("warcio").setLevel(logging.ERROR)


def pages(stream: BufferedIOBase) -> Iterator[DumpedPage]:
    try:
        for record in WARCIterator(_Unforgiving(stream)):
            page = _page(record)
            while record.raw_stream.read(MEGABYTE):
                pass
            if record.raw_stream.limit:
                raise DamagedDumpError
            if page:
                yield page
    except (ArchiveLoadFailed, AttributeError, TypeError, ValueError) as error:  # the last three, of a header cut short
        raise DamagedDumpError from error


def _page(record: Any) -> DumpedPage | None:
    """None for a request, a redirect, an error, a picture, and all else that has no text to match."""
    url, http = (record.rec_headers.get_header("WARC-Target-URI") or "").partition("#")[0], record.http_headers
    if record.rec_type not in ("response", "resource", "conversion") or not is_web_address(url):
        return None
    content_type = (http.get_header("Content-Type") if http else record.content_type) or ""
    if (http and http.get_statuscode() not in ("200", "206")) or url.endswith("/robots.txt"):
        return None
    if any(kind in content_type.lower().partition(";")[0] for kind in _NOT_TEXT):
        return None
    body = record.content_stream().read(LARGEST_PAGE + 1)
    is_extract = record.rec_type == "conversion"
    read = partial(_read_extract, body) if is_extract else partial(_read_page, url, body, content_type)
    seen = parsed_time(record.rec_headers.get_header("WARC-Date"))
    return DumpedPage(url, seen, read, len(body), _is_cut_off(record, body))


def _is_cut_off(record: Any, body: bytes) -> bool:
    """The rest of a segmented record is in `continuation` records, often of another file. Those are not read."""
    if any(record.rec_headers.get_header(name) is not None for name in ("WARC-Truncated", "WARC-Segment-Number")):
        return True
    if not (http := record.http_headers):
        return False
    if is_partial_range(int(http.get_statuscode()), http.get_header("Content-Range", "")):
        return True
    stated = http.get_header("Content-Length", "").strip()
    return int(stated) > record.payload_length if stated.isdecimal() else breaks_off(body)


def _read_page(url: str, body: bytes, content_type: str) -> ExtractedText:
    refuse_past_bytes(LARGEST_PAGE, len(body))
    return read_page(url, body, content_type=content_type)


def _read_extract(body: bytes) -> ExtractedText:
    """A WET record is UTF-8. It has the page's title as its first line, and a line for each paragraph."""
    lines = [line for line in body.decode(errors="replace").splitlines() if line.strip()]
    return ExtractedText("\n\n".join(lines), shortened(lines[0], LONGEST_TITLE) if lines else "")


class _Unforgiving:
    """A stream whose EOFError, from a packed file that is cut short, gets past warcio, which takes it for the end."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream, self.tell = stream, stream.tell

    def read(self, size: int = -1) -> bytes:
        try:
            return self._stream.read1(size)
        except EOFError as error:
            raise DamagedDumpError from error
