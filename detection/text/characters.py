"""Classes of characters, each as the inside of a regular expression's `[...]`."""

import re

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u2e80-\u2ef3\u2f00-\u2fd5\U00020000-\U000323af"
RADICALS = "\u2e80-\u2ef3\u2f00-\u2fd5"
CYRILLIC = "\u0400-\u052f"
LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f"
COMBINING = "\u0300-\u036f"
APOSTROPHES = "'’‘ʼ`´ʹ′"
LOOSE_ACCENTS = "¨ˆˇ˘˙˚˜˝¸"
"""They stand before their letter in text that was pasted from a PDF file of TeX's: `T¨aler`."""
SOFT_HYPHEN = "\u00ad"
BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
"""They are no spaces to a program, and look like one or like nothing, by the font."""
# Characters that take no room and that no keyboard types. The soft hyphen is apart: typesetters do use it.
INVISIBLE = (
    "\u034f\u061c\u17b4\u17b5\u180b-\u180e\u200a-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    f"{BLANK_LETTERS}\U000e0000-\U000e01ef"
)

COMMON_HAN = re.compile("[\u3400-\u9fff]")
LETTERS_PER_CHARACTER = 3  # a Chinese character says about as much as this many letters


def weighted_length(text: str) -> int:
    """The text's length in letters, so that one limit serves Chinese and alphabets alike."""
    if text.isascii():
        return len(text)
    return len(text) + (LETTERS_PER_CHARACTER - 1) * len(COMMON_HAN.findall(text))


def shortened(text: str, length: int) -> str:
    """The text on one line of at most `length` characters, cut at a space if it has one in its second half."""
    line = " ".join(text[: 4 * length].split())
    if len(line) <= length:
        return line
    space = line.rfind(" ", length // 2, length)
    return line[: space if space > 0 else length - 1] + "…"
