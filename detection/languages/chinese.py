"""Chinese: a character is a word, and its term is the pair of characters that it begins."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detection.languages.frequencies import RAREST, rarities
from detection.languages.language import Language, LemmaInfo
from detection.text.analysed import Hashes, Positions
from detection.text.hashing import HASHED, mix

# Neighbouring pairs share a character, so each brings about half of its rarity as new evidence.
OVERLAP = 0.5


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("tw2s")


@cache
def simplified(character: str) -> str:
    """The simplified form, converted without context, so that both scripts always give one result."""
    converted = str(_converter().convert(_converter().convert(character)))
    return converted if len(converted) == 1 else character


@cache
def _frequencies() -> dict[str, float]:
    """The frequencies of single characters, and of the pairs inside words."""
    totals: dict[str, float] = {}
    for word, word_rarity in rarities("zh").items():
        for piece in (*word, *(word[at : at + 2] for at in range(len(word) - 1))):
            totals[piece] = totals.get(piece, 0.0) + 10**-word_rarity
    return totals


@cache
def _rarity_table(length: int) -> tuple[Hashes, NDArray[np.float64]]:
    """The listed characters (length 1) or pairs (2), sorted, with their rarities."""
    pieces = {piece: frequency for piece, frequency in _frequencies().items() if len(piece) == length}
    characters = np.array([[*map(ord, piece)] for piece in pieces], np.uint32).T
    keys = characters[0] if length == 1 else mix(*characters)
    order = keys.argsort()
    return keys[order], -np.log10(np.array([*pieces.values()]))[order]


def _rarities(keys: Hashes, length: int) -> NDArray[np.float64]:
    listed, listed_rarities = _rarity_table(length)
    at = np.searchsorted(listed, keys).clip(max=len(listed) - 1)
    return np.where(listed[at] == keys, listed_rarities[at], RAREST)


def pair_characters(forms: Hashes, terms: Hashes, tenths: NDArray[np.uint8], sentence_words: Positions) -> None:
    """Give each character, in place, the term and the rarity of the pair that it begins within its sentence.

    A pair inside a listed word is as common as such words are; any other, as its two characters meeting by chance.
    """
    is_han = forms < HASHED
    if not is_han.any():
        return
    begins_pair = is_han & np.append(is_han[1:], False)
    begins_pair[sentence_words[1:] - 1] = False
    at = np.flatnonzero(begins_pair)
    firsts, seconds = forms[at], forms[at + 1]
    terms[at] = mix(firsts, seconds)
    rarity = np.minimum(_rarities(terms[at], 2), _rarities(firsts, 1) + _rarities(seconds, 1))
    tenths[at] = np.rint(10 * OVERLAP * rarity)


# A character means nothing to the matcher until it is paired.
CHINESE = Language("zh", "han", lambda character: LemmaInfo())
