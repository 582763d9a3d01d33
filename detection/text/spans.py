"""Places in a text. Offsets count code points of the original text, end exclusive."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

Place = TypeVar("Place", bound=Sequence[Any])
HIDDEN_SLIDE = "hidden_slide"
"""The kind of all the text on a slide that the show skips. Speakers keep spare slides, so it is no sign of evasion."""
CONCEALING = ("hidden_text", "white_text", "tiny_text", HIDDEN_SLIDE)
"""The kinds of flag whose text a person does not see."""
_START, _END = itemgetter(0), itemgetter(1)


class Span(NamedTuple):
    start: int
    end: int


class LanguageSpan(NamedTuple):
    """Neighbouring paragraphs in one language."""

    start: int
    end: int
    language: str


class Program(NamedTuple):
    """Source code within a text: a whole file, a notebook's cell, or a listing in a document."""

    start: int
    end: int
    language: str
    """Pygments' name for it."""
    is_whole: bool = False
    """It is a file or a cell, whose lines have numbers, and no listing."""
    name: str = ""
    """Of its file, among several, and of its cell."""


@dataclass(frozen=True)
class Flag:
    """A sign of evasion. docs/report-format.md lists the kinds."""

    kind: str
    start: int
    end: int


def merged(spans: Iterable[Span], text: str = "") -> list[Span]:
    """The spans in order, joined where they touch or, given their text, where only white space parts them."""
    joined: list[Span] = []
    if ordered := sorted(spans):
        first, last = ordered[0]
        for start, end in ordered:
            if start > last and not text[last:start].isspace():
                joined.append(Span(first, last))
                first, last = start, end
            elif end > last:
                last = end
        joined.append(Span(first, last))
    return joined


def without(span: Span, holes: Sequence[Sequence[Any]]) -> list[Span]:
    """What is left of the span. The holes begin with a start and an end, are in order, and do not overlap."""
    if not (within := overlapping(span, holes)):
        return [Span(span.start, span.end)] if span.start < span.end else []
    left, at = [], span.start
    for start, end, *_ in within:
        left.append(Span(at, start))
        at = end
    return [part for part in (*left, Span(at, span.end)) if part.start < part.end]


def overlapping(span: Sequence[Any], others: Sequence[Place]) -> Sequence[Place]:
    """Those of the others, which are in order and do not overlap each other, that reach into the span."""
    first = bisect_right(others, span[0], key=_END)
    return others[first : bisect_left(others, span[1], first, key=_START)]
