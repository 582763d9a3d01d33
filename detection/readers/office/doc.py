"""Word 97-2003 files.

They are read here, not by anydoc, which leaves out their text boxes and keeps their deleted text; and a binary
file has no room for marks.
"""

import re
import struct
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from detection.readers.builder import INDENT, NOTE_MARK, NOTE_TEXT, Role, Run, TextBuilder
from detection.readers.errors import damaged, only_pictures
from detection.readers.office.doc_file import Modifiers, TextRun, WordFile, modifiers
from detection.readers.visibility import BLACK, WHITE, Colour, TextStyle
from detection.text.extracted import ExtractedText

# Property codes of [MS-DOC].
DELETED, HIDDEN, SIZE, WIDTH, SPACING, CHARACTER_STYLE = 0x0800, 0x083C, 0x4A43, 0x4852, 0x8840, 0x4A30
PALETTE_COLOUR, COLOUR, HIGHLIGHT, IN_TABLE, OUTLINE_LEVEL = 0x2A42, 0x6870, 0x2A0C, 0x2416, 0x2640
SHADINGS, PALETTE_SHADINGS, FRAME_WIDTH = (0xC64D, 0xCA71), (0x442D, 0x4866), 0x841A
POSITION, LEFT_INDENTS, FIRST_LINE_INDENTS = 0x2A48, (0x840F, 0x845E), (0x8411, 0x8460)
PALETTE: dict[int, Colour] = {1: BLACK, 8: WHITE}
QUOTE_STYLES = frozenset({"quote", "intense quote", "block text", "quotations", "block quotation", "цитата", "引用"})
FIELD_START, FIELD_RESULT, FIELD_END = "\x13", "\x14", "\x15"
NOTE_NUMBER = "\x02"
STRUCTURE = re.compile("([\x02\r\x07\x0c\x13\x14\x15])")
CONTROLS = dict.fromkeys(range(32)) | {0x09: "\t", 0x0B: "\n", 0x0E: "\n", 0x1E: "-"}


@dataclass(frozen=True)
class _Paragraph:
    end: int
    runs: list[Run]
    role: Role


def read(data: bytes) -> ExtractedText:
    try:
        file = WordFile(data)
        text_runs = list(file.text_runs())
        formatting = _Formatting(file)
        stories = {
            name: list(formatting.paragraphs([part for part in text_runs if part.start in file.stories[name]], name))
            for name in ("boxes", "main", "footnotes", "endnotes")
        }
        footnotes = file.footnotes()
    except (OSError, struct.error, IndexError, ValueError) as error:
        raise damaged("DOC") from error
    # A footnote follows the paragraph that cites it. Text boxes go first, where no bibliography can take them in.
    placed = [(paragraph.end, paragraph) for paragraph in stories["main"]]
    paragraph_ends = [end for end, _ in placed] + [len(data)]
    note_ends = [end for _, end in footnotes]
    for paragraph in stories["footnotes"]:
        note = bisect_left(note_ends, paragraph.end)
        cited = footnotes[note][0] if note < len(footnotes) else len(data)
        paragraph.runs.insert(0, (str(cited), NOTE_TEXT))
        placed.append((paragraph_ends[min(bisect_left(paragraph_ends, cited + 1), len(stories["main"]))], paragraph))
    placed.sort(key=lambda entry: entry[0])
    builder = TextBuilder()
    for paragraph in (*stories["boxes"], *(paragraph for _, paragraph in placed), *stories["endnotes"]):
        builder.paragraph(paragraph.runs, paragraph.role)
    if not builder.length and any("\x01" in part.text or "\x08" in part.text for part in text_runs):
        raise only_pictures()
    return builder.extracted()


