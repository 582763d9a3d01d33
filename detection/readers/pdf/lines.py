"""A page's text as lines with their places, in the order in which the file draws them."""

import re
from collections.abc import Iterator, Sequence
from ctypes import c_double
from dataclasses import dataclass
from functools import cached_property
from math import hypot

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from detection.readers.builder import NOTED, Run
from detection.readers.legibility import mend_cyrillic

LINE_END_HYPHEN = "\ufffe"
"""pdfium puts this for a hyphen that ends a line, and no line break after it."""
LINE = re.compile(r"\S(?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
OMITTED = "omitted"
"""The kind of a character that is on the page, but is not the author's."""
RAISED_MARK = re.compile(r"(?<=\S)(?:\d+|\*+)")
RAISED = 0.2
"""A superscript's baseline lies at least this share of the font's size above the line's."""


@dataclass(frozen=True)
class Line:
    """A line of text. Distances are in points, from the top left corner of the page as it is shown."""

    runs: tuple[Run, ...]
    page: int
    left: float
    right: float
    baseline: float
    size: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @cached_property
    def text(self) -> str:
        """What a person sees."""
        return "".join(text for text, kind in self.runs if not kind or kind in NOTED).strip()


class PageText:
    """A page's text layer. It asks pdfium about a few characters a line: all would take ten times as long."""

    def __init__(self, page: pdfium.PdfPage, number: int) -> None:
        self.number = number
        self.handle = page.get_textpage()
        self._raw = self.handle.raw
        self._box = page.get_bbox()
        self._rotation = page.get_rotation()
        self.width, self.height = page.get_size()
        count = self.handle.count_chars()
        text = self.handle.get_text_range() if count else ""
        if len(text) != count:  # Control codes were left out, so the places no longer agree.
            codes = (raw.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
            text = re.sub(
                "\x02", lambda at: LINE_END_HYPHEN if raw.FPDFText_IsHyphen(self._raw, at.start()) else at[0], text
            )
        self.text: str = mend_cyrillic(text)
        self.respelt: dict[int, str] = {}
        """What is written in place of the characters that the layer names badly."""
        self._x, self._y, self._matrix, self._rect = c_double(), c_double(), raw.FS_MATRIX(), raw.FS_RECTF()

    def spans(self) -> list[tuple[int, int]]:
        return [line.span() for line in LINE.finditer(self.text)]

    def line(self, start: int, end: int, concealments: list[str]) -> Line:
        """One line. `concealments` has an entry for each character of the page, or none if all are seen."""
        text = self.text
        seen: list[int] | range = range(start, end)
        if any(concealments[start:end]):
            seen = [index for index in seen if not concealments[index] and not text[index].isspace()] or seen
        probes = [seen[len(seen) * quarter // 4] for quarter in (1, 2, 3)]
        probes = [index - 1 if text[index].isspace() and index > start else index for index in probes]
        size, probe = max((self.size(index), index) for index in probes)  # The others may be subscripts.
        first, last = (seen[0], seen[-1]) if OMITTED in concealments[start:end] else (start, end - 1)
        left, right = self.origin(first)[0], self.right_edge(last)
        runs = tuple((self._written(*span), kind) for span, kind in _runs(start, end, concealments) if kind != OMITTED)
        return Line(runs, self.number, left, max(left, right), self.origin(probe)[1], max(size, 0.1))

    def raised_marks(self) -> Iterator[tuple[int, int]]:
        """Superscript numbers and asterisks that follow a word or a number: citations of footnotes, or powers."""
        for digits in RAISED_MARK.finditer(self.text):
            before, end = digits.start() - 1, digits.end()
            raised = self.origin(before)[1] - RAISED * self.size(before)
            start = end
            while start > digits.start() and self.origin(start - 1)[1] < raised:
                start -= 1
            if start < end:
                yield start, end

    def origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        return self._shown(self._x.value, self._y.value)

    def right_edge(self, index: int) -> float:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._raw, index, rect)
        return max(self._shown(rect.left, rect.top)[0], self._shown(rect.right, rect.bottom)[0])

    def ink_box(self, index: int) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of what is drawn for a character."""
        return self.shown_box(self.handle.get_charbox(index))

    def shown_box(self, box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
        """The left, top, right and bottom at which a box in the page's own coordinates is shown."""
        left, bottom, right, top = box
        (x, y), (other_x, other_y) = self._shown(left, top), self._shown(right, bottom)
        return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)

    def size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._raw, index, self._matrix)
        return abs(float(raw.FPDFText_GetFontSize(self._raw, index))) * hypot(self._matrix.c, self._matrix.d)

    def _written(self, start: int, end: int) -> str:
        if not self.respelt:
            return self.text[start:end]
        return "".join(map(self.respelt.get, range(start, end), self.text[start:end]))

    def _shown(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self._box
        if self._rotation == 0:
            return x - left, top - y
        if self._rotation == 90:
            return y - bottom, x - left
        return (right - x, y - bottom) if self._rotation == 180 else (top - y, right - x)


def _runs(start: int, end: int, concealments: list[str]) -> Iterator[tuple[tuple[int, int], str]]:
    if not concealments:
        yield (start, end), ""
        return
    first = start
    for index in range(start + 1, end + 1):
        if index == end or concealments[index] != concealments[first]:
            yield (first, index), concealments[first]
            first = index


def place_for(new: Line, lines: Sequence[Line]) -> int:
    """Where a line that the text layer lacks belongs: after the last line above it in its column."""
    above = (
        at
        for at, line in enumerate(lines, 1)
        if line.baseline < new.baseline and line.left < new.right and new.left < line.right
    )
    return max(above, default=0)


def rejoined(lines: list[Line]) -> list[Line]:
    """The lines, joined where pdfium broke one at a superscript, a subscript or a change of size."""
    whole: list[Line] = []
    for line in lines:
        last = whole[-1] if whole else line
        size = max(last.size, line.size)
        gap = line.left - last.right
        if not whole or abs(line.baseline - last.baseline) > 0.6 * size or not -size < gap < 2 * size:
            whole.append(line)
            continue
        main = last if len(last.text) >= len(line.text) else line
        space = ((" ", ""),) if gap > 0.15 * size else ()
        whole[-1] = Line(last.runs + space + line.runs, last.page, last.left, line.right, main.baseline, main.size)
    return whole
