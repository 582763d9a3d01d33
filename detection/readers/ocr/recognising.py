"""Read one picture: find its print, choose the language and the way up, and recognise it."""

from collections.abc import Sequence
from itertools import chain, filterfalse
from statistics import median

from PIL import Image

from detection.pictures.remembering import once_a_picture
from detection.readers.ocr import layout, metafiles
from detection.readers.ocr.pictures import dark_on_light, shown
from detection.readers.ocr.print_lines import PrintLine, print_lines
from detection.readers.ocr.prose import Recognition, confidence, is_data, legible, sifted
from detection.readers.ocr.screens import authored
from detection.readers.ocr.tesseract import OcrLine, Tesseract
from detection.readers.ocr.trial import Way, best_way, doubtful
from detection.readers.visibility import TINY_POINTS
from detection.text.characters import COMMON_HAN

BEST_THICKNESS, MOST_ENLARGED = 24, 3
"""Pixels. A screenshot is enlarged to it."""
WORDS_A_LINE = 6
FEWEST_UNREAD, FEWEST_UNREAD_RAGGED = 3, 10
"""So many unread lines of paragraphs make a check incomplete, or so many of a list, whose lines end anywhere."""
SMALLEST_LEGIBLE = 7
"""Pixels of a line's thickness. No model reads smaller print."""


def text_and_bitmap(data: bytes, crop: tuple[float, float, float, float]) -> tuple[Recognition, Image.Image | None]:
    """What a picture file holds as text already, and what must be recognised."""
    lines, data = metafiles.content(data) if metafiles.is_metafile(data) else ([], data)
    written = sifted(
        [[OcrLine(line.strip(), 100) for line in lines if line.strip()]] if _is_running_text(lines) else []
    )
    try:
        return written, shown(data, crop)
    except ValueError:
        return written._replace(trouble="illegible"), None


def _is_running_text(lines: list[str]) -> bool:
    """Whether lines of many words are most of it. A diagram's labels are short, even where several stand in a row."""
    long = (line for line in lines if len(line.split()) + len(COMMON_HAN.findall(line)) // 2 >= WORDS_A_LINE)
    return 2 * sum(map(len, long)) > sum(map(len, lines))


def find_print(picture: Image.Image, width: float) -> tuple[Image.Image, list[PrintLine]]:
    """The picture, turned if its lines run up it, and those that a reader could see at `width` points."""
    picture = dark_on_light(picture)
    least = TINY_POINTS / 2 * picture.width / width if width else 0
    is_turned, lines = once_a_picture(picture, ("print", least), lambda: _seen_lines(picture, least))
    return picture.transpose(Image.Transpose.ROTATE_90) if is_turned else picture, lines


def _seen_lines(picture: Image.Image, least_thickness: float) -> tuple[bool, list[PrintLine]]:
    for turn, found in enumerate(print_lines(picture)):
        if lines := [line for line in found if line.thickness >= least_thickness]:
            return bool(turn), lines
    return False, []


def may_be_prose(picture: Image.Image, lines: list[PrintLine]) -> bool:
    """Whether long lines stand under each other, or one is all the picture. A chart has a long title too."""
    if len(lines) == 1:
        return picture.height <= 5 * lines[0].thickness
    return any(len(block) > 1 for block in layout.blocks(lines))


def is_only_tables(lines: list[PrintLine]) -> bool:
    """Whether its shape alone shows that a picture which cannot be read has no prose to lose."""
    return len(lines) > 1 and all(layout.is_table(block) for block in layout.blocks(lines) if len(block) > 1)


def recognised(
    tesseract: Tesseract, picture: Image.Image, lines: list[PrintLine], expected: str, *, is_page: bool
) -> Recognition:
    """The picture's prose, with its lines in the picture's own pixels. Any but a page may show a tool's output."""
    models = tesseract.models
    scale = min(max(BEST_THICKNESS / min(line.thickness for line in lines), 1), MOST_ENLARGED, 5000 / max(picture.size))
    scale = scale if scale > 1.3 else 1
    large = picture.resize((round(picture.width * scale), round(picture.height * scale)), Image.Resampling.LANCZOS)

    def read(way: Way) -> tuple[list[list[OcrLine]], list[list[OcrLine]]]:
        """The paragraphs as they were read, and as they stand in the picture."""
        paragraphs = tesseract.recognise(large.rotate(way.turn), models[way.language], one_block=len(lines) < 2)
        placed = [[OcrLine(*line[:2], *(place / scale for place in line[2:])) for line in one] for one in paragraphs]
        return placed, [_turned(one, picture.size) for one in placed] if way.turn else placed

    way = Way(expected) if expected in models else best_way(tesseract, large, scale, lines, None)
    placed, standing = read(way)
    doubted = doubtful(lines, [*chain(*standing)], way.language)
    if doubted and (better := best_way(tesseract, large, scale, doubted, way)) != way:
        again = read(better)
        if confidence([*chain(*again[0])]) > confidence([*chain(*placed)]):  # a piece of a formula may mislead
            way, (placed, standing) = better, again
    recognition = sifted(placed) if is_page else Recognition(authored(legible(placed)))
    recognition = recognition._replace(language=way.language)
    if not (unread := _unread_prose(lines, standing)):
        return recognition
    is_large = median(line.thickness for line in unread) >= SMALLEST_LEGIBLE
    return recognition._replace(trouble="no_model" if is_large else "illegible")


def _unread_prose(printed: list[PrintLine], paragraphs: Sequence[Sequence[OcrLine]]) -> list[PrintLine]:
    """The lines that look like prose and were not read, if they are enough to matter."""
    read, tried = [*chain(*legible(paragraphs))], [*chain(*paragraphs)]
    unread: list[PrintLine] = []
    in_paragraphs = 0
    for block in filterfalse(layout.is_table, layout.blocks(printed)):
        missed = [line for line in block if not any(_is_on(one, line) for one in read)]
        misread = [one for one in tried if any(_is_on(one, line) for line in missed)]
        if not is_data(misread):
            unread += missed
            in_paragraphs += len(set(missed).intersection(layout.wrapped(block)))
    is_enough = in_paragraphs >= FEWEST_UNREAD or in_paragraphs == len(printed) or len(unread) >= FEWEST_UNREAD_RAGGED
    return unread if is_enough and 4 * len(unread) >= len(printed) else []


def _is_on(read: OcrLine, printed: PrintLine) -> bool:
    shared = min(read.right, printed.right) - max(read.left, printed.left)
    return printed.top <= read.middle <= printed.bottom and 3 * shared > printed.right - printed.left


def _turned(lines: Sequence[OcrLine], size: tuple[int, int]) -> list[OcrLine]:
    """Where lines that were read upside down stand in the picture."""
    width, height = size
    return [
        line._replace(left=width - line.right, right=width - line.left, middle=height - line.middle) for line in lines
    ]
