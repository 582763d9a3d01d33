"""The structures of a Word 97-2003 file, under the names that Microsoft's [MS-DOC] gives them."""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import olefile

from detection.readers.errors import locked, unsupported
from detection.readers.limits import MAX_CHARACTERS, refuse_past

WORD_97 = 0xC0
ENCRYPTED, SECOND_TABLE = 0x0100, 0x0200
PAGE = 512
STORIES = ("main", "footnotes", "headers", "macros", "comments", "endnotes", "boxes")
# Places in FibRgFcLcb, the header's table of contents.
STYLESHEET, FOOTNOTE_CITATIONS, FOOTNOTE_TEXTS, CHARACTER_PAGES, PARAGRAPH_PAGES, PIECES = 1, 2, 3, 12, 13, 33
HEADERS = 11
OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
TABLE_DEFINITION = 0xD608

# An OfficeArtBlip's header and length, for JPEG and PNG, and then the picture's own signature after its 17 or 33 bytes.
_BLIP = re.compile(rb"[\x1d\x1e\x2a]\xf0(....)(?:.{17}|.{33})(?=\x89PNG|\xff\xd8\xff)", re.DOTALL)
_OTHER_FILES = (("PowerPoint Document", "old_slides"), ("Workbook", "spreadsheet"), ("Book", "spreadsheet"))

Modifiers = tuple[tuple[int, bytes], ...]
"""A grpprl: property codes (sprms) with their operands."""


@dataclass(frozen=True)
class Style:
    built_in: int
    name: str
    parent: int
    modifiers: Modifiers


@dataclass(frozen=True)
class TextRun:
    """Text of one formatting, within one paragraph."""

    start: int
    text: str
    characters: bytes
    """A grpprl."""
    paragraph: bytes
    """The style's number, then a grpprl. Valid for the stretch that ends the paragraph."""


def modifiers(grpprl: bytes) -> Modifiers:
    found = []
    position = 0
    while position + 2 < len(grpprl):
        code = int.from_bytes(grpprl[position : position + 2], "little")
        position += 2
        size = OPERAND_BYTES[code >> 13]
        if code == TABLE_DEFINITION:
            size, position = max(0, int.from_bytes(grpprl[position : position + 2], "little") - 1), position + 2
        elif not size:
            size, position = grpprl[position], position + 1
        found.append((code, grpprl[position : position + size]))
        position += size
    return tuple(found)


