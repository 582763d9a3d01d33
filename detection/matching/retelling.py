"""Find a retelling: a run of sentences that keeps a source's words, or their synonyms, in the source's order.

A rewrite splits, joins and pads sentences until none is similar enough to match, but it keeps the order of what it
tells. Two honest texts on one subject share as many words, but in a different order.

The method is local alignment by chaining. An anchor is a word of the document paired with the same word in the source.
A step from one anchor to the next costs more the more words it skips, and the more the two texts differ in how many
they skip. Anchors are sought only around seeds, which are sentence pairs that hint at a retelling.

All positions in this module count content words only.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import SentencePair
from detection.matching.sentence_index import SourcePostings, TermBags, sentence_of_words
from detection.matching.weights import word_miss_penalties, word_weights
from detection.text.analysed import AnalysedText
from index.ranges import Indexes, Weights, distinct, firsts_of_runs, spread

# Picture a grid with the document's words as rows and the source's as columns, cut into squares of this side.
# Anchors are sought in the square of each seed, and in the eight around it.
SQUARE = 64
# These bound the work and the memory, however repetitive the texts are.
MOST_IN_A_SQUARE, MOST_PREDECESSORS, ANCHORS_AT_ONCE = 6, 64, 4000


class Anchors(NamedTuple):
    """Each field is an array (anchors,), in the document's order."""

    words: Indexes
    source_words: Indexes
    sentences: Indexes
    source_sentences: Indexes
    terms: Indexes
    weights: Weights


