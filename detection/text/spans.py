"""Places in a text. Offsets count code points of the original text, end exclusive."""

from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


class LanguageSpan(NamedTuple):
    """Neighbouring paragraphs in one language."""

    start: int
    end: int
    language: str


@dataclass(frozen=True)
class Flag:
    """A sign of evasion: `lookalike_letters`, `invisible_characters`, `hidden_text`, `white_text` or `tiny_text`."""

    kind: str
    start: int
    end: int
