"""Choose which sentence pairs to keep, by chaining them into passages with dynamic programming.

Each pair brings evidence. Opening a passage costs much, and continuing one costs little. So a weak pair is kept beside
strong ones, several weak pairs in a row are kept together, and a weak pair alone is dropped.
"""

from collections.abc import Callable
from math import inf, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.text.analysed import AnalysedText
from index.ranges import Indexes, Weights, sums_before

# Pairs kept for each sentence: enough to include the true one among similar ones. More would only be slower.
MOST_PAIRS = 4


class SentencePair(NamedTuple):
    """A sentence of the document, the source sentences that it may come from, and the evidence for that."""

    sentence: int
    source_first: int
    source_last: int
    evidence: float
    only_run: bool = False
    """True if its only support is a run of equal words. Then those words match, but not the rest of the sentence."""


TransitionCost = Callable[[SentencePair, SentencePair], float]
"""What it costs, never below 0, to continue a passage from one pair to a later one."""


class _Step(NamedTuple):
    total: float
    pair: SentencePair
    previous: "_Step | None"


def best_of_each_sentence(
    sentences: Indexes, source_firsts: Indexes, source_lasts: Indexes, evidence: Weights
) -> list[SentencePair]:
    """The few best pairs of each sentence, in the document's order. Pairs without evidence are dropped."""
    kept = best_places(sentences, evidence)
    return list(map(SentencePair, *(one[kept].tolist() for one in (sentences, source_firsts, source_lasts, evidence))))


def best_places(sentences: Indexes, evidence: NDArray[np.floating]) -> Indexes:
    """The indexes, into the two arrays, of the few best pairs of each sentence."""
    kept = np.flatnonzero(evidence > 0)
    kept = kept[np.lexsort((-evidence[kept], sentences[kept]))]
    return kept[sums_before(np.ones(len(kept)), sentences[kept]) < MOST_PAIRS]


def best_chain(
    pairs: list[SentencePair], document: AnalysedText, opening: float, jump: TransitionCost
) -> list[SentencePair]:
    """Choose at most one pair for each sentence, so that their evidence minus their costs is greatest.

    `pairs` must be in the document's order.
    """
    words = document.sentence_words
    reaches = (words.searchsorted(words[[pair.sentence for pair in pairs]] - thresholds.GAP) - 1).tolist()
    best: _Step | None = None  # the best chain that ends before this sentence
    recent: list[_Step] = []
    current: list[_Step] = []
    for pair, reach in zip(pairs, reaches, strict=True):
        if current and current[0].pair.sentence != pair.sentence:
            best = _better(best, current)
            # A step that trails the best by a whole opening can never be worth continuing.
            floor = (best.total if best else 0.0) - opening
            recent = [step for step in current + recent if step.pair.sentence >= reach and step.total > floor]
            current = []
        total, previous = (best.total if best else 0.0) - opening, best
        for step in recent:
            if step.total > total and (continued := step.total - jump(step.pair, pair)) > total:
                total, previous = continued, step
        current.append(_Step(total + pair.evidence, pair, previous))
    chosen = []
    last = _better(best, current)
    while last:
        chosen.append(last.pair)
        last = last.previous
    return chosen[::-1]


def additions(
    chosen: list[SentencePair], others: list[SentencePair], document: AnalysedText, opening: float, jump: TransitionCost
) -> list[SentencePair]:
    """Those of `others` that are worth adding to the `chosen` pairs. The two lists must be for different sentences."""
    if not others:
        return []
    taken = {pair.sentence for pair in chosen}
    anchors = [pair._replace(evidence=2 * opening) for pair in chosen]  # enough to keep each, even alone
    return [
        pair for pair in best_chain(sorted(anchors + others), document, opening, jump) if pair.sentence not in taken
    ]


def within_one_place(source: AnalysedText) -> TransitionCost:
    """The cost of continuing a passage. Source sentences may come in any order, but further jumps cost more."""
    source_words = source.sentence_words.tolist()

    def jump(before: SentencePair, after: SentencePair) -> float:
        ahead = source_words[after.source_first] - source_words[before.source_last + 1]
        behind = source_words[before.source_first] - source_words[after.source_last + 1]
        if max(ahead, behind) > thresholds.PLACE:
            return inf
        return (
            thresholds.CONTINUING
            + thresholds.DOCUMENT_JUMP * log2(after.sentence - before.sentence)
            + thresholds.SOURCE_JUMP * log2(1 + abs(after.source_first - before.source_last - 1))
        )

    return jump


def _better(best: _Step | None, steps: list[_Step]) -> _Step | None:
    for step in steps:
        if step.total > (best.total if best else 0.0):
            best = step
    return best
