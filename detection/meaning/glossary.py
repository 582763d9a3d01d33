"""English for a passage's words, by the table's glosses. It is for queries, and far too rough for matching."""

from collections.abc import Sequence

import numpy as np

from detection.meaning.table import UNKNOWN, english_words, word_table
from detection.meaning.words import meaning_words, unit
from detection.text.analysed import AnalysedText
from detection.text.spans import Span

OTHER_RARITY = 0.04
"""In cosine, for each tenth of rarity that parts a gloss from its word. A translation is about as common."""


def in_english(text: AnalysedText, starts: Sequence[int], passage: Span) -> list[str]:
    """An English word for each that begins at one of the offsets and is known, the surest first.

    A gloss is surer the nearer it is to both the word and the passage that holds it.
    """
    words, table = meaning_words(text), word_table()
    within = text.words_between(*passage)
    around = slice(*words.places.searchsorted([within.start, within.stop]))
    vectors, rows = words.vectors(around), words.rows[around]
    wanted = np.isin(text.starts[words.places[around]], starts) & (rows != UNKNOWN)
    glosses = table.glosses[rows[wanted], 0]
    meant = vectors[wanted] + unit(words.weights[around] @ vectors)
    scores = np.einsum("ij,ij->i", meant, unit(table.vectors[glosses].astype(np.float32)))
    scores -= OTHER_RARITY * np.abs(table.rarities[glosses].astype(int) - table.rarities[rows[wanted]])
    return [english_words()[row] for row in glosses[np.argsort(-scores, kind="stable")].tolist()]
