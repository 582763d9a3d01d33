"""Spelling rules that bring a Belarusian word and its Russian cognate to one skeleton.

Belarusian is written as it sounds and Russian by its roots: `дзяржава` and `держава`, `тэрыторыя` and `территория`.
The same rules run on both, and erase each distinction that one spelling makes and the other does not.
"""

import re
from functools import cache

from detection.languages.frequencies import rarities

_LETTERS = str.maketrans(
    dict.fromkeys("ояеэ", "а")
    | dict.fromkeys("іый", "и")
    | dict.fromkeys("ьъ")
    | {"ю": "у", "ц": "т", "з": "с", "щ": "шч"}
)
_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        ("дз", "д"),
        ("дж", "ж"),
        ("ў(?=ся$|$)(?<![оа]ў$)", "л"),  # the past tense
        ("ў|(?<=[аоеэя])у", "в"),
        ("^ву", "у"),  # `вуліца`, `улица`
        ("^у(?=[^аеіиоуыэюя])", "в"),  # `урач`, `врач`
        ("цц(?=а$)", "тс"),  # the reflexive ending
        ("[чт]е?ск|цк|чн", "ск"),  # `палітычны`, `политический`
        ("[иі]р(?=ова|у[еюя])", ""),  # `планаваць`, `планировать`
    )
]
_DOUBLED = re.compile(r"(.)\1+")
_ENDING = re.compile(r"(?:[аиу]+(?:ми|га|му|[мхвт]|л[аи]?)|[аиу]*)(?:(?<=[аилт])са?)?$")
# Shorter stems collide by chance.
SHORTEST_STEM = 3


def skeleton(word: str) -> str:
    """The skeleton of a word, or of many words with a line each."""
    for pattern, replacement in _RULES:
        word = pattern.sub(replacement, word)
    return _DOUBLED.sub(r"\1", word.translate(_LETTERS))


def stem(word: str) -> str:
    """The skeleton without its ending. It is marked, so that it equals no Russian lemma by chance."""
    return _without_ending(skeleton(word))


def _without_ending(bones: str) -> str:
    ending = _ENDING.search(bones, min(SHORTEST_STEM, len(bones)))
    return "~" + bones[: ending.start() if ending else None]


@cache
def _russian_words() -> dict[str, str]:
    """The commonest Russian word for each skeleton and each stem."""
    listed = rarities("ru")
    words = sorted((word for word in listed if len(word) > 2 and not word.isascii()), key=listed.__getitem__)[::-1]
    skeletons = skeleton("\n".join(words)).split("\n")
    return {key: word for word, bones in zip(words, skeletons, strict=True) for key in (bones, _without_ending(bones))}


def by_skeleton(word: str) -> str:
    """The Russian word that is spelt like this one, or ""."""
    return _russian_words().get(skeleton(word), "")


def by_stem(word: str) -> str:
    """The Russian word with this one's stem, or "". All the forms of a word get one answer."""
    return _russian_words().get(stem(word), "")
