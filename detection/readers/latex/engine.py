"""What every command works on: the tokens still to come, the groups that are open, and what has been printed."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from detection.readers.builder import Role
from detection.readers.latex.macros import Macro, Macros
from detection.readers.latex.pages import Paragraph, Piece
from detection.readers.latex.tokens import Lexer, Literal, Stream
from detection.readers.visibility import TextStyle

EXPANSION, EXPANSION_A_CHARACTER = 300_000, 8
"""Characters that may be read in all. Real projects take under three for each of their own."""

_WORD = re.compile(r"[^\W\d_][a-z]{3,}|[а-яёА-ЯЁ]{2,}|.*[\u4e00-\u9fff].*")


class State(NamedTuple):
    """What holds to the end of a group."""

    style: TextStyle = TextStyle()
    mode: str = "text"
    """Or `inline`, `display` or `drawing`."""
    role: Role = "text"
    environment: str = ""
    float_kind: str = ""


class Engine(ABC):
    """It expands the author's macros. A subclass says what every other token does."""

    def __init__(self, sources: Sequence[str], *, has_preamble: bool) -> None:
        self.tokens = cache(Lexer(sources).tokens)
        self.stream = Stream(EXPANSION + EXPANSION_A_CHARACTER * sum(map(len, sources)))
        self.macros = Macros(self.stream)
        self.state, self.in_preamble, self.is_short_formula = State(), has_preamble, False
        self.groups: list[State] = []
        self.paragraphs: list[Paragraph] = []
        self.pieces: list[Piece] = []

    def run(self, tokens: Sequence[str], state: State | None = None) -> None:
        """Typeset the tokens as a group, which no unbalanced brace in them can leave."""
        stream, outer = self.stream, (self.stream.stack, self.groups, self.state)
        stream.stack, self.groups, self.state = [], [], state or self.state
        stream.push(tokens)
        while stream.stack:
            token = stream.stack.pop()
            if isinstance(token, Literal):
                self._take_literal(token)
            elif isinstance(meaning := self.macros.meanings.get(token, token), Macro):
                self.macros.expand(meaning)
            else:
                self._obey(meaning)
        stream.stack, self.groups, self.state = outer

    def write(self, text: str | Callable[[], str]) -> None:
        """Of any but a short formula only the words are kept, so that it neither counts nor hides a sentence."""
        if self.in_preamble:
            return
        if (mode := self.state.mode) != "text" and isinstance(text, str):
            if mode == "inline" and self.is_short_formula:
                text = f" {text} " if text.isalpha() and not text.isascii() else text
            else:
                text = text if _WORD.fullmatch(text) and mode != "drawing" else " "
        self.pieces.append((text, self.state.style.kind))

    def end_paragraph(self) -> None:
        if self.pieces:
            self.paragraphs.append(Paragraph(self.pieces, self.state.role))
            self.pieces = []
        if self.state.mode == "inline":  # a lone dollar sign
            self.state = self.state._replace(mode="text")

    def paragraph(self, tokens: Sequence[str], role: Role = "text") -> None:
        self.end_paragraph()
        self.run([*tokens, "\\par"], self.state._replace(role=role, mode="text"))

    def set_aside(self, tokens: Sequence[str]) -> list[Piece]:
        """The tokens typeset, and kept out of the text."""
        outer, self.paragraphs, self.pieces = (self.paragraphs, self.pieces, self.in_preamble), [], []
        self.in_preamble = False
        self.paragraph(tokens)
        pieces = [piece for one in self.paragraphs for piece in (*one.pieces, (" ", ""))]
        self.paragraphs, self.pieces, self.in_preamble = outer
        return pieces[:-1]

    @abstractmethod
    def _obey(self, token: str) -> None: ...

    @abstractmethod
    def _take_literal(self, text: Literal) -> None: ...
