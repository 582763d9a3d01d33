"""Find every portrait similar to a given one, without looking at the rest."""

from collections.abc import Mapping

import numpy as np

from detection.groups.portraits import Portrait, agreement, similarity

THRESHOLD = 0.55
"""The similarity that a member must pass. Lower gathers heavier rewritings, and then mere reports of one event."""

# Similarity is concave in the weights, so two portraits agree no more than if all that they share were one term.
# Hence one must share at least this much of its weight with another to pass the threshold.
_SHARES = np.linspace(0.001, 1, 1000)
LEAST_SHARE = float(_SHARES[agreement(_SHARES, 1) < THRESHOLD][-1])
UNASKED_SHARE = LEAST_SHARE / 2
"""The weight of the most widely held terms, which are taken as shared unseen. More reads less and measures more."""


class Neighbours:
    """An inverted index of portraits."""

    def __init__(self, portraits: Mapping[int, Portrait]) -> None:
        self._portraits = portraits
        self._ids = list(portraits)
        terms = np.concatenate([np.empty(0, np.uint32), *(portrait.terms for portrait in portraits.values())])
        holders = np.repeat(np.arange(len(portraits), dtype=np.uint64), [*map(len, portraits.values())])
        postings = np.sort(terms.astype(np.uint64) << np.uint64(32) | holders)
        self._terms, self._holders = (postings >> np.uint64(32)).astype(np.uint32), postings.astype(np.uint32)

    def of(self, portrait: Portrait) -> set[int]:
        return {id_ for id_ in self.shortlist(portrait) if similarity(portrait, self._portraits[id_]) > THRESHOLD}

    def shortlist(self, portrait: Portrait) -> list[int]:
        """The portraits that share enough weight with this one to be worth measuring."""
        starts = np.searchsorted(self._terms, portrait.terms)
        lengths = np.searchsorted(self._terms, portrait.terms, side="right") - starts
        widest_first = np.argsort(-lengths)
        asked = widest_first[np.cumsum(portrait.weights[widest_first]) > UNASKED_SHARE]
        postings = [
            self._holders[start : start + length] for start, length in zip(starts[asked], lengths[asked], strict=True)
        ]
        holders, places = np.unique(np.concatenate(postings), return_inverse=True)
        shared = np.bincount(places, np.repeat(portrait.weights[asked], lengths[asked]), len(holders))
        return [self._ids[holder] for holder in holders[shared + UNASKED_SHARE >= LEAST_SHARE].tolist()]
