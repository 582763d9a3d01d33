"""Plain text, and the one place where bytes become text."""

import chardet
import chardet.pipeline.language

from detection.readers.errors import Unreadable
from detection.readers.legibility import is_legible
from detection.reading import Reading

# What the four languages are saved in. Each further candidate is one more way to misread a short text.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "koi8-r", "cp866", "gb18030", "big5", "cp1252"),
)
# chardet also guesses the language, after it has settled the encoding. That is six sevenths of its time on a short
# file and is never used, and it has no switch but the length of the sample.
chardet.pipeline.language._LANG_SCORE_MAX_BYTES = 0


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or _detect(data)
    return data.decode(encoding or "utf-8", errors="replace")


def _detect(data: bytes) -> str | None:
    return chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, compat_names=False)["encoding"]


def read(text: str) -> Reading:
    return Reading(text)
