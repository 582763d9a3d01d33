"""The `units` method (Neo-Luo): each short unit takes the most similar one that a MinHash LSH Forest offers."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from datasketch import MinHash, MinHashLSHForest

from detection.matching.passages import Match
from detection.matching.units import Unit, elements, units_of
from detection.text.analysed import AnalysedText
from index.ranges import Indexes

PERMUTATIONS = 128
CANDIDATES = 5
# The write-up names no threshold. Lower finds more, and flags more unrelated texts.
LEAST_SIMILARITY = 0.4


class UnitsMethod:
    def __init__(self, document: AnalysedText, least_characters: int) -> None:
        self._document, self._least_characters = document, least_characters
        self._units = units_of(document, least_characters)
        self._sketches = _sketches(elements(document, unit) for unit in self._units)

    def matches(self, source: AnalysedText, near: Indexes | None) -> list[Match]:
        by_elements: dict[frozenset[int], Unit] = {}  # the first of equal units stands for them all
        for unit in units_of(source, self._least_characters):
            by_elements.setdefault(elements(source, unit), unit)
        theirs, their_sketches = list(by_elements.values()), _sketches(by_elements)
        forest = MinHashLSHForest(PERMUTATIONS)
        for number, sketch in enumerate(their_sketches):
            forest.add(number, sketch)
        forest.index()
        matches: list[Match] = []
        for unit, sketch in zip(self._units, self._sketches, strict=True):
            offered = {at: sketch.jaccard(their_sketches[at]) for at in sorted(forest.query(sketch, CANDIDATES))}
            if offered and offered[best := max(offered, key=offered.__getitem__)] >= LEAST_SIMILARITY:
                matches += unit_matches(self._document, unit, theirs[best], float(offered[best]))
        return matches


def unit_matches(document: AnalysedText, unit: Unit, source_unit: Unit, similarity: float) -> Iterator[Match]:
    """A match for each sentence that the unit has words of."""
    low, high = document.sentence_words.searchsorted((unit.first + 1, unit.stop))
    for first, stop in pairwise([unit.first, *document.sentence_words[low:high].tolist(), unit.stop]):
        yield Match(first, stop, *source_unit, similarity)


def _sketches(sets: Iterable[frozenset[int]]) -> list[Any]:
    return list(MinHash.bulk(([form.to_bytes(4) for form in forms] for forms in sets), num_perm=PERMUTATIONS))