class WordFile:
    """An open Word 97-2003 file. A damaged one raises OSError, struct.error, IndexError or ValueError."""

    def __init__(self, data: bytes) -> None:
        with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as container:
            if container.exists("EncryptedPackage"):
                raise locked()
            if not container.exists("WordDocument"):
                raise unsupported(next((code for name, code in _OTHER_FILES if container.exists(name)), "not_word"))
            self._document: bytes = container.openstream("WordDocument").read()
            version, flags = struct.unpack_from("<2xH6xH", self._document)
            if flags & ENCRYPTED:
                raise locked()
            if version < WORD_97:
                raise unsupported("old_word")
            self._table: bytes = container.openstream("1Table" if flags & SECOND_TABLE else "0Table").read()
            self._pictures: bytes = container.openstream("Data").read() if container.exists("Data") else b""
        self.stories: dict[str, range] = {}
        start = 0
        for name, length in zip(STORIES, struct.unpack_from("<7I", self._document, 76), strict=True):
            self.stories[name] = range(start, start + length)
            start += length
        refuse_past(MAX_CHARACTERS, start, "characters")
        self._length = start

    def footnotes(self) -> list[tuple[int, int]]:
        """Where each footnote is cited, and where its text ends."""
        citations, texts = self._part(FOOTNOTE_CITATIONS), self._part(FOOTNOTE_TEXTS)
        count = max(0, (len(citations) - 4) // 6)
        ends = struct.unpack_from(f"<{count}I", texts, 4) if count else ()
        cited = struct.unpack_from(f"<{count}I", citations)
        return [(place, self.stories["footnotes"].start + end) for place, end in zip(cited, ends, strict=True)]

    def header_ends(self) -> list[int]:
        """Where each header and footer ends."""
        table = self._part(HEADERS)
        return sorted(self.stories["headers"].start + end for end in struct.unpack_from(f"<{len(table) // 4}I", table))

    def picture_at(self, offset: int) -> bytes:
        """The picture that stands in the text, whose record begins there with its length."""
        length = int.from_bytes(self._pictures[offset : offset + 4], "little")
        return next(_pictures_in(self._pictures[offset : offset + length]), b"")

    def floating_pictures(self) -> Iterator[bytes]:
        return _pictures_in(self._document)

    def styles(self) -> dict[int, Style]:
        sheet = self._part(STYLESHEET)
        header, count, base = struct.unpack_from("<3H", sheet)
        styles = {}
        position = 2 + header
        for number in range(count):
            (size,) = struct.unpack_from("<H", sheet, position)
            if size:
                styles[number] = _style(sheet[position + 2 : position + 2 + size], base)
            position += 2 + size + size % 2
        return styles

    def text_runs(self) -> Iterator[TextRun]:
        character_ends, characters = self._formatting(CHARACTER_PAGES)
        paragraph_ends, paragraphs = self._formatting(PARAGRAPH_PAGES)
        story_ends = [story.stop for story in self.stories.values()]
        for start, end, place, width in self._pieces():
            while start < end:
                run, paragraph = bisect_right(character_ends, place), bisect_right(paragraph_ends, place)
                room = min(character_ends[run], paragraph_ends[paragraph]) - place
                length = min(-(-room // width), end - start, story_ends[bisect_right(story_ends, start)] - start)
                raw = self._document[place : place + length * width]
                if len(raw) < length * width:
                    raise ValueError("the text runs past the end of the file")
                text = raw.decode("utf-16-le" if width == 2 else "cp1252", errors="replace")
                yield TextRun(start, text, characters[run], paragraphs[paragraph])
                start, place = start + length, place + length * width

    def _part(self, index: int) -> bytes:
        start, size = struct.unpack_from("<2I", self._document, 154 + 8 * index)
        return self._table[start : start + size]

    def _pieces(self) -> Iterator[tuple[int, int, int, int]]:
        """The first character, the end, the place in the stream, and the bytes a character."""
        clx = self._part(PIECES)
        position = 0
        while clx[position] == 1:
            position += 3 + struct.unpack_from("<H", clx, position + 1)[0]
        count = (struct.unpack_from("<I", clx, position + 1)[0] - 4) // 12
        bounds = struct.unpack_from(f"<{count + 1}I", clx, position + 5)
        if list(bounds) != sorted(bounds):
            raise ValueError("the pieces overlap")
        for index in range(count):
            (place,) = struct.unpack_from("<I", clx, position + 11 + 4 * count + 8 * index)
            narrow, place = place >> 30 & 1, place & 0x3FFFFFFF
            yield bounds[index], min(bounds[index + 1], self._length), place >> narrow, 2 - narrow

    def _formatting(self, index: int) -> tuple[list[int], list[bytes]]:
        """Where each formatted range of the stream ends, and its properties, from the FKP pages."""
        directory = self._part(index)
        count = max(0, (len(directory) - 4) // 8)
        ranges = {1 << 32: b""}
        for number in set(struct.unpack_from(f"<{count}I", directory, 4 * count + 4) if count else ()):
            page = self._document[number * PAGE : (number + 1) * PAGE]
            entries = page[PAGE - 1]
            for entry, end in enumerate(struct.unpack_from(f"<{entries}I", page, 4)):
                at = 2 * page[4 * entries + 4 + entry * (1 if index == CHARACTER_PAGES else 13)]
                if index == CHARACTER_PAGES:
                    size = page[at]
                else:
                    at, size = (at, 2 * page[at] - 1) if page[at] or not at else (at + 1, 2 * page[at + 1])
                ranges[end] = page[at + 1 : at + 1 + size] if at else b""
        ends = sorted(ranges)
        return ends, [ranges[end] for end in ends]


def _pictures_in(stream: bytes) -> Iterator[bytes]:
    return (stream[blip.end() : blip.end(1) + int.from_bytes(blip[1], "little")] for blip in _BLIP.finditer(stream))


def _style(record: bytes, base: int) -> Style:
    built_in, lineage, groups = struct.unpack_from("<3H", record)
    (letters,) = struct.unpack_from("<H", record, base)
    name = record[base + 2 : base + 2 + 2 * letters].decode("utf-16-le", errors="replace")
    position = base + 4 + 2 * letters
    found: Modifiers = ()
    for group in range(groups & 0xF):
        size = int.from_bytes(record[position : position + 2], "little")
        skipped = 2 if lineage & 0xF == 1 and group == 0 else 0  # A paragraph style's first group repeats its number.
        found += modifiers(record[position + 2 + skipped : position + 2 + size])
        position += 2 + size + size % 2
    return Style(built_in & 0xFFF, name, lineage >> 4, found)
