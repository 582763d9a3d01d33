"""What a page shows, by OCR: a scan, prose in its pictures, and whether its text layer tells the truth."""

import re
from concurrent.futures import Future
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from detection.readers.builder import FALSE_LAYER, RECOGNISED
from detection.readers.legibility import is_legible
from detection.readers.ocr import Ocr, Recognition
from detection.readers.ocr.prose import confidence, is_prose
from detection.readers.ocr.tesseract import OcrLine
from detection.readers.pdf.drawing import Box, Drawing, area, overlap
from detection.readers.pdf.lines import Line, place_for
from detection.readers.pdf.pages import Page
from detection.text.characters import COMMON_HAN

OUTLINED_SEGMENTS = 3_000
"""A letter that is drawn as a shape has about 20 segments."""
LEAST_PICTURED = 1_000
"""Square points: a line of small print."""
LEAST_SCANNED = 0.6
"""The share of its page that a scan covers, even when it was printed with margins."""
SAMPLED_LINES, DOUBTED_LINES = 4, 6
PLAIN_SHARE, PLAIN_LEADING = 0.9, 1.6
"""Running prose has this share of letters among its signs, and at most so many font sizes from line to line."""
SURE = 80
"""The confidence with which OCR overrules a text layer."""
AGREES, IS_ANOTHER_TEXT, IS_ANOTHER_DRAWN_TEXT = 0.7, 0.35, 0.55
"""Shares of a paragraph's runs of letters that the layer has. The poor layer of an honest scan has about half."""
WORD = re.compile(r"[^\W\d_]{2,}")
WHOLE: Box = (0, 0, 0, 0)


class Look(NamedTuple):
    """A part of a page that OCR is at."""

    recognition: Future[Recognition]
    cut: Box
    scale: float
    with_text: bool
    is_scan: bool


def look_at(page: Page, drawing: Drawing, ocr: Ocr, *, sampled: bool, doubted: bool, suspected: bool) -> Look | None:
    """Start OCR on as much of the page as needs it."""
    verifies = ocr.is_installed and (sampled or doubted or suspected)
    if page.fault or (verifies and (suspected or drawing.has_ocr_layer)):
        cut, with_text = (WHOLE if ocr.is_installed else None), True
    elif drawing.paths >= OUTLINED_SEGMENTS or sum(map(area, drawing.pictures)) >= LEAST_PICTURED:
        cut, with_text = (None if drawing.has_ocr_layer else _around_pictures(drawing)), False
    else:
        cut, with_text = (_around_sample(page, doubted) if verifies else None), True
    if cut is None or page.width - cut[0] - cut[2] < 20 or page.height - cut[1] - cut[3] < 3:
        return None
    ocr.expect("" if page.fault or suspected else " ".join(line.text for line in page.lines))
    picture, scale = drawing.picture(cut, with_text=with_text)
    is_page = _is_page(page, drawing, with_text=with_text)
    return Look(
        ocr.submit(picture, picture.width / scale, is_page=is_page), cut, scale, with_text, drawing.has_ocr_layer
    )


def _is_page(page: Page, drawing: Drawing, *, with_text: bool) -> bool:
    """Whether OCR is to read the page's own text, scanned or drawn, and not only pictures that stand on it."""
    if not drawing.pictures or page.fault == "broken_text" or drawing.has_ocr_layer:
        return True
    return with_text if page.lines else sum(map(area, drawing.pictures)) >= LEAST_SCANNED * area(drawing.box)


def as_seen(page: Page, number: int, look: Look, recognition: Recognition) -> Page:
    """The page, with what was recognised where its layer has nothing, or has something else."""
    if page.fault == "broken_text" and not recognition.paragraphs:
        return replace(page, fault=recognition.trouble or "illegible")
    layer = " ".join(line.text for line in page.lines)
    runs, words = _runs_of_letters(layer), set(WORD.findall(layer.casefold()))
    size = round(median([line.height for one in recognition.paragraphs for line in one] or [0]) / look.scale) or 1
    lines, has_other_text = list(page.lines), False
    for paragraph in recognition.paragraphs:
        seen = " ".join(line.text for line in paragraph)
        agreement = _agreement(seen, runs, words)
        placed = [_placed(line, number, look, size) for line in paragraph]
        under = [line for line in page.lines if line.text and any(_covers(one, line) for one in placed)]
        is_overruled = is_prose(paragraph) and confidence(paragraph) >= SURE and agreement < AGREES
        if is_overruled or not (under or agreement >= AGREES):
            if under and agreement < (IS_ANOTHER_TEXT if look.is_scan else IS_ANOTHER_DRAWN_TEXT):
                has_other_text = True
                if _could_pass_for(" ".join(line.text for line in under), seen):
                    placed = [replace(line, runs=((line.text, FALSE_LAYER),)) for line in placed]
            at = place_for(placed[0], lines) if page.lines else len(lines)
            lines = [line for line in (*lines[:at], *placed, *lines[at:]) if not any(line is one for one in under)]
    # Text that is drawn as text has been read, however OCR fares with it.
    is_read = page.lines and look.with_text and page.fault != "broken_text"
    return replace(page, lines=tuple(lines), fault="" if is_read else recognition.trouble, is_overruled=has_other_text)


