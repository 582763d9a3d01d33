"""What is measured of the words of a whole run: whether the two texts say the same things, or only share a frame.

Two honest introductions have the same sentences in the same order, but the words that are left when the scholarly ones
are taken away differ. Two honest texts on one subject share the words that they repeat, but few of those that they use
once. A translation or a rewrite keeps both kinds.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from detection.matching.alignment import Grid
from detection.matching.likeness import ALIKE, beyond_chance
from detection.matching.passages import Match
from detection.meaning.table import LANGUAGES
from detection.meaning.words import MeaningWords, Vectors, unit
from index.batching import batched
from index.ranges import Indexes, distinct, spread

NEARLY_SAME = 0.7
"""The likeness from which a word is surely another's translation or synonym."""
RARE = 3.5
"""The weight of a word that comes about once in 100,000."""
MUCH_FRAME, LONG_LEAD = 0.3, 0.25
"""The scholarly words' share of a run's weight, and by how much their likeness leads that of its other words.

Of some 2,800 true runs in the fitted sets, one is beyond both. The scorer sees too few false ones to learn that."""
MATCHES_AT_ONCE = 16
"""Bounds the memory. A word is looked for in so many sentences of the other text."""
_FRAME_SHARE, _FRAME_LEAD = 0, 3  # places among a side's features
SIDE_DIRECTIONS = (-1, 1, 1, -1, 1, 1, -1, 1, 1, 1)
DIRECTIONS = (*SIDE_DIRECTIONS, *SIDE_DIRECTIONS, 1, 1, 1, 1, -1, -1, 0, 0)
"""Which way each feature may move the confidence. See confidence.py."""


def substance(ours: MeaningWords, theirs: MeaningWords, matches: Sequence[Match]) -> list[float]:
    """The features of the document's side, of the source's, and of both together."""
    own_parts, other_parts, aligned, changed = [], [], 0.0, 0.0
    for some in batched(matches, MATCHES_AT_ONCE):
        edges = np.array([match[:4] for match in some])
        (own, own_within), (other, other_within) = _words_of(ours, edges[:, :2]), _words_of(theirs, edges[:, 2:])
        grid = Grid.of(ours, theirs, own, other)
        anywhere, aligned = beyond_chance(grid.cosines), aligned + grid.best_score()
        in_place = anywhere * (own_within @ other_within.T > 0)
        # A number that is left out or spelt out says nothing. One that faces a different number tells of other facts.
        is_same = anywhere == 1
        own_new, other_new = ours.is_number[own] & ~is_same.any(1), theirs.is_number[other] & ~is_same.any(0)
        changed += np.minimum(own_new @ own_within, other_new @ other_within).sum()
        own_parts.append((own, in_place.max(1, initial=0), anywhere.max(1, initial=0)))
        other_parts.append((other, in_place.max(0, initial=0), anywhere.max(0, initial=0)))
    own_side, other_side = ([*map(np.concatenate, zip(*parts, strict=True))] for parts in (own_parts, other_parts))
    own, other = own_side[0], other_side[0]
    cosine = unit(ours.specific_weights[own] @ ours.vectors(own)) @ unit(
        theirs.specific_weights[other] @ theirs.vectors(other)
    )
    # Chinese words are overlapping pairs of characters, so two Chinese texts have more in common than others do.
    is_chinese = not grid.is_foreign and (ours.languages[own] == LANGUAGES.index("zh")).sum() > len(own) / 2
    shares = aligned / (len(own) + 5), aligned / (len(other) + 5)
    changes = changed, changed / (ours.is_number[own].sum() + 1)
    together = float(cosine), aligned, *shares, *changes, grid.is_foreign, is_chinese
    return [*_of_side(ours, *own_side), *_of_side(theirs, *other_side), *together]


def is_only_frame(features: Vectors) -> NDArray[np.bool_]:
    """From (runs, features): whether each has many scholarly words, and they match far better than the rest."""
    sides = (features[:, : len(SIDE_DIRECTIONS)] + features[:, len(SIDE_DIRECTIONS) : 2 * len(SIDE_DIRECTIONS)]) / 2
    return np.asarray((sides[:, _FRAME_SHARE] > MUCH_FRAME) & (sides[:, _FRAME_LEAD] > LONG_LEAD))


def _words_of(text: MeaningWords, edges: Indexes) -> tuple[Indexes, Vectors]:
    """The words between any of the edges (matches, 2), and (words, matches): 1 where a match has the word."""
    firsts, stops = text.places.searchsorted(edges).T
    words = distinct(spread(firsts, stops - firsts)[1])
    return words, ((words[:, None] >= firsts) & (words[:, None] < stops)).astype(np.float32)


def _of_side(text: MeaningWords, words: Indexes, in_place: Vectors, anywhere: Vectors) -> Iterator[float]:
    """`in_place` is each word's likeness to its own match's other sentence, and `anywhere` that to the whole run.

    The shares are damped, so that a few words cannot make them high or low.
    """
    weights, specific, is_repeated = text.weights[words], text.specific_weights[words], text.is_repeated[words]
    frame, total, found = weights - specific, weights.sum() + 1, in_place * (in_place > ALIKE)
    rare, once, is_number = specific * (weights >= RARE), specific * ~is_repeated, text.is_number[words]
    _, term_of_word, uses = np.unique(text.terms[words], return_inverse=True, return_counts=True)
    specific_share = specific @ in_place / (specific.sum() + 3)
    yield frame.sum() / total
    yield specific_share
    yield float((specific / uses[term_of_word]) @ found)
    yield frame @ in_place / (frame.sum() + 3) - specific_share
    yield (rare @ in_place + 2) / (rare.sum() + 4)
    yield float((rare / uses[term_of_word]) @ (in_place > NEARLY_SAME))
    yield (specific * is_repeated) @ (anywhere < ALIKE) / total  # a subject that the other text lacks
    yield float(once @ found)
    yield once @ in_place / (once.sum() + 3)
    yield (is_number & (anywhere == 1)).sum()
