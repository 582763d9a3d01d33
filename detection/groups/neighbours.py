"""Find every portrait similar to a given one, without looking at the rest."""

from collections.abc import Iterable, Mapping

import numpy as np

from detection.groups.portraits import LARGEST, Portrait, agreement, similarity
from index.pairs import heavy_values, numbered, ranges_of

THRESHOLD = 0.55
"""The similarity that a member must pass. Lower gathers heavier rewritings, and then mere reports of one event."""

# Similarity is concave in the weights, so two portraits agree no more than if all that they share were one term.
# Hence one must share at least this much of its weight with another to pass the threshold.
_SHARES = np.linspace(0.001, 1, 1000)
LEAST_SHARE = float(_SHARES[agreement(_SHARES, 1) < THRESHOLD][-1])
UNASKED_SHARE = LEAST_SHARE / 2
"""The weight of the most widely held terms, which are taken as shared unseen. More reads less and measures more."""
INDEXED_AT_ONCE = 5000
_WHOLE = 2**24


class Neighbours:
    """An inverted index of the portraits of some documents, or of all. It takes eight bytes for each term of each."""

    def __init__(self, portraits: Mapping[int, Portrait], documents: Iterable[int] | None = None) -> None:
        self._portraits = portraits
        self._ids = list(portraits if documents is None else documents)
        postings, filled = np.empty(LARGEST * len(self._ids), np.uint64), 0
        for first in range(0, len(self._ids), INDEXED_AT_ONCE):
            terms = [portraits[id_].terms for id_ in self._ids[first : first + INDEXED_AT_ONCE]]
            pairs = numbered(terms, first)
            postings[filled : filled + len(pairs)] = pairs
            filled += len(pairs)
        self._postings = postings[:filled]
        self._postings.sort()

    def of(self, portrait: Portrait, first: int = 0) -> set[int]:
        """The similar ones among the documents from the `first` place on."""
        shortlist = self.shortlist(portrait, first)
        return {id_ for id_ in shortlist if similarity(portrait, self._portraits[id_]) > THRESHOLD}

    def shortlist(self, portrait: Portrait, first: int = 0) -> list[int]:
        """The portraits that share enough weight with this one to be worth measuring."""
        starts, holders = ranges_of(self._postings, portrait.terms, first)
        dearest_first = (portrait.weights / np.maximum(holders, 1)).argsort()
        unasked = portrait.weights[dearest_first].cumsum()
        count = int(unasked.searchsorted(UNASKED_SHARE, "right"))
        asked, least = dearest_first[count:], LEAST_SHARE - (float(unasked[count - 1]) if count else 0)
        weights = (portrait.weights[asked] * _WHOLE).astype(np.int64) + 1
        places, _ = heavy_values(self._postings, starts[asked], holders[asked], weights, int(least * _WHOLE))
        return [self._ids[place] for place in places.tolist()]
