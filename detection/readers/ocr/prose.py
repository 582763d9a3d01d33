"""Tell the prose among what was recognised from a diagram's labels and from noise."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from detection.pictures.fingerprints import Fingerprint
from detection.readers.ocr.tesseract import OcrLine
from detection.text.characters import weighted_length

Trouble = Literal["", "no_ocr", "illegible", "no_model", "too_many"]

LEAST_CONFIDENCE = 60
"""Clean print gets over 85, and print in another alphabet under 50."""
LEAST_LETTERS, LEAST_LINE = 45, 28
"""Of a paragraph of prose, and of its longest line."""
MOST_SIGNS, SURE_OF_SIGNS = 0.3, 50
"""Prose has a smaller share of digits and signs. With less confidence they may be the words of an unknown script."""
_CODE = re.compile(r"(?=\S*[\d._/\\])[^\s\u2e80-\u9fff]{20,}")
"""A path, a hash or a program's name for something. No word is so long."""
_JOINT = re.compile(r" ?([._/\\]) ?")
"""OCR sees spaces beside these signs in a console's font."""
_HEXADECIMAL_LETTERS = frozenset("abcdefABCDEFасеАВСЕ")
"""With the Cyrillic ones that look the same."""
_PUNCTUATION = frozenset(".,;:!?'‘’\"“”«»-–—，。、；：")


class Recognition(NamedTuple):
    paragraphs: Sequence[Sequence[OcrLine]] = ()
    trouble: Trouble = ""
    """Why prose in the picture may have been missed."""
    language: str = ""
    picture: Fingerprint | None = None
    """Of a picture file that is worth comparing, whatever it says."""
    size: tuple[float, float] = (0, 0)
    """Of that picture as it is shown, in points."""


def letters(lines: Sequence[OcrLine]) -> int:
    return sum(weighted_length("".join(filter(str.isalpha, line.text))) for line in lines)


def confidence(lines: Sequence[OcrLine]) -> float:
    return sum(line.confidence * len(line.text) for line in lines) / (sum(len(line.text) for line in lines) or 1)


def is_prose(lines: Sequence[OcrLine]) -> bool:
    return letters(lines) >= LEAST_LETTERS and any(letters([line]) >= LEAST_LINE for line in lines)


def is_data(lines: Sequence[OcrLine]) -> bool:
    """Whether they are mostly numbers or code. So much can be told even of what was read badly."""
    words = [word for line in lines for word in _JOINT.sub(r"\1", line.text).split()]
    if 2 * sum(len(word) for word in words if _CODE.fullmatch(word)) > sum(map(len, words)):
        return True
    text = [sign for word in words for sign in word if sign not in _PUNCTUATION]
    if confidence(lines) < SURE_OF_SIGNS:
        return _is_hexadecimal(text)
    return sum(not sign.isalpha() for sign in text) > MOST_SIGNS * len(text)


def _is_hexadecimal(text: Sequence[str]) -> bool:
    """Whether it is hashes or a dump of memory, which OCR is never sure of. Of their signs, 6 in 16 are letters."""
    digits, its_letters = sum(map(str.isdigit, text)), sum(sign in _HEXADECIMAL_LETTERS for sign in text)
    return digits + its_letters > 0.8 * len(text) and min(digits, its_letters) > 0.2 * len(text)


def legible(paragraphs: Sequence[Sequence[OcrLine]]) -> list[Sequence[OcrLine]]:
    return [lines for lines in paragraphs if confidence(lines) >= LEAST_CONFIDENCE]


def sifted(paragraphs: Sequence[Sequence[OcrLine]]) -> Recognition:
    """The prose. If it is most of the picture, the headings and short paragraphs between it are kept too."""
    readable = legible(paragraphs)
    prose = [lines for lines in readable if is_prose(lines)]
    is_page = prose and 2 * sum(map(letters, prose)) >= sum(map(letters, readable))
    return Recognition(readable if is_page else prose)
