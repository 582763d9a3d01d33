"""RTF files."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from detection.readers.accounting import accounted
from detection.readers.builder import NOTE_MARK, NOTE_TEXT, Role
from detection.readers.errors import damaged
from detection.readers.flow import Item, OpenParagraph, Picture, assemble, unless_running_head, with_first_run
from detection.readers.legibility import mend_cyrillic
from detection.readers.ocr import Ocr
from detection.readers.office import fields, rtf_tables
from detection.readers.office.numbering import BULLET
from detection.readers.visibility import HIDDEN_TEXT, WHITE, Colour, TextStyle
from detection.text.extracted import ExtractedText

TOKEN = re.compile(
    rb"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\u-?\d{1,6} ?|\\[\\{}~_-])++)"
    rb"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    rb"|(?P<sign>[{}]|\\.)",
    re.DOTALL,
)
_UNICODE = re.compile(rb"(?<!\\)((?:\\\\)*)\\u(-?\d{1,6}) ?")
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]", re.DOTALL)
_ESCAPED = {b"~": b" ", b"_": b"-", b"-": b""}
_NOT_HEX = re.compile(rb"[^0-9a-fA-F]")
NOT_TEXT = frozenset(
    b"fonttbl colortbl stylesheet info objdata sn listtable listoverridetable nonshppict shprslt annotation"
    b" xe tc revtbl pn ftnsep ftnsepc nonesttables".split()
)
MARGINS = frozenset(b"header headerl headerr headerf footer footerl footerr footerf".split())
STORIES = frozenset(b"footnote shptxt dptxbxtext listtext pntext".split()) | MARGINS
# `\*` at the head of a group says that a reader may skip it if it does not know the next word. Word knows these.
OPTIONAL_TEXT = frozenset(b"shpinst shppict do fldinst cs ds ts".split()) | STORIES
SIGNS = {
    b"tab": "\t", b"line": "\n", b"emdash": "—", b"endash": "–", b"bullet": BULLET, b"lquote": "‘", b"rquote": "’",
    b"ldblquote": "“", b"rdblquote": "”", b"emspace": " ", b"enspace": " ", b"qmspace": " ", b"page": "\n",
}  # fmt: skip
PARAGRAPH_ENDS = frozenset(b"par cell nestcell sect".split())


@dataclass(frozen=True)
class _Group:
    """The state that holds within one pair of braces."""

    text_style: TextStyle = TextStyle()
    shading: Colour | None = None
    highlight: Colour | None = None
    paragraph_shading: Colour | None = None
    indent: float = 0.0
    hangs: bool = False
    bordered: bool = False
    style_number: int = 0
    outlined: bool = False
    font: int | None = None
    stand_ins: int = 1
    """How many characters follow each Unicode one, for readers that do not know it."""
    in_table: bool = False
    in_shape: bool = False
    in_hidden_note: bool = False
    in_margin: bool = False
    deleted: bool = False
    destination: bytes = b""
    """Nothing where text is shown. Else `pict`, `sv` for a shape's setting, `upr` for a copy of text without Unicode,
    `skipped` for a group that is no text, or `doubted` for the rest of one that became so in its middle."""

    @cached_property
    def style(self) -> TextStyle:
        background = self.highlight or self.shading or self.paragraph_shading or (None if self.in_shape else WHITE)
        hidden, indent = self.text_style.hidden or self.in_hidden_note, 0 if self.hangs else self.indent
        return replace(self.text_style, hidden=hidden, background=background, indent=indent, bordered=self.bordered)


class _Story:
    """The body, a note, a text box or a list item's label, while it is being read."""

    def __init__(self, kind: bytes, depth: int) -> None:
        self.kind, self.depth = kind, depth
        self.items: list[Item] = []
        self.paragraph, self.label = OpenParagraph(), ""
        self.fields = fields.Fields()
        self.field_marks: list[tuple[int, str]] = []
        """The marks that are due when a group of that depth closes."""

    def end_paragraph(self, role: Role) -> None:
        self.items += self.paragraph.closed(role, self.label)
        self.paragraph, self.label = OpenParagraph(), ""


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    parser = _Parser(data)
    extracted = assemble(parser.items(), ocr)
    extracted = accounted(extracted, [fields.possibly_shown("".join(parser.crude))])
    # A file that names no code page is in its maker's own.
    return replace(extracted, text=mend_cyrillic(extracted.text))


def items_of(data: bytes) -> list[Item]:
    return _Parser(data).items()


