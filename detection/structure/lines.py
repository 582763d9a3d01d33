"""A text as the lines or paragraphs that its structure is read from."""

import re
from itertools import pairwise
from typing import NamedTuple

from detection.structure.vocabulary import squeezed
from detection.text.characters import weighted_length
from detection.text.paragraphs import paragraph_starts

LONGEST_HEADING = 90
SHORTEST_SENTENCE = 50
"""Less is as likely a line of a form, such as "Senior lecturer J. Smith."."""

_LINE = re.compile(r"\S[^\r\n\f]*")
_SENTENCE_END = re.compile(r"(?:[^\W\dA-ZА-ЯЁІЎ]{3}|[\d\])»”\"])[.!?](?:\s|$)|[。！？]|[\u3400-\u9fff]{2}．")
_SMALL_WORD = re.compile(r"\b[a-zа-яёіў]{2,}\b|[\u3400-\u9fff]{2}")
SENTENCE = re.compile(r"\S.*?(?:\w\w[)»”\"]?[.!?](?=\s|$)|[。！？]|$)", re.DOTALL)


class Line(NamedTuple):
    start: int
    end: int
    text: str
    name: str
    """Squeezed, if it is short enough for a heading."""

    @property
    def is_prose(self) -> bool:
        """Whether it holds a whole sentence."""
        opening = self.text[:2000]
        is_long = weighted_length(opening) >= SHORTEST_SENTENCE
        return is_long and bool(_SENTENCE_END.search(opening)) and len(_SMALL_WORD.findall(opening[:200])) > 5


def lines_of(text: str) -> list[Line]:
    return [_line(found.start(), found[0]) for found in _LINE.finditer(text)]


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
