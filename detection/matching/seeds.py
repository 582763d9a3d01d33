"""Tell where a source may have been translated or rewritten, by the sums of its sentences' word vectors.

These are cheap and rough. So a sentence's nearest in the source is a seed only if the sentences around the two
are near each other as well, and nearer in the source's order than against it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from detection.meaning.words import MeaningWords, Vectors
from index.ranges import Indexes

# These decide only where to look. Lower finds more, and is slower.
LEAST_COSINE, LEAST_PROMISE = 0.25, 0.62
FULL_WEIGHT = 18.0
"""A lighter sentence is alike by chance, and its cosine is cut by the root of what it has of this."""
NEXT, NEXT_BUT_ONE, AGAINST, FOREIGN = 0.6, 0.35, 0.8, 0.15
"""What the neighbours' cosines add to a seed's promise or take from it, and what another language adds."""
ROWS_AROUND, COLUMNS_AROUND, MOST_ROWS = 3, 5, 20
"""Sentences: of a patch around its seeds, and of its seeds in the document."""
COSINES_AT_ONCE = 1 << 22

# Steps from a pair, down the document and across the source. A sentence may have been split, or two joined.
_STEPS = np.array([(1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (1, -1), (1, -2), (2, -1)])
_DOWN, _ACROSS = np.stack([_STEPS, -_STEPS]).transpose(2, 0, 1)[..., None]  # (2, steps, 1)


class Patch(NamedTuple):
    """Neighbouring sentences of the document and of the source, by their places in their `MeaningWords`."""

    rows: slice
    columns: slice


class Seed(NamedTuple):
    """Two sentences, by their places in their `MeaningWords`."""

    row: int
    column: int
    promise: float


def seeds(ours: MeaningWords, theirs: MeaningWords, rows: Indexes) -> Iterator[Seed]:
    """Those among these rows, which are in order."""
    other, at_once = _damped(theirs, slice(None)).T, max(COSINES_AT_ONCE // len(theirs.sentences), 1)
    for first in range(0, len(rows), at_once):
        some = rows[first : first + at_once]
        # The cosines have a border of zeros, and rows for the neighbours too.
        needed = np.unique(some[:, None] + np.arange(-2, 3))
        is_within = (needed >= 0) & (needed < len(ours.sentences))
        cosines = np.zeros((len(needed), other.shape[1] + 6), np.float32)
        cosines[is_within, 3:-3] = _damped(ours, needed[is_within]) @ other
        places = needed.searchsorted(some)
        columns = cosines.argmax(1)[places]
        some, places, columns = (one[cosines[places, columns] > LEAST_COSINE] for one in (some, places, columns))
        beside = cosines[places + _DOWN, columns + _ACROSS]  # (onward and back, steps, seeds)
        promises = (
            cosines[places, columns]
            + (NEXT * beside[:, :2].max(1) + NEXT_BUT_ONE * beside[:, 2:5].max(1)).sum(0)
            - AGAINST * beside[:, 5:].mean((0, 1))
            + FOREIGN * (ours.languages[ours.bounds[some]] != theirs.languages[theirs.bounds[columns - 3]])
        )
        yield from map(Seed, *(one[promises > LEAST_PROMISE].tolist() for one in (some, columns - 3, promises)))


def _damped(text: MeaningWords, sentences: slice | Indexes) -> Vectors:
    fullness = np.minimum(text.sentence_weights[sentences] / FULL_WEIGHT, 1) ** 0.5
    return np.asarray(text.sentence_vectors[sentences] * fullness[:, None])


def groups(some: Sequence[Seed]) -> list["Group"]:
    """The seeds that are near each other in both texts. The most promising group comes first."""
    closed: list[Group] = []
    open_: list[Group] = []
    for seed in sorted(some):
        closed += [group for group in open_ if not group.reaches(seed.row)]
        open_ = [group for group in open_ if group.reaches(seed.row)]
        if group := next((group for group in open_ if group.fits(seed.column)), None):
            group.take(seed)
        else:
            open_.append(Group(seed))
    return sorted(closed + open_, key=lambda group: -group.promise)


class Group:
    def __init__(self, seed: Seed) -> None:
        self.first = self.last = seed.row
        self.low = self.high = seed.column
        self.promise = seed.promise

    def reaches(self, row: int) -> bool:
        return row - self.last <= 2 * ROWS_AROUND and row - self.first < MOST_ROWS

    def fits(self, column: int) -> bool:
        is_near = max(column - self.high, self.low - column) <= 2 * COLUMNS_AROUND
        return is_near and max(column - self.low, self.high - column) < 2 * MOST_ROWS

    def take(self, seed: Seed) -> None:
        self.last, self.promise = seed.row, max(self.promise, seed.promise)
        self.low, self.high = min(self.low, seed.column), max(self.high, seed.column)

    def patch(self, rows: int, columns: int) -> Patch:
        return Patch(
            slice(max(self.first - ROWS_AROUND, 0), min(self.last + ROWS_AROUND + 1, rows)),
            slice(max(self.low - COLUMNS_AROUND, 0), min(self.high + COLUMNS_AROUND + 1, columns)),
        )
