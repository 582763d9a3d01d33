"""Score the evidence that a sentence of the document comes from a sentence of the source, or from two joined."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import SentencePair, best_of_each_sentence
from detection.matching.sentence_index import SourcePostings, TermBags
from detection.matching.sentence_rule import Candidates, find_candidates
from detection.matching.weights import word_miss_penalties, word_weights
from detection.text.analysed import AnalysedText
from index.ranges import Weights, distinct, spread


class OwnWeights:
    """The document's weights (entries,) and their totals (sentences,), worked out once for all sources.

    They assume that the source repeats no term. `PairScorer` corrects them for the terms that a source does repeat.
    """

    def __init__(self, bags: TermBags) -> None:
        self.bags = bags
        self.weights = bags.weights / _discounts(bags.sentence_counts)[bags.terms]
        self.totals = np.bincount(bags.sentences, self.weights * bags.miss_penalty, len(bags.bounds) - 1)


def _discounts(uses: NDArray[np.number]) -> Weights:
    return np.asarray(1 + thresholds.TOPIC_DISCOUNT * np.log(uses))


class PairScorer:
    """Scores the sentence pairs of one document and one source.

    A pair's evidence is the weight of the terms that its two sides share, minus the least that a match must share.
    """

    def __init__(self, own: OwnWeights, postings: SourcePostings, source: AnalysedText, miss_penalty: Weights) -> None:
        """`miss_penalty` is (sentences,). The time grows with the shared terms, not with the document's length."""
        bags, entries = own.bags, postings.entries
        self._bags, self._postings, self._source, self._miss_penalty = bags, postings, source, miss_penalty
        uses = np.maximum(np.add.reduceat(postings.credits, postings.firsts), 1) * bags.sentence_counts[postings.terms]
        self._weights = bags.weights.take(entries) / _discounts(uses).take(postings.entry_terms)  # (held entries,)
        lost = (own.weights.take(entries) - self._weights) * bags.miss_penalty.take(entries)
        self._totals = (own.totals - np.bincount(bags.sentences.take(entries), lost, len(miss_penalty))) * miss_penalty

    def anywhere(self, free: NDArray[np.bool_], least_evidence: float) -> list[SentencePair]:
        """The best pairs from anywhere in the source, for the sentences that are true in `free` (sentences,)."""
        return self._pairs(self._by_the_rule(free, thresholds.MISSING_SHARE, least_evidence), thresholds.MISSING_SHARE)

    def around(
        self, centres: Sequence[SentencePair], free: NDArray[np.bool_], missing_share: float
    ) -> list[SentencePair]:
        """The best pairs that lie near one of the `centres`, both in the document and in the source."""
        if not centres:
            return []
        return self._pairs(_candidates_around(centres, free, self._postings.stride - 1), missing_share)

    def is_loose(self, pair: SentencePair) -> bool:
        """Whether much of its sentence was reworded."""
        return not pair.only_run and bool(pair.evidence < thresholds.LOOSE_SHARE * self._totals[pair.sentence])

    def _score(self, candidates: Candidates, missing_share: float) -> tuple[Weights, Weights]:
        """The evidence (3, pairs) and the number of shared terms (pairs,).

        The rows are the source's sentence alone, joined with the one before, and joined with the one after.
        """
        bags, at, totals = self._bags, candidates.source_sentences, self._source_totals
        firsts, stops = (self._postings.entries.searchsorted(bags.bounds[candidates.sentences + end]) for end in (0, 1))
        candidate, held = spread(firsts, stops - firsts)
        entries, weights = self._postings.entries[held], self._weights[held]
        penalties = bags.weights[entries] * bags.miss_penalty[entries]
        before, own, after = self._postings.credit_around(bags.terms[entries], at[candidate])
        required = (1 - missing_share) * self._totals[candidates.sentences]

        def evidence(credits: Weights, source_total: Weights) -> Weights:
            shared = np.bincount(candidate, credits * weights, len(at))
            surplus = np.maximum(source_total - np.bincount(candidate, credits * penalties, len(at)), 0)
            return np.asarray(shared - required - thresholds.SOURCE_SURPLUS * surplus)

        variants = [
            evidence(own, totals[at]),
            evidence(np.maximum(own, before), totals[at] + totals[at - 1]) - thresholds.JOINING,
            evidence(np.maximum(own, after), totals[at] + totals[at + 1]) - thresholds.JOINING,
        ]
        return np.array(variants), np.bincount(candidate, own, len(at)).astype(np.float64)

    def _by_the_rule(self, free: NDArray[np.bool_], missing_share: float, least_evidence: float) -> Candidates:
        needed = np.where(free, (1 - missing_share) * self._totals + least_evidence, np.inf)
        return find_candidates(self._bags, self._postings, self._weights, needed)[0]

    def _pairs(self, candidates: Candidates, missing_share: float) -> list[SentencePair]:
        if not len(candidates.sentences):
            return []
        variants, terms = self._score(candidates, missing_share)
        enough_terms = terms >= thresholds.LEAST_TERMS * self._miss_penalty[candidates.sentences]
        variant, at = variants.argmax(0), candidates.source_sentences
        evidence = variants.max(0) * enough_terms
        return best_of_each_sentence(candidates.sentences, at - (variant == 1), at + (variant == 2), evidence)

    @cached_property
    def _source_totals(self) -> Weights:
        """Each source sentence's weight. A 0 is appended, so that index -1 and the index past the end both give 0."""
        penalties = word_weights(self._source) * word_miss_penalties(self._source)
        return np.append(np.add.reduceat(penalties, self._source.sentence_words[:-1]), 0.0)


def _candidates_around(centres: Sequence[SentencePair], free: NDArray[np.bool_], source_sentences: int) -> Candidates:
    places = np.array([pair[:2] for pair in centres], np.int64).reshape(-1, 2)  # (centres, 2)
    near = (places[:, :1] + np.arange(-thresholds.NEAR, thresholds.NEAR + 1)).clip(0, len(free) - 1)
    centre, step = np.nonzero(free[near])
    source_near = places[centre, 1:] + np.arange(-thresholds.SOURCE_NEAR, thresholds.SOURCE_NEAR + 1)
    keys = near[centre, step, None] * source_sentences + source_near.clip(0, source_sentences - 1)
    return Candidates(*np.divmod(distinct(keys.ravel()), source_sentences))
