"""Flag the words that were written so as to escape a checker."""

import re

import numpy as np
from numpy.typing import NDArray

from detection.analysis.words import Words
from detection.text.characters import CYRILLIC, HAN, INVISIBLE, LATIN
from detection.text.spans import Flag

# Honest texts have the odd word typed in the wrong keyboard layout, or an invisible character pasted from the web.
# Signs are flagged once one word in this many has them; sparser ones could hide nothing.
WORDS_PER_SIGN = 200
# Or once this many of them stand together, as in one disguised paragraph of a long text.
CLUSTER = 3
CLUSTER_WORDS = 20
# One word in mixed letters, however often it comes, is a slip or a symbol, unless the text is as short as this.
FEW_WORDS = 50

_LETTER = f"[{LATIN}{CYRILLIC}{HAN}]"
_INVISIBLE_INSIDE = re.compile(f"[{INVISIBLE}](?<={_LETTER}.)[{INVISIBLE}]*+(?={_LETTER})")


def evasion_flags(text: str, words: Words, disguised: NDArray[np.bool_]) -> tuple[Flag, ...]:
    invisible_at = [] if text.isascii() else [match.start() for match in _INVISIBLE_INSIDE.finditer(text)]
    mixed = np.flatnonzero(disguised)
    is_slip = len({words.spellings[word] for word in mixed.tolist()}) == 1 and len(words.starts) > FEW_WORDS
    suspects = {
        "lookalike_letters": mixed[:0] if is_slip else mixed,
        "invisible_characters": np.unique(np.searchsorted(words.starts, invisible_at) - 1),
    }
    flags = [
        Flag(kind, int(words.starts[word]), int(words.ends[word]))
        for kind, found in suspects.items()
        if _is_deliberate(found, len(words.starts))
        for word in found
    ]
    return tuple(sorted(flags, key=lambda flag: flag.start))


def _is_deliberate(found: NDArray[np.intp], words: int) -> bool:
    spreads = found[CLUSTER - 1 :] - found[: -(CLUSTER - 1)]
    return len(found) * WORDS_PER_SIGN >= words or bool((spreads < CLUSTER_WORDS).any())
