"""The document under check."""

import hashlib
import os
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import Self

import numpy as np
from numpy.typing import NDArray

from detection.analysis.analyser import analyse
from detection.analysis.evasion import garbled_pages
from detection.messages import Message, about
from detection.progress import ProgressCallback
from detection.readers.errors import UnreadableError
from detection.readers.isolation import read_isolated
from detection.source import Source
from detection.structure.outline import Outline
from detection.structure.title_pages import useful_title
from detection.text.analysed import AnalysedText
from detection.text.extracted import ExtractedText, joined_places
from detection.text.spans import Span, overlapping, without
from detection.verdicts import Region
from index.records import Provenance

# By code point. The last entry stands for all that lie beyond it: within a word, those are rare Chinese characters.
_IS_ALPHANUMERIC = np.append(np.strings.isalnum(np.arange(0x10000, dtype="<u4").view("<U1")), True)


@dataclass(frozen=True, eq=False)
class Document:
    """A file, or the files of one work, read and analysed. Its structure is worked out once for all its sources."""

    name: str
    url: str
    """Its absolute path, as the library would know it."""
    extracted: ExtractedText
    analysed: AnalysedText
    provenance: Provenance = Provenance()
    sha256: str = ""
    """Of the file's bytes."""
    handed_in: str = ""
    """When, in any form that sorts, if that is known. It tells an author's versions apart."""
    former_url: str = ""
    """Where it lay when it was kept, if its class has moved since."""
    parts: tuple["Document", ...] = ()
    """The files that the text was joined from, if the work has several."""
    part_names: tuple[str, ...] = ()
    """Their paths within the work."""
    copies: tuple["Document", ...] = ()
    """The work's files that are not checked: the same text in another format, or an earlier attempt."""
    dressed_prose: tuple[Span, ...] = ()
    """Copied sentences that stand in a bibliography or in the contents, and are judged all the same."""

    @classmethod
    def read(cls, path: Path | str, progress: ProgressCallback = lambda _: None) -> Self:
        """Read and analyse a file. Raises `UnreadableError`."""
        name, url = Path(path).name, os.path.realpath(path)
        document = cls.of(read_isolated(Path(path), progress), name, url)
        if not document.extracted.recognised and (
            pages := garbled_pages(document.analysed, document.extracted.page_starts)
        ):
            document = cls.of(read_isolated(Path(path), progress, pages), name, url)
        return replace(document, sha256=file_hash(Path(path)))

    @classmethod
    def of(cls, extracted: ExtractedText, name: str, url: str, stored: AnalysedText | None = None) -> Self:
        """The text, analysed unless its analysis is `stored`."""
        text, hidden = extracted.text, extracted.hidden
        analysed = replace(stored, hidden=hidden) if stored else analyse(text, hidden, programs=extracted.programs)
        if not analysed.language:
            raise UnreadableError(about(url, Message("no_words")), "no_text")
        # OCR mixes up look-alike letters by itself.
        flags = tuple(flag for flag in analysed.flags if not overlapping((flag.start, flag.end), extracted.recognised))
        return cls(name, url, extracted, replace(analysed, flags=flags))

    @property
    def checked_files(self) -> tuple["Document", ...]:
        return self.parts or (self,)

    @property
    def files(self) -> tuple["Document", ...]:
        return (*self.checked_files, *self.copies)

    @cached_property
    def language(self) -> str:
        """The main language of its prose. A long listing does not make a work English."""
        return self.analysed.language_outside(self.outline.listings) or self.analysed.language

    @cached_property
    def title(self) -> str:
        return useful_title(self.extracted.title, self.extracted.text)

    def as_source(self) -> Source:
        title, pages = self.extracted.title or self.name, self.extracted.page_starts
        source = Source(self.url, self.analysed, title, page_starts=pages, provenance=self.provenance)
        return replace(source, pictures=self.extracted.pictures, properties=self.extracted.properties)

    @cached_property
    def outline(self) -> Outline:
        places = joined_places([part.extracted for part in self.parts])
        names = self.part_names or (PurePath(part.name).name for part in self.parts)
        return Outline(self.extracted, self.analysed, list(zip(names, places, strict=True)), self.dressed_prose)

    def moment_at(self, offset: int) -> str:
        """When the text at an offset was handed in. One of a work's files may be older than another."""
        part = bisect_right(self._part_starts, offset) - 1
        return (self.parts[part] if self.parts else self).provenance.moment

    @cached_property
    def _part_starts(self) -> list[int]:
        return [place.start for place in joined_places([part.extracted for part in self.parts])]

    @property
    def unjudged(self) -> tuple[Span, ...]:
        """The parts that the shares leave out, and that therefore need no search."""
        return tuple(Span(start, end) for start, end, _ in self.outline.unjudged)

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        """The unjudged parts and the quotations: in order, and never overlapping."""
        return tuple(sorted([*self.outline.unjudged, *(Region(*span, "quoted") for span in self.outline.quotations)]))

    @cached_property
    def letters_before(self) -> NDArray[np.int32]:
        """(characters + 1,): how many characters can count before each offset.

        Letters and digits count, so that spacing, punctuation and the file's format change nothing.
        Those that are hidden or outside any word do not.
        """
        text = self.extracted.text
        edges = np.zeros(len(text) + 1, np.int8)
        edges[self.analysed.starts] += 1
        edges[self.analysed.ends] -= 1
        in_word = np.cumsum(edges[:-1], dtype=np.int8) > 0
        counts = in_word & _IS_ALPHANUMERIC.take(
            np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4"), mode="clip"
        )
        for start, end in self.extracted.hidden:
            counts[start:end] = False
        before = np.zeros(len(text) + 1, np.int32)
        np.cumsum(counts, out=before[1:])
        return before

    def counted(self, start: int, end: int) -> int:
        """The characters between two offsets that count, which those of the unjudged parts do not."""
        before = self.letters_before
        return sum(
            int(before[last] - before[first]) for first, last in without(Span(start, end), self.outline.unjudged)
        )

    def parts_paragraphs(self, start: int, end: int) -> bool:
        """Whether a paragraph begins after `start`, and no later than `end`."""
        paragraphs = self.outline.paragraphs
        following = bisect_right(paragraphs, start, key=lambda paragraph: paragraph.start)
        return following < len(paragraphs) and paragraphs[following].start <= end


def file_hash(path: Path) -> str:
    """SHA-256, or nothing if the file cannot be read a second time, as a pipe cannot."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
