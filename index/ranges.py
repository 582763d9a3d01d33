"""Array operations on many ranges at once."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Integer = TypeVar("Integer", bound=np.integer)
Indexes = NDArray[np.int64]
Weights = NDArray[np.float64]


def spread(firsts: NDArray[np.integer], counts: NDArray[np.integer]) -> tuple[Indexes, Indexes]:
    """All the ranges laid end to end: for each element, which range it is from, and its value."""
    owners = np.arange(len(counts)).repeat(counts)
    values = np.arange(len(owners))
    values += (firsts - counts.cumsum() + counts).take(owners)
    return owners, values


def firsts_of_runs(values: NDArray[np.integer]) -> NDArray[np.bool_]:
    """True where a value differs from the one before it."""
    firsts = np.empty(len(values), np.bool_)
    firsts[:1], firsts[1:] = True, values[1:] != values[:-1]
    return firsts


def distinct(values: NDArray[Integer]) -> NDArray[Integer]:
    """As `np.unique`, which takes several times as long."""
    ordered = np.sort(values)
    return ordered[firsts_of_runs(ordered)]


def is_among(values: NDArray[np.integer], ordered: NDArray[np.integer]) -> NDArray[np.bool_]:
    """As `np.isin`, for a sorted array that is not empty."""
    return np.asarray(ordered.take(ordered.searchsorted(values), mode="clip") == values)


def sums_before(values: NDArray[np.number], groups: Indexes) -> Weights:
    """For each value, the sum of the earlier ones of its group. A group's members are neighbours."""
    before = values.cumsum(dtype=np.float64) - values
    firsts = firsts_of_runs(groups)
    return np.asarray(before - before[firsts][firsts.cumsum() - 1])
