"""Plain text, and the one place where bytes become text."""

import heapq
import re

import chardet

from detection.readers.legibility import SAMPLE, is_legible
from detection.reading import Reading

# What the four languages are saved in. Each further candidate is one more way to misread a short text.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "koi8-r", "cp866", "gb18030", "big5", "cp1252"),
)
CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(1, 32)), b" " * 31)
"""Text that was copied out of a PDF file has control codes, and chardet takes it for binary data."""
LONG_ASCII = re.compile(rb"(?<![ -~])([ -~]{200})[ -~]+")
"""chardet weighs letters only near the start, which an English abstract or a listing may fill."""
PROBES = 10
BEYOND_ASCII = re.compile("[^\x00-\x7f]+")
UTF8_PUNCTUATION = re.compile("â€|вЂ")
"""How its dashes and quotation marks begin, when they are read as windows-1252 or windows-1251."""
TEXT_NODE = re.compile(rb">([^<>\x80-\xff]*+[\x80-\xff][^<>]*+)(?=<)")


def read(text: str) -> Reading:
    return Reading(text)


def encoding_of(data: bytes) -> str:
    sample = data if b"\0" in data else LONG_ASCII.sub(rb"\1", data.translate(CONTROLS_AS_SPACES))
    found = chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    return data.decode(encoding or encoding_of(data), errors="replace")


def decode_markup(data: bytes, as_declared: str | None = None) -> str:
    """Pages misstate their encoding and cut teasers in mid-character, so the longest paragraphs are the evidence."""
    paragraphs = [] if b"\0" in data[:100] else heapq.nlargest(3, TEXT_NODE.findall(data), key=len)
    encoding = encoding_of(b" ".join(paragraphs) or data)
    if as_declared and encoding != "utf-8" and is_rightly_decoded(as_declared):
        return as_declared
    return decode(data, encoding).removeprefix("\ufeff")


def is_rightly_decoded(text: str) -> bool:
    """Every candidate agrees on ASCII, so only the rest can tell. A few stray signs tell nothing."""
    rest = " ".join(BEYOND_ASCII.findall(text))
    if UTF8_PUNCTUATION.search(rest):
        return False
    if len(rest) < 40:
        return True
    # All through the text, since files get joined; and one probe in five may fall on formulas or a drawn table.
    places = range(0, max(1, len(rest) - SAMPLE // 2), max(SAMPLE, len(rest) // PROBES))
    return 5 * sum(not is_legible(rest[place : place + SAMPLE]) for place in places) <= len(places)
