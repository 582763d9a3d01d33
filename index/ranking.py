"""Rank documents for queries, from the postings of their keys."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from index.pairs import Pairs, heavy_values, ranges_of
from index.ranges import Indexes, distinct
from index.records import Hit, Query

Owners = Callable[[list[int]], Mapping[int, int]]
"""Gives the document of each of these parts that counts."""


def rank(queries: Sequence[Query], postings: Pairs, owners: Owners, top: int) -> list[list[Hit]]:
    """Each query's best documents, each at its best part. `postings` are sorted (key, part) pairs.

    Owners are asked for in rounds, the best parts first, since one round is nearly always enough.
    """
    rankings = [_Ranking(query, postings, top) for query in queries]
    while asked := [(ranking, parts) for ranking in rankings if len(parts := ranking.next_parts())]:
        owner_of = owners(distinct(np.concatenate([parts for _, parts in asked])).tolist())
        for ranking, parts in asked:
            ranking.take([*map(owner_of.get, parts.tolist())])
    return [ranking.hits() for ranking in rankings]


class _Ranking:
    def __init__(self, query: Query, postings: Pairs, top: int) -> None:
        ranges = ranges_of(postings, query.keys)
        parts, scores = heavy_values(postings, *ranges, query.weights, query.least_score, query.least_keys)
        order = (-scores).argsort()
        self._parts, self._negated = parts[order], -scores[order]
        self._top, self._taken = top, 0
        self._best: dict[int, int] = {}

    def next_parts(self) -> Indexes:
        """The next best parts, with all that tie with the last. None once there are enough documents."""
        if len(self._best) >= self._top or self._taken == len(self._parts):
            return self._parts[:0]
        last = self._negated[min(2 * self._taken + self._top, len(self._parts)) - 1]
        return self._parts[self._taken : self._negated.searchsorted(last, "right")]

    def take(self, owners: Sequence[int | None]) -> None:
        for owner, negated in zip(owners, self._negated[self._taken : self._taken + len(owners)].tolist(), strict=True):
            if owner is not None:
                self._best.setdefault(owner, negated)
        self._taken += len(owners)

    def hits(self) -> list[Hit]:
        best = sorted(zip(self._best.values(), self._best, strict=True))[: self._top]
        return [Hit(id_, -negated) for negated, id_ in best]
