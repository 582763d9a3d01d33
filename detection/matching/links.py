"""Weigh the evidence that a sentence of the document comes from a sentence of the source, or from two joined."""

import numpy as np

from detection.matching import thresholds
from detection.matching.chains import Link
from detection.matching.ranges import Indexes, Weights, distinct, sums_before
from detection.matching.sentence_index import Bags, Holdings, word_weights
from detection.matching.sentence_rule import Pairs, entries_of, find_pairs
from detection.text.analysed import Analysed

# Where weak links are looked for around a good one: steps in the document, and for each, steps in the source.
_AROUND = np.array([(step, source_step) for step in (-2, -1, 1, 2) for source_step in range(-2, 3)])
# Enough to hold a sentence's true place among its look-alikes; more only slows the choice.
MOST_LINKS = 4


def entry_weights(bags: Bags, holdings: Holdings) -> Weights:
    """Shipped rarity, less for the terms that the two texts use throughout."""
    held = np.bincount(holdings.keys // holdings.stride, holdings.credits, len(bags.sentence_counts))
    uses = np.maximum(held, 1) * bags.sentence_counts
    return np.asarray(bags.weights / (1 + thresholds.TOPIC_DISCOUNT * np.log(uses))[bags.terms])


def find_links(
    bags: Bags, holdings: Holdings, weights: Weights, source: Analysed, given: Pairs, seed: float
) -> list[Link]:
    """Links with positive evidence, in the document's order: those of the sentence rule, and those beside them."""
    totals = np.bincount(bags.sentences, weights, len(bags.bounds) - 1).astype(np.float64)
    free = (1 - thresholds.MISSING_SHARE) * totals
    pairs, held = find_pairs(bags, holdings, weights, free + seed)
    strong = held - free[pairs.sentences] >= min(thresholds.STRONG, seed * 1.5)
    if not strong.any() and not len(given.sentences):
        return []
    centres = Pairs(*(np.append(found[strong], extra) for found, extra in zip(pairs, given, strict=True)))
    pairs = _with_neighbours(pairs, centres, len(totals), holdings.stride)

    pair, entries = entries_of(bags, pairs)
    terms, firsts = bags.terms[entries], pairs.source_sentences[pair]
    before, own, after = (holdings.credit(terms, firsts + step) for step in (-1, 0, 1))
    source_totals = np.append(np.add.reduceat(word_weights(source), source.sentence_words[:-1]), 0.0)

    def evidence(credits: Weights, source_total: Weights) -> Weights:
        shared = np.bincount(pair, credits * weights[entries], len(source_total))
        plain = np.bincount(pair, credits * bags.weights[entries], len(source_total))
        surplus = np.maximum(source_total - plain, 0)
        return np.asarray(shared - free[pairs.sentences] - thresholds.SOURCE_SURPLUS * surplus)

    at = pairs.source_sentences
    readings = np.stack(  # (3, pairs): one sentence, joined with the one before, joined with the one after
        [
            evidence(own, source_totals[at]),
            evidence(np.maximum(own, before), source_totals[at] + source_totals[at - 1]) - thresholds.JOINING,
            evidence(np.maximum(own, after), source_totals[at] + source_totals[at + 1]) - thresholds.JOINING,
        ]
    )
    reading, best = readings.argmax(0), readings.max(0)
    kept = np.flatnonzero((best > 0) & (readings[0] > 0) & (np.bincount(pair, own, len(at)) >= thresholds.LEAST))
    kept = kept[np.lexsort((-best[kept], pairs.sentences[kept]))]
    kept = kept[sums_before(np.ones(len(kept)), pairs.sentences[kept]) < MOST_LINKS]
    columns = (pairs.sentences, at - (reading == 1), at + (reading == 2), best)
    return list(map(Link, *(column[kept].tolist() for column in columns)))


def _with_neighbours(pairs: Pairs, centres: Pairs, sentence_count: int, stride: int) -> Pairs:
    def around(places: Indexes, steps: Indexes) -> Indexes:
        return np.append(places[:, None] + steps, places)

    sentences = np.append(around(centres.sentences, _AROUND[:, 0]), pairs.sentences)
    source_sentences = np.append(around(centres.source_sentences, _AROUND[:, 1]), pairs.source_sentences)
    inside = (sentences >= 0) & (sentences < sentence_count) & (source_sentences >= 0) & (source_sentences < stride - 1)
    return Pairs(*np.divmod(distinct((sentences * stride + source_sentences)[inside]), stride))
