"""Places in a text. Offsets count code points of the original text, end exclusive."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


class LanguageSpan(NamedTuple):
    """Neighbouring paragraphs in one language."""

    start: int
    end: int
    language: str


@dataclass(frozen=True)
class Flag:
    """A sign of evasion: `lookalike_letters`, `invisible_characters`, `hidden_text`, `white_text` or `tiny_text`."""

    kind: str
    start: int
    end: int


def merged(spans: Iterable[Span], text: str = "") -> list[Span]:
    """The spans in order, joined where they touch or, given their text, where only white space parts them."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and (start <= joined[-1].end or text[joined[-1].end : start].isspace()):
            joined[-1] = Span(joined[-1].start, max(end, joined[-1].end))
        else:
            joined.append(Span(start, end))
    return joined
