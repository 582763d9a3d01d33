"""Read one picture: find its print, choose the language and the way up, and recognise it."""

from itertools import chain, pairwise

from PIL import Image, ImageOps

from detection.readers.ocr import metafiles, tesseract
from detection.readers.ocr.pictures import as_pgm, dark_on_light, shown
from detection.readers.ocr.print_lines import PrintLine, print_lines
from detection.readers.ocr.prose import Recognition, confidence, sifted
from detection.readers.ocr.tesseract import OcrLine
from detection.readers.visibility import TINY_POINTS
from detection.text.characters import COMMON_HAN

SURE = 82
"""With this confidence the expected language was right, and no other is tried."""
BEST_THICKNESS, MOST_ENLARGED = 24, 3
"""Pixels. A screenshot is enlarged to it."""
TRIAL_LINES = 3
WORDS_A_LINE = 6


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
    for turned in (picture, picture.transpose(Image.Transpose.ROTATE_90)):
        if lines := [line for line in print_lines(turned) if line.thickness >= least]:
            return turned, lines
    return picture, []


def may_be_prose(picture: Image.Image, lines: list[PrintLine]) -> bool:
    """Whether long lines stand under each other, or one is all the picture. A chart has a long title too."""
    if len(lines) == 1:
        return picture.height <= 5 * lines[0].thickness
    return any(
        below.top - above.top < 5 * above.thickness > 0 and below.top > above.top + above.thickness
        for above, below in pairwise(lines)
    )


def recognised(program: str, picture: Image.Image, lines: list[PrintLine], expected: str) -> Recognition:
    """The picture's prose, with its lines in the picture's own pixels."""
    models = tesseract.models(program)
    scale = min(max(BEST_THICKNESS / min(line.thickness for line in lines), 1), MOST_ENLARGED, 5000 / max(picture.size))
    scale = scale if scale > 1.3 else 1
    large = picture.resize((round(picture.width * scale), round(picture.height * scale)), Image.Resampling.LANCZOS)

    def read(language: str, turn: int = 0) -> list[list[OcrLine]]:
        return tesseract.recognise(program, as_pgm(large.rotate(turn)), models[language], one_block=len(lines) < 2)

    paragraphs = read(expected) if expected in models else []
    if confidence([*chain(*paragraphs)]) < SURE:
        trial = lines[len(lines) // 2 :][:TRIAL_LINES]
        band = large.crop(
            (0, round(trial[0].top * scale), large.width, round(max(line.bottom for line in trial) * scale))
        )
        if (choice := _best(program, ImageOps.expand(band, 10, 255))) != (expected, 0):
            expected, paragraphs = choice[0], read(*choice)
    placed = [[OcrLine(*line[:2], *(place / scale for place in line[2:])) for line in one] for one in paragraphs]
    return sifted(placed, len(lines))._replace(language=expected)


def _best(program: str, band: Image.Image) -> tuple[str, int]:
    """The language and the turn in which a few lines read best."""
    scores: dict[tuple[str, int], float] = {}
    for turn in (0, 180):
        picture = as_pgm(band.rotate(turn))
        for language, models in tesseract.models(program).items():
            scores[language, turn] = confidence(
                [*chain(*tesseract.recognise(program, picture, models, one_block=True))]
            )
        if max(scores.values()) >= SURE:
            break
    return max(scores, key=scores.__getitem__)
