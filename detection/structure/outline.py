"""A document's whole structure. Each part is worked out when it is first asked for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from detection.analysis.words import without_hidden
from detection.programs.listings import find_statements
from detection.structure import bibliographies, references
from detection.structure.citations import Citation, find_citations
from detection.structure.contents import find_contents
from detection.structure.entries import Entries
from detection.structure.forms import find_forms
from detection.structure.front_matter import article_head, labelled_lines
from detection.structure.headings import Heading, find_captions, find_headings
from detection.structure.lines import Line, lines_of, paragraphs_of
from detection.structure.links import Link, find_links, is_only_links
from detection.structure.quotations import find_quotations
from detection.structure.reach import Cited, citations_of, cited_sentences, indented_blocks
from detection.structure.sections import Section, find_sections
from detection.structure.title_pages import named_author, title_page
from detection.text.analysed import AnalysedText
from detection.text.extracted import ExtractedText
from detection.text.spans import Span, merged, overlapping, without
from detection.verdicts import Region

MOST_HEADINGS = 0.05
"""The share of a text that its own headings may be. Beyond it, prose may have been dressed as headings."""
MOST_CAPTIONS = 0.15

_TYPED_NOTE = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[①-⑳]|\[\d{1,3}\]")


class Outline:
    def __init__(
        self,
        extracted: ExtractedText,
        analysed: AnalysedText,
        files: Sequence[tuple[str, Span]] = (),
        prose: Sequence[Span] = (),
    ) -> None:
        """`files` are the names and places of those that the text was joined from, if there are several.

        `prose` is judged wherever it stands. Nothing that a reader cannot see gives the text any structure.
        """
        self._extracted, self._analysed, self._prose = extracted, analysed, prose
        # A program's file has no headings or bibliography, whatever its lines look like.
        self._program_files = [Span(*program[:2]) for program in analysed.programs if program.is_whole]
        self._text = without_hidden(extracted.text, [*extracted.hidden, *self._program_files])
        self._files = files or [("", Span(0, len(self._text)))]

    @cached_property
    def paragraphs(self) -> list[Line]:
        return paragraphs_of(self._text)

    @cached_property
    def unjudged(self) -> tuple[Region, ...]:
        """The bibliographies and the boilerplate: in order, and never overlapping."""
        regions = [Region(*span, "contents") for span in find_contents(self._lines)]
        regions += (Region(*span, "bibliography") for span in (*self._bibliographies, *self._references_in_notes))
        for _, file in self._files:
            paragraphs = overlapping(file, self.paragraphs)
            regions += (forms := list(find_forms(paragraphs)))
            if page := title_page(overlapping((file.start, forms[0].start), paragraphs) if forms else paragraphs):
                regions.append(Region(page[0].start, page[-1].end, "title_page"))
            regions += (*article_head(paragraphs[len(page) :]), *labelled_lines(paragraphs))
        return tuple(
            Region(*part, verdict)
            for start, end, verdict in _disjoint(regions)
            for part in without(Span(start, end), self._prose)
        )

    @cached_property
    def lists(self) -> list[Span]:
        """The bibliographies and the tables of contents, which hold names of things and no sentences."""
        return [Span(start, end) for start, end, verdict in self.unjudged if verdict in ("bibliography", "contents")]

    @property
    def sentences_in_lists(self) -> Iterator[Span]:
        """Those that are too long for a title, and may be prose in disguise."""
        for span in map(Span, self._analysed.sentence_starts.tolist(), self._analysed.sentence_ends.tolist()):
            if overlapping(span, self.lists) and references.may_be_prose(self._text[span.start : span.end]):
                yield span

    @cached_property
    def bare_headings(self) -> list[Region]:
        """The headings that every work has, and the others too unless they are too much of the text."""
        own = sum(len(heading.line.text) for heading in self._headings if not heading.is_known)
        are_few = own <= max(MOST_HEADINGS * len(self._text), 300)
        return [Region(*line[:2], "heading") for line, _, is_known in self._headings if is_known or are_few]

    @cached_property
    def captions(self) -> list[Span]:
        """Of figures, tables and listings, unless they are too much of the text."""
        found = [span for span in find_captions(self.paragraphs) if not overlapping(span, self.unjudged)]
        return found if sum(end - start for start, end in found) <= max(MOST_CAPTIONS * len(self._text), 300) else []

    @cached_property
    def listings(self) -> list[Span]:
        """All its programs, whether they are files or stand in a document."""
        return [Span(start, end) for start, end, *_ in self._analysed.programs]

    @cached_property
    def code(self) -> list[Span]:
        """The listings, and the lines of code that stand outside them."""
        return merged([*self.listings, *find_statements(self._text)], self._text)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        return tuple(find_sections(self._files, self._headings, self.listings, self._program_files))

    @cached_property
    def citations(self) -> list[Citation]:
        """In order. One that a reader cannot see is none, and nor is anything in a bibliography or in code."""
        unseen = merged(self._extracted.hidden)
        unjudged = (Span(start, end) for start, end, _ in self.unjudged)
        silent = merged([*unseen, *self._lists_of_sources, *self.listings, *unjudged])
        return [
            citation
            for citation in find_citations(self._extracted, self._entries)
            if not overlapping(citation, silent) and all(without(entry, unseen) for entry in citation.entries)
        ]

    @cached_property
    def references(self) -> list[tuple[Span, list[Link]]]:
        """The bibliographies' entries, the notes that name a source and the lines of links, each with its links."""
        entries = sorted(self._entries)
        notes = (Span(start, end) for _, start, end in self._extracted.notes)
        entries += (
            note
            for note in [note for note in notes if not overlapping(note, entries)]
            if references.names_a_source(self._text[note.start : note.end]) or find_links(self._text, note)
        )
        known = merged([*entries, *self.code, *(Span(start, end) for start, end, _ in self.unjudged)])
        entries += (
            Span(*line[:2]) for line in self._lines if is_only_links(line.text) and not overlapping(line, known)
        )
        return [(entry, find_links(self._text, entry)) for entry in sorted(entries)]

    @cached_property
    def quotations(self) -> list[Span]:
        """In order, and never overlapping each other or what is unjudged."""
        blocks = indented_blocks(self._extracted, self.paragraphs) if self.citations else []
        cited_blocks = [block for block in blocks if citations_of(block, self._cited_sentences, self.paragraphs)]
        prose = without_hidden(self._text, self.code)  # a program's strings are in quotation marks too
        found = find_quotations(prose, self._analysed, [*self._extracted.block_quotes, *cited_blocks])
        # A note may stand between two paragraphs of a quotation.
        return [
            part
            for span in found
            if not overlapping(span, self._bibliographies)
            for judged in without(span, self.unjudged)
            for part in without(judged, self.code)
        ]

    @cached_property
    def cited(self) -> list[Cited]:
        """The text that each citation vouches for, by its start. A quotation is cited as a whole."""
        quoted = (
            Cited(*span, citation)
            for span in (self.quotations if self.citations else ())
            for citation in citations_of(span, self._cited_sentences, self.paragraphs)
        )
        return sorted([*self._cited_sentences, *quoted])

    def citations_for(self, span: Span) -> list[Citation]:
        """Those that vouch for some of the text."""
        first = bisect_right(self._cited_reach, span.start)
        near = self.cited[first : bisect_left(self.cited, span.end, key=lambda one: one.start)]
        return sorted({one.citation for one in near if one.end > span.start})

    @cached_property
    def named_author(self) -> str:
        return named_author(title_page(self.paragraphs))

    @cached_property
    def _lines(self) -> list[Line]:
        return lines_of(self._text)

    @cached_property
    def _bibliographies(self) -> list[Span]:
        return merged([*bibliographies.under_headings(self._lines), *references.lists_without_heading(self._text)])

    @cached_property
    def _lists_of_sources(self) -> list[Span]:
        lists = [*self._bibliographies, *bibliographies.lists_of_notes(self._lines), *self._typed_notes]
        return merged(lists, self._text)

    @cached_property
    def _entries(self) -> Entries:
        return Entries(self._text, self.paragraphs, self._lists_of_sources)

    @cached_property
    def _typed_notes(self) -> list[Span]:
        """Paragraphs that begin with a note's mark and are a reference, as footnotes are in plain text."""
        marked = ((line, _TYPED_NOTE.match(line.text)) for line in self.paragraphs)
        return [
            Span(*line[:2])
            for line, mark in marked
            if mark and references.is_reference(line.text[mark.end() :].strip())
        ]

    @property
    def _references_in_notes(self) -> Iterator[Span]:
        for note in self._typed_notes:
            if self._text[note.start] != "[" and not overlapping(note, self._bibliographies):  # "[1]" begins a list
                yield note
        for _, start, end in self._extracted.notes:
            if references.is_reference(self._text[start:end]):
                yield Span(start, end)

    @cached_property
    def _headings(self) -> list[Heading]:
        headings = find_headings(self.paragraphs, self._extracted.headings)
        return [
            one
            for one in headings
            if not overlapping(one.line, self.unjudged) and not overlapping(one.line, self.listings)
        ]

    @cached_property
    def _cited_reach(self) -> list[int]:
        return list(accumulate((one.end for one in self.cited), max))

    @cached_property
    def _cited_sentences(self) -> list[Cited]:
        return list(cited_sentences(self.citations, self._analysed, self.paragraphs))


def _disjoint(regions: Iterable[Region]) -> list[Region]:
    """The regions in order. Where two overlap, they join if of one kind, and otherwise the earlier keeps the text."""
    ordered: list[Region] = []
    for region in sorted(regions):
        if not ordered or region.start >= ordered[-1].end:
            ordered.append(region)
        elif region.end > ordered[-1].end:
            is_same = region.verdict == ordered[-1].verdict
            ordered.append(region._replace(start=ordered.pop().start if is_same else ordered[-1].end))
    return ordered
