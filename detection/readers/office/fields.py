"""Word's fields, which DOCX, DOC and RTF share. Most show a stored result, but a few show a part of their own code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from detection.readers.visibility import TextStyle

START, RESULT, END = "\x13", "\x14", "\x15"
"""The marks before a field's code, before its result and after it, as a DOC file writes them."""

StyledText = tuple[str, TextStyle]

_MARK = re.compile(f"([{START}{RESULT}{END}])")
_BUTTON = re.compile(r"\s*(?:MACROBUTTON|GOTOBUTTON)\s+\S+\s?", re.IGNORECASE)
_EQUATION = re.compile(r"\s*EQ\b\s*", re.IGNORECASE)
_SYMBOL = re.compile(r"\s*SYMBOL\s+(0x[0-9a-f]{1,4}|\d{1,5})\b", re.IGNORECASE)
_SYMBOL_FONT = re.compile(r"symbol|dings|MT Extra", re.IGNORECASE)
_FORMAT_SWITCH = r'\\\*\s*(?:"[^"]*"|[^\s\\]+)\s*'
_BUTTON_TOKEN = re.compile(rf"{_FORMAT_SWITCH}|(?P<shown>.)", re.DOTALL)
_EQUATION_TOKEN = re.compile(
    rf"{_FORMAT_SWITCH}"
    r"|\\o\s*(?:\\a[a-z]\s*)?\(\s*\\s\s*\\(?:up|do)\s*\d+\s*\([^()]*\)\s*[,;](?P<guide>)"  # a phonetic guide
    r"|(?P<switches>(?:\\[lrbfv]c\\.\s*|\\[a-z]+\s*-?\d*\s*)+)(?P<bracket>\()?"
    r"|\\?(?P<shown>.)",
    re.IGNORECASE | re.DOTALL,
)
_SHOWS_NOTHING = re.compile(
    r"\s*(?:XE|TC|TA|RD|PRIVATE|SET|ASK|ADDIN|ADVANCE|SEQ|TOC|INDEX|HYPERLINK|EMBED|SHAPE|LINK|IF|DOC\w+|INCLUDE\w+"
    r"|MERGE\w+|FORM\w+|\w*REF|\w*PAGES?|\w*NUM\w*|\w*DATE|\w*CONTROL|QUOTE|CITATION|BIBLIOGRAPHY)\b",
    re.IGNORECASE,
)
"""Fields whose code is known not to be shown, even when they have no result."""


@dataclass
class _OpenField:
    code: list[StyledText] = field(default_factory=list)
    in_code: bool = True
    shows_result: bool = True


class Fields:
    """Follows the fields of one story, and says what is shown of the text that passes through them."""

    def __init__(self) -> None:
        self._open: list[_OpenField] = []
        self._diverting: list[_OpenField] = []  # those of them that keep the text at hand from being shown

    @property
    def in_code(self) -> bool:
        return bool(self._diverting) and self._diverting[-1].in_code

    def text(self, text: str, style: TextStyle) -> list[StyledText]:
        if not self._diverting:
            return [(text, style)]
        if self.in_code:
            self._diverting[-1].code.append((text, style))
        return []

    def mark(self, mark: str) -> list[StyledText]:
        """Take `START`, `RESULT` or `END`. Where a code ends, this gives what the field shows of it."""
        if mark == START:
            self._open.append(_OpenField())
            self._diverting.append(self._open[-1])
            return []
        if not self._open:
            return []
        current, shown = self._open[-1], []
        if current.in_code:
            self._diverting.pop()
            styles = [style for text, style in current.code for _ in text]
            letters = _shown_letters("".join(text for text, _ in current.code))
            shown = [piece for letter, at in letters for piece in self.text(letter, styles[at])]
            current.in_code, current.shows_result = False, not letters
            self._diverting += [] if current.shows_result else [current]
        if mark == END and not self._open.pop().shows_result:
            self._diverting.pop()
        return shown


def possibly_shown(marked: str) -> str:
    """For the crude route: the text, less the codes that are known not to be shown. An unknown code stays."""
    levels: list[list[str]] = [[]]
    in_code: list[bool] = []
    for piece in _MARK.split(marked.replace(RESULT + END, END)):  # an empty result is as good as none
        if piece == START:
            levels.append([])
            in_code.append(True)
        elif piece not in (RESULT, END):
            levels[-1].append(piece)
        elif in_code:
            if in_code[-1]:
                code = "".join(levels.pop())
                is_known = piece == RESULT or any(
                    kind.match(code) for kind in (_SHOWS_NOTHING, _BUTTON, _EQUATION, _SYMBOL)
                )
                levels[-1].append("".join(letter for letter, _ in _shown_letters(code)) if is_known else code)
            in_code[-1:] = [False] if piece == RESULT else []
    return "".join(piece for level in levels for piece in level)


def symbol(code: int, font: str) -> str:
    """A character that is given by its number. In a font of symbols the number stands for no letter."""
    code = code - 0xF000 if 0xF000 <= code <= 0xF0FF else code
    return chr(code) if 0x20 <= code < 0xD800 and not _SYMBOL_FONT.search(font) else ""


def _shown_letters(code: str) -> list[tuple[str, int]]:
    """Each character that a field shows of its code, with the place in the code whose style it has."""
    if name := _BUTTON.match(code):
        return [(token[0], token.start()) for token in _BUTTON_TOKEN.finditer(code, name.end()) if token["shown"]]
    if name := _EQUATION.match(code):
        return list(_equation(code, name.end()))
    if name := _SYMBOL.match(code):
        number = int(name[1], 16 if "x" in name[1].lower() else 10)
        return [(letter, name.start(1)) for letter in symbol(number, code[name.end() :])]
    return []


def _equation(code: str, start: int) -> Iterator[tuple[str, int]]:
    """An EQ field shows all but its switches, and the brackets and commas that hold their arguments."""
    brackets: list[str] = []  # for each open one, the switches that it belongs to, or nothing if it is shown
    for token in _EQUATION_TOKEN.finditer(code, start):
        if token["guide"] is not None or token["bracket"]:
            brackets.append(token["switches"] or "\\o")
        elif token[0] in (",", ";") and brackets and brackets[-1]:
            if not brackets[-1].lower().startswith("\\o"):  # which prints its arguments over each other
                yield " ", token.start()
        elif token["shown"] and not (token[0] == ")" and brackets and brackets.pop()):
            brackets += [""] * (token[0] == "(")
            yield token["shown"], token.start("shown")
