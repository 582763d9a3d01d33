"""Align two texts word by word: the local alignment of Smith and Waterman, over words that need only be alike.

A rewrite or a translation splits, joins and rewords sentences, but it keeps the order of what it tells. Two honest
texts on one subject have as many words that are alike, but in another order.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from detection.meaning.words import MeaningWords, Vectors
from index.ranges import Indexes

# Two words score the logarithm of MISMATCH + GAIN * kinship / chance. Their kinship is their cosine squared.
MISMATCH, GAIN = 0.5, 0.15
SYNONYMS = 0.65
"""The cosine above which two words are no more akin. A shared word thus says no more than a good synonym does."""
CHANCE, RARITY = 0.01, 0.2
"""A word meets its kin by chance at `CHANCE * 10 ** (-RARITY * weight)`, plus their share of the source."""
REPEATED, SCHOLARLY = 11, 9
"""How many times as often that is for a word which the text repeats, and for one that any scholarly text has."""
REPEATED_IN_TRANSLATION = 3
"""Less, since texts in two languages share far fewer of their subject's words by chance."""
SURROUNDINGS = 400
"""A shorter source is taken to stand among other text, up to so many words."""
ADDED, DROPPED = 0.45, 0.22
"""The cost of passing over a word of the document, and a word of the source."""
ADDED_IN_TRANSLATION = 0.28
"""Less, since the table misreads some words of any translation, such as names that are spelt in Chinese."""
FEWEST_WORDS = 4
"""Fewer words of the document are not aligned."""
SAME_SOUND = 0.85
"""The cosine that two words get for sounding alike, as a name does in two alphabets."""


class Alignment(NamedTuple):
    """(pairs,): the words that face each other, by their rows and columns in the scores."""

    rows: Indexes
    columns: Indexes
    totals: Vectors
    """The score up to and with each pair."""


class Grid(NamedTuple):
    """Some words of the document against some of the source. The arrays are (our words, their words)."""

    cosines: Vectors
    """It is 1 only for two words that have one term."""
    scores: Vectors
    """What it is worth to align the two."""
    is_foreign: bool

    @classmethod
    def of(cls, ours: MeaningWords, theirs: MeaningWords, own: slice | Indexes, other: slice | Indexes) -> "Grid":
        cosines = np.minimum(ours.vectors(own) @ theirs.vectors(other).T, 0.999)
        np.maximum(cosines, SAME_SOUND, out=cosines, where=ours.sounds[own, None] == theirs.sounds[other])
        cosines[ours.terms[own, None] == theirs.terms[other]] = 1
        languages = [np.bincount(one, minlength=1).argmax() for one in (ours.languages[own], theirs.languages[other])]
        is_foreign = bool(languages[0] != languages[1])
        return cls(cosines, _scores(ours, own, cosines, is_foreign), is_foreign)

    def best_score(self) -> float:
        return float(_best_ending_at(self.scores, self._added).max())

    def alignments(self, least: float, least_beside: float) -> Iterator[Alignment]:
        """The best alignment, if it scores the `least`, and then those of the rows that it leaves."""
        parts = [(0, len(self.scores), least)]
        while parts:
            first, stop, needed = parts.pop()
            scores = self.scores[first:stop]
            if len(scores) >= FEWEST_WORDS and (best := _best_ending_at(scores, self._added)).max() >= needed:
                rows, columns, totals = _traced(best, scores, self._added)
                yield Alignment(rows + first, columns, totals)
                parts += [(first, first + rows[0], least_beside), (first + rows[-1] + 1, stop, least_beside)]

    @property
    def _added(self) -> float:
        return ADDED_IN_TRANSLATION if self.is_foreign else ADDED


def _scores(text: MeaningWords, words: slice | Indexes, cosines: Vectors, is_foreign: bool) -> Vectors:
    kinship = np.square(cosines.clip(0, SYNONYMS))
    weights = text.weights[words]
    is_scholarly = 1 - text.specific_weights[words] / weights
    chance = CHANCE * 10 ** (-RARITY * weights) * (1 + (SCHOLARLY - 1) * is_scholarly)
    chance[text.is_repeated[words]] *= REPEATED_IN_TRANSLATION if is_foreign else REPEATED
    kinship *= (GAIN / (chance + kinship.sum(1) / max(kinship.shape[1], SURROUNDINGS)))[:, None]
    kinship += MISMATCH
    return np.asarray(np.log(kinship, out=kinship))


def _best_ending_at(scores: Vectors, added: float) -> Vectors:
    """(rows + 1, columns + 1): the best score of an alignment that ends after so many words of each text."""
    rows, columns = (np.arange(size + 1, dtype=np.float32) for size in scores.shape)
    # With the cost of reaching each cell added, passing over a word is free, and a row is one running maximum.
    slope = added * rows[:, None] + DROPPED * columns
    best, steps = slope.copy(), scores + np.float32(added + DROPPED)
    for diagonal, above, row, step in zip(best[:-1, :-1], best[:-1, 1:], best[1:, 1:], steps, strict=True):
        step += diagonal
        np.maximum(step, above, out=step)
        np.maximum(step, row, out=step)
        np.fmax.accumulate(step, out=row)  # quicker than `maximum`, which minds NaN
    return np.asarray(best - slope)


def _traced(best: Vectors, scores: Vectors, added: float) -> Alignment:
    row, column = divmod(int(best.argmax()), best.shape[1])
    pairs = []
    while row and column and best.item(row, column) > 1e-3:  # not 0, because of rounding
        facing = best.item(row - 1, column - 1) + scores.item(row - 1, column - 1)
        above, before = best.item(row - 1, column) - added, best.item(row, column - 1) - DROPPED
        if facing >= above and facing >= before:
            row, column = row - 1, column - 1
            pairs.append((row, column))
        elif above >= before:
            row -= 1
        else:
            column -= 1
    rows, columns = np.array(pairs[::-1]).T
    return Alignment(rows, columns, best[rows + 1, columns + 1])
