"""DOC files, of Word 97 and later."""

import re
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from detection.readers.accounting import accounted
from detection.readers.builder import NOTE_MARK, NOTE_TEXT, QUOTE_STYLES, Role
from detection.readers.errors import damaged
from detection.readers.flow import Item, OpenParagraph, Picture, assemble, unless_running_head, with_first_run
from detection.readers.ocr import Ocr
from detection.readers.office import fields
from detection.readers.office.doc_file import Modifiers, TextRun, WordFile, modifiers
from detection.readers.visibility import BLACK, WHITE, Colour, TextStyle
from detection.text.extracted import ExtractedText

# Property codes of [MS-DOC].
DELETED, HIDDEN, SIZE, WIDTH, SPACING, CHARACTER_STYLE = 0x0800, 0x083C, 0x4A43, 0x4852, 0x8840, 0x4A30
PALETTE_COLOUR, COLOUR, HIGHLIGHT, IN_TABLE, OUTLINE_LEVEL = 0x2A42, 0x6870, 0x2A0C, 0x2416, 0x2640
SHADINGS, PALETTE_SHADINGS, FRAME_WIDTH = (0xC64D, 0xCA71), (0x442D, 0x4866), 0x841A
POSITION, LEFT_INDENTS, FIRST_LINE_INDENTS = 0x2A48, (0x840F, 0x845E), (0x8411, 0x8460)
ITALIC, PICTURE_PLACE = 0x0836, 0x6A03
PALETTE: dict[int, Colour] = {1: BLACK, 8: WHITE}
PICTURE, NOTE_NUMBER = "\x01", "\x02"
STRUCTURE = re.compile("([\x01\x02\r\x07\x0c\x13\x14\x15])")
CONTROLS = dict.fromkeys(range(32)) | {0x09: "\t", 0x0B: "\n", 0x0E: "\n", 0x1E: "-"}


class _Placed(NamedTuple):
    end: int
    items: list[Item]


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    try:
        file = WordFile(data)
        text_runs = list(file.text_runs())
        formatting = _Formatting(file)
        stories = {
            name: list(formatting.paragraphs([part for part in text_runs if part.start in file.stories[name]], name))
            for name in ("boxes", "main", "footnotes", "endnotes")
        }
        footnotes = file.footnotes()
        margins = [
            [item for _, items in formatting.paragraphs(parts, "headers") for item in items]
            for parts in _margins(file, text_runs)
        ]
    except (OSError, struct.error, IndexError, ValueError) as error:
        raise damaged("DOC") from error
    # A footnote follows the paragraph that cites it. What floats goes last, or first if it is a text box, where no
    # bibliography can take it in.
    placed = list(stories["main"])
    paragraph_ends = [end for end, _ in placed] + [len(data)]
    note_ends = [end for _, end in footnotes]
    for end, items in stories["footnotes"]:
        note = bisect_left(note_ends, end)
        cited = footnotes[note][0] if note < len(footnotes) else len(data)
        after = paragraph_ends[min(bisect_left(paragraph_ends, cited + 1), len(stories["main"]))]
        placed.append(_Placed(after, with_first_run(items, (str(cited), NOTE_TEXT))))
    placed.sort(key=lambda entry: entry.end)
    in_order = [item for _, items in (*stories["boxes"], *placed, *stories["endnotes"]) for item in items]
    floating = [Picture(partial(bytes, picture)) for picture in file.floating_pictures()]
    in_order += [item for items in margins for item in unless_running_head(items)]
    return accounted(assemble([*in_order, *floating], ocr), _crude(file, text_runs))


def _margins(file: WordFile, text_runs: list[TextRun]) -> Iterator[list[TextRun]]:
    """The text of each header and footer."""
    ends = file.header_ends()
    within = (part for part in text_runs if part.start in file.stories["headers"])
    return (list(parts) for _, parts in groupby(within, lambda part: bisect_right(ends, part.start)))


def _crude(file: WordFile, text_runs: list[TextRun]) -> Iterator[str]:
    """All the characters of the stories that are shown, but for deleted ones."""
    for name in ("boxes", "main", "footnotes", "endnotes"):
        kept = (part for part in text_runs if not _switched_on(part.characters, DELETED))
        yield fields.possibly_shown("".join(part.text for part in kept if part.start in file.stories[name]))


class _Formatting:
    def __init__(self, file: WordFile) -> None:
        self._file, self._styles = file, file.styles()
        self._style = cache(self._find_style)
        self._role = cache(self._find_role)

    def paragraphs(self, text_runs: list[TextRun], story: str) -> Iterator[_Placed]:
        shown = [text_run for text_run in text_runs if not _switched_on(text_run.characters, DELETED)]
        pieces: list[tuple[int, str, bytes]] = []
        open_fields = fields.Fields()
        end = 0
        for text_run in shown:
            end = text_run.start
            for piece in filter(None, STRUCTURE.split(text_run.text)):
                end += len(piece)
                if piece not in ("\r", "\x07", "\x0c"):
                    pieces.append((end - 1, piece, text_run.characters))
                elif piece != "\r" or not _switched_on(text_run.characters, HIDDEN):
                    yield _Placed(end, self._paragraph(pieces, text_run.paragraph, story, open_fields))
                    pieces = []
        yield _Placed(end, self._paragraph(pieces, b"", story, open_fields))

    def _paragraph(
        self, pieces: list[tuple[int, str, bytes]], properties: bytes, story: str, open_fields: fields.Fields
    ) -> list[Item]:
        paragraph = OpenParagraph()
        for place, text, characters in pieces:
            style = self._style(properties, characters, story == "boxes")
            if text in (fields.START, fields.RESULT, fields.END):
                paragraph.extend(open_fields.mark(text))
            elif text == NOTE_NUMBER and story == "main":  # a note is known by the place of its mark
                paragraph.runs.append((str(place), NOTE_MARK))
            elif text == PICTURE and not style.hidden and not open_fields.in_code:
                offset = int.from_bytes(dict(modifiers(characters)).get(PICTURE_PLACE, b""), "little")
                paragraph.attached.append(Picture(partial(self._file.picture_at, offset)))
            else:
                paragraph.extend(open_fields.text(text.translate(CONTROLS), style))
        return paragraph.closed(self._role(properties))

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

    def _find_style(self, paragraph: bytes, characters: bytes, in_box: bool) -> TextStyle:
        own = modifiers(characters)
        character_style = dict(own).get(CHARACTER_STYLE)
        inherited = self._of_style(paragraph) + modifiers(paragraph[2:])
        inherited += self._of_style(character_style) if character_style else ()
        text_style = TextStyle(background=None if in_box else WHITE)
        for code, operand in inherited + own:
            text_style = _applied(text_style, code, operand)
        settings = dict(inherited + own)
        raised, italic = settings.get(POSITION) == b"\x01", settings.get(ITALIC) in (b"\x01", b"\x81")
        return replace(text_style, raised=raised, italic=italic, indent=self._find_indent(paragraph))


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
