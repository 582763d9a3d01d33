"""Find translations and deep rewrites: runs of sentences that say what the source's say, in the source's order.

One pair of sentences cannot be judged by its cosine, since two honest texts on one subject have pairs as alike. So
pairs are chained, and a step must go forward in both texts. The model is too slow to read every source: a first chain
is made of static vectors, and the model reads only around it.
"""

from collections.abc import Sequence
from math import inf, log2

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import SentencePair, best_chain, best_of_each_sentence, best_places
from detection.matching.likeness import Likeness, Sentences, fullness, subject_cosines
from detection.meaning.sentence_model import unit
from detection.meaning.static_vectors import StaticVectors
from detection.text.analysed import AnalysedText
from index.ranges import Indexes, distinct

# How many cosines, and how many pairs' vectors, are held at a time.
COSINES_AT_ONCE, PAIRS_AT_ONCE = 1 << 22, 4096


class MeaningAligner:
    """Aligns one document with any number of sources."""

    def __init__(self, document: AnalysedText, static: StaticVectors, is_running: Sequence[bool]) -> None:
        """`is_running` is for each sentence. Headings and formulas mean the same in any two texts on one subject."""
        self._document, self._static, self._ours = document, static, Sentences(document, static)
        self._worth = np.where(is_running, 1, thresholds.MINOR_MEANING)
        self._proposing = thresholds.PROPOSING + log2(max(len(self._ours) / thresholds.LONG_DOCUMENT, 1))

    def pairs(
        self, source: AnalysedText, free: NDArray[np.bool_], loose: Sequence[SentencePair], near: Sequence[int] | None
    ) -> list[tuple[SentencePair, float]]:
        """At most one pair for each of the `free` (sentences,), with its cosine. The `loose` were found by words.

        A run begins at one of those or among the `near` sentences, if any are named, and may go on beyond them.
        """
        places = np.flatnonzero(free) if near is None else np.array([at for at in near if free[at]], np.int64)
        if not free.any() or not (len(places) or loose):
            return []
        with self._static.model.one_blas_thread():
            return self._aligned(Sentences(source, self._static), places, free, loose)

    def _aligned(
        self, theirs: Sentences, places: Indexes, free: NDArray[np.bool_], loose: Sequence[SentencePair]
    ) -> list[tuple[SentencePair, float]]:
        anchors = [pair._replace(evidence=thresholds.LOOSE_MEANING) for pair in loose]
        centres = self._chain(anchors + self._proposed(theirs, places), self._proposing)
        # A loose match beside a free sentence is read too, since the two may be the halves of one.
        wanted = free.copy()
        wanted[[pair.sentence for pair in loose if free[max(pair.sentence - 1, 0) : pair.sentence + 2].any()]] = True
        seen: set[tuple[int, ...]] = set()
        judged, chain = anchors, []
        while new := [pair for pair in centres if pair[:3] not in seen]:
            seen.update(pair[:3] for pair in new)
            cells = _around(new, wanted, len(theirs))
            for first in range(0, len(cells), PAIRS_AT_ONCE):
                sentences, others = np.divmod(cells[first : first + PAIRS_AT_ONCE], len(theirs))
                judged += Likeness.of(self._ours, theirs, sentences, others).pairs(self._worth)
            centres = chain = self._chain(judged, thresholds.MEANING_OPENING)
        return [(pair, self._cosine(pair, theirs)) for pair in chain if free[pair.sentence]]

    def _chain(self, pairs: list[SentencePair], opening: float) -> list[SentencePair]:
        return best_chain(sorted({*pairs}), self._document, opening, _forward)

    def _proposed(self, theirs: Sentences, wanted: Indexes) -> list[SentencePair]:
        """Each sentence's nearest ones in the source, by static vectors."""
        pairs: list[SentencePair] = []
        ours, at_once = self._ours, max(COSINES_AT_ONCE // len(theirs), 1)
        for first in range(0, len(wanted), at_once):
            own = wanted[first : first + at_once]
            across = ours.scripts[own, None] != theirs.scripts
            cosines, gain = ours.static[own] @ theirs.static.T, np.where(across, thresholds.STATIC_ACROSS, 1)
            rows, others = np.nonzero(gain * cosines > thresholds.LEAST_STATIC)
            kept = best_places(rows, cosines[rows, others])
            cells = rows, others = rows[kept], others[kept]
            sentences = own[rows]
            likeness = gain[cells] * (cosines[cells] - subject_cosines(ours, theirs, sentences, others))
            likeness -= thresholds.STATIC_CHANCE * ~across[cells]
            weights = self._worth[sentences] * fullness(np.minimum(ours.lengths[sentences], 2 * theirs.lengths[others]))
            pairs += best_of_each_sentence(sentences, others, others, thresholds.STATIC_SCALE * weights * likeness)
        return pairs

    def _cosine(self, pair: SentencePair, theirs: Sentences) -> float:
        (own,) = self._ours.read(np.array([pair.sentence]))
        return float(np.clip(own @ unit(theirs.read(np.arange(pair.source_first, pair.source_last + 1)).sum(0)), 0, 1))


def _around(centres: Sequence[SentencePair], free: NDArray[np.bool_], count: int) -> Indexes:
    """The pairs near the centres, as `sentence * count + source sentence`."""
    places = np.array([pair[:3] for pair in centres], np.int64).reshape(-1, 3)
    steps = np.arange(-thresholds.READ_AROUND, thresholds.READ_AROUND + 1)
    near = (places[:, :1] + steps).clip(0, len(free) - 1)
    centre, step = np.nonzero(free[near])
    source_near = (places[centre, 1:, None] + np.arange(-thresholds.SOURCE_AROUND, thresholds.SOURCE_AROUND + 1)).clip(
        0, count - 1
    )
    return distinct((near[centre, step, None, None] * count + source_near).ravel())


def _forward(before: SentencePair, after: SentencePair) -> float:
    skipped, source_skipped = after.sentence - before.sentence - 1, after.source_first - before.source_last - 1
    if not -thresholds.SOURCE_NEAR <= source_skipped <= thresholds.SOURCE_NEAR:
        return inf
    cost = thresholds.MEANING_SKIP * skipped
    if source_skipped >= 0:
        return cost + thresholds.MEANING_JUMP * log2(1 + abs(source_skipped - skipped))
    if after.source_last < before.source_first:
        return cost + thresholds.MEANING_BACK
    # A source's sentence that is used again brings little: it is as likely to be a sentence that names the subject.
    return cost + thresholds.MEANING_AGAIN * after.evidence / (1 + (after.source_last > before.source_last))
