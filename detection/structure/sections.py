"""Divide a document into its chapters, its appendices and its program listings."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from detection.structure.headings import Heading
from detection.structure.lines import Line
from detection.text.characters import shortened
from detection.text.spans import Span, overlapping, without

Kind = Literal["chapter", "appendix", "code"]

LONGEST_TITLE = 100


class Section(NamedTuple):
    title: str
    """Empty for the listings, and for text that stands under no heading."""
    kind: Kind
    spans: tuple[Span, ...]
    """In order. Listings interrupt a chapter, and those of all chapters are one section. A program's file is one."""


def find_sections(
    files: Iterable[tuple[str, Span]],
    headings: Sequence[Heading],
    listings: Sequence[Span],
    program_files: Sequence[Span],
) -> Iterator[Section]:
    """Sections that cover the text without overlapping. Each file begins one, under the name that it is given."""
    code: list[Span] = []
    for name, file in files:
        if file in overlapping(file, program_files):
            yield Section(name, "code", (file,))
            continue
        openings = list(_openings([heading for heading in headings if file.start <= heading.line.start < file.end]))
        starts = [file.start, *(line.start for line, _ in openings), file.end]
        named: list[tuple[str, Kind]] = [(name, "chapter"), *((line.text, kind) for line, kind in openings)]
        for (title, kind), (start, end) in zip(named, pairwise(starts), strict=True):
            spans = without(Span(start, end), listings if kind == "chapter" else ())
            code += without(Span(start, end), spans)
            if spans:
                yield Section(shortened(title, LONGEST_TITLE), kind, tuple(spans))
    if code:
        yield Section("", "code", tuple(code))


def _openings(headings: Sequence[Heading]) -> Iterator[tuple[Line, Kind]]:
    """The headings of the highest rank that the text uses. Within an appendix, lesser ranks are its own."""
    kinds = {heading.kind for heading in headings}
    top = next((kind for kind in ("chapter", "numbered") if kind in kinds), "unnumbered")
    in_appendix = False
    for line, kind, _ in headings:
        if kind in ("appendix", "main", "chapter") or (kind == top and not in_appendix):
            in_appendix = kind == "appendix"
            yield line, "appendix" if in_appendix else "chapter"
