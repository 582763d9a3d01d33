"""The commands within a paragraph: accents, spaces, colours and sizes, quotation marks and notes."""

import re

from detection.readers.builder import NOTE_MARK, NOTE_TEXT
from detection.readers.latex import appearance, vocabulary
from detection.readers.latex.engine import Engine
from detection.readers.latex.pages import Paragraph, plain


class RunningText:
    def __init__(self, tex: Engine) -> None:
        self._tex = tex
        self.palette = appearance.Palette(self._tex.stream)
        self.notes: list[Paragraph] = []

    def accent(self, command: str) -> None:
        letters = plain(self._tex.set_aside(self._tex.stream.argument())).replace("ı", "i")
        self._tex.write(
            letters[:1] + vocabulary.ACCENTS[command] + letters[1:] if letters else command[1:].strip("uvrHdckb")
        )

    def character(self, command: str) -> None:
        stack = self._tex.stream.stack
        code = (
            self._tex.stream.name() if command == "\\symbol" else stack.pop() if stack and stack[-1].isdigit() else ""
        )
        if re.fullmatch("[0-9]{2,5}", code) and chr(int(code)).isprintable():
            self._tex.write(chr(int(code)))

    def length(self, command: str) -> None:
        stack = self._tex.stream.stack
        while stack and vocabulary.LENGTH_PART.fullmatch(stack[-1]):
            if stack.pop()[-2:] in ("pt", "cm", "mm", "em", "ex", "in") and not "".join(stack[-2:-1]).startswith(
                "plus"
            ):
                break
        self._tex.write("" if command == "\\kern" else " ")

    def space(self, command: str) -> None:
        self._tex.stream.skip({"\\hspace": "sm", "\\\\": "s"}.get(command, ""))
        if command == "\\\\" and self._tex.stream.stack[-1:] == ["["]:
            self._tex.stream.option()
        self._tex.write(" " if command == "\\hspace" else "\n")

    def restyle(self, command: str) -> None:
        state = self._tex.state._replace(style=self.palette.styled(command, self._tex.state.style))
        if command in appearance.WRAPPERS:
            self._tex.run(self._tex.stream.argument(), state)
        else:
            self._tex.state = state

    def quotation(self, _: str) -> None:
        self._tex.stream.skip("s")
        source = self._tex.stream.option() or []
        self._tex.stream.push(["“", "{", *self._tex.stream.argument(), "}", "”", *([" ", *source] if source else [])])

    def note(self, _: str) -> None:
        self._tex.stream.option()
        pieces, key = self._tex.set_aside(self._tex.stream.argument()), str(len(self.notes))
        if not self._tex.in_preamble:
            self._tex.pieces.append((key, NOTE_MARK))
            self.notes.append(Paragraph([(key, NOTE_TEXT), *pieces]))
