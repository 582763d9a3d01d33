"""Align the words around the seeds, the most promising first, for as long as the source seems worth it."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.matching.alignment import Alignment, Grid
from detection.matching.chains import SentencePair
from detection.matching.seeds import MOST_ROWS, ROWS_AROUND, Patch, Seed, groups, seeds
from detection.meaning.words import MeaningWords, Vectors
from index.ranges import Indexes

# These decide only where to look. Lower finds more, and is slower.
LEAST_ALIGNMENT, LEAST_BESIDE = 7.5, 5.0
"""What a patch's best alignment must score for it to be measured, and what any other in that patch must."""
GOOD_ALIGNMENT = 13.0
"""An alignment that scores this earns its source one more try."""
TRIES, TRIES_A_SENTENCE = 2, 0.01
"""How many patches without a good alignment are tried before a source is given up."""
WIDENING = 7
"""The rows that a patch gains where its alignment nears the edge. It gains twice as many columns."""


class Side(NamedTuple):
    """One text's words in a patch."""

    words: slice
    firsts: Indexes
    """(sentences,), within `words`."""
    weights: Vectors
    totals: Vectors

    @classmethod
    def of(cls, text: MeaningWords, sentences: slice) -> "Side":
        bounds = text.bounds[sentences.start : sentences.stop + 1]
        words = slice(bounds[0], bounds[-1])
        return cls(words, bounds[:-1] - bounds[0], text.weights[words], text.sentence_weights[sentences])

    def sums(self, values: Vectors) -> Vectors:
        """From (its words, the other's sentences) to (its sentences, the other's), by the words' weights."""
        spread = np.zeros((len(self.firsts), len(self.weights)), np.float32)
        spread[
            np.arange(len(self.firsts)).repeat(np.diff(self.firsts, append=len(self.weights))),
            np.arange(len(self.weights)),
        ] = self.weights
        return spread @ values


class AlignedPatch(NamedTuple):
    patch: Patch
    own: Side
    other: Side
    grid: Grid
    alignments: list[Alignment]

    @classmethod
    def of(cls, ours: MeaningWords, theirs: MeaningWords, patch: Patch) -> "AlignedPatch":
        own, other = Side.of(ours, patch.rows), Side.of(theirs, patch.columns)
        grid = Grid.of(ours, theirs, own.words, other.words)
        return cls(patch, own, other, grid, [*grid.alignments(LEAST_ALIGNMENT, LEAST_BESIDE)])

    @property
    def score(self) -> float:
        return float(self.alignments[0].totals[-1]) if self.alignments else 0.0

    def extent(self, some: list[Alignment]) -> Patch:
        """The sentences from the first to the last that these alignments have words of."""
        edges = np.array([(one.rows[[0, -1]], one.columns[[0, -1]]) for one in some])  # (alignments, sides, 2)
        return Patch(
            *(
                slice(part.start + int(its.min()) - 1, part.start + int(its.max()))
                for part, side, words in zip(self.patch, (self.own, self.other), edges.swapaxes(0, 1), strict=True)
                for its in [side.firsts.searchsorted(words, "right")]
            )
        )

    def planes(self) -> tuple[Vectors, ...]:
        """What the aligned words of each pair of sentences score. Then, for each of our sentences, what it adds to its
        alignment, what that scores in all, and what it scores on the sentence's better side and on its worse."""
        count = len(self.own.firsts)
        blocks = np.zeros((count, len(self.other.firsts)), np.float32)
        gains, wholes, before, after = np.zeros((4, count, 1), np.float32)
        for rows, columns, totals in self.alignments[::-1]:
            sentences = self.own.firsts.searchsorted(rows, "right") - 1
            places = sentences, self.other.firsts.searchsorted(columns, "right") - 1
            np.add.at(blocks, places, self.grid.scores[rows, columns].clip(0))
            its = np.arange(sentences[0], sentences[-1] + 1)
            levels = np.append([0.0], totals)[sentences.searchsorted(np.append(its, count))][:, None]
            gains[its] += levels[1:] - levels[:-1]
            wholes[its], before[its], after[its] = totals[-1], levels[:-1], totals[-1] - levels[1:]
        return blocks, gains, wholes, np.maximum(before, after), np.minimum(before, after)


def aligned_patches(
    ours: MeaningWords,
    theirs: MeaningWords,
    free: NDArray[np.bool_],
    loose: Sequence[SentencePair],
    near: Indexes | None,
) -> Iterator[AlignedPatch]:
    """The patches around the `loose` matches by words, and where `free` (sentences,) seem to have a source.

    If any sentences are named as `near` the source, only those can be seeds.
    """
    if not (len(ours.sentences) and len(theirs.sentences)):
        return
    is_open = free[ours.sentences]
    wanted = np.flatnonzero(is_open & (near is None or np.isin(ours.sentences, near)))
    sentences, source_sentences = np.array([pair[:2] for pair in loose], np.int64).reshape(-1, 2).T
    rows = ours.sentences.searchsorted(sentences).clip(max=len(ours.sentences) - 1)
    columns = theirs.sentences.searchsorted(source_sentences).clip(max=len(theirs.sentences) - 1)
    certain = [Seed(*pair, inf) for pair in zip(rows.tolist(), columns.tolist(), strict=True)]
    is_open[rows], tries = True, TRIES + TRIES_A_SENTENCE * len(wanted)
    for group in groups([*certain, *seeds(ours, theirs, wanted)]):
        if group.promise < inf and tries < 1:
            return
        if is_open[group.first : group.last + 1].any():
            aligned = _widened(ours, theirs, group.patch(len(ours.sentences), len(theirs.sentences)), is_open)
            if aligned.score >= GOOD_ALIGNMENT:
                is_open[aligned.extent(aligned.alignments[:1]).rows], tries = False, tries + 1
            elif group.promise < inf:
                tries -= 1
            if aligned.alignments or group.promise == inf:
                yield aligned


def _widened(ours: MeaningWords, theirs: MeaningWords, patch: Patch, is_open: NDArray[np.bool_]) -> AlignedPatch:
    """The patch aligned, and widened for as long as its alignments may go on into rows that are open."""
    while (aligned := AlignedPatch.of(ours, theirs, patch)).alignments:
        rows, columns = aligned.extent([one for one in aligned.alignments if one.totals[-1] >= LEAST_ALIGNMENT])
        up = WIDENING * bool(is_open[max(rows.start - ROWS_AROUND, 0) : patch.rows.start].any())
        down = WIDENING * bool(is_open[patch.rows.stop : rows.stop + ROWS_AROUND].any())
        if not (up or down) or patch.rows.stop - patch.rows.start >= 2 * MOST_ROWS:
            break
        low, high = min(patch.columns.start, columns.start - 2 * up), max(patch.columns.stop, columns.stop + 2 * down)
        patch = Patch(
            slice(max(patch.rows.start - up, 0), min(patch.rows.stop + down, len(ours.sentences))),
            slice(max(low, 0), min(high, len(theirs.sentences))),
        )
    return aligned
