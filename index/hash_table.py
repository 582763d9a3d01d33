"""A table for looking many hashes up at once."""

from typing import Generic

import numpy as np
from numpy.typing import NDArray

from index.ranges import Indexes, Integer, firsts_of_runs, spread

_NOBODY, _SEVERAL = -1, -2


class HashTable(Generic[Integer]):
    """Where evenly spread hashes stand in a sorted array, which may repeat them.

    A binary search misses the processor's cache at every step. Here most hashes have a slot to themselves, and most
    that are absent meet an empty one.
    """

    def __init__(self, ordered: NDArray[Integer]) -> None:
        self._bounds = np.append(np.flatnonzero(firsts_of_runs(ordered)), len(ordered))
        self._hashes = ordered[self._bounds[:-1]]
        self._mask = (8 << len(self._hashes).bit_length()) - 1
        slots, numbers = self._slots(self._hashes), np.arange(len(self._hashes))
        self._numbers = np.full(self._mask + 1, _NOBODY, np.int32)
        self._numbers[slots] = numbers
        self._numbers[slots[self._numbers[slots] != numbers]] = _SEVERAL

    def firsts(self, wanted: NDArray[Integer]) -> tuple[Indexes, Indexes]:
        """The places in `wanted` of the hashes that are here, and the first place of each in the array."""
        found, numbers = self._find(wanted)
        return found, self._bounds[numbers]

    def pairs(self, wanted: NDArray[Integer]) -> tuple[Indexes, Indexes]:
        """Every pair of a place in `wanted` and a place in the array that hold the same hash."""
        found, numbers = self._find(wanted)
        owners, places = spread(self._bounds[numbers], self._bounds[numbers + 1] - self._bounds[numbers])
        return found[owners], places

    def _find(self, wanted: NDArray[Integer]) -> tuple[Indexes, Indexes]:
        numbers = self._numbers.take(self._slots(wanted))
        (found,) = (numbers != _NOBODY).nonzero()
        numbers, wanted = numbers[found].astype(np.int64), wanted[found]
        (shared,) = (numbers == _SEVERAL).nonzero()
        numbers[shared] = self._hashes.searchsorted(wanted[shared], "right") - 1
        is_equal = self._hashes[numbers] == wanted
        return found[is_equal], numbers[is_equal]

    def _slots(self, hashes: NDArray[Integer]) -> Indexes:
        return hashes.astype(np.int64) & self._mask
