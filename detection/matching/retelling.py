"""Find a source retold sentence by sentence: each shares a word or two, and the order does the rest.

Two texts on one subject share words too, but not in step for many sentences. So no one pair may bring much, a skipped
sentence costs, and the source may only move forward.
"""

from math import inf, log2

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import SentencePair, best_chain
from detection.matching.prose import is_catalogue_line, is_running_sentence
from detection.matching.scoring import PairScorer
from detection.text.analysed import AnalysedText


def retold(
    found: list[SentencePair],
    chosen: list[SentencePair],
    scorer: PairScorer,
    document: AnalysedText,
    free: NDArray[np.bool_],
) -> list[SentencePair]:
    """The pairs of a retelling, for `free` (sentences,), to add to those `chosen` from the `found`.

    A close copy says nothing for its neighbours: who copies so closely does not retell the next sentence.
    """
    most = thresholds.RETOLD_MOST
    anchors = [pair._replace(evidence=most * scorer.is_loose(pair)) for pair in chosen]
    seeds = [pair for pair in found if free[pair.sentence]] + anchors
    centres = _in_step(sorted(pair for pair in seeds if pair.evidence >= thresholds.RETOLD_SEED))
    pairs: list[SentencePair] = []
    for _ in range(thresholds.ROUNDS):
        others = [
            pair._replace(evidence=min(pair.evidence, most))
            for pair in scorer.around(centres, free, thresholds.MISSING_SHARE_RETOLD)
            if is_running_sentence(document, pair.sentence) and not is_catalogue_line(document, pair.sentence)
        ]
        chain = best_chain(sorted(anchors + pairs + others), document, thresholds.OPENING, _forward) if others else []
        centres = [pair for pair in chain if free[pair.sentence]]
        free[[pair.sentence for pair in centres]] = False
        pairs += centres
    return pairs


def _in_step(seeds: list[SentencePair]) -> list[SentencePair]:
    """The seeds that have another a little before or after them in both texts."""
    reach = 2 * thresholds.NEAR + 1
    kept = set()
    for at, before in enumerate(seeds):
        for after in seeds[at + 1 : at + 4 * reach]:
            if after.sentence - before.sentence > reach:
                break
            if after.sentence > before.sentence and 0 < after.source_first - before.source_first <= 2 * reach:
                kept |= {before, after}
    return sorted(kept)


def _forward(before: SentencePair, after: SentencePair) -> float:
    step = after.source_first - before.source_last
    if not 0 < step <= thresholds.SOURCE_NEAR:
        return inf
    return (
        thresholds.CONTINUING
        + thresholds.RETOLD_SKIP * (after.sentence - before.sentence - 1)
        + thresholds.RETOLD_JUMP * log2(step)
    )
