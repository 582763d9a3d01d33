"""Marks that carry a run's kind through the converter as ordinary text."""

import re
import secrets

from detection.readers.builder import INDENT, NOTE_MARK, Run
from detection.readers.visibility import DOUBTFUL, HIDDEN_TEXT, SUPERSCRIPT, TINY_TEXT, WHITE_TEXT

KINDS = ("", HIDDEN_TEXT, TINY_TEXT, WHITE_TEXT, DOUBTFUL, SUPERSCRIPT, NOTE_MARK, INDENT)
# Random, so that no document can hold one and pass its visible text off as hidden.
PREFIX = f"@{secrets.randbelow(10**12):012}@"
MARK = re.compile(PREFIX + r"(\d)")
ZERO_WIDTH = PREFIX + "z"
"""Stands for a zero-width space. The converter drops them, and with them the evidence of their use."""


def mark(kind: str) -> str:
    """The mark that stands before a run of that kind. The mark for "" ends the run."""
    return f"{PREFIX}{KINDS.index(kind)}"


def marked(text: str, kind: str) -> str:
    text = text.replace("\u200b", ZERO_WIDTH).replace("\ufeff", ZERO_WIDTH)
    return mark(kind) + text + mark("") if kind and text else text


def indented(points: float) -> str:
    """What stands at the start of a paragraph with that indent."""
    return marked(f"{points:.0f}", INDENT) if points > 0 else ""


def runs(paragraph: str) -> list[Run]:
    first, *rest = MARK.split(paragraph.replace(ZERO_WIDTH, "\u200b"))
    return [(first, ""), *((text, KINDS[int(kind)]) for kind, text in zip(rest[::2], rest[1::2], strict=True))]
