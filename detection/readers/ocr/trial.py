"""Choose the language and the way up in which a picture is read, by trying them on a small piece of it.

Most of what reads badly is formulas, numbers and code, which no other language would read better. So only lines that
gave neither words nor numbers are tried again, and the picture is read again only for a clear gain.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from PIL import Image

from detection.languages import language_of
from detection.languages.frequencies import rarities
from detection.readers.ocr import layout
from detection.readers.ocr.print_lines import PrintLine
from detection.readers.ocr.prose import confidence, is_data
from detection.readers.ocr.tesseract import OcrLine, Tesseract

SURE = 82
"""With this confidence the language was right."""
KNOWN_SHARE = 0.5
"""So it was if this share of a line's letters is in its words. The wrong language or way up gives next to none."""
FEWEST_DOUBTFUL = 3
"""Lines, unless they are half of the picture."""
PIECE_LINES, PIECE_LENGTH = 3, 30
"""The piece has so many lines, and is so many times as long as a line is thick, which is about 40 letters."""
LEAST_GAIN, LEAST_WORTH = 3, 45
"""Another way must raise the confidence by the one, and to the other. Below that it has only found other noise."""
MARGIN = 20

_WORD = re.compile(r"[^\W\d_]{4,}")


class Way(NamedTuple):
    language: str
    turn: int = 0
    """0 or 180 degrees."""


def doubtful(printed: Sequence[PrintLine], read: Sequence[OcrLine], language: str) -> list[PrintLine]:
    """The lines that may be in another language or upside down, if they are enough to matter."""
    lines = printed
    if confidence(read) >= SURE:  # then only a whole paragraph amid the rest can be
        lines = [
            line for block in layout.blocks(printed) if not layout.is_table(block) for line in layout.wrapped(block)
        ]
    lines = [line for line in lines if not _is_understood([one for one in read if _touches(one, line)], language)]
    return lines if len(lines) >= min(FEWEST_DOUBTFUL, len(printed) / 2) else []


def best_way(
    tesseract: Tesseract, picture: Image.Image, scale: float, lines: Sequence[PrintLine], tried: Way | None
) -> Way:
    """The way in which some of these lines read best. The picture is `scale` times as large as their places say."""
    piece = _piece(picture, scale, lines)
    # Both ways up go in one picture, which spares Tesseract a call.
    both = Image.new("L", (piece.width + 2 * MARGIN, 2 * piece.height + 4 * MARGIN), 255)
    both.paste(piece, (MARGIN, MARGIN))
    both.paste(piece.rotate(180), (MARGIN, piece.height + 3 * MARGIN))
    scores: dict[Way, float] = {}
    for language, models in tesseract.models.items():
        # A language is judged without the English model that helps it, which would double the time.
        own = models if tried and language == tried.language else models.partition("+")[0]
        read = [*chain(*tesseract.recognise(both, own, one_block=True))]
        scores[Way(language, 0)] = confidence([line for line in read if 2 * line.middle < both.height])
        scores[Way(language, 180)] = confidence([line for line in read if 2 * line.middle >= both.height])
    best = max(scores, key=scores.__getitem__)
    return tried if tried and scores[best] < max(scores[tried] + LEAST_GAIN, LEAST_WORTH) else best


def _piece(picture: Image.Image, scale: float, lines: Sequence[PrintLine]) -> Image.Image:
    """The start of the middle line, with the lines right under it."""
    first, *following = lines[max(len(lines) - PIECE_LINES + 1, 0) // 2 :][:PIECE_LINES]
    near = (line for line in following if line.top - first.bottom < 2 * PIECE_LINES * first.thickness)
    right = min(first.left + PIECE_LENGTH * first.thickness, first.right)
    box = first.left, first.top, right, max(line.bottom for line in (first, *near))
    left, top, right, bottom = (round(edge * scale) for edge in box)
    return picture.crop((left, top, right, bottom))


def _touches(read: OcrLine, printed: PrintLine) -> bool:
    return printed.top <= read.middle <= printed.bottom and read.left < printed.right and printed.left < read.right


def _is_understood(read: Sequence[OcrLine], language: str) -> bool:
    if confidence(read) >= SURE or is_data(read):
        return True
    text, listed = " ".join(line.text for line in read).lower(), rarities(language_of(language).read_as)
    known = sum(len(word) for word in _WORD.findall(text) if word in listed)
    return known > KNOWN_SHARE * sum(map(str.isalpha, text))
