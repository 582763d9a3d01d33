"""Marks that carry a run's concealment through the converter as ordinary text."""

import re
import secrets

from detection.readers.builder import Run
from detection.readers.visibility import DOUBTFUL, HIDDEN_TEXT, TINY_TEXT, WHITE_TEXT

KINDS = ("", HIDDEN_TEXT, TINY_TEXT, WHITE_TEXT, DOUBTFUL)
# Random, so that no document can hold one and pass its visible text off as hidden.
PREFIX = f"@{secrets.randbelow(10**12):012}@"
MARK = re.compile(PREFIX + r"(\d)")
ZERO_WIDTH = PREFIX + "z"
"""Stands for a zero-width space. The converter drops them, and with them the evidence of their use."""


def mark(concealment: str) -> str:
    """The mark that stands before a concealed run. The mark for "" ends the run."""
    return f"{PREFIX}{KINDS.index(concealment)}"


def marked(text: str, concealment: str) -> str:
    text = text.replace("\u200b", ZERO_WIDTH).replace("\ufeff", ZERO_WIDTH)
    return mark(concealment) + text + mark("") if concealment and text else text


def runs(paragraph: str) -> list[Run]:
    first, *rest = MARK.split(paragraph.replace(ZERO_WIDTH, "\u200b"))
    return [(first, ""), *((text, KINDS[int(kind)]) for kind, text in zip(rest[::2], rest[1::2], strict=True))]
