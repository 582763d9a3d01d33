"""A text as the lines or paragraphs that its structure is read from."""

import re
from itertools import pairwise
from typing import NamedTuple

from detection.structure.vocabulary import squeezed
from detection.text.paragraphs import LINE, is_prose, paragraph_starts

LONGEST_HEADING = 90

SENTENCE = re.compile(r"\S.*?(?:\w\w[)»”\"]?[.!?](?=\s|$)|[。！？]|$)", re.DOTALL)


class Line(NamedTuple):
    start: int
    end: int
    text: str
    name: str
    """Squeezed, if it is short enough for a heading."""

    @property
    def is_prose(self) -> bool:
        return is_prose(self.text)


def lines_of(text: str) -> list[Line]:
    return [_line(found.start(), found[0]) for found in LINE.finditer(text)]


def paragraphs_of(text: str) -> list[Line]:
    """Each paragraph as one line, however it is wrapped."""
    paragraphs = []
    for start, end in pairwise([*paragraph_starts(text), len(text)]):
        if words := text[start:end].lstrip():
            paragraphs.append(_line(end - len(words), words))
    return paragraphs


def _line(start: int, text: str) -> Line:
    text = text.rstrip()
    return Line(start, start + len(text), text, squeezed(text) if len(text) <= LONGEST_HEADING else "")
