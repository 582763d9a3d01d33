"""What a page carries over or beside the author's text: watermarks, overprinting, and line numbers in the margin."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import pypdfium2.raw as raw

from detection.readers.pdf.drawing import Drawing, Text, identity
from detection.readers.pdf.lines import Line, PageText
from detection.text.spans import Span

LONGEST_WATERMARK = 120
"""Characters on a page, each wording counted once. More is text that was slanted or paled to escape the check."""
PALE, LARGE = 130, 24
"""Of 255, and in points: a watermark that lies level is both."""
FEWEST_NUMBERS = 3
LEAST_GAP = 0.9
"""Between a line's number and its text, in font sizes: over three spaces."""

_FIRST_NUMBER, _LAST_NUMBER = re.compile(r"(\d{1,5})(?:\s+|$)"), re.compile(r"\s(\d{1,5})$")


class _Number(NamedTuple):
    value: int
    span: Span
    x: float
    y: float
    size: float


def watermarks(page: PageText, drawing: Drawing) -> Iterator[int]:
    """The places of their characters."""
    suspects = {identity(text.handle) for text in drawing.texts if text.is_slanted or _is_pale_and_large(text)}
    places = defaultdict(list)
    for at in range(len(page.text)) if suspects else ():
        if (handle := identity(raw.FPDFText_GetTextObject(page.handle.raw, at))) in suspects:
            places[handle].append(at)
    wordings = {"".join(page.text[at] for at in its).strip() for its in places.values()}
    # A file may draw each letter by itself, so the stamps are also counted as one text that repeats.
    whole = "".join(page.text[at] for its in places.values() for at in its if not page.text[at].isspace())
    repeats = 0 < (whole + whole).find(whole, 1) <= LONGEST_WATERMARK
    if repeats or (sum(map(len, wordings)) <= LONGEST_WATERMARK and len(places) <= LONGEST_WATERMARK):
        yield from (at for its in places.values() for at in its)


def line_numbers(page: PageText, spans: Sequence[tuple[int, int]], lines: Sequence[Line]) -> Iterator[Span]:
    """Numbers in one column beside the text that count its rows."""
    columns: list[list[_Number]] = []
    for number in _numbers_apart(page, spans, lines):
        column = next((one for one in columns if abs(one[0].x - number.x) < 2 * number.size), None)
        if column is None:
            columns.append(column := [])
        column.append(number)
    rows = sorted({round(line.baseline) for line in lines if not line.text.isdigit()})
    for column in columns:
        ordered = sorted(column, key=lambda number: number.y)
        counts = [
            0 < bisect(rows, below.y + 2) - bisect(rows, above.y + 2) == below.value - above.value
            for above, below in pairwise(ordered)
        ]
        if len(column) >= FEWEST_NUMBERS and sum(counts) >= 0.6 * len(counts):
            yield from (number.span for number in column)


def without_overprinting(lines: Sequence[Line]) -> list[Line]:
    """The lines, less those that are drawn again in the same place, as some programs make type bold."""
    drawn: defaultdict[str, list[Line]] = defaultdict(list)
    kept = []
    for line in lines:
        earlier = drawn[line.text][-50:] if line.text else ()
        if not any(
            max(abs(line.left - one.left), abs(line.baseline - one.baseline)) < line.size / 4 for one in earlier
        ):
            drawn[line.text].append(line)
            kept.append(line)
    return kept


def _is_pale_and_large(text: Text) -> bool:
    return text.points >= LARGE and text.opacity > 0 and 255 - (255 - min(text.colour)) * text.opacity / 255 >= PALE


def _numbers_apart(page: PageText, spans: Sequence[tuple[int, int]], lines: Sequence[Line]) -> Iterator[_Number]:
    for (start, end), line in zip(spans, lines, strict=True):
        gap = LEAST_GAP * line.size
        if found := _FIRST_NUMBER.match(page.text, start, end):
            right = page.right_edge(found.end(1) - 1)
            if found.end() == end or page.origin(found.end())[0] - right >= gap:
                yield _Number(int(found[1]), Span(*found.span()), right, line.baseline, line.size)
        elif (
            (found := _LAST_NUMBER.search(page.text, max(start, end - 6), end))
            and found.start() > start
            and page.origin(found.start(1))[0] - page.right_edge(found.start() - 1) >= gap
        ):
            yield _Number(int(found[1]), Span(*found.span()), line.right, line.baseline, line.size)
