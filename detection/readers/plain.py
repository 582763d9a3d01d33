"""Plain text, and the one place where bytes become text."""

import heapq
import re
from collections.abc import Sequence
from contextlib import suppress

from detection.languages import LANGUAGES
from detection.text.extracted import ExtractedText

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ENCODINGS = (*_UNICODE, *sorted({encoding for language in LANGUAGES.values() for encoding in language.encodings}))
NAME_ENCODINGS = ("ascii", "utf-8", "cp866", "cp1251", "gb18030")
"""What Russian and Chinese Windows name files in. A few names are too little text to choose among more."""
_LINE_BEYOND_ASCII = re.compile(rb"[\x80-\xff][^\x00-\x1f<>]*")


def read(text: str, _: object = None) -> ExtractedText:
    return ExtractedText(text)


def decode(data: bytes, declared: str | None = None, among: Sequence[str] = ENCODINGS) -> str:
    """Bytes as text, in the encoding that chardet picks. A page is in the one that it `declared`, or in UTF-8."""
    if b"\0" not in data and not declared:  # UTF-16 can pass for UTF-8, but then it has zeros
        with suppress(UnicodeDecodeError):
            return data.decode().removeprefix("\ufeff")
    import chardet

    # The candidates agree on ASCII, so chardet is shown the longest lines that go beyond it.
    sample = data if b"\0" in data else b" ".join(heapq.nlargest(10, _LINE_BEYOND_ASCII.findall(data), key=len))
    candidates = (declared, "utf-8") if declared else among
    found = chardet.detect(sample, include_encodings=candidates, no_match_encoding=None, compat_names=False)
    return data.decode(found["encoding"] or declared or "utf-8", errors="replace").removeprefix("\ufeff")


def decode_names(names: Sequence[bytes]) -> list[str]:
    """File names that do not say their encoding. They are decoded together, as one text."""
    text = decode(b"\n".join(re.sub(rb"[\0\n]", b" ", name) for name in names), among=NAME_ENCODINGS)
    return text.split("\n") if names else []
