"""The document under check, with what is worked out once for it however many sources it meets."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.reading import Reading
from detection.report.quotations import find_quotations
from detection.report.sections import find_sections
from detection.report.verdicts import Zone
from detection.source import Source
from detection.text.analysed import Analysed
from detection.text.paragraphs import paragraph_starts
from detection.text.spans import Span

# By code point. The last entry stands for all that lie beyond it: within a word, those are rare Chinese characters.
_IS_ALPHANUMERIC = np.append(np.strings.isalnum(np.arange(0x10000, dtype="<u4").view("<U1")), True)


@dataclass(frozen=True, eq=False)
class Document:
    name: str
    url: str
    """Its absolute path, as the library would know it."""
    reading: Reading
    analysed: Analysed
    _matchers: dict[MatchOptions, Matcher] = field(default_factory=dict, init=False, repr=False)

    def matcher(self, options: MatchOptions) -> Matcher:
        if options not in self._matchers:
            self._matchers[options] = Matcher(self.analysed, options)
        return self._matchers[options]

    def as_source(self) -> Source:
        return Source(self.url, self.analysed, self.reading.title or self.name, page_starts=self.reading.page_starts)

    @cached_property
    def sections(self) -> tuple[Zone, ...]:
        """The bibliographies and tables of contents, in order."""
        return find_sections(self.reading.text)

    @property
    def unjudged(self) -> tuple[Span, ...]:
        """The parts that the shares leave out, and that therefore need no search."""
        return tuple(Span(start, end) for start, end, _ in self.sections)

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        """The sections and the quotations outside them: in order, and never overlapping."""
        quotations = [
            Zone(start, end, "quoted")
            for start, end in find_quotations(self.analysed, self.reading.block_quotes)
            if not any(section.start < end and start < section.end for section in self.sections)
        ]
        return tuple(sorted([*self.sections, *quotations]))

    @cached_property
    def counted_before(self) -> NDArray[np.int32]:
        """(characters + 1,): how many characters count before each offset.

        Letters and digits count, so that spacing, punctuation and the file's format change nothing.
        Those that are hidden, unjudged or outside any word do not.
        """
        text = self.reading.text
        edges = np.zeros(len(text) + 1, np.int8)
        edges[self.analysed.starts] += 1
        edges[self.analysed.ends] -= 1
        in_word = np.cumsum(edges[:-1], dtype=np.int8) > 0
        counts = in_word & _IS_ALPHANUMERIC.take(
            np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4"), mode="clip"
        )
        for start, end in [*self.unjudged, *((flag.start, flag.end) for flag in self.reading.flags)]:
            counts[start:end] = False
        before = np.zeros(len(text) + 1, np.int32)
        np.cumsum(counts, out=before[1:])
        return before

    def counted(self, start: int, end: int) -> int:
        return int(self.counted_before[end] - self.counted_before[start])

    def parts_paragraphs(self, start: int, end: int) -> bool:
        """Whether a paragraph begins after `start`, and no later than `end`."""
        return bisect_right(self._paragraph_starts, start) < bisect_right(self._paragraph_starts, end)

    @cached_property
    def _paragraph_starts(self) -> list[int]:
        return paragraph_starts(self.reading.text)
