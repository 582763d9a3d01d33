"""Find a source retold sentence by sentence: each shares a word or two, and the order does the rest.

Two texts on one subject share words too, but not in step for many sentences. So no one link may bring much, a skipped
sentence costs, and the source may only move forward.
"""

from math import inf, log2

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import Link, best_links
from detection.matching.links import Scales
from detection.matching.prose import is_catalogue_line, is_running_sentence
from detection.text.analysed import Analysed


def retold(
    found: list[Link], chosen: list[Link], scales: Scales, document: Analysed, free: NDArray[np.bool_]
) -> list[Link]:
    """Links for `free` (sentences,), to add to those `chosen` from the `found`.

    A close copy says nothing for its neighbours: who copies so closely does not retell the next sentence.
    """
    most = thresholds.RETOLD_MOST
    anchors = [link._replace(evidence=most * scales.is_loose(link)) for link in chosen]
    seeds = [link for link in found if free[link.sentence]] + anchors
    centres = _in_step(sorted(link for link in seeds if link.evidence >= thresholds.RETOLD_SEED))
    links: list[Link] = []
    for _ in range(thresholds.ROUNDS):
        others = [
            link._replace(evidence=min(link.evidence, most))
            for link in scales.around(centres, free, thresholds.MISSING_SHARE_RETOLD)
            if is_running_sentence(document, link.sentence) and not is_catalogue_line(document, link.sentence)
        ]
        chain = best_links(sorted(anchors + links + others), document, thresholds.OPENING, _forward) if others else []
        centres = [link for link in chain if free[link.sentence]]
        free[[link.sentence for link in centres]] = False
        links += centres
    return links


def _in_step(seeds: list[Link]) -> list[Link]:
    """Those with another a little before or after them in both texts."""
    reach = 2 * thresholds.NEAR + 1
    kept = set()
    for at, before in enumerate(seeds):
        for after in seeds[at + 1 : at + 4 * reach]:
            if after.sentence - before.sentence > reach:
                break
            if after.sentence > before.sentence and 0 < after.source_first - before.source_first <= 2 * reach:
                kept |= {before, after}
    return sorted(kept)


def _forward(before: Link, after: Link) -> float:
    step = after.source_first - before.source_last
    if not 0 < step <= thresholds.SOURCE_NEAR:
        return inf
    return (
        thresholds.CONTINUING
        + thresholds.RETOLD_SKIP * (after.sentence - before.sentence - 1)
        + thresholds.RETOLD_JUMP * log2(step)
    )
