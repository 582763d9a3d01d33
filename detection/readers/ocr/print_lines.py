"""Find lines of print in a picture by their shape alone, to spare diagrams and photographs the noise of OCR."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

LONGEST_SIDE = 1700
"""Pixels: enough for the small print of a page."""
INK = 22
"""Of 255: how much darker than its surroundings a stroke is."""
MARK_HEIGHTS = (4, 90)
LEAST_MARKS, LEAST_LENGTH = 18, 15
"""A line of prose has so many letters, and is so many times as long as it is thick. A diagram's label has less."""
FEWEST_BLOTS = 6
"""Marks in a line that is so blurred that each is a word."""
LEAST_GAP = 0.6
"""Of the usual step from one letter to the next. Letters stand closer than this, even a typewriter's."""
MOST_SKEW = 0.09
"""About five degrees."""


class PrintLine(NamedTuple):
    top: int
    bottom: int
    thickness: float
    left: int
    right: int
    gaps: tuple[tuple[float, float], ...]
    """Where each space between its words or its cells begins and ends."""


def print_lines(picture: Image.Image) -> Iterator[list[PrintLine]]:
    """The long lines of a grey picture that is dark on light, and then those that it has when it is turned left.

    They go from the top, and are in the picture's pixels.
    """
    scale = min(1.0, LONGEST_SIDE / max(picture.size))
    small = picture.resize([max(1, round(side * scale)) for side in picture.size], Image.Resampling.BILINEAR)
    grey = np.asarray(small, np.int16)
    marks, _ = ndimage.label(grey < np.asarray(small.filter(ImageFilter.BoxBlur(20)), np.int16) - INK, np.ones((3, 3)))
    boxes = _boxes(marks)  # (marks, top bottom left right)
    yield _level_lines(boxes, grey, scale)
    tops, bottoms, lefts, rights = boxes.T
    turned = np.column_stack((small.width - rights, small.width - lefts, tops, bottoms))
    yield _level_lines(turned, np.rot90(grey), scale)


def _level_lines(boxes: NDArray[np.int64], grey: NDArray[np.int16], scale: float) -> list[PrintLine]:
    heights, widths = boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2]
    is_letter = (heights >= MARK_HEIGHTS[0]) & (heights <= MARK_HEIGHTS[1]) & (widths <= 8 * heights)
    if is_letter.sum() < FEWEST_BLOTS:
        return []
    # Each letter becomes a thin bar through its middle, which reaches to the next word and not to the next line.
    bars = np.zeros(grey.shape, bool)
    letters = boxes[is_letter]
    for top, bottom, left, right in letters.tolist():
        reach, inset = (bottom - top) * 9 // 10, (bottom - top) // 3
        bars[top + inset : bottom - inset, max(left - reach, 0) : right + reach] = True
    rows, _ = ndimage.label(bars)
    row_of_letter = rows[(letters[:, 0] + letters[:, 1]) // 2, letters[:, 2]]
    letters_in_mark = np.maximum(widths[is_letter] / heights[is_letter], 1)  # blur runs a word's letters together
    long_rows = np.flatnonzero(np.bincount(row_of_letter, letters_in_mark) >= LEAST_MARKS)
    lines = (_line(letters[row_of_letter == row], grey, scale) for row in long_rows.tolist() if row)
    return sorted(filter(None, lines))


def _boxes(labels: NDArray[np.int32]) -> NDArray[np.int64]:
    found = [(rows.start, rows.stop, columns.start, columns.stop) for rows, columns in ndimage.find_objects(labels)]
    return np.array(found, np.int64).reshape(-1, 4)


def _line(letters: NDArray[np.int64], grey: NDArray[np.int16], scale: float) -> PrintLine | None:
    """The letters as a line, if they stand straight on plain paper, and differ as letters do and dashes do not."""
    tops, bottoms, lefts, rights = letters.T
    thickness = float(np.quantile(bottoms - tops, 0.8))
    # A typewriter's letters are of few widths, but still differ in height.
    shapes = len(set((rights - lefts).tolist())) + (np.ptp(bottoms - tops) >= thickness / 5)
    if rights.max() - lefts.min() < LEAST_LENGTH * thickness or shapes < 4 or len(letters) < FEWEST_BLOTS:
        return None
    slope, intercept = np.polyfit(lefts, (tops + bottoms) / 2, 1)
    stray = np.quantile(abs((tops + bottoms) / 2 - slope * lefts - intercept), 0.9)
    dark, paper, light = np.quantile(grey[tops.min() : bottoms.max(), lefts.min() : rights.max()], (0.02, 0.65, 0.95))
    # A photograph's streaks pass for blurred words, but for the unevenness of what lies between them.
    unevenness = 1 / 2 if len(letters) >= LEAST_MARKS else 1 / 5
    is_print = abs(slope) <= MOST_SKEW and stray <= thickness / 2 and light - paper < unevenness * (paper - dark)
    if not is_print:
        return None
    order = lefts.argsort()
    ends, starts = np.maximum.accumulate(rights[order])[:-1], lefts[order][1:]
    step = np.median(np.diff(lefts[order]))
    gaps = np.column_stack((ends, starts))[starts - ends >= LEAST_GAP * step] / scale  # (gaps, from to)
    top, bottom, left, right = (round(edge / scale) for edge in (tops.min(), bottoms.max(), lefts.min(), rights.max()))
    return PrintLine(top, bottom, thickness / scale, left, right, tuple(map(tuple, gaps.tolist())))
