"""Find translations and deep rewrites: runs of sentences that say what the source's say, in the source's order.

Sums of word vectors are cheap and rough, so they only tell where to look. There the pairs of sentences are measured
word by word (likeness.py), a fitted scorer gives each its odds, and the chainer takes the runs that are worth it.
"""

from collections.abc import Iterator, Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from detection.analysis.vocabulary import plain_sentences
from detection.matching.chains import SentencePair, best_chain
from detection.matching.likeness import Cells, Patch, measured
from detection.meaning.sentence_model import SentenceModel
from detection.meaning.trees import Trees, fitted
from detection.meaning.words import MeaningWords, Vectors, languages_of, meaning_words
from detection.text.analysed import AnalysedText
from detection.text.paragraphs import paragraph_starts
from index.ranges import Indexes, Weights

# These decide only where to look. Lower finds more, and is slower.
LEAST_COSINE = 0.3
SEED, SEED_IN_ONE_LANGUAGE = 0.62, 0.8
"""What a sentence's nearest in the source needs, together with half of what their neighbours have."""
FULL_WEIGHT = 18.0
"""A lighter sentence is alike by chance, and its cosine is cut by the root of what it has of this."""
ROWS_AROUND, COLUMNS_AROUND, MOST_ROWS = 3, 5, 20
"""Sentences: of a patch around its seeds, and of its seeds in the document."""
WORTH_READING = -2.5
"""The log-odds that some pair of a patch needs before the sentence model reads it."""
DOUBTFUL, SPLIT = 1.5, 3.0
"""Log-odds: how near to even each half of a split sentence must be, and what it gets back for saying only half."""
LEAST_SIMILARITY = 0.15
"""A sentence with less in common with its source is never taken, however sure its neighbours are."""
COSINES_AT_ONCE = 1 << 22

# The chain is in log-odds. What it takes is then weighed as a whole (confidence.py).
OPENING, BIAS, SKIP, JUMP, REACH = 1.0, 0.3, 0.3, 0.05, 12


