"""Keys by which a translation finds its original, in the same index as all other keys.

Every word has a concept: the English term that is nearest to it in the table of words. An English text's ordinary keys
are then its pairs of concepts. Any other text is also filed under its pairs of concepts, marked with its language.
A document asks for its own pairs in each other language that the index holds, more loosely, since glosses are rough.
"""

from collections.abc import Collection, Iterator

import numpy as np

from detection.corpus.keys import WINDOW_KEYS, Window, pair_hashes, parts_of
from detection.meaning.table import LANGUAGES
from detection.meaning.words import COMMON, FEWEST_WORDS, languages_of, meaning_words
from detection.text.analysed import AnalysedText, Hashes
from detection.text.hashing import word_hash
from detection.text.spans import Span

MARKS = np.array([word_hash(f"~in {code}") for code in LANGUAGES], np.uint32)
"""For each language of the table, a term that every text with prose in it holds."""
ASKED = ((1, 0, 0), (2, 0, 0), (1, 0, 1), (1, 1, 0))
"""The pairs that a document asks for: how far apart the words stand, and which gloss of each."""


def concept_parts(analysed: AnalysedText, *, with_english: bool = False) -> Iterator[Hashes]:
    """English needs none beside its ordinary parts."""
    for language in (one for one in languages_of(analysed) if one or with_english):
        words = meaning_words(analysed)
        concepts = words.concepts()[words.languages == language]
        yield from parts_of(_keys(concepts[:-1], concepts[1:], language))


def foreign_windows(analysed: AnalysedText, held: Collection[int]) -> list[Window]:
    """The windows in which to ask an index that has texts in the `held` languages for a translation's original."""
    words = meaning_words(analysed)
    glosses, rarities = (words.concepts(0), words.concepts(1)), (10 * (words.weights + COMMON)).astype(np.int64)
    windows = []
    for language in held:
        (foreign,) = (words.languages != language).nonzero()
        if len(foreign) < FEWEST_WORDS:
            continue
        # (words, pairs): the last words pair with the first, to no effect.
        keys = np.stack(
            [
                _keys(glosses[one][foreign], np.roll(glosses[other][foreign], -apart), language)
                for apart, one, other in ASKED
            ],
            1,
        )
        weights = np.stack([rarities[foreign] + np.roll(rarities[foreign], -apart) for apart, *_ in ASKED], 1)
        offsets = analysed.starts[words.places[foreign]]
        for step in range(0, len(foreign), WINDOW_KEYS):
            window = slice(start := max(min(step, len(foreign) - WINDOW_KEYS), 0), start + WINDOW_KEYS)
            own, firsts = np.unique(keys[window], return_index=True)
            windows.append(
                Window(own, weights[window].ravel()[firsts], Span(int(offsets[start]), int(offsets[window][-1]) + 1))
            )
    return windows


def _keys(firsts: Hashes, seconds: Hashes, language: int) -> Hashes:
    keys = pair_hashes(np.minimum(firsts, seconds), np.maximum(firsts, seconds))
    return keys ^ MARKS[language] if language else keys
