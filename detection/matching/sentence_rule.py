"""The sentence rule (Krapivin, 2012): which source sentences lack little enough of each sentence of the document.

Terms are visited from the rarest in the source to the commonest. Once more weight has been visited than may be
missing, no new candidate can enter, and the common terms only confirm those that are left.
"""

from typing import NamedTuple

import numpy as np

from detection.matching.ranges import Indexes, Weights, spread, sums_before
from detection.matching.sentence_index import SourcePostings, TermBags

# These two keep the work for a sentence bounded, however long or repetitive the source is. The price: in a very long
# source, a reworded sentence with no word that is rare there is found only beside another match.
MOST_VISITS = 128
MOST_CANDIDATES = 6
# Sentences are taken this many at a time, which bounds the memory.
BATCH = 2000

_ROUNDING = 1e-6


class Candidates(NamedTuple):
    """Sentences of the document, in order, each with a sentence of the source."""

    sentences: Indexes
    source_sentences: Indexes


def find_candidates(
    bags: TermBags,
    postings: SourcePostings,
    weights: Weights,
    needed: Weights,
    most_candidates: int = MOST_CANDIDATES,
) -> tuple[Candidates, Weights]:
    """The pairs whose source sentence holds the `needed` (sentences,) of the `weights` (entries,), and how much."""
    holders = np.diff(postings.bounds)[bags.terms]  # (entries,)
    batches = []
    for first in range(0, max(len(needed), 1), BATCH):
        low, high = bags.bounds[first], bags.bounds[min(first + BATCH, len(needed))]
        entries = low + np.flatnonzero(holders[low:high])  # a term that no sentence holds needs no visit
        candidates = _candidates(bags, postings, entries, weights[entries], holders[entries], needed, most_candidates)
        batches.append((*candidates, _held_weight(bags, postings, weights, candidates)))
    sentences, source_sentences, held = map(np.concatenate, zip(*batches, strict=True))
    found = Candidates(sentences, source_sentences)
    enough = held >= needed[found.sentences] - _ROUNDING
    return Candidates(found.sentences[enough], found.source_sentences[enough]), held[enough]


def _held_weight(bags: TermBags, postings: SourcePostings, weights: Weights, candidates: Candidates) -> Weights:
    candidate, entries = entries_of(bags, candidates)
    credits = postings.credit(bags.terms[entries], candidates.source_sentences[candidate])
    return np.bincount(candidate, credits * weights[entries], len(candidates.sentences)).astype(np.float64)


def entries_of(bags: TermBags, candidates: Candidates) -> tuple[Indexes, Indexes]:
    firsts = bags.bounds[candidates.sentences]
    return spread(firsts, bags.bounds[candidates.sentences + 1] - firsts)


def _candidates(
    bags: TermBags,
    postings: SourcePostings,
    entries: Indexes,
    weights: Weights,
    holders: Indexes,
    needed: Weights,
    most: int,
) -> Candidates:
    """The pairs that may hold enough. `weights` and `holders` (source sentences with the term) are by entry."""
    order = (bags.sentences[entries] * postings.stride + holders).argsort(kind="stable")
    entries, weights, holders = entries[order], weights[order], holders[order]
    sentences = bags.sentences[entries]
    attainable = np.bincount(sentences, weights, len(needed))

    may_still_enter = sums_before(weights, sentences) <= (attainable - needed)[sentences] + _ROUNDING
    visits = np.clip(MOST_VISITS - sums_before(holders, sentences).astype(np.int64), 0, holders) * may_still_enter
    unvisited = attainable - np.bincount(sentences, weights * (visits == holders), len(needed))

    visitor, holding = spread(postings.bounds[bags.terms[entries]], visits)
    keys = sentences[visitor] * postings.stride + postings.keys[holding] % postings.stride
    keys, candidate = np.unique(keys, return_inverse=True)
    held = np.bincount(candidate, weights[visitor] * postings.credits[holding], len(keys))
    sentences = keys // postings.stride

    alive = np.flatnonzero(held + unvisited[sentences] >= needed[sentences] - _ROUNDING)
    alive = alive[np.lexsort((-held[alive], sentences[alive]))]
    best = alive[sums_before(np.ones(len(alive)), sentences[alive]) < most]
    return Candidates(*np.divmod(np.sort(keys[best]), postings.stride))