class _Parser:
    def __init__(self, data: bytes) -> None:
        self.crude: list[str] = []
        """All text with its fields' marks, but for the groups whose first word says that they hold none."""
        self._margins: list[Item] = []
        self._data = data
        self._colours, self._roles = rtf_tables.colours(data), rtf_tables.style_roles(data)
        self._encodings, self._encoding, self._default_font = rtf_tables.font_encodings(data), "cp1252", 0
        self._groups, self._stories = [_Group()], [_Story(b"", 0)]
        self._changes: dict[tuple[_Group, bytes, bytes | None], _Group] = {}
        self._row_is_shaded = False
        self._to_skip = self._notes = 0
        self._picture, self._picture_width, self._picture_scale = bytearray(), 0.0, 1.0

    def items(self) -> list[Item]:
        position, head = self._data.index(b"{"), b""  # `head` is the group so far, while it is only `{` or `{\*`
        while token := TOKEN.match(self._data, position):
            position = token.end()
            if text := token["text"]:
                self._text(text)
            elif token["word"] == b"bin":
                position += (length := max(0, int(token["number"] or 0)))
                self._text(
                    self._data[position - length : position].hex().encode() * (self._groups[-1].destination == b"pict")
                )
            elif word := token["word"]:
                self._word(word, token["number"], head)
            elif token[0] == b"{":
                self._groups.append(self._groups[-1])
            elif token[0] == b"}":
                self._close_group()
                if len(self._groups) == 1:
                    self._note_the_rest(position)
                    return [*self._stories[0].items, *self._margins]
            elif token[0] in (b"\\\n", b"\\\r"):
                self._word(b"par", None, b"")
            if not (text and text.isspace()):
                head = b"{" if token[0] == b"{" else head + token[0] if head and token[0] == b"\\*" else b""
        raise damaged("RTF")

    def _note_the_rest(self, position: int) -> None:
        """Programs differ on whether paragraphs after the last brace are shown, so those are not lost in silence."""
        if b"\\par" in (rest := self._data[position:]):
            self.crude += (self._decoded(token["text"], _Group()) for token in TOKEN.finditer(rest) if token["text"])

    def _text(self, raw: bytes) -> None:
        group = self._groups[-1]
        if group.destination == b"pict":
            self._picture += raw
        elif group.destination in (b"", b"doubted") and not group.deleted and (text := self._decoded(raw, group)):
            self._note_crude(text)
            if not group.destination:
                self._add(text)

    def _note_crude(self, text: str) -> None:
        if not self._groups[-1].in_margin:
            self.crude.append(text)

    def _mark_field(self, mark: str) -> None:
        story = self._stories[-1]
        self._note_crude(mark)
        story.paragraph.extend(story.fields.mark(mark))

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        is_unknown = group.in_table and self._row_is_shaded and group.style.background == WHITE
        story, style = self._stories[-1], replace(group.style, background=None) if is_unknown else group.style
        story.paragraph.extend(story.fields.text(text, style))

    def _decoded(self, raw: bytes, group: _Group) -> str:
        encoding = self._encodings.get(self._default_font if group.font is None else group.font, self._encoding)
        first, *rest = _UNICODE.split(raw) if b"\\u" in raw else (raw,)
        pieces = [self._plain(first, encoding)]
        for backslashes, code, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            pieces += [self._plain(backslashes, encoding), chr(int(code) % 0x10000)]
            self._to_skip = group.stand_ins
            pieces.append(self._plain(following, encoding))
        return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "ignore") if rest else pieces[0]

    def _plain(self, raw: bytes, encoding: str) -> str:
        data = _ESCAPE.sub(_unescaped, raw)
        data, self._to_skip = data[self._to_skip :], max(0, self._to_skip - len(data))
        return data.decode(encoding or "ascii", "replace" if encoding else "ignore")

    def _word(self, word: bytes, digits: bytes | None, head: bytes) -> None:
        group = self._groups[-1]
        self._to_skip = 0
        if group.destination in (b"skipped", b"doubted"):
            return
        if word in FORMATTING:
            self._groups[-1] = self._formatted(group, word, digits)
        elif word in NOT_TEXT or (head.endswith(b"*") and word not in OPTIONAL_TEXT):
            self._groups[-1] = replace(group, destination=b"skipped" if head or group.destination else b"doubted")
        elif word == b"fldinst":
            self._mark_field(fields.START)
            depth = len(self._groups)  # the code has a group of its own, within the field's
            self._stories[-1].field_marks += [(depth - 1, fields.END), (depth, fields.RESULT)]
        elif word in STORIES:
            self._open_story(word, group)
        elif word in SIGNS and not group.deleted:
            self._add(SIGNS[word])
        elif word in PARAGRAPH_ENDS and (word != b"par" or not (group.deleted or group.text_style.hidden)):
            self._stories[-1].end_paragraph(
                "heading" if group.outlined else self._roles.get(group.style_number, "text")
            )
        else:
            self._setting(word, int(digits or 0))

    def _setting(self, word: bytes, number: int) -> None:
        match word:
            case b"ansicpg":
                self._encoding = rtf_tables.code_page(number)
            case b"deff":
                self._default_font = number
            case b"trowd":
                self._row_is_shaded = False
            case b"clcbpat":
                self._row_is_shaded |= self._colours.get(number, WHITE) != WHITE
            case b"picwgoal":
                self._picture_width = number / 20
            case b"picscalex":
                self._picture_scale = number / 100

    def _open_story(self, word: bytes, group: _Group) -> None:
        self._stories.append(_Story(word, len(self._groups)))
        is_hidden = word == b"footnote" and group.style.concealment == HIDDEN_TEXT
        style = replace(group.text_style, raised=False)
        self._groups[-1] = replace(
            group,
            destination=b"",
            text_style=style,
            in_hidden_note=is_hidden,
            in_margin=group.in_margin or word in MARGINS,
        )

    def _close_group(self) -> None:
        while (marks := self._stories[-1].field_marks) and marks[-1][0] >= len(self._groups):
            self._mark_field(marks.pop()[1])
        closed = self._groups.pop()
        self._to_skip = 0
        if closed.destination == b"pict" != self._groups[-1].destination:
            picture = Picture(partial(_from_hex, bytes(self._picture)), self._picture_width * self._picture_scale)
            self._stories[-1].paragraph.attached += [] if closed.style.hidden or closed.deleted else [picture]
            self._picture, self._picture_width, self._picture_scale = bytearray(), 0.0, 1.0
        while len(self._stories) > 1 and self._stories[-1].depth > len(self._groups):
            self._close_story(self._stories.pop(), self._stories[-1])
        if len(self._groups) == 1:
            self._stories[0].end_paragraph("text")

    def _close_story(self, story: _Story, outer: _Story) -> None:
        """A note or a box follows its paragraph."""
        if story.kind in (b"listtext", b"pntext"):
            label = "".join(text for text, _ in story.paragraph.runs).strip()
            outer.label = label if any(map(str.isalnum, label)) else BULLET
            return
        story.end_paragraph("text")
        if story.kind in MARGINS:
            self._margins += unless_running_head(story.items)
            return
        if story.kind == b"footnote":
            self._notes += 1
            outer.paragraph.runs.append((str(self._notes), NOTE_MARK))
            story.items = with_first_run(story.items, (str(self._notes), NOTE_TEXT))
        outer.paragraph.attached += story.items

    def _formatted(self, group: _Group, word: bytes, digits: bytes | None) -> _Group:
        key = (group, word, digits)
        if key not in self._changes:
            number = int(digits or 1)
            self._changes[key] = FORMATTING[word](group, number, self._colours.get(number))
        return self._changes[key]


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()) if escape[1] else _ESCAPED.get(escape[2], escape[2] or b"")


