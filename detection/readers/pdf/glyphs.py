"""Whether the letters that a page draws have the shapes of those that its text layer names.

It is only a reason to look with OCR, which would cost ten times the reading if every page had it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from detection.readers.pdf.lines import Line, PageText
from detection.text.characters import COMMON_HAN

DESCENT = 0.07
"""Of the font's size. A letter's tail reaches three times as far below the line."""
WINDOW, MOST_MISFITS = 5, 2
"""Of so many lines in a row, this many may be in small capitals or hold formulas."""
TITLE_SIZE = 1.15
"""Of the page's usual size. A title may be in small capitals, which have no tails."""
CHINESE_PROBES = 60

_TAILED, _LEVEL = "gpqyру", "aceimnorstuаеиклмнопстя"
_PAIR = re.compile(f"([{_TAILED}])([{_LEVEL}])|([{_LEVEL}])([{_TAILED}])")


def shapes_misfit(page: PageText, spans: Sequence[tuple[int, int]], lines: Sequence[Line]) -> bool:
    """In each line, a letter with a tail must reach lower than its neighbour without one."""
    misfits = []
    largest = TITLE_SIZE * median([line.size for line in lines if line.text] or [0])
    for (start, end), line in zip(spans, lines, strict=True):
        if line.text and line.width > 10 * line.size and line.size <= largest:
            pairs = (pair for pair in _PAIR.finditer(page.text, start, end) if _are_side_by_side(page, pair.start()))
            if pair := next(pairs, None):
                tailed, level = (pair.start(1), pair.start(2)) if pair[1] else (pair.start(4), pair.start(3))
                misfits.append(page.ink_box(tailed)[3] - page.ink_box(level)[3] < DESCENT * line.size)
    is_misfit = any(sum(misfits[at : at + WINDOW]) > MOST_MISFITS for at in range(len(misfits)))
    return is_misfit or _characters_misfit(page)


def _are_side_by_side(page: PageText, first: int) -> bool:
    """Whether two letters are glyphs of their own on one baseline, and not a subscript or the name of one sign."""
    (x, y), (next_x, next_y) = page.origin(first), page.origin(first + 1)
    return x < next_x and abs(y - next_y) < 0.5


def _characters_misfit(page: PageText) -> bool:
    """A Chinese character has the same proportions wherever it stands, and others have other proportions."""
    places = defaultdict(list)
    for character in COMMON_HAN.finditer(page.text):
        places[character[0]].append(character.start())
    shapes = []
    for first, second, *_ in [its for its in places.values() if len(its) > 1][: CHINESE_PROBES // 2]:
        boxes = page.ink_box(first), page.ink_box(second)
        shapes.append([round((right - left) / (bottom - top or 1), 2) for left, top, right, bottom in boxes])
    differ = sum(abs(first - second) > 0.015 for first, second in shapes)
    return len(shapes) >= 6 and (3 * differ > 2 * len(shapes) or len({first for first, _ in shapes}) == 1)
