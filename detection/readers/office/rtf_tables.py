"""The tables at the head of an RTF file: its fonts' code pages, its colours and its styles."""

import codecs
import re

from detection.readers.builder import QUOTE_STYLES, Role
from detection.readers.visibility import Colour

_CHARSETS = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 186: 1257, 204: 1251, 238: 1250}
_SYMBOLS = 2
_FONT = re.compile(rb"\\f(\d{1,9})(?!\d)([^;]{0,500});")
_FONT_TABLE = re.compile(rb"\{\\fonttbl(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+")
_COLOUR_TABLE = re.compile(rb"\{\\colortbl([^}]*)\}")
_COLOUR = re.compile(rb"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
_STYLE = re.compile(rb"\{\\s(\d{1,9})(?!\d)[^;]{0,2000}?\\[a-z]+-?\d* ([^\\;{}]{1,60});\}")


def code_page(number: int) -> str:
    try:
        return "gb18030" if number == 936 else codecs.lookup("utf-8" if number == 65001 else f"cp{number}").name
    except LookupError:
        return "cp1252"


def font_encodings(data: bytes) -> dict[int, str]:
    """For the fonts that have their own. A font of symbols has an empty one."""
    encodings = {}
    for number, settings in _FONT.findall(table[0]) if (table := _FONT_TABLE.search(data)) else ():
        page, charset = (re.search(rb"\\%b(\d{1,5})" % word, settings) for word in (b"cpg", b"fcharset"))
        if page:
            encodings[int(number)] = code_page(int(page[1]))
        elif charset and int(charset[1]) == _SYMBOLS:
            encodings[int(number)] = ""
        elif charset and int(charset[1]) in _CHARSETS:  # programs write 0 for the document's own
            encodings[int(number)] = code_page(_CHARSETS[int(charset[1])])
    return encodings


def colours(data: bytes) -> dict[int, Colour]:
    entries = map(_COLOUR.search, table[1].split(b";") if (table := _COLOUR_TABLE.search(data)) else ())
    return {number: (int(rgb[1]), int(rgb[2]), int(rgb[3])) for number, rgb in enumerate(entries) if rgb}


def style_roles(data: bytes) -> dict[int, Role]:
    start = data.find(b"{\\stylesheet")
    names = {
        int(number): name.decode("latin-1").strip().lower()
        for number, name in _STYLE.findall(data[start : start + 200_000])
    }
    roles: dict[int, Role] = {number: "heading" for number, name in names.items() if name.startswith("heading ")}
    return roles | {number: "quote" for number, name in names.items() if name in QUOTE_STYLES}
