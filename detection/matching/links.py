"""Weigh the evidence that a sentence of the document comes from a sentence of the source, or from two joined."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import Link
from detection.matching.ranges import Weights, distinct, sums_before
from detection.matching.sentence_index import Bags, Holdings
from detection.matching.sentence_rule import Pairs, entries_of, find_pairs
from detection.matching.weights import word_firmness, word_weights
from detection.text.analysed import Analysed

# Enough to hold a sentence's true place among its look-alikes; more only slows the choice.
MOST_LINKS = 4


class Scales:
    """Weighs links between one document and one source.

    A link's evidence is the weight that its two sides share, less the part of the sentence that had to be there.
    """

    def __init__(self, bags: Bags, holdings: Holdings, source: Analysed, firmness: Weights) -> None:
        """`firmness` is (sentences,)."""
        self._bags, self._holdings, self._source, self._firmness = bags, holdings, source, firmness
        held = np.bincount(holdings.keys // holdings.stride, holdings.credits, len(bags.sentence_counts))
        uses = np.maximum(held, 1) * bags.sentence_counts
        self._weights = bags.weights / (1 + thresholds.TOPIC_DISCOUNT * np.log(uses))[bags.terms]  # (entries,)
        self._totals = np.bincount(bags.sentences, self._weights * bags.firmness, len(firmness)) * firmness

    def anywhere(self, free: NDArray[np.bool_], least_evidence: float) -> list[Link]:
        """For the `free` (sentences,), in all of the source."""
        return self._links(self._by_the_rule(free, thresholds.MISSING_SHARE, least_evidence), thresholds.MISSING_SHARE)

    def around(self, centres: Sequence[Link], free: NDArray[np.bool_], missing_share: float) -> list[Link]:
        """Near the centres in both texts."""
        if not centres:
            return []
        return self._links(_pairs_around(centres, free, self._holdings.stride - 1), missing_share)

    def is_loose(self, link: Link) -> bool:
        """Whether much of its sentence was reworded."""
        return not link.only_run and bool(link.evidence < thresholds.LOOSE_SHARE * self._totals[link.sentence])

    def weigh(self, pairs: Pairs, missing_share: float) -> tuple[Weights, Weights]:
        """The evidence (3, pairs) and the number of shared terms (pairs,).

        The rows are the source's sentence alone, joined with the one before, and joined with the one after.
        """
        bags, at, totals = self._bags, pairs.source_sentences, self._source_totals
        pair, entries = entries_of(bags, pairs)
        weights, firm_weights = self._weights[entries], bags.weights[entries] * bags.firmness[entries]
        before, own, after = self._holdings.credit_around(bags.terms[entries], at[pair])
        required = (1 - missing_share) * self._totals[pairs.sentences]

        def evidence(credits: Weights, source_total: Weights) -> Weights:
            shared = np.bincount(pair, credits * weights, len(at))
            surplus = np.maximum(source_total - np.bincount(pair, credits * firm_weights, len(at)), 0)
            return np.asarray(shared - required - thresholds.SOURCE_SURPLUS * surplus)

        readings = [
            evidence(own, totals[at]),
            evidence(np.maximum(own, before), totals[at] + totals[at - 1]) - thresholds.JOINING,
            evidence(np.maximum(own, after), totals[at] + totals[at + 1]) - thresholds.JOINING,
        ]
        return np.stack(readings), np.bincount(pair, own, len(at)).astype(np.float64)

    def _by_the_rule(self, free: NDArray[np.bool_], missing_share: float, least_evidence: float) -> Pairs:
        needed = np.where(free, (1 - missing_share) * self._totals + least_evidence, np.inf)
        return find_pairs(self._bags, self._holdings, self._weights, needed)[0]

    def _links(self, pairs: Pairs, missing_share: float) -> list[Link]:
        if not len(pairs.sentences):
            return []
        readings, terms = self.weigh(pairs, missing_share)
        enough_terms = terms >= thresholds.LEAST_TERMS * self._firmness[pairs.sentences]
        return _best_readings(pairs, readings, enough_terms & (readings.max(0) > 0))

    @cached_property
    def _source_totals(self) -> Weights:
        """With a last 0 for the sentences before the first and after the last."""
        firm_weights = word_weights(self._source) * word_firmness(self._source)
        return np.append(np.add.reduceat(firm_weights, self._source.sentence_words[:-1]), 0.0)


def _pairs_around(centres: Sequence[Link], free: NDArray[np.bool_], source_sentences: int) -> Pairs:
    places = np.array([link[:2] for link in centres], np.int64).reshape(-1, 2)  # (centres, 2)
    near = (places[:, :1] + np.arange(-thresholds.NEAR, thresholds.NEAR + 1)).clip(0, len(free) - 1)
    centre, step = np.nonzero(free[near])
    source_near = places[centre, 1:] + np.arange(-thresholds.SOURCE_NEAR, thresholds.SOURCE_NEAR + 1)
    keys = near[centre, step, None] * source_sentences + source_near.clip(0, source_sentences - 1)
    return Pairs(*np.divmod(distinct(keys.ravel()), source_sentences))


def _best_readings(pairs: Pairs, readings: Weights, allowed: NDArray[np.bool_]) -> list[Link]:
    """Each sentence's few best links among the allowed pairs, in the document's order."""
    reading, best, at = readings.argmax(0), readings.max(0), pairs.source_sentences
    kept = np.flatnonzero(allowed)
    kept = kept[np.lexsort((-best[kept], pairs.sentences[kept]))]
    kept = kept[sums_before(np.ones(len(kept)), pairs.sentences[kept]) < MOST_LINKS]
    columns = (pairs.sentences, at - (reading == 1), at + (reading == 2), best)
    return list(map(Link, *(column[kept].tolist() for column in columns)))