class _Formatting:
    def __init__(self, file: WordFile) -> None:
        self._styles = file.styles()
        self._kind = cache(self._find_kind)
        self._indent = cache(self._find_indent)
        self._role = cache(self._find_role)

    def paragraphs(self, text_runs: list[TextRun], story: str) -> Iterator[_Paragraph]:
        pieces: list[tuple[str, bytes | None]] = []
        in_instruction: list[bool] = []  # For each open field: only its result is shown.
        for text_run in text_runs:
            if _switched_on(text_run.characters, DELETED):
                continue
            end = text_run.start
            for piece in STRUCTURE.split(text_run.text):
                end += len(piece)
                if piece == FIELD_START:
                    in_instruction.append(True)
                elif piece in (FIELD_RESULT, FIELD_END):
                    in_instruction[-1:] = [False] if piece == FIELD_RESULT else []
                elif piece in ("\r", "\x07", "\x0c"):
                    if piece != "\r" or not _switched_on(text_run.characters, HIDDEN):
                        yield self._paragraph(end, pieces, text_run.paragraph, story)
                        pieces = []
                elif piece and not any(in_instruction):
                    is_mark = piece == NOTE_NUMBER and story == "main"  # a note is known by the place of its mark
                    pieces.append((str(end - 1), None) if is_mark else (piece.translate(CONTROLS), text_run.characters))
        if pieces:
            yield self._paragraph(end, pieces, b"", story)

    def _paragraph(self, end: int, pieces: list[tuple[str, bytes | None]], properties: bytes, story: str) -> _Paragraph:
        runs = [
            (text, NOTE_MARK if characters is None else self._kind(properties, characters, story == "boxes"))
            for text, characters in pieces
        ]
        return _Paragraph(end, [(str(self._indent(properties)), INDENT), *runs], self._role(properties))

    def _of_style(self, reference: bytes) -> Modifiers:
        number = int.from_bytes(reference[:2], "little")
        lineage: dict[int, Modifiers] = {}
        while number in self._styles and number not in lineage:
            lineage[number] = self._styles[number].modifiers
            number = self._styles[number].parent
        return tuple(modifier for inherited in reversed(lineage.values()) for modifier in inherited)

    def _find_role(self, paragraph: bytes) -> Role:
        style = self._styles.get(int.from_bytes(paragraph[:2], "little"))
        level = dict(self._of_style(paragraph) + modifiers(paragraph[2:])).get(OUTLINE_LEVEL, b"\x09")
        if level < b"\x09" or (style and 1 <= style.built_in <= 9):
            return "heading"
        return "quote" if style and style.name.lower() in QUOTE_STYLES else "text"

    def _find_indent(self, paragraph: bytes) -> float:
        settings = self._of_style(paragraph) + modifiers(paragraph[2:])
        left, first_line = (
            next(
                (int.from_bytes(twips, "little", signed=True) for code, twips in reversed(settings) if code in codes), 0
            )
            for codes in (LEFT_INDENTS, FIRST_LINE_INDENTS)
        )
        return 0.0 if first_line < 0 else left / 20

    def _find_kind(self, paragraph: bytes, characters: bytes, in_box: bool) -> str:
        own = modifiers(characters)
        character_style = dict(own).get(CHARACTER_STYLE)
        inherited = self._of_style(paragraph) + modifiers(paragraph[2:])
        inherited += self._of_style(character_style) if character_style else ()
        text_style = TextStyle(background=None if in_box else WHITE)
        for code, operand in inherited + own:
            text_style = _applied(text_style, code, operand)
        return replace(text_style, raised=dict(inherited + own).get(POSITION) == b"\x01").kind


@lru_cache(maxsize=4096)
def _switched_on(characters: bytes, code: int) -> bool:
    return dict(modifiers(characters)).get(code) in (b"\x01", b"\x81")


def _applied(text_style: TextStyle, code: int, operand: bytes) -> TextStyle:
    number = int.from_bytes(operand, "little", signed=code == SPACING)
    if code == HIDDEN:
        return replace(
            text_style, hidden={0x80: text_style.hidden, 0x81: not text_style.hidden}.get(number, bool(number))
        )
    if code == SIZE:
        return replace(text_style, points=number / 2)
    if code == WIDTH:
        return replace(text_style, width=number / 100 or 1)
    if code == SPACING:
        return replace(text_style, spacing=number / 20)
    if code in (PALETTE_COLOUR, COLOUR):
        return replace(text_style, colour=_colour(operand) if code == COLOUR else PALETTE.get(number))
    if code in SHADINGS and not any(operand[8:]):  # No pattern, so the second colour is all that shows.
        return replace(text_style, background=_colour(operand[4:8]) or text_style.background)
    if code in (IN_TABLE, FRAME_WIDTH, HIGHLIGHT, *SHADINGS, *PALETTE_SHADINGS) and number:
        dark_highlight = code == HIGHLIGHT and PALETTE.get(number) != WHITE
        return replace(text_style, background=PALETTE.get(number, (128, 128, 128)) if dark_highlight else None)
    return text_style


def _colour(colorref: bytes) -> Colour | None:
    red, green, blue, automatic = colorref
    return None if automatic else (red, green, blue)
