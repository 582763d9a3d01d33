"""Say which language each paragraph is in, by the letters that only one of the languages has.

Russian and Belarusian differ in their alphabets, which is surer on a short paragraph than a statistical model.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from detection.text.characters import CYRILLIC, HAN, LATIN
from detection.text.spans import LanguageSpan

# A paragraph with fewer letters than this takes the language of its neighbours.
SHORT_PARAGRAPH = 20
# So does a Cyrillic one whose letters that tell Russian from Belarusian are this few: a name may be spelt either way.
FEW_MARKERS = 3
# A Chinese character says about as much as this many letters.
LETTERS_PER_CHARACTER = 3

_OTHER, _LATIN, _HAN, _CYRILLIC, _RUSSIAN, _BELARUSIAN, _LATIN_I = _CLASSES = range(7)
_CODES = ("en", "zh", "ru", "be")
_UNKNOWN = -1


@cache
def _classes() -> NDArray[np.uint8]:
    """By code point; the last entry stands for all that is higher."""
    characters = "".join(map(chr, range(0x32400)))
    table = np.zeros(len(characters), np.uint8)
    members = {
        _LATIN: LATIN,
        _HAN: HAN,
        _CYRILLIC: CYRILLIC,
        _RUSSIAN: "иИщЩъЪїЇєЄ",
        _BELARUSIAN: "ўЎіІ",
        _LATIN_I: "i",
    }
    for kind, letters in members.items():
        for run in re.finditer(f"[{letters}]+", characters):
            table[run.start() : run.end()] = kind
    return table


def identify(text: str, paragraph_starts: Sequence[int]) -> tuple[LanguageSpan, ...]:
    """Stretches that cover the text; none if it has no letter of a known script."""
    counts = _letter_counts(text, paragraph_starts)  # (paragraphs, classes)
    russian, belarusian = counts[:, _RUSSIAN], counts[:, _BELARUSIAN]
    # Look-alike letters can make up half of a disguised Russian text, so Cyrillic counts double.
    cyrillic = 2 * (counts[:, _CYRILLIC] + russian + belarusian)
    by_script = np.stack([counts[:, _LATIN] + counts[:, _LATIN_I], LETTERS_PER_CHARACTER * counts[:, _HAN], cyrillic])
    if not by_script.any():
        return ()
    scripts = _filled(by_script.argmax(0), by_script.max(0) >= SHORT_PARAGRAPH, by_script.sum(1).argmax())
    decided = (scripts == _CODES.index("ru")) & (abs(belarusian - russian) >= FEW_MARKERS)
    is_belarusian = _filled(belarusian > russian, decided, belarusian.sum() > russian.sum())
    languages = scripts + (scripts == _CODES.index("ru")) * is_belarusian
    firsts = np.flatnonzero(np.diff(languages, prepend=_UNKNOWN)).tolist()
    edges = [*(paragraph_starts[first] for first in firsts), len(text)]
    return tuple(LanguageSpan(edges[at], edges[at + 1], _CODES[languages[first]]) for at, first in enumerate(firsts))


def _letter_counts(text: str, paragraph_starts: Sequence[int]) -> NDArray[np.int64]:
    classes = _classes().take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), mode="clip")
    # Belarusian is often typed with a Latin `i`.
    classes[1:][(classes[1:] == _LATIN_I) & (classes[:-1] == _CYRILLIC)] = _BELARUSIAN
    first_cells = np.arange(len(paragraph_starts), dtype=np.int32) * len(_CLASSES)
    cells = first_cells.repeat(np.diff([*paragraph_starts, len(text)])) + classes
    return np.bincount(cells, minlength=len(first_cells) * len(_CLASSES)).reshape(-1, len(_CLASSES))


def _filled(
    values: NDArray[np.integer | np.bool_], sure: NDArray[np.bool_], otherwise: np.generic
) -> NDArray[np.int64]:
    """Each unsure value replaced by the nearest sure one."""
    known = np.flatnonzero(sure)
    if not len(known):
        return np.full(len(values), otherwise, np.int64)
    nearest = known[np.searchsorted((known[1:] + known[:-1]) / 2, np.arange(len(values)), "right")]
    return values[nearest].astype(np.int64)