def _agreement(seen: str, runs: set[str], words: set[str]) -> float:
    """The share of what is seen that the layer has, by its runs of letters or by its whole words.

    A table, a formula or a glossed example is drawn in another order than it is seen, so only its words agree.
    """
    its_runs, its_words = _runs_of_letters(seen), WORD.findall(seen.casefold())
    known = sum(len(word) for word in its_words if word in words)
    return max(len(its_runs & runs) / (len(its_runs) or 1), known / (sum(map(len, its_words)) or 1))


def _could_pass_for(layer: str, seen: str) -> bool:
    """Whether the layer is a text in the same letters. Garbage comes of a bad font or bad OCR, and deceives nobody."""
    signs, letters = "".join(layer.casefold().split()), set(filter(str.isalpha, seen.casefold()))
    is_chinese = 2 * len(COMMON_HAN.findall(seen)) > len(seen)
    alike = len(COMMON_HAN.findall(signs)) if is_chinese else sum(sign in letters for sign in signs)
    return is_legible(layer) and 3 * alike >= 2 * len(signs)


def _around_pictures(drawing: Drawing) -> Box:
    if drawing.paths >= OUTLINED_SEGMENTS or drawing.rotation:
        return WHOLE
    left, bottom, right, top = zip(*(overlap(box, drawing.box) for box in drawing.pictures), strict=True)
    page = drawing.box
    return min(left) - page[0], min(bottom) - page[1], page[2] - max(right), page[3] - max(top)


def _around_sample(page: Page, doubted: bool) -> Box | None:
    """A few long lines near the middle. Formulas are slow to read and prove nothing, so plain lines are preferred.

    That is not so on a `doubted` page, where the lines that are not plain may be the garbled ones.
    """
    if not (long := sorted((one for one in page.lines if one.width > 15 * one.size), key=lambda one: one.baseline)):
        return None
    if doubted:
        sample = long[max(len(long) - DOUBTED_LINES, 0) // 2 :][:DOUBTED_LINES]
    else:
        middle = long[len(long) // 2]
        column = [line for line in long if line.left < middle.right and middle.left < line.right]
        samples = [column[at : at + SAMPLED_LINES] for at in range(max(len(column) - SAMPLED_LINES, 0) + 1)]
        sample = min(samples, key=lambda lines: (not _is_plain(lines), abs(lines[0].baseline - middle.baseline)))
    first, last = sample[0], sample[-1]
    return 0, max(page.height - last.baseline - 0.35 * last.size, 0), 0, max(first.baseline - first.size, 0)


def _is_plain(lines: list[Line]) -> bool:
    """Whether they are mostly words, and nothing stands between them."""
    signs = "".join("".join(line.text for line in lines).split())
    leadings = ((below.baseline - above.baseline) / above.size for above, below in pairwise(lines))
    return sum(map(str.isalpha, signs)) >= PLAIN_SHARE * len(signs) and all(
        1 <= one <= PLAIN_LEADING for one in leadings
    )


def _placed(line: OcrLine, number: int, look: Look, size: float) -> Line:
    left, right = (look.cut[0] + side / look.scale for side in (line.left, line.right))
    return Line(
        ((line.text, RECOGNISED),), number, left, right, look.cut[3] + line.middle / look.scale + size / 3, size
    )


def _covers(seen: Line, line: Line) -> bool:
    return (
        abs(seen.baseline - line.baseline) < 0.8 * max(seen.size, line.size)
        and line.left < seen.right
        and seen.left < line.right
    )


def _runs_of_letters(text: str) -> set[str]:
    letters = "".join(filter(str.isalpha, text.casefold()))
    length = 2 if 2 * len(COMMON_HAN.findall(letters)) > len(letters) else 5
    return {letters[at : at + length] for at in range(len(letters) - length + 1)}
