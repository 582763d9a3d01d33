"""Array operations on many ranges at once."""

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.int64]
Weights = NDArray[np.float64]


def spread(firsts: Indexes, counts: Indexes) -> tuple[Indexes, Indexes]:
    """All the ranges laid end to end: for each element, which range it is from, and its value."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (firsts - counts.cumsum() + counts)[owners]


def look_up(keys: NDArray[np.uint32], wanted: NDArray[np.uint32]) -> tuple[Indexes, Indexes]:
    """Every pair of a place in `wanted` and a place in the sorted `keys` that hold the same value."""
    firsts = keys.searchsorted(wanted)
    return spread(firsts, keys.searchsorted(wanted, "right") - firsts)


def firsts_of_runs(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """True where a value differs from the one before it."""
    firsts = np.ones(len(values), np.bool_)
    firsts[1:] = values[1:] != values[:-1]
    return firsts


def distinct(values: Indexes) -> Indexes:
    ordered = np.sort(values)
    return ordered[firsts_of_runs(ordered)]


def sums_before(values: NDArray[np.number], groups: Indexes) -> Weights:
    """For each value, the sum of the earlier ones of its group. A group's members are neighbours."""
    before = values.cumsum(dtype=np.float64) - values
    firsts = firsts_of_runs(groups)
    return np.asarray(before - before[firsts][firsts.cumsum() - 1])
