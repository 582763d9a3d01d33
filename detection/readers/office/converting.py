"""anydoc's blocks, turned into paragraphs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

import anydoc

from detection.messages import Message
from detection.readers.builder import INDENT, NOTE_MARK, NOTE_TEXT, Role, Run, TextBuilder
from detection.readers.errors import UnreadableError, damaged, locked, only_pictures
from detection.readers.office import marks
from detection.text.extracted import ExtractedText

PAGE_PICTURE = (370, 540)
"""13 by 19 cm: a scanned page, set within margins."""
PAGE_CHARACTERS = 1_800


def convert(
    data: bytes, kind: Literal["docx", "odt", "rtf"], *, title: str = "", pictures: bool = False
) -> ExtractedText:
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise locked() from error
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(Message("too_complex", limit=str(error.limit)), "too_large") from error
    except anydoc.ConvertError as error:
        raise damaged(kind.upper()) from error
    extracted = _Writer(document).extracted(title)
    if pictures and not extracted.text:
        raise only_pictures()
    return extracted


def noting_scans(extracted: ExtractedText, pictures: Iterable[tuple[float, float]]) -> ExtractedText:
    """The text, with a problem if it is too short for its page-sized `pictures` (widths and heights in points)."""
    pages = sum(min(sides) >= PAGE_PICTURE[0] and max(sides) >= PAGE_PICTURE[1] for sides in pictures)
    if pages * PAGE_CHARACTERS <= len(extracted.text):
        return extracted
    return replace(extracted, problems=(*extracted.problems, Message("mostly_pictures", count=pages)))


class _Writer:
    """Writes out anydoc's blocks. A footnote follows its paragraph: at the end it would pass for bibliography."""

    def __init__(self, document: anydoc.Document) -> None:
        self._document = document
        self._builder = TextBuilder()
        notes = document.notes
        self._footnotes = {note.id: note for note in notes if note.kind == "footnote"}
        self._endnotes = [note for note in notes if note.kind != "footnote"]
        self._note: list[Run] = []
        """What begins each paragraph of the note that is being written."""

    def extracted(self, title: str) -> ExtractedText:
        self._blocks(self._document.blocks, "text")
        while self._footnotes:
            self._write_note(self._footnotes.pop(next(iter(self._footnotes))))
        for note in self._endnotes:
            self._write_note(note)
        return self._builder.extracted(title)

    def _write_note(self, note: anydoc.Note) -> None:
        outer, self._note = self._note, [(note.id, NOTE_TEXT)]
        self._blocks(note.blocks, "text")
        self._note = outer

    def _blocks(self, blocks: list[anydoc.Block], role: Role, label: str = "") -> None:
        for block in blocks:
            if (content := block.content) is not None:
                self._paragraph(content, "heading" if block.kind == "heading" else role, label)
            elif (items := block.list) is not None:
                for number, item in enumerate(items.items, items.start):
                    counted = f"{number}." if items.marker == "decimal" else "•"
                    self._blocks(item.blocks, role, f"{item.marker_label or counted} ")
            elif (table := block.table) is not None:
                for cell in (slot.cell for row in table.grid for slot in row):
                    self._blocks(cell.blocks if cell else [], role)
            elif block.kind == "code_block":
                for line in (block.text or "").split("\n\n"):
                    self._builder.paragraph(marks.runs(line), role)
            else:
                self._blocks(block.blocks or [], "quote")
            label = ""

    def _paragraph(self, content: list[anydoc.Inline], role: Role, label: str) -> None:
        cited: list[str] = []
        text = "".join(_pieces(content, cited))
        # A list sets its items in, but does not quote them.
        runs = [run for run in marks.runs(label + text if text else "") if not (label and run[1] == INDENT)]
        self._builder.paragraph([*self._note, *runs], role)
        for note_id in cited:
            if note := self._footnotes.pop(note_id, None):
                self._write_note(note)


def _pieces(content: list[anydoc.Inline], cited: list[str]) -> Iterator[str]:
    for inline in content:
        kind = inline.kind
        if kind in ("text", "math"):
            yield inline.text or ""
        elif kind == "line_break":
            yield "\n"
        elif kind == "link":
            yield from _pieces(inline.content or [], cited)
        elif kind == "note_ref":
            cited.append(inline.note_id or "")
            yield marks.marked(cited[-1], NOTE_MARK)
