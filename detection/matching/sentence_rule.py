"""The sentence rule (Krapivin, 2012): which source sentences lack little enough of each sentence of the document.

Terms are visited from the rarest in the source to the commonest. Once more weight has been visited than may be
missing, no new candidate can enter, and the common terms only confirm those that are left.
"""

from typing import NamedTuple

import numpy as np

from detection.matching.ranges import Indexes, Weights, spread, sums_before
from detection.matching.sentence_index import Bags, Holdings

# These two keep the work for a sentence bounded, however long or repetitive the source is. The price: in a very long
# source, a reworded sentence with no word that is rare there is found only beside another match.
MOST_VISITS = 128
MOST_CANDIDATES = 6
# Sentences are taken this many at a time, which bounds the memory.
BATCH = 2000

_ROUNDING = 1e-6


class Pairs(NamedTuple):
    """Sentences of the document, in order, each with a sentence of the source."""

    sentences: Indexes
    source_sentences: Indexes


def find_pairs(
    bags: Bags, holdings: Holdings, weights: Weights, needed: Weights, most_candidates: int = MOST_CANDIDATES
) -> tuple[Pairs, Weights]:
    """The pairs whose source sentence holds the `needed` (sentences,) of the `weights` (entries,), and how much."""
    holders = np.diff(holdings.bounds)[bags.terms]  # (entries,)
    batches = []
    for first in range(0, max(len(needed), 1), BATCH):
        low, high = bags.bounds[first], bags.bounds[min(first + BATCH, len(needed))]
        entries = low + np.flatnonzero(holders[low:high])  # a term that no sentence holds needs no visit
        pairs = _candidates(bags, holdings, entries, weights[entries], holders[entries], needed, most_candidates)
        batches.append((*pairs, _held_weight(bags, holdings, weights, pairs)))
    sentences, source_sentences, held = map(np.concatenate, zip(*batches, strict=True))
    found = Pairs(sentences, source_sentences)
    enough = held >= needed[found.sentences] - _ROUNDING
    return Pairs(found.sentences[enough], found.source_sentences[enough]), held[enough]


def _held_weight(bags: Bags, holdings: Holdings, weights: Weights, pairs: Pairs) -> Weights:
    pair, entries = entries_of(bags, pairs)
    credits = holdings.credit(bags.terms[entries], pairs.source_sentences[pair])
    return np.bincount(pair, credits * weights[entries], len(pairs.sentences)).astype(np.float64)


def entries_of(bags: Bags, pairs: Pairs) -> tuple[Indexes, Indexes]:
    firsts = bags.bounds[pairs.sentences]
    return spread(firsts, bags.bounds[pairs.sentences + 1] - firsts)


def _candidates(
    bags: Bags, holdings: Holdings, entries: Indexes, weights: Weights, holders: Indexes, needed: Weights, most: int
) -> Pairs:
    """`weights` and `holders`, the number of source sentences with the term, are those of the `entries`."""
    order = (bags.sentences[entries] * holdings.stride + holders).argsort(kind="stable")
    entries, weights, holders = entries[order], weights[order], holders[order]
    sentences = bags.sentences[entries]
    attainable = np.bincount(sentences, weights, len(needed))

    may_still_enter = sums_before(weights, sentences) <= (attainable - needed)[sentences] + _ROUNDING
    visits = np.clip(MOST_VISITS - sums_before(holders, sentences).astype(np.int64), 0, holders) * may_still_enter
    unvisited = attainable - np.bincount(sentences, weights * (visits == holders), len(needed))

    visitor, holding = spread(holdings.bounds[bags.terms[entries]], visits)
    keys = sentences[visitor] * holdings.stride + holdings.keys[holding] % holdings.stride
    keys, pair = np.unique(keys, return_inverse=True)
    held = np.bincount(pair, weights[visitor] * holdings.credits[holding], len(keys))
    sentences = keys // holdings.stride

    alive = np.flatnonzero(held + unvisited[sentences] >= needed[sentences] - _ROUNDING)
    alive = alive[np.lexsort((-held[alive], sentences[alive]))]
    best = alive[sums_before(np.ones(len(alive)), sentences[alive]) < most]
    return Pairs(*np.divmod(np.sort(keys[best]), holdings.stride))
