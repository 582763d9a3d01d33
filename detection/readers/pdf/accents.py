"""Accents that are drawn as signs of their own, over or under a letter, as TeX draws them: `T¨aler`, `Dud´ık`."""

import re
import unicodedata

from detection.readers.pdf.lines import PageText

REACH = 150
"""Characters. An accent stands next to its letter in the text layer, or else at the end of the letter's line."""
TOUCHING = 0.12
"""Of the font's size: letters that are closer have no space between them."""

_COMBINING = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ.¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        strict=True,
    )
)
_UNDERNEATH = "\u0323\u0327\u0328"
_ACCENT = re.compile(r"[`´ˆ˜¯˘˙¨˚˝ˇ¸˛\u0300-\u030c\u0323\u0327\u0328]|(?<=[A-Za-z])\.(?= ?[a-z])")
_DOTTED = str.maketrans("ıȷ", "ij")


def joined_accents(page: PageText) -> dict[int, str]:
    """What to write at each place that changes: the letter with its accent, and nothing for the accent."""
    written: dict[int, str] = {}
    for found in _ACCENT.finditer(page.text):
        at, mark = found.start(), _COMBINING.get(found[0], found[0])
        if (base := _letter_under(page, at, mark)) is None:
            continue
        written[base] = unicodedata.normalize("NFC", written.get(base, page.text[base]).translate(_DOTTED) + mark)
        written[at] = ""
        written |= dict.fromkeys(_false_spaces(page, at), "")
    return written


def _letter_under(page: PageText, at: int, mark: str) -> int | None:
    """The place of the letter that the sign is drawn over or under, if there is one."""
    left, top, right, bottom = page.ink_box(at)
    x, y = (left + right) / 2, (top + bottom) / 2
    near = (at - 1,) if page.text[at] == "." else (at + 1, at - 1, at + 2, *range(at - 2, at - REACH, -1))
    for place in near:
        if not 0 <= place < len(page.text) or not page.text[place].isalpha() or page.text[place] in _COMBINING:
            continue
        left, top, right, bottom = page.ink_box(place)
        height = bottom - top
        is_level = (
            bottom - height / 4 < y < bottom + height if mark in _UNDERNEATH else top - height < y < top + height / 4
        )
        if left <= x <= right + height / 10 and is_level and (page.text[at] != "." or y > bottom):
            return place
    return None


def _false_spaces(page: PageText, at: int) -> list[int]:
    """The spaces that pdfium made up beside an accent, where the letters on both sides of it touch."""
    before, after = at - 1 - (page.text[at - 1 : at] == " "), at + 1 + (page.text[at + 1 : at + 2] == " ")
    if after - before == 2 or before < 0 or after >= len(page.text):
        return []
    gap = page.origin(after)[0] - page.right_edge(before)
    return [place for place in range(before + 1, after) if abs(gap) < TOUCHING * page.size(before)]
