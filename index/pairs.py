"""A hash and a value as one number, so that sorting gathers the values of each hash."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from index.ranges import Indexes, firsts_of_runs, spread
from index.records import Hashes

Pairs = NDArray[np.uint64]
"""`hash << 32 | value`."""


def join(hashes: ArrayLike, values: ArrayLike) -> Pairs:
    """Hashes and values as pairs. A negative value wraps round, and `split` restores it."""
    pairs: Pairs = np.asarray(hashes).astype(np.uint64) << np.uint64(32) | np.asarray(values).astype(np.uint32)
    return pairs


def numbered(groups: Sequence[Hashes], first: int) -> Pairs:
    """Each group's hashes, paired with the group's number. The numbers begin at `first`."""
    numbers = np.arange(first, first + len(groups)).repeat([*map(len, groups)])
    return join(np.concatenate([np.empty(0, np.uint32), *groups]), numbers)


def split(pairs: Pairs) -> tuple[Hashes, NDArray[np.int32]]:
    return (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.int32)


def ranges_of(pairs: Pairs, hashes: Hashes, least_value: int = 0) -> tuple[Indexes, Indexes]:
    """Where each hash's pairs begin among the sorted ones, and how many they are."""
    lowest = hashes.astype(np.uint64) << 32
    starts = pairs.searchsorted(lowest | least_value)
    return starts, pairs.searchsorted(lowest | 2**32 - 1, "right") - starts


def heavy_values(
    pairs: Pairs, starts: Indexes, lengths: Indexes, weights: Indexes, least_weight: int, least_ranges: int = 1
) -> tuple[Indexes, Indexes]:
    """The values that stand in enough of these ranges of pairs, with enough of their weights, and those sums."""
    weighted = (pairs.take(spread(starts, lengths)[1]) << 32).view(np.int64)
    weighted |= weights.repeat(lengths)
    weighted.sort()
    values = weighted >> 32
    edges = np.append(firsts_of_runs(values).nonzero()[0], len(values))
    before = np.append(0, (weighted & 2**32 - 1).cumsum()).take(edges)
    (enough,) = (before[1:] - before[:-1] >= least_weight).nonzero()
    enough = enough[edges[enough + 1] - edges[enough] >= least_ranges]
    return values[edges[enough]], before[enough + 1] - before[enough]