class Retellings:
    """Finds one document's retellings of any number of sources."""

    def __init__(self, document: AnalysedText, bags: TermBags) -> None:
        words = np.flatnonzero(document.terms)
        self._terms = bags.terms[bags.entry_of_word[words]]
        self._sentences = sentence_of_words(document)[words]
        self._firsts = self._sentences.searchsorted(np.arange(len(document.sentence_words)))  # (sentences + 1,)
        rarities = np.minimum(word_weights(document)[words], thresholds.ANCHOR_RAREST)
        self._weights = (thresholds.ANCHOR + thresholds.ANCHOR_RARITY * rarities) * word_miss_penalties(document)[words]
        self._discounts = 1 + thresholds.OWN_SUBJECT * np.log(_repeats(self._terms, np.arange(len(words))))

    def pairs(
        self, seeds: Sequence[SentencePair], source: AnalysedText, postings: SourcePostings, counted: NDArray[np.bool_]
    ) -> list[SentencePair]:
        """The pairs from retellings near the seeds: at most one for each sentence that `counted` (sentences,) marks."""
        if not seeds:
            return []
        anchors = self._anchors(seeds, source, postings, counted)
        pairs: dict[int, SentencePair] = {}
        for chain in _chains(anchors):
            pairs = {pair.sentence: pair for pair in _pairs(anchors, chain)} | pairs
        return sorted(pairs.values())

    def _anchors(
        self, seeds: Sequence[SentencePair], source: AnalysedText, postings: SourcePostings, counted: NDArray[np.bool_]
    ) -> Anchors:
        before = np.append(0, np.cumsum(source.terms != 0))  # (words + 1,): the content words before each
        places, width = before[postings.words], int(before[-1]) // SQUARE + 1  # of the postings
        rows, columns = self._squares(seeds, before[source.sentence_words], width)
        square, words = spread(rows * SQUARE, np.minimum(len(self._terms) - rows * SQUARE, SQUARE))
        keys = postings.word_terms * width + places // SQUARE
        by_key = keys.argsort(kind="stable")
        keys, wanted = keys[by_key], self._terms[words] * width + columns[square]
        firsts = keys.searchsorted(wanted)
        counts = keys.searchsorted(wanted, "right") - firsts
        asker, held = spread(firsts, counts * (counts <= MOST_IN_A_SQUARE) * counted[self._sentences[words]])
        in_order = words[asker].argsort(kind="stable")
        words, held = words[asker[in_order]], by_key[held[in_order]]
        source_discounts = thresholds.SOURCE_SUBJECT * np.log(_repeats(postings.word_terms, places, held))
        return Anchors(
            words,
            places[held],
            self._sentences[words],
            source.sentence_words.searchsorted(postings.words[held], "right") - 1,
            self._terms[words],
            self._weights[words] / (self._discounts[words] + source_discounts),
        )

    def _squares(self, seeds: Sequence[SentencePair], source_firsts: Indexes, width: int) -> tuple[Indexes, Indexes]:
        """The row and the column of each square that holds a seed or touches one that does."""
        sentences, source_sentences = np.array([seed[:2] for seed in seeds], np.int64).T
        around = np.arange(-1, 2)
        rows = (self._firsts[sentences] + self._firsts[sentences + 1]) // (2 * SQUARE)
        columns = (source_firsts[source_sentences] + source_firsts[source_sentences + 1]) // (2 * SQUARE)
        rows = (rows[:, None, None] + around[:, None]).clip(0, len(self._terms) // SQUARE)
        columns = (columns[:, None, None] + around).clip(0, width - 1)
        return np.divmod(distinct((rows * width + columns).ravel()), width)


def seeds(faint: list[SentencePair], loose: list[SentencePair]) -> list[SentencePair]:
    """The pairs around which to look for a retelling.

    These are the `loose` (much reworded) matches, the `faint` pairs that nearly matched, and any two weaker pairs that
    are close together and in the same order in both texts.
    """
    kept = {*loose, *(pair for pair in faint if pair.evidence >= thresholds.LONE_SEED)}
    pairs = sorted(pair for pair in faint + loose if pair.evidence >= thresholds.SEED)
    reach = 2 * thresholds.NEAR + 1
    for at, before in enumerate(pairs):
        for after in pairs[at + 1 : at + 4 * reach]:
            if after.sentence - before.sentence > reach:
                break
            if after.sentence > before.sentence and 0 < after.source_first - before.source_first <= 2 * reach:
                kept |= {before, after}
    return sorted(kept)


def _repeats(terms: Indexes, places: Indexes, wanted: Indexes | slice = slice(None)) -> Indexes:
    """For each wanted word, how often its term occurs near it, itself included."""
    reach = thresholds.SUBJECT_REACH
    keys = terms * (int(places.max(initial=0)) + 2 * reach) + places
    ordered = np.sort(keys)
    return ordered.searchsorted(keys[wanted] + reach) - ordered.searchsorted(keys[wanted] - reach)


def _chains(anchors: Anchors) -> Iterator[Indexes]:
    """The chains of anchors that score enough to be a retelling, the best first. No two share an anchor."""
    if anchors.weights.sum() < thresholds.RETELLING:
        return
    totals, previous = anchors.weights.tolist(), [-1] * len(anchors.words)
    for first in range(0, len(totals), ANCHORS_AT_ONCE):
        steps = _steps(anchors, np.arange(first, min(first + ANCHORS_AT_ONCE, len(totals))))
        for before, after, gain in zip(*(column.tolist() for column in steps), strict=True):
            if totals[before] + gain > totals[after]:
                totals[after], previous[after] = totals[before] + gain, before
    taken = {-1}
    for last in sorted(
        (at for at, total in enumerate(totals) if total >= thresholds.RETELLING), key=lambda at: -totals[at]
    ):
        chain, at = [], last
        while at not in taken:
            taken.add(at)
            chain.append(at)
            at = previous[at]
        if totals[last] - (totals[at] if at >= 0 else 0) >= thresholds.RETELLING:
            yield np.array(chain[::-1])


def _steps(anchors: Anchors, ends: Indexes) -> tuple[Indexes, Indexes, Weights]:
    """Every allowed step to the anchors `ends`, in their order.

    The three arrays are the anchor that it comes from, the anchor that it reaches, and that one's weight minus the
    cost.
    """
    words, source_words = anchors.words, anchors.source_words
    stops = words.searchsorted(words[ends])
    firsts = np.maximum(words.searchsorted(words[ends] - thresholds.LONGEST_STEP), stops - MOST_PREDECESSORS)
    end, before = spread(firsts, stops - firsts)
    ahead = source_words[ends][end] - source_words[before]
    near = np.flatnonzero(
        (ahead != 0) & (ahead >= -thresholds.LONGEST_STEP_BACK) & (ahead <= thresholds.LONGEST_SOURCE_STEP)
    )
    before, after, ahead = before[near], ends[end[near]], ahead[near]
    skipped, source_skipped = words[after] - words[before] - 1, np.abs(ahead) - 1
    added = skipped - source_skipped
    turns = anchors.sentences[after] != anchors.sentences[before]
    source_turns = anchors.source_sentences[after] - anchors.source_sentences[before]
    costs = (
        thresholds.REPLACED * np.minimum(skipped, source_skipped)
        + np.maximum(thresholds.ADDED * added, thresholds.DROPPED * -added)
        + thresholds.OFF_DIAGONAL * np.log2(1 + np.abs(added))
        + thresholds.STEP_BACK * (ahead < 0)
        + thresholds.SENTENCE_END * np.where(turns & (source_turns > 0), -1, turns | (source_turns != 0))
    )
    weights = anchors.weights[after] * np.where((skipped == 0) & (ahead == 1), thresholds.IN_A_PHRASE, 1)
    allowed = (anchors.terms[before] != anchors.terms[after]) & (costs < thresholds.DEAREST_STEP)
    return before[allowed], after[allowed], (weights - costs)[allowed]


def _pairs(anchors: Anchors, chain: Indexes) -> list[SentencePair]:
    """A pair for each sentence in which the chain has an anchor. The first and last need more than one stray anchor."""
    sentences, places = anchors.sentences[chain], anchors.source_sentences[chain]
    firsts = np.flatnonzero(firsts_of_runs(sentences))
    weights = np.add.reduceat(anchors.weights[chain], firsts)
    columns = (sentences[firsts], np.minimum.reduceat(places, firsts), np.maximum.reduceat(places, firsts), weights)
    pairs = list(map(SentencePair, *(column.tolist() for column in columns)))
    return [
        pair for at, pair in enumerate(pairs) if 0 < at < len(pairs) - 1 or pair.evidence >= thresholds.RETELLING_EDGE
    ]
