"""Places in a program's file, as an editor shows them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from detection.text.spans import Program, overlapping

LINE_END = re.compile(r"\r\n?|\n")


class CodeLine(NamedTuple):
    part: str
    """The file, if the text was joined from several, and the notebook's cell."""
    number: int


def line_at(text: str, programs: Sequence[Program], offset: int) -> CodeLine | None:
    """None in prose, and in a listing, whose lines a reader does not count."""
    files = (program for program in overlapping((offset, offset + 1), programs) if program.is_whole)
    return next((CodeLine(file.name, 1 + lines_between(text, file.start, offset)) for file in files), None)


def lines_between(text: str, start: int, end: int) -> int:
    return text.count("\n", start, end) + text.count("\r", start, end) - text.count("\r\n", start, end)
