"""Windows metafiles, in which "Paste as picture" keeps a paragraph. Their text is in records, and needs no OCR."""

import struct
from collections.abc import Iterator

from detection.readers.plain import decode

_EMF_TEXT, _EMF_BITMAP, _WMF_TEXT, _WMF_BITMAP = 84, 81, 0x0A32, 0x0F43
_GLYPH_NUMBERS, _HAS_RECTANGLE = 0x10, 0x06
_PLACEABLE = b"\xd7\xcd\xc6\x9a"


def is_metafile(data: bytes) -> bool:
    return data[40:44] == b" EMF" or data.startswith((_PLACEABLE, b"\x01\x00\x09\x00"))


def content(data: bytes) -> tuple[list[str], bytes]:
    """Its lines of text, and its largest bitmap as a DIB file."""
    drawn: list[tuple[int, int, str]] = []
    bitmap = b""
    for kind, record in _records(data):
        if kind == _EMF_TEXT and len(record) >= 56:
            x, y, count, offset, options = struct.unpack_from("<2i3I", record, 36)
            if not options & _GLYPH_NUMBERS:
                drawn.append((x, y, record[offset : offset + 2 * count].decode("utf-16-le", "ignore")))
        elif kind == _WMF_TEXT and len(record) >= 14:
            y, x, count, options = struct.unpack_from("<2h2H", record, 6)
            drawn.append((x, y, record[22 if options & _HAS_RECTANGLE else 14 :][:count].decode("latin-1")))
        elif kind in (_EMF_BITMAP, _WMF_BITMAP):
            bitmap = max(bitmap, record[80 if kind == _EMF_BITMAP else 28 :], key=len)
    lines = "".join(_in_lines(drawn))
    return (lines if data[40:44] == b" EMF" else decode(lines.encode("latin-1"))).splitlines(), bitmap


def _in_lines(drawn: list[tuple[int, int, str]]) -> Iterator[str]:
    """A line goes on only to the right. A diagram moves the origin for each label, and draws them all at one point."""
    for (last_x, last_y, _), (x, y, text) in zip(drawn[:1] + drawn, drawn, strict=False):
        yield text if y == last_y and x > last_x else "\n" + text


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    is_enhanced = data[40:44] == b" EMF"
    at = 0 if is_enhanced else 18 + 22 * data.startswith(_PLACEABLE)
    while at + 8 <= len(data):
        first, second = struct.unpack_from("<II" if is_enhanced else "<IH", data, at)
        kind, size = (first, second) if is_enhanced else (second, 2 * first)
        if size < 6:
            return
        yield kind, data[at : at + size]
        at += size
