"""Score documents for queries, from the postings of their keys."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.records import Hit, Query
from index.sqlite.segments import Pairs, join, spread

Numbers = NDArray[np.int64]


def score_parts(query: Query, postings: Pairs) -> tuple[Numbers, Numbers]:
    """The parts that reach the query's floors, and their scores. `postings` are sorted (key, part) pairs."""
    starts = np.searchsorted(postings, join(query.keys, 0))
    lengths = np.searchsorted(postings, join(query.keys, -1), side="right") - starts
    holders = postings[spread(starts, lengths)].astype(np.uint32)  # one entry for each key that a part holds
    parts, part_of_holder, keys_held = np.unique(holders, return_inverse=True, return_counts=True)
    scores = np.bincount(part_of_holder, np.repeat(query.weights, lengths), len(parts)).astype(np.int64)
    enough = (keys_held >= query.least_keys) & (scores >= query.least_score)
    return parts[enough].astype(np.int64), scores[enough]


def best_documents(owners: Sequence[int | None], scores: Numbers, top: int) -> list[Hit]:
    """Each document at its best part. A part of an older version has no owner."""
    best: dict[int, int] = {}
    for owner, score in zip(owners, scores.tolist(), strict=True):
        if owner is not None and score > best.get(owner, 0):
            best[owner] = score
    return sorted(map(Hit._make, best.items()), key=lambda hit: (-hit.score, hit.id))[:top]
