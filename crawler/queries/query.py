"""A query, and the two rules that hold on every path to an engine: it is short, and it is only words."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from detection.text.spans import Span

QUOTATION_MARKS = 2
CHUNK_RESULTS = 20
KEYWORD_RESULTS = 50

# A hyphen or an apostrophe is kept between letters, where no engine reads it as an operator.
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_APOSTROPHES = str.maketrans("’ʼ", "''")
_UNSEEN = ("Mn", "Cf")  # stress marks, soft hyphens, zero-width spaces


def plain(text: str) -> str:
    """The words alone, in lower case, so that `-word`, `site:`, `!bang`, `OR` and the like are searched for."""
    folded = unicodedata.normalize("NFKC", text).lower().translate(_APOSTROPHES)
    return " ".join(_WORD.findall("".join(sign for sign in folded if unicodedata.category(sign) not in _UNSEEN)))


def packed(words: Iterable[str], length: int, most_words: float = math.inf) -> list[str]:
    """The words in order, in as few lines of at most `length` as they fit. Only a longer word is cut."""
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + 1 + len(word) <= length and lines[-1].count(" ") + 1 < most_words:
            lines[-1] += f" {word}"
        else:
            lines += [word[start : start + length].strip("'-") for start in range(0, len(word), length)]
    return [line for line in lines if line]


@dataclass(frozen=True)
class Query:
    words: str
    language: str
    exact: bool = False
    """Ask for the words as one phrase."""
    results: int = CHUNK_RESULTS
    place: Span | None = None
    """The part of the document that the words were taken from. Keywords have none."""

    @property
    def text(self) -> str:
        """What the engine receives."""
        return f'"{plain(self.words)}"' if self.exact else plain(self.words)
