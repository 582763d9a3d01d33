"""Find blocks of equal words that two texts, `a` and `b`, share in any order.

As in `difflib`, the longest common block is kept, then the longest in what is left of `a`, and so on. Unlike there,
each remainder of `a` is tried against the whole of `b`, so moved text is found. Ties go to the earliest in `a`, then in
`b`. In Chinese, each character is a word.
"""

import heapq
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.matching.automaton import SuffixAutomaton
from detection.text.analysed import Hashes
from detection.text.hashing import HASHED
from index.hash_table import HashTable
from index.ranges import Indexes, distinct

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# With fewer words than this in both texts, running the automaton on all of them is quicker than filtering by shingles.
_WORTH_SIEVING = 300


class Run(NamedTuple):
    """Equal words, by their numbers in the two texts."""

    first: int
    source_first: int
    length: int


class MinimumBlock(NamedTuple):
    """The shortest block, in words and in Chinese characters. In mixed text, half of each is enough, for example."""

    words: int
    characters: int


class BlockFinder:
    """Finds the blocks of one text `a` in any number of others."""

    def __init__(self, forms: Hashes, shortest: MinimumBlock) -> None:
        self._forms, self._shortest = forms, shortest
        self._width = min(shortest)
        shingles = _shingles(forms, self._width)
        self._order = shingles.argsort()
        self._shingles = HashTable(shingles[self._order])

    def runs(self, source_forms: Hashes) -> list[Run]:
        """The blocks, in the order of `a`.

        A shingle is a few words in a row. Only words in a shingle that both texts have can be in a block, so the rest
        are dropped first.
        """
        theirs = _shingles(source_forms, self._width)
        shared = self._shingles.firsts(theirs)[0]
        if not len(shared):
            return []
        ours = self._order[self._shingles.pairs(distinct(theirs[shared]))[1]]
        a, a_places = _covered(self._forms, ours, self._width, separator=-1)
        b, b_places = _covered(source_forms, shared, self._width, separator=-2)
        return [Run(a_places[first], b_places[other], length) for first, other, length in _runs(a, b, self._shortest)]


def find_runs(forms: Hashes, source_forms: Hashes, shortest: MinimumBlock) -> list[Run]:
    if len(forms) + len(source_forms) >= _WORTH_SIEVING:
        return BlockFinder(forms, shortest).runs(source_forms)
    return _runs(forms.tolist(), source_forms.tolist(), shortest)


def _shingles(forms: Hashes, width: int) -> NDArray[np.uint64]:
    count = max(len(forms) - width + 1, 0)
    shingles = np.zeros(count, np.uint64)
    for offset in range(width):
        shingles = shingles * _MULTIPLIER + forms[offset : offset + count]
    return shingles


def _covered(forms: Hashes, firsts: Indexes, width: int, separator: int) -> tuple[list[int], list[int]]:
    """The words that the shingles cover, with a separator in place of each gap, and each word's original position."""
    kept, is_shown = np.zeros((2, len(forms) + 1), np.bool_)
    for offset in range(width):
        kept[firsts + offset] = True
    is_shown[firsts + width] = True
    (places,) = (kept | is_shown)[:-1].nonzero()
    return np.where(kept[places], forms[places].astype(np.int64), separator).tolist(), places.tolist()


def _runs(a: list[int], b: list[int], shortest: MinimumBlock) -> list[Run]:
    sizes = [0, *accumulate(shortest.characters if form >= HASHED else shortest.words for form in a)]
    least = shortest.words * shortest.characters
    if a == b:
        return [Run(0, 0, len(a))] if sizes[-1] >= least else []
    automaton = SuffixAutomaton(b)
    chosen = _longest_first(list(automaton.maximal_matches(a)), sizes, least)
    return [Run(start, automaton.earliest(a[start:end]), end - start) for start, end in sorted(chosen)]


def _longest_first(matches: list[tuple[int, int]], sizes: list[int], least: int) -> Iterator[tuple[int, int]]:
    """Choose the blocks, longest first. A chosen block is no shorter than the next, so it can only clip its ends."""
    queue = [(sizes[start] - sizes[end], start, end) for start, end in matches if sizes[end] - sizes[start] >= least]
    heapq.heapify(queue)
    taken: list[tuple[int, int] | None] = [None] * len(sizes)
    while queue:
        _, start, end = heapq.heappop(queue)
        at_start, at_end = taken[start], taken[end - 1]
        if not at_start and not at_end:
            taken[start:end] = [(start, end)] * (end - start)
            yield start, end
            continue
        start, end = at_start[1] if at_start else start, at_end[0] if at_end else end
        if sizes[end] - sizes[start] >= least:
            heapq.heappush(queue, (sizes[start] - sizes[end], start, end))
