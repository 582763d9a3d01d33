"""The sentence rule (Krapivin, 2012): find the source sentences that have enough of a document sentence's words.

Each term of a sentence visits the source sentences that have it, and adds its weight to their tallies. If that would be
too much work, the terms go in order from the rarest in the source to the commonest. Once the visited terms weigh more
than a match may lack, a source sentence that has none of them cannot match. So the remaining, common terms are only
looked up in the candidates that were already found.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detection.matching.sentence_index import SourcePostings, TermBags
from index.ranges import Indexes, Weights, distinct, firsts_of_runs, spread, sums_before

# These two limit the work for one sentence, however long or repetitive the source is. As a result, if a reworded
# sentence has no word that is rare in a very long source, it is found only beside another match.
MOST_VISITS = 128
MOST_CANDIDATES = 6
# Pairs of sentences whose tallies are kept at once. More do not fit in the processor's cache.
TALLIES = 2**18

_ROUNDING = 1e-6


class Candidates(NamedTuple):
    """Pairs to score: sentences of the document, in order, each with a sentence of the source."""

    sentences: Indexes
    source_sentences: Indexes


def find_candidates(
    bags: TermBags,
    postings: SourcePostings,
    weights: Weights,
    needed: Weights,
    most_candidates: int = MOST_CANDIDATES,
) -> tuple[Candidates, Weights]:
    """The pairs whose source sentence has enough of the document sentence's weight, and how much it has.

    `weights` is (held entries,), and `needed` is (sentences,).
    """
    needed, sentences = needed - _ROUNDING, bags.sentences.take(postings.entries)
    attainable = np.bincount(sentences, weights, len(needed))
    (hopeful,) = (attainable >= needed).take(sentences).nonzero()
    if not len(hopeful):
        return Candidates(hopeful, hopeful), np.empty(0)
    sentences, terms, weights = sentences.take(hopeful), postings.entry_terms.take(hopeful), weights.take(hopeful)
    holders = postings.holders.take(terms)
    visits = _visits(sentences, weights, holders, attainable - needed)
    (left,) = (visits < holders).nonzero()
    unvisited = np.bincount(sentences[left], weights[left], len(needed))

    found = _tallies(postings, sentences, terms, weights, visits, needed - unvisited)
    own, theirs, held = map(np.concatenate, zip(*(_best(*some, most_candidates) for some in found), strict=True))

    if len(left):
        bounds = np.append(0, np.bincount(sentences[left], minlength=len(needed)).cumsum())
        candidate, at = spread(bounds[own], bounds[own + 1] - bounds[own])
        credits = postings.credit(terms[left[at]], theirs[candidate], visits[left[at]])
        held = held + np.bincount(candidate, credits * weights[left[at]], len(own))
    enough = held >= needed[own]
    return Candidates(own[enough], theirs[enough]), held[enough]


def _visits(sentences: Indexes, weights: Weights, holders: Indexes, may_lack: Weights) -> Indexes:
    """(entries,): how many source sentences each entry visits. `may_lack` (sentences,) is the weight to spare."""
    (busy,) = (np.bincount(sentences, holders, len(may_lack)) > MOST_VISITS).take(sentences).nonzero()
    if not len(busy):
        return holders
    busy = busy[(sentences[busy] << 32 | holders[busy]).argsort(kind="stable")]
    sentences, visits = sentences[busy], holders.copy()
    may_still_enter = sums_before(weights[busy], sentences) <= may_lack[sentences]
    room = MOST_VISITS - sums_before(holders[busy], sentences).astype(np.int64)
    visits[busy] = room.clip(0, holders[busy]) * may_still_enter
    return visits


def _tallies(
    postings: SourcePostings, sentences: Indexes, terms: Indexes, weights: Weights, visits: Indexes, least: Weights
) -> Iterator[tuple[Indexes, Indexes, Weights]]:
    """Yield the pairs whose tally reaches `least` (sentences,), a block at a time.

    The three arrays are the document's sentences, the source's sentences and the tallies.
    """
    stride, is_first = postings.stride, firsts_of_runs(sentences)
    (firsts,), rows = is_first.nonzero(), max(TALLIES // stride, 1)
    row_keys = (is_first.cumsum() - 1) % rows * stride  # (entries,): where its sentence's tallies begin
    tallies = np.zeros(min(rows, len(firsts)) * stride)
    for block, (first, stop) in enumerate(pairwise([*firsts[::rows].tolist(), len(sentences)])):
        some = slice(first, stop)
        visitor, holding = spread(postings.firsts.take(terms[some]), visits[some])
        keys, gains = row_keys[some].take(visitor), weights[some].take(visitor)
        keys += postings.sentences.take(holding)
        gains *= postings.credits.take(holding)
        np.add.at(tallies, keys, gains)
        alive = distinct(keys[tallies.take(keys) >= least.take(sentences[some]).take(visitor)])
        yield sentences[firsts[block * rows + alive // stride]], alive % stride, tallies[alive]
        if stop < len(sentences):
            tallies[keys] = 0


def _best(sentences: Indexes, theirs: Indexes, held: Weights, most: int) -> tuple[Indexes, Indexes, Weights]:
    """Keep the `most` pairs with the highest tallies for each sentence, without changing their order."""
    if not (sentences[most:] == sentences[:-most]).any():
        return sentences, theirs, held
    best = np.lexsort((-held, sentences))
    best = np.sort(best[sums_before(np.ones(len(best)), sentences[best]) < most])
    return sentences[best], theirs[best], held[best]
