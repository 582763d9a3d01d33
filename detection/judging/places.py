"""Find, in a new version of a work, the text that an examiner saw in an earlier one.

A place is a range of letters within one sentence, and the sentence is identified by its hash. If a sentence occurs more
than once, its neighbours tell which one is meant. This module has its own rule for cutting sentences. That rule must
never change, because places are stored.
"""

import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

_SENTENCE_END = re.compile(r"[.!?。！？]|\n\s*\n")
_START, _END = "start", "end"


class Place(NamedTuple):
    sentence: str
    first: int
    stop: int
    """Both ends count letters and digits from the sentence's beginning."""
    was_alone: bool
    """The text had this sentence only once."""
    landmarks: tuple[tuple[int, str], ...]
    """Nearby sentences that the text had only once, each as its distance in sentences and its hash."""


class Sentences:
    """One version's text. Its letters and digits are numbered, so that spacing and punctuation change nothing."""

    def __init__(self, text: str) -> None:
        self._offsets = [offset for offset, sign in enumerate(text) if sign.isalnum()]
        self.letter_count = len(self._offsets)
        ends = (bisect_left(self._offsets, found.start()) for found in _SENTENCE_END.finditer(text))
        edges = sorted({0, *ends, self.letter_count})
        letters = "".join(filter(str.isalnum, text))
        # The text's two ends are landmarks too, as sentences without letters.
        self._hashes = [_START, *(_hash(letters[first:stop]) for first, stop in pairwise(edges)), _END]
        self._edges = [0, *edges, self.letter_count]
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(self._hashes):
            self._numbers[sentence].append(number)
        self._alone = sorted(numbers[0] for numbers in self._numbers.values() if len(numbers) == 1)

    def letters(self, start: int, end: int) -> slice:
        """The numbers of the letters between two offsets."""
        return slice(bisect_left(self._offsets, start), bisect_left(self._offsets, end))

    def places(self, spans: Iterable[Sequence[int]]) -> list[Place]:
        stretches = [
            (number, max(letters.start, self._edges[number]), min(letters.stop, self._edges[number + 1]))
            for letters in (self.letters(span[0], span[1]) for span in spans)
            if letters.start < letters.stop
            for number in range(bisect_right(self._edges, letters.start) - 1, bisect_left(self._edges, letters.stop))
        ]
        # A later version may repeat all of these sentences. Then only those outside them tell the two places apart.
        outside = sorted(set(self._alone) - {number for number, *_ in stretches})
        return [
            Place(
                self._hashes[number],
                first - self._edges[number],
                stop - self._edges[number],
                len(self._numbers[self._hashes[number]]) == 1,
                tuple(sorted({*self._neighbours(number, self._alone), *self._neighbours(number, outside)})),
            )
            for number, first, stop in stretches
        ]

    def find(self, place: Place) -> slice | None:
        """The letters at which the place now stands, or None. A place is never found in two positions."""
        candidates = self._numbers.get(place.sentence, [])

        def agreement(number: int) -> int:
            near = ((number + distance, sentence) for distance, sentence in place.landmarks)
            return sum(0 <= at < len(self._hashes) and self._hashes[at] == sentence for at, sentence in near)

        best = max(candidates, key=agreement, default=None)
        if best is None or not (agreement(best) or (place.was_alone and len(candidates) == 1)):
            return None
        return slice(self._edges[best] + place.first, self._edges[best] + place.stop)

    def _neighbours(self, number: int, among: Sequence[int]) -> list[tuple[int, str]]:
        nearest = among[bisect_left(among, number) - 1], among[bisect_right(among, number)]
        return [(other - number, self._hashes[other]) for other in nearest]


def _hash(letters: str) -> str:
    return hashlib.sha256(letters.casefold().encode()).hexdigest()[:16]