class MeaningAligner:
    """Aligns one document with any number of sources."""

    def __init__(self, document: AnalysedText, model: SentenceModel | None = None) -> None:
        self._document, self._words, self._model = document, meaning_words(document), model
        self._wordings = plain_sentences(document) if model else []
        starts = document.sentence_starts[self._words.sentences]
        self._paragraphs = np.searchsorted(paragraph_starts(document.text), starts, "right")

    def patches(
        self, source: AnalysedText, free: NDArray[np.bool_], loose: Sequence[SentencePair], near: Indexes | None
    ) -> Iterator[Patch]:
        """Where to look: around the `loose` matches by words, and where `free` (sentences,) seem to have a source.

        If any sentences are named as `near` the source, a run can begin only among those.
        """
        ours, theirs = self._words, meaning_words(source)
        if not (len(ours.sentences) and len(theirs.sentences)):
            return
        is_wanted = free[ours.sentences] & (near is None or np.isin(ours.sentences, near))
        anchors = np.array([pair[:2] for pair in loose], np.int64).reshape(-1, 2)
        rows = ours.sentences.searchsorted(anchors[:, 0]).clip(max=len(ours.sentences) - 1)
        columns = theirs.sentences.searchsorted(anchors[:, 1]).clip(max=len(theirs.sentences) - 1)
        seeds = [*zip(rows.tolist(), columns.tolist(), strict=True), *_seeds(ours, theirs, np.flatnonzero(is_wanted))]
        yield from self._around(theirs, seeds)

    def may_be_translated(self, source: AnalysedText, sentences: Indexes) -> bool:
        """Whether the source has a language other than that of any of these sentences."""
        words = self._words
        ours = words.languages[words.bounds[:-1][np.isin(words.sentences, sentences)]]
        return any(language != theirs for theirs in languages_of(source) for language in set(ours.tolist()))

    def cells(self, source: AnalysedText, patches: Sequence[Patch]) -> Cells | None:
        """The likeliest pairs in the patches. None if there is nowhere to look."""
        if self._model:  # it is slow, so it reads only the patches that may match
            scorer = fitted("pairs")
            odds = (scorer.log_odds(self._by_table(source, [patch]).features).max() for patch in patches)
            patches = [patch for patch, best in zip(patches, odds, strict=True) if best > WORTH_READING]
        return self._measured(source, patches) if patches else None

    def _measured(self, source: AnalysedText, patches: Sequence[Patch]) -> Cells:
        return self._by_model(source, patches) if self._model else self._by_table(source, patches)

    def _by_table(self, source: AnalysedText, patches: Sequence[Patch]) -> Cells:
        return joined_cells(
            [measured(self._words, self._paragraphs, meaning_words(source), patch) for patch in patches]
        )

    def _by_model(self, source: AnalysedText, patches: Sequence[Patch]) -> Cells:
        assert self._model
        ours, theirs, wordings = self._words, meaning_words(source), plain_sentences(source)
        texts = [
            [
                [side[at] for at in words.sentences[part].tolist()]
                for side, words, part in zip((self._wordings, wordings), (ours, theirs), patch, strict=True)
            ]
            for patch in patches
        ]
        self._model.vectors([text for sides in texts for side in sides for text in side])  # many at once are faster
        cosines = (self._model.vectors(own) @ self._model.vectors(other).T for own, other in texts)
        return joined_cells(
            [measured(ours, self._paragraphs, theirs, *pair) for pair in zip(patches, cosines, strict=True)]
        )

    def scored(self, source: AnalysedText, cells: Cells, scorer: Trees) -> tuple[Cells, Weights]:
        """These pairs and those that their runs lead on to, with their log-odds."""
        log_odds = scorer.log_odds(cells.features)
        if further := [*self._further(meaning_words(source), cells, log_odds)]:
            more = self._measured(source, further)
            cells, log_odds = joined_cells([cells, more]), np.append(log_odds, scorer.log_odds(more.features))
        is_foreign = source.language != self._document.language
        return cells, log_odds + SPLIT * _is_half(cells, log_odds) if is_foreign else log_odds

    def _further(self, theirs: MeaningWords, cells: Cells, log_odds: Weights) -> Iterator[Patch]:
        """Around the likely pairs that stand at a patch's edge, since their run may go on beyond it."""
        ours, seen = self._words.sentences, np.zeros(len(self._words.sentences) + 2, np.bool_)
        rows = ours.searchsorted(cells.sentences)
        seen[[0, -1]] = seen[rows + 1] = True
        is_edge = (log_odds > 0) & ~(seen[rows] & seen[rows + 2])
        columns = theirs.sentences.searchsorted(cells.source_firsts[is_edge])
        return self._around(theirs, [*zip(rows[is_edge].tolist(), columns.tolist(), strict=True)])

    def _around(self, theirs: MeaningWords, seeds: Sequence[tuple[int, int]]) -> Iterator[Patch]:
        for first, last, low, high in _clusters(sorted(seeds)):
            yield Patch(
                slice(max(first - ROWS_AROUND, 0), min(last + ROWS_AROUND + 1, len(self._words.sentences))),
                slice(max(low - COLUMNS_AROUND, 0), min(high + COLUMNS_AROUND + 1, len(theirs.sentences))),
            )

    def chained(self, cells: Cells, log_odds: Weights, anchors: Sequence[SentencePair]) -> list[SentencePair]:
        """At most one pair a sentence. The `anchors` were matched by their words, and a run may go on from them."""
        kept = (log_odds + BIAS > 0) & (cells.similarities >= LEAST_SIMILARITY)
        kept &= np.isin(cells.sentences, [pair.sentence for pair in anchors], invert=True)
        pairs = map(SentencePair, *(one[kept].tolist() for one in (*cells[:3], log_odds + BIAS)))
        taken = {pair._replace(evidence=2 * OPENING) for pair in anchors}
        chain = best_chain(sorted({*pairs, *taken}), self._document, OPENING, _step)
        return [pair for pair in chain if pair not in taken]


