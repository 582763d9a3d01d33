"""Flag the words that were written so as to escape a checker."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from detection.analysis.words import Words
from detection.languages.chinese import OVERLAP
from detection.text.analysed import AnalysedText
from detection.text.characters import CYRILLIC, HAN, INVISIBLE, LATIN
from detection.text.hashing import HASHED
from detection.text.spans import Flag
from index.ranges import distinct

# Honest texts have the odd word typed in the wrong keyboard layout, or an invisible character pasted from the web.
# Signs are flagged once one word in this many has them; sparser ones could hide nothing.
WORDS_PER_SIGN = 200
# Or once this many of them stand together, as in one disguised paragraph of a long text.
CLUSTER = 3
CLUSTER_WORDS = 20
# One word in mixed letters, however often it comes, is a slip or a symbol, unless the text is as short as this.
FEW_WORDS = 50
# The median word of a real page has a rarity of 4 to 5. Where a font misnames its letters, it is in no list.
GARBLED_RARITY, FEWEST_TERMS, MOST_GARBLED_PAGES = 5.8, 20, 3

_LETTER = f"[{LATIN}{CYRILLIC}{HAN}]"
_INVISIBLE_INSIDE = re.compile(f"[{INVISIBLE}](?<={_LETTER}.)[{INVISIBLE}]*+(?={_LETTER})")


def evasion_flags(text: str, words: Words, disguised: NDArray[np.bool_]) -> tuple[Flag, ...]:
    invisible_at = [] if text.isascii() else [match.start() for match in _INVISIBLE_INSIDE.finditer(text)]
    mixed = np.flatnonzero(disguised)
    is_slip = len({words.spellings[word] for word in mixed.tolist()}) == 1 and len(words.starts) > FEW_WORDS
    suspects = {
        "lookalike_letters": mixed[:0] if is_slip else mixed,
        "invisible_characters": distinct(np.searchsorted(words.starts, invisible_at) - 1),
    }
    flags = [
        Flag(kind, int(words.starts[word]), int(words.ends[word]))
        for kind, found in suspects.items()
        if _is_deliberate(found, len(words.starts))
        for word in found
    ]
    return tuple(sorted(flags, key=lambda flag: flag.start))


def garbled_pages(analysed: AnalysedText, page_starts: Sequence[int]) -> list[int]:
    """The pages, from 0, that have the fewest known words, if they have so few that the text layer may be false."""
    rarities = np.where(analysed.forms < HASHED, 1 / OVERLAP, 1) * analysed.rarities / 10
    medians = {}
    for page, span in enumerate(pairwise([*page_starts, len(analysed.text)])):
        words = analysed.words_between(*span)
        if len(its := rarities[words][analysed.terms[words] != 0]) >= FEWEST_TERMS:
            medians[page] = float(np.median(its))
    worst = sorted(medians, key=lambda page: -medians[page])[:MOST_GARBLED_PAGES]
    return [page for page in worst if medians[page] >= GARBLED_RARITY]


def _is_deliberate(found: NDArray[np.intp], words: int) -> bool:
    spreads = found[CLUSTER - 1 :] - found[: -(CLUSTER - 1)]
    return len(found) * WORDS_PER_SIGN >= words or bool((spreads < CLUSTER_WORDS).any())