def _from_hex(digits: bytes) -> bytes:
    clean = _NOT_HEX.sub(b"", digits)
    return bytes.fromhex(clean[: len(clean) // 2 * 2].decode())


def _restyled(group: _Group, **changes: object) -> _Group:
    return replace(group, text_style=replace(group.text_style, **changes))  # type: ignore[arg-type]


FORMATTING: dict[bytes, Callable[[_Group, int, Colour | None], _Group]] = {
    b"plain": lambda group, _, __: replace(
        group, text_style=TextStyle(), shading=None, highlight=None, font=None, deleted=False
    ),
    b"pard": lambda group, _, __: replace(
        group,
        paragraph_shading=None,
        in_table=False,
        indent=0,
        hangs=False,
        bordered=False,
        style_number=0,
        outlined=False,
    ),
    b"s": lambda group, number, _: replace(group, style_number=number),
    b"outlinelevel": lambda group, number, _: replace(group, outlined=number < 9),
    b"brdrl": lambda group, _, __: replace(group, bordered=True),
    b"f": lambda group, number, _: replace(group, font=number),
    b"uc": lambda group, number, _: replace(group, stand_ins=max(number, 0)),
    b"i": lambda group, number, _: _restyled(group, italic=bool(number)),
    b"pict": lambda group, _, __: replace(group, destination=b"pict"),
    b"sv": lambda group, _, __: replace(group, destination=b"sv"),
    b"upr": lambda group, _, __: replace(group, destination=b"upr"),
    b"ud": lambda group, _, __: replace(group, destination=b""),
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
