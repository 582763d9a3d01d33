"""A key for how a word sounds, which a name or a learned word keeps in another language.

`Leukozyten`, `leukocytes` and `лейкоциты` are not in every table of words, and are spelt alike in none.
"""

import re

from detection.text.hashing import word_hash

SHORTEST_WORD = 4
LENGTH = 6
"""Of a key. Longer would take in the endings, in which languages differ."""

_LATIN = str.maketrans(
    "абвгґдеєёжзиіїйклмнопрстуўфхцчшщыэюяczqwyj", "abvggdeeejkiiiiklmnoprstuufkkkssieuakkkvii", "ьъh"
)
_VOWELS, _DOUBLED = re.compile(r"(?<=.)[aeiou]"), re.compile(r"(.)\1+")


def sound_of(folded: str) -> int:
    """Its first letter and its consonants. 0 if that is too little to tell words apart."""
    if len(folded) < SHORTEST_WORD:
        return 0
    spelt = folded.replace("ph", "f").replace("x", "ks").translate(_LATIN)
    outline = _DOUBLED.sub(r"\1", _VOWELS.sub("", spelt))
    return word_hash(f"~{outline[:LENGTH] if len(outline) >= SHORTEST_WORD else spelt}")
