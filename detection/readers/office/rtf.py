"""RTF files."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from detection.readers.errors import damaged
from detection.readers.office.converting import convert
from detection.readers.office.marks import ZERO_WIDTH, indented, mark
from detection.readers.visibility import WHITE, Colour, TextStyle
from detection.text.extracted import ExtractedText

TOKEN = re.compile(
    rb"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\u-?\d+ ?|\\[\\{}~_-])++)"
    rb"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    rb"|(?P<sign>[{}]|\\.)",
    re.DOTALL,
)
BEFORE_ZERO_WIDTH = re.compile(rb"(?=\\u(?:8203|-257|65279)(?!\d))")
COLOUR_TABLE = re.compile(rb"\{\\colortbl([^}]*)\}")
COLOUR = re.compile(rb"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
NOT_TEXT = frozenset(b"fonttbl colortbl stylesheet info pict objdata fldinst sp listtext pntext header footer".split())
# `\*` says that a reader may skip a group. These ones hold text all the same.
OPTIONAL_TEXT = frozenset((b"footnote", b"shpinst"))


@dataclass(frozen=True)
class _Group:
    """The state that holds within one pair of braces."""

    text_style: TextStyle = TextStyle()  # noqa: RUF009 - frozen
    shading: Colour | None = None
    highlight: Colour | None = None
    paragraph_shading: Colour | None = None
    indent: float = 0.0
    hangs: bool = False
    in_table: bool = False
    in_shape: bool = False
    deleted: bool = False
    is_text: bool = True


def read(data: bytes) -> ExtractedText:
    return convert(_Marker(data).marked(), "rtf", pictures=b"\\pict" in data)


class _Marker:
    """Copies the file token by token. A shape, which may hold a text box, is put off until its paragraph ends."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        table = COLOUR_TABLE.search(data)
        entries = map(COLOUR.search, table[1].split(b";") if table else ())
        self._colours = {n: (int(rgb[1]), int(rgb[2]), int(rgb[3])) for n, rgb in enumerate(entries) if rgb}
        self._groups = [_Group()]
        self._row_is_shaded = False
        self._paragraph_is_marked = False
        self._output = bytearray()
        self._shapes = bytearray()
        self._shape_start = 0
        self._changes: dict[tuple[_Group, bytes, bytes | None], _Group] = {}

    def marked(self) -> bytes:
        position = self._data.index(b"{")
        optional = False
        while token := TOKEN.match(self._data, position):
            position = token.end()
            if token["text"]:
                self._text(token[0])
            elif token["word"] == b"bin":
                end = position + max(0, int(token["number"] or 0))
                self._output += self._data[token.start() : end]
                position = end
            elif token["word"]:
                self._word(token, optional)
            elif self._sign(token[0]):
                return bytes(self._output)
            optional = token[0] == b"\\*"
        raise damaged("RTF")

    def _text(self, text: bytes) -> None:
        group = self._groups[-1]
        if not group.is_text or not text.strip(b"\r\n"):
            self._output += text
        elif not group.deleted:
            if group.indent > 0 and not group.hangs and not self._paragraph_is_marked:
                self._output += b"{\\plain " + indented(group.indent).encode() + b"}"
                self._paragraph_is_marked = True
            kind = self._kind(group)
            text = BEFORE_ZERO_WIDTH.sub(b"{" + ZERO_WIDTH.encode() + b"}", text) if b"\\u" in text else text
            self._output += _mark(kind) + text + _mark("") if kind else text

    def _kind(self, group: _Group) -> str:
        unknown = group.in_shape or (group.in_table and self._row_is_shaded)
        background = group.highlight or group.shading or group.paragraph_shading or (None if unknown else WHITE)
        return (group.text_style if background == WHITE else replace(group.text_style, background=background)).kind

    def _sign(self, sign: bytes) -> bool:
        """Take a brace or a control symbol, and return whether the document has ended."""
        if sign == b"}" and len(self._groups) == 2:
            self._output += b"\\par " + self._shapes + sign
            return True
        self._output += sign
        if sign == b"{":
            self._groups.append(self._groups[-1])
        elif sign == b"}" and self._groups.pop().in_shape and not self._groups[-1].in_shape:
            self._shapes += b"{" + self._output[self._shape_start :]
            self._output[self._shape_start :] = b"}"
        return False

    def _word(self, token: re.Match[bytes], optional: bool) -> None:
        word, group = token["word"], self._groups[-1]
        if word == b"par" and group.deleted:
            return
        self._paragraph_is_marked &= word != b"par"
        if word in (b"shp", b"shpgrp") and not group.in_shape:
            self._shape_start = len(self._output)
        self._output += token[0]
        if word in NOT_TEXT or (optional and word not in OPTIONAL_TEXT):
            self._groups[-1] = replace(group, is_text=False)
        elif word == b"par" and self._shapes and not group.in_shape and group.is_text:
            self._output += b"{" + self._shapes + b"}"
            self._shapes.clear()
        elif word in (b"trowd", b"clcbpat"):
            self._row_is_shaded = word == b"clcbpat" and (
                self._row_is_shaded or self._colours.get(int(token["number"] or 0), WHITE) != WHITE
            )
        elif word in FORMATTING:
            self._groups[-1] = self._formatted(group, word, token["number"])

    def _formatted(self, group: _Group, word: bytes, digits: bytes | None) -> _Group:
        key = (group, word, digits)
        if key not in self._changes:
            number = int(digits or 1)
            self._changes[key] = FORMATTING[word](group, number, self._colours.get(number))
        return self._changes[key]


def _mark(kind: str) -> bytes:
    return b"{\\plain " + mark(kind).encode() + b"}"


def _restyled(group: _Group, **changes: object) -> _Group:
    return replace(group, text_style=replace(group.text_style, **changes))  # type: ignore[arg-type]


FORMATTING: dict[bytes, Callable[[_Group, int, Colour | None], _Group]] = {
    b"plain": lambda group, _, __: replace(group, text_style=TextStyle(), shading=None, highlight=None, deleted=False),
    b"pard": lambda group, _, __: replace(group, paragraph_shading=None, in_table=False, indent=0, hangs=False),
    b"li": lambda group, number, _: replace(group, indent=number / 20),
    b"fi": lambda group, number, _: replace(group, hangs=number < 0),
    b"super": lambda group, number, _: _restyled(group, raised=bool(number)),
    b"nosupersub": lambda group, _, __: _restyled(group, raised=False),
    b"intbl": lambda group, _, __: replace(group, in_table=True),
    b"shp": lambda group, _, __: replace(group, in_shape=True),
    b"shpgrp": lambda group, _, __: replace(group, in_shape=True),
    b"deleted": lambda group, number, _: replace(group, deleted=bool(number)),
    b"v": lambda group, number, _: _restyled(group, hidden=bool(number)),
    b"fs": lambda group, number, _: _restyled(group, points=number / 2 or 12),
    b"charscalex": lambda group, number, _: _restyled(group, width=number / 100 or 1),
    b"expndtw": lambda group, number, _: _restyled(group, spacing=number / 20),
    b"cf": lambda group, _, colour: _restyled(group, colour=colour),
    b"cb": lambda group, _, colour: replace(group, shading=colour),
    b"chcbpat": lambda group, _, colour: replace(group, shading=colour),
    b"highlight": lambda group, _, colour: replace(group, highlight=colour),
    b"cbpat": lambda group, _, colour: replace(group, paragraph_shading=colour),
}
