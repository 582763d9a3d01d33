"""Tell the prose among what was recognised from a diagram's labels and from noise."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from detection.readers.ocr.tesseract import OcrLine
from detection.text.characters import weighted_length

Trouble = Literal["", "no_ocr", "illegible", "too_many"]

LEAST_CONFIDENCE = 60
"""Clean print gets over 85, and print in another alphabet under 50."""
LEAST_LETTERS, LEAST_LINE = 45, 28
"""Of a paragraph of prose, and of its longest line."""
FEWEST_ILLEGIBLE_LINES = 3


class Recognition(NamedTuple):
    paragraphs: Sequence[Sequence[OcrLine]] = ()
    trouble: Trouble = ""
    """Why prose in the picture may have been missed."""
    language: str = ""


def letters(lines: Sequence[OcrLine]) -> int:
    return sum(weighted_length("".join(filter(str.isalpha, line.text))) for line in lines)


def confidence(lines: Sequence[OcrLine]) -> float:
    return sum(line.confidence * len(line.text) for line in lines) / (sum(len(line.text) for line in lines) or 1)


def is_prose(lines: Sequence[OcrLine]) -> bool:
    return letters(lines) >= LEAST_LETTERS and any(letters([line]) >= LEAST_LINE for line in lines)


def sifted(paragraphs: Sequence[Sequence[OcrLine]], printed_lines: int = 0) -> Recognition:
    """The prose. If it is most of the picture, the headings and short paragraphs between it are kept too."""
    legible = [lines for lines in paragraphs if confidence(lines) >= LEAST_CONFIDENCE]
    prose = [lines for lines in legible if is_prose(lines)]
    missed = printed_lines - sum(map(len, legible))
    trouble: Trouble = "illegible" if missed >= max(FEWEST_ILLEGIBLE_LINES, printed_lines / 4) else ""
    is_page = prose and 2 * sum(map(letters, prose)) >= sum(map(letters, legible))
    return Recognition(legible if is_page else prose, trouble)
