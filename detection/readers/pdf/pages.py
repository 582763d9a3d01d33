"""One page of a PDF file: the lines of its text layer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from detection.readers.builder import NOTE_MARK, NOTE_TEXT
from detection.readers.legibility import is_legible
from detection.readers.pdf.annotations import TypedText, typed_lines
from detection.readers.pdf.columns import in_reading_order
from detection.readers.pdf.concealment import concealments
from detection.readers.pdf.directions import by_direction
from detection.readers.pdf.drawing import Drawing, Text
from detection.readers.pdf.glyphs import shapes_misfit
from detection.readers.pdf.lines import OMITTED, Line, PageText, place_for, rejoined
from detection.readers.pdf.overlays import line_numbers, watermarks, without_overprinting
from detection.readers.pdf.respelling import respellings
from detection.readers.visibility import SUPERSCRIPT
from detection.text.characters import weighted_length

LONGEST_STAMP = 150
LETTER = re.compile(r"[^\W\d_]")
NOTE_START = re.compile(r"\d{1,3}(?!\d|\.\d)|\*{1,3}")


@dataclass(frozen=True)
class Page:
    lines: tuple[Line, ...] = ()
    width: float = 0.0
    height: float = 0.0
    notes: tuple[tuple[float, float], ...] = ()
    """The left edge and baseline at which each footnote begins, where a raised mark in the text proves it."""
    fault: str = ""
    """Why some of it could not be read: a trouble of OCR's, `broken_text`, `false_layer` or `damaged`."""
    is_overruled: bool = False
    """OCR found that it shows other text than its layer has."""

    @property
    def has_sound_layer(self) -> bool:
        """Whether its own text was read, so that a fault lies only in a picture. A scan may have a stamp as text."""
        is_doubted = self.fault in ("false_layer", "damaged")
        return not is_doubted and sum(weighted_length(line.text) for line in self.lines) > LONGEST_STAMP

    def is_in_notes(self, line: Line) -> bool:
        return any(line.baseline > top - 1 and abs(line.left - left) < self.width / 8 for left, top in self.notes)


def read_page(drawing: Drawing, typed: Sequence[TypedText], number: int, *, doubting: bool) -> Page:
    """The page's text layer, with turned text after the rest. With `doubting`, its letters' shapes are tested too."""
    (rotation, texts), *others = by_direction(drawing).items()
    turned = [_read(PageText(drawing.turn(*other), number), drawing, other[1], doubting) for other in others]
    text = PageText(drawing.turn(rotation, texts), number)
    page = _read(text, drawing, texts, doubting)
    lines = list(page.lines)
    for box in typed:
        added = list(typed_lines(box, text))
        at = place_for(added[0], lines)
        lines[at:at] = added
    lines += (line for part in turned for line in part.lines)
    return replace(page, lines=tuple(lines), fault=next((part.fault for part in (page, *turned) if part.fault), ""))


def _read(text: PageText, drawing: Drawing, texts: Sequence[Text], doubting: bool) -> Page:
    """The texts that run in one direction."""
    text.respelt = respellings(text)
    kinds = _omitting(watermarks(text, drawing), concealments(text, drawing, texts), text)
    for at in (at for at, written in text.respelt.items() if not written):
        kinds = kinds or [""] * len(text.text)
        kinds[at] = OMITTED
    spans = in_reading_order(text, text.spans())
    lines = [text.line(start, end, kinds) for start, end in spans]
    if numbers := [at for span in line_numbers(text, spans, lines) for at in range(*span)]:
        kinds = _omitting(numbers, kinds, text)
        lines = [text.line(start, end, kinds) for start, end in spans]
    seen = "\n".join(line.text for line in lines)
    if not is_legible(seen):
        return Page((), text.width, text.height, fault="broken_text")
    fault = "false_layer" if doubting and not drawing.has_ocr_layer and shapes_misfit(text, spans, lines) else ""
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
    return Page(
        tuple(rejoined(without_overprinting([line for line in lines if line.runs]))),
        text.width,
        text.height,
        tuple(notes),
        fault,
    )


def _omitting(places: Iterable[int], kinds: list[str], text: PageText) -> list[str]:
    for at in places:
        kinds = kinds or [""] * len(text.text)
        kinds[at] = kinds[at] or OMITTED
    return kinds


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
