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
"""Two works that share a text are a pair of copies, however small the class."""
FEWEST_LETTERS = 20


@dataclass(frozen=True)
class Cohort:
    """The other works of the batch and of the collection."""

    work_at: Mapping[str, str] = field(default_factory=dict)
    """For each of their files and versions, by address, a name for the work."""
    unmatched: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    """For the files of a large class that were not matched, the text that they hold like many others."""
    picture_holders: Mapping[int, Collection[str]] = field(default_factory=dict)
    """For each of the work's pictures, the files of a large class whose keys say that they have it."""
    properties: Mapping[str, Properties] = field(default_factory=dict)
    """Of the files of a large class."""

    @property
    def size(self) -> int:
        return len(set(self.work_at.values())) + 1

    @property
    def majority(self) -> int:
        """How many works are most of the class."""
        return max(FEWEST_WORKS, self.size // 2 + 1)

    def works_at(self, urls: Iterable[str]) -> set[str]:
        return {self.work_at[url] for url in urls if url in self.work_at}


class CommonText(NamedTuple):
    start: int
    end: int
    works: int
    """How many hold it, the checked one included."""
    of: int


def common_text(document: Document, findings: Iterable[Finding], cohort: Cohort) -> list[CommonText]:
    """The judged text that over half of the class holds: in order, and never overlapping."""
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
    """The spans that so many works hold, with the checked one, each with the number that hold most of it."""
    steps: defaultdict[int, int] = defaultdict(int)
    for start, end in (span for spans in works for span in spans):
        steps[start] += 1
        steps[end] -= 1
    offsets = sorted(steps)
    counted = zip(pairwise(offsets), accumulate(steps[offset] for offset in offsets), strict=False)
    held = [(start, end, others + 1) for (start, end), others in counted if others + 1 >= least]
    for span in merged(Span(start, end) for start, end, _ in held):
        yield span, max(overlapping(span, held), key=lambda piece: piece[1] - piece[0])[2]