def joined_cells(each: Sequence[Cells]) -> Cells:
    return Cells(*map(np.concatenate, zip(*each, strict=True)))


def _is_half(cells: Cells, log_odds: Weights) -> NDArray[np.bool_]:
    """Whether two doubtful neighbours have one source sentence, as when a translator has split it."""
    is_possible = np.abs(log_odds) < DOUBTFUL  # a sure pair has all of its source sentence
    places = cells.source_firsts << 32 | cells.sentences
    has_neighbour = np.isin(places - 1, places[is_possible]) | np.isin(places + 1, places[is_possible])
    is_half = np.asarray(is_possible & has_neighbour)
    # Alone, two such sentences are only a chance likeness. They must adjoin a run that is sure without them.
    others = np.flatnonzero((log_odds > 0) & ~is_half)
    others = others[np.unique(cells.sentences[others], return_index=True)[1]]  # patches may overlap
    is_near = np.abs(cells.sentences[is_half, None] - cells.sentences[others]) <= ROWS_AROUND + 1
    is_half[is_half] = is_near @ log_odds[others] >= DOUBTFUL
    return is_half


def _seeds(ours: MeaningWords, theirs: MeaningWords, rows: Indexes) -> Iterator[tuple[int, int]]:
    """The pairs whose vectors are near, alone or with those before and after them."""
    own, other = ours.sentence_vectors, theirs.sentence_vectors
    own_fullness, fullness = (np.minimum(one.sentence_weights / FULL_WEIGHT, 1) ** 0.5 for one in (ours, theirs))
    at_once = max(COSINES_AT_ONCE // len(other), 1)
    for first in range(0, len(rows), at_once):
        some = rows[first : first + at_once]
        cosines = own[some] @ (other * fullness[:, None]).T
        columns = cosines.argmax(1)
        nearest = cosines[np.arange(len(some)), columns] * own_fullness[some]
        some, columns, nearest = (one[nearest > LEAST_COSINE] for one in (some, columns, nearest))
        for step in (-1, 1):
            beside, across = some + step, columns[:, None] + step * np.array([1, 2])
            is_within = ((beside >= 0) & (beside < len(own)))[:, None] & (across >= 0) & (across < len(other))
            beside, across = beside.clip(0, len(own) - 1), across.clip(0, len(other) - 1)
            neighbours: Vectors = np.einsum("ik,ijk->ij", own[beside], other[across]) * fullness[across] * is_within
            nearest = nearest + neighbours.max(1) * own_fullness[beside] / 2
        is_foreign = ours.languages[ours.bounds[some]] != theirs.languages[theirs.bounds[columns]]
        is_seed = nearest > np.where(is_foreign, SEED, SEED_IN_ONE_LANGUAGE)
        yield from zip(some[is_seed].tolist(), columns[is_seed].tolist(), strict=True)


def _clusters(seeds: Sequence[tuple[int, int]]) -> list[list[int]]:
    """The first and last row and column of each group of seeds that are near each other."""
    closed: list[list[int]] = []
    open_: list[list[int]] = []
    for row, column in seeds:
        closed += [one for one in open_ if row - one[1] > 2 * ROWS_AROUND or row - one[0] >= MOST_ROWS]
        open_ = [one for one in open_ if row - one[1] <= 2 * ROWS_AROUND and row - one[0] < MOST_ROWS]
        fits = (
            one
            for one in open_
            if max(column - one[3], one[2] - column) <= 2 * COLUMNS_AROUND
            and max(column - one[2], one[3] - column) < 2 * MOST_ROWS
        )
        if cluster := next(fits, None):
            cluster[1:] = row, min(cluster[2], column), max(cluster[3], column)
        else:
            open_.append([row, row, column, column])
    return closed + open_


def _step(before: SentencePair, after: SentencePair) -> float:
    distance = abs(after.source_first - before.source_last - 1)
    return SKIP * (after.sentence - before.sentence - 1) + JUMP * distance if distance <= REACH else inf
