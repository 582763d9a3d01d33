"""English for a passage's words, by the nearest vectors. It is for queries, and far too rough for matching."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from detection.languages.english import ENGLISH
from detection.languages.frequencies import commonest
from detection.meaning.sentence_model import Vectors, unit
from detection.meaning.static_vectors import FITTED_WORDS, StaticVectors

# What an English word pays, in cosine, for each tenfold of its rank, and for being made of several pieces. Rare words
# have loose vectors, and one wrong word makes a query find nothing.
RARITY = 0.16


class _English(NamedTuple):
    words: list[str]
    vectors: Vectors
    costs: Vectors


def in_english(words: Sequence[str], passage: str, static: StaticVectors) -> list[str]:
    """An English word for each, the surest first. It is near to both the word and the passage that holds it."""
    english, model = _english(static), static.model
    pieces = model.pieces([passage, *words])
    # The model reads each word whole: by the sum of its pieces, 车站 (station) is a car.
    vectors = unit(static.whitened(model.encode(pieces)))
    subject = unit(vectors[0] + unit(static.sums(pieces[:1]))[0])
    scores = (vectors[1:] + subject) @ english.vectors.T - english.costs  # (words, English words)
    return [english.words[at] for at in scores.argmax(1)[np.argsort(-scores.max(1), kind="stable")]]


@cache
def _english(static: StaticVectors) -> _English:
    listed = (word for word, _ in commonest(ENGLISH.code, FITTED_WORDS) if word.isascii() and word.isalpha())
    words = [word for word in listed if len(word) > 2 and ENGLISH.lemmatise(word).lemma]
    pieces = static.model.pieces(words)
    costs = RARITY * (np.log10(np.arange(len(words)) + 100) + [len(one) > 1 for one in pieces])
    return _English(words, unit(static.sums(pieces)), costs)
