"""One page of a PDF file: its lines, or why it cannot be read."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from detection.readers.builder import NOTE_MARK, NOTE_TEXT
from detection.readers.errors import Cause
from detection.readers.legibility import is_legible
from detection.readers.pdf.columns import in_reading_order
from detection.readers.pdf.concealment import concealments
from detection.readers.pdf.drawing import Drawing
from detection.readers.pdf.lines import Line, PageText, rejoined
from detection.readers.visibility import SUPERSCRIPT

LETTER = re.compile(r"[^\W\d_]")
NOTE_START = re.compile(r"\d{1,3}(?!\d|\.\d)|\*{1,3}")
PICTURED = 0.15
"""A page without words is blank if pictures cover less of it than this, and may be a scan if they cover more."""
LEAST_LETTERS, CAPTION_LETTERS = 8, 250
"""With fewer than the first a page has no words. Up to the second it may be a scan with a stamp, or a figure."""
LEAST_ROWS_OF_PRINT = 12
OUTLINED_SEGMENTS = 3_000
"""A letter that is drawn as a shape has about 20 segments."""


@dataclass(frozen=True)
class Page:
    lines: tuple[Line, ...] = ()
    width: float = 0.0
    height: float = 0.0
    notes: tuple[tuple[float, float], ...] = ()
    """The left edge and baseline at which each footnote begins, where a raised mark in the text proves it."""
    fault: Cause | None = None

    def is_in_notes(self, line: Line) -> bool:
        return any(line.baseline > top - 1 and abs(line.left - left) < self.width / 8 for left, top in self.notes)


def read_page(page: pdfium.PdfPage, number: int) -> Page:
    text = PageText(page, number)
    drawing = Drawing(page)
    kinds = concealments(text, drawing)
    spans = in_reading_order(text, text.spans())
    lines = [text.line(start, end, kinds) for start, end in spans]
    seen = "\n".join(line.text for line in lines)
    if not is_legible(seen):
        return Page(fault="broken_text")
    fault: Cause | None = "scan" if _is_scan(drawing, len(LETTER.findall(seen[: 20 * CAPTION_LETTERS]))) else None
    marks = [mark for mark in text.raised_marks() if not any(kinds[mark[0] : mark[1]])]
    cited = _cited_notes(text, marks, spans, lines)
    kinds = kinds or [""] * len(text.text) * bool(marks)
    for start, end in marks:
        kinds[start:end] = [NOTE_MARK if (start, end) in cited.values() else SUPERSCRIPT] * (end - start)
    for citing, (first, last) in enumerate(spans):
        if any(first <= start < last for start, _ in marks):
            lines[citing] = _with_note_keys(text.line(first, last, kinds))
    notes = [(lines[note].left, lines[note].baseline) for note in cited]
    for note, (start, end) in cited.items():
        lines[note] = _without_mark(lines[note], text.text[start:end])
    return Page(tuple(rejoined(lines)), text.width, text.height, tuple(notes), fault)


def _cited_notes(
    text: PageText, marks: list[tuple[int, int]], spans: list[tuple[int, int]], lines: list[Line]
) -> dict[int, tuple[int, int]]:
    """For each line that begins a footnote, the place of its raised mark, which would otherwise spoil a word."""
    starts = {
        mark[0]: index
        for index, line in enumerate(lines)
        if line.baseline > text.height / 3
        and (mark := NOTE_START.match(line.text))
        and _has_words(lines[index : index + 2])
    }
    cited = {}
    for start, end in marks:
        note = starts.get(text.text[start:end])
        if note is not None and start < spans[note][0]:
            cited[note] = (start, end)
    return cited


def _has_words(lines: list[Line]) -> bool:
    """Whether a note's mark has words beside it or on the next line. A page number has none."""
    return any(LETTER.search(line.text) and abs(line.baseline - lines[0].baseline) < line.size for line in lines)


def _with_note_keys(line: Line) -> Line:
    """The line with a key in place of each note's mark. Notes may be numbered afresh on every page."""
    runs = ((f"{line.page} {text}" if kind == NOTE_MARK else text, kind) for text, kind in line.runs)
    return replace(line, runs=tuple(runs))


def _without_mark(line: Line, mark: str) -> Line:
    """The line without its note's number, which often touches the first word."""
    (first, concealment), *rest = line.runs
    return replace(line, runs=((f"{line.page} {mark}", NOTE_TEXT), (first.removeprefix(mark), concealment), *rest))


def _is_scan(drawing: Drawing, letters: int) -> bool:
    if letters >= CAPTION_LETTERS or (drawing.pictured_share < PICTURED and drawing.paths < OUTLINED_SEGMENTS):
        return False
    if letters < LEAST_LETTERS:
        return True
    # Narrow strips, so that the rows of a page that was scanned askew still have blank paper between them.
    grey = drawing.render([]).sum(axis=2)
    ink = grey < np.median(grey) - 200
    strips = np.array_split(ink, 8, axis=1)[2:6]
    return sum(_rows_of_print(strip.mean(axis=1)) >= LEAST_ROWS_OF_PRINT for strip in strips if strip.size) >= 3


def _rows_of_print(ink: NDArray[np.float64]) -> int:
    """Counts the bands of ink that are as high as a line of text, given each pixel row's share of it."""
    edges = np.flatnonzero(np.diff(ink > 0.06, prepend=False, append=False))
    heights = edges[1::2] - edges[::2]
    return int(((heights >= 5) & (heights <= 30)).sum())
