"""The document under check."""

import os
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from detection.analysis.analyser import analyse
from detection.messages import Message, about
from detection.readers import read_file
from detection.readers.errors import UnreadableError
from detection.source import Source
from detection.structure.quotations import find_quotations
from detection.structure.sections import find_sections
from detection.text.analysed import AnalysedText
from detection.text.extracted import ExtractedText
from detection.text.paragraphs import paragraph_starts
from detection.text.spans import Span
from detection.verdicts import Region

# By code point. The last entry stands for all that lie beyond it: within a word, those are rare Chinese characters.
_IS_ALPHANUMERIC = np.append(np.strings.isalnum(np.arange(0x10000, dtype="<u4").view("<U1")), True)


@dataclass(frozen=True, eq=False)
class Document:
    """A file that has been read and analysed. Its structure is worked out once, however many sources it meets."""

    name: str
    url: str
    """Its absolute path, as the library would know it."""
    extracted: ExtractedText
    analysed: AnalysedText

    @classmethod
    def read(cls, path: Path | str) -> Self:
        """Read and analyse a file. Raises `UnreadableError`."""
        return cls.of(read_file(path), Path(path).name, os.path.realpath(path))

    @classmethod
    def of(cls, extracted: ExtractedText, name: str, url: str) -> Self:
        analysed = analyse(extracted.text, extracted.hidden)
        if not analysed.language:
            raise UnreadableError(about(url, Message("no_words")), "no_text")
        return cls(name, url, extracted, analysed)

    def as_source(self) -> Source:
        return Source(
            self.url, self.analysed, self.extracted.title or self.name, page_starts=self.extracted.page_starts
        )

    @cached_property
    def sections(self) -> tuple[Region, ...]:
        """The bibliographies and tables of contents, in order."""
        return find_sections(self.extracted.text)

    @property
    def unjudged(self) -> tuple[Span, ...]:
        """The parts that the shares leave out, and that therefore need no search."""
        return tuple(Span(start, end) for start, end, _ in self.sections)

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        """The sections and the quotations outside them: in order, and never overlapping."""
        quotations = [
            Region(start, end, "quoted")
            for start, end in find_quotations(self.analysed, self.extracted.block_quotes)
            if not any(section.start < end and start < section.end for section in self.sections)
        ]
        return tuple(sorted([*self.sections, *quotations]))

    @cached_property
    def counted_before(self) -> NDArray[np.int32]:
        """(characters + 1,): how many characters count before each offset.

        Letters and digits count, so that spacing, punctuation and the file's format change nothing.
        Those that are hidden, unjudged or outside any word do not.
        """
        text = self.extracted.text
        edges = np.zeros(len(text) + 1, np.int8)
        edges[self.analysed.starts] += 1
        edges[self.analysed.ends] -= 1
        in_word = np.cumsum(edges[:-1], dtype=np.int8) > 0
        counts = in_word & _IS_ALPHANUMERIC.take(
            np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4"), mode="clip"
        )
        for start, end in [*self.unjudged, *self.extracted.hidden]:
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
        return paragraph_starts(self.extracted.text)
