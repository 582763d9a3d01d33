"""Plain text, and the one place where bytes become text."""

import chardet

from detection.readers.errors import Unreadable
from detection.reading import Reading

# What the four languages are saved in. Each further candidate is one more way to misread a short text.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "koi8-r", "cp866", "gb18030", "big5", "cp1252"),
)


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = (
        encoding
        or (chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, compat_names=False)["encoding"])
    )
    return data.decode(encoding or "utf-8", errors="replace")


def read(text: str) -> Reading:
    if "\0" in text.rstrip("\0"):
        raise Unreadable("this is not text or a known kind of document; save it as DOCX, PDF or text", "unsupported")
    return Reading(text)
