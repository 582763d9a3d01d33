"""A work's class, and the text that most of the class shares."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from detection.document import Document
from detection.judging.findings import Finding
from detection.text.extracted import Properties
from detection.text.spans import Span, merged, overlapping, without

FEWEST_WORKS = 3
"""Text is never common to a class unless this many works have it. In only two works, it is a copy."""
FEWEST_LETTERS = 20


@dataclass(frozen=True)
class Cohort:
    """The work's classmates: the other works that are checked with it, and those that are stored in its collection."""

    work_at: Mapping[str, str] = field(default_factory=dict)
    """Maps the address of each of their files and versions to a name for the work that it belongs to."""
    unmatched: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    """In a large class, not every file is matched. For each of the rest, the widely shared text that it has."""
    picture_holders: Mapping[int, Collection[str]] = field(default_factory=dict)
    """For each of the work's pictures, the files of a large class that have it, to judge by their keys alone."""
    properties: Mapping[str, Properties] = field(default_factory=dict)
    """The file properties of a large class's files, by address."""

    @property
    def size(self) -> int:
        return len(set(self.work_at.values())) + 1

    @property
    def majority(self) -> int:
        """The smallest number of works that counts as most of the class."""
        return max(FEWEST_WORKS, self.size // 2 + 1)

    def works_at(self, urls: Iterable[str]) -> set[str]:
        return {self.work_at[url] for url in urls if url in self.work_at}


class CommonText(NamedTuple):
    """A span of the work that `works` works have, in a class `of` so many."""

    start: int
    end: int
    works: int
    """The checked work is included."""
    of: int


def common_text(document: Document, findings: Iterable[Finding], cohort: Cohort) -> list[CommonText]:
    """The judged text that over half of the class has. The spans are in order and never overlap."""
    text, size = document.extracted.text, cohort.size
    by_work: defaultdict[str, list[Span]] = defaultdict(list)
    outline = document.outline
    given = (
        [*document.unjudged, *outline.captions, *(Span(*one[:2]) for one in outline.bare_headings)] if size > 2 else []
    )
    for finding in findings if size >= FEWEST_WORKS else ():
        spans = [Span(*one[:2]) for passage in finding.passages if not passage.by_meaning for one in passage.sentences]
        if finding.standing == "template":
            given += spans
        elif finding.standing == "ordinary" and finding.source.url in cohort.work_at:
            by_work[cohort.work_at[finding.source.url]] += spans
    for url in cohort.unmatched.keys() & cohort.work_at.keys():
        by_work[cohort.work_at[url]] += cohort.unmatched[url]
    holes = merged(given)
    return [
        CommonText(end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip()), works, size)
        for span, works in _held_by(cohort.majority, [merged(spans, text) for spans in by_work.values()])
        for start, end in without(span, holes)
        if document.counted(start, end) >= FEWEST_LETTERS
    ]


def _held_by(least: int, works: Iterable[Iterable[Span]]) -> Iterator[tuple[Span, int]]:
    """The spans that at least `least` works have, counting the checked one, each with its number of works.

    If that number varies within a span, the number for its longest piece is given.
    """
    steps: defaultdict[int, int] = defaultdict(int)
    for start, end in (span for spans in works for span in spans):
        steps[start] += 1
        steps[end] -= 1
    offsets = sorted(steps)
    counted = zip(pairwise(offsets), accumulate(steps[offset] for offset in offsets), strict=False)
    held = [(start, end, others + 1) for (start, end), others in counted if others + 1 >= least]
    for span in merged(Span(start, end) for start, end, _ in held):
        yield span, max(overlapping(span, held), key=lambda piece: piece[1] - piece[0])[2]
