"""What the report's scripts are given, and how its sources are named. None of it holds a path of this machine."""

from bisect import bisect_right
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from detection.judging.cohort import CommonText
from detection.judging.judgement import Judgement, ReportedPassage, ReportedSource
from detection.matching.results import Passage
from detection.programs.lines import lines_between
from detection.provenance import to_the_minute
from detection.report.alignment import Likeness, aligned
from detection.report.layout import showable
from detection.report.serialising import FORMAT
from detection.report.wording import wording
from detection.structure.citations import Citation
from detection.text.characters import shortened
from detection.urls import file_labels, has_web_scheme, is_web_address
from detection.verdicts import SCATTERED

COLOURS = 8  # as in base.css
MOST_CITATIONS = 6
LONGEST_ENTRY = 300
MOSTLY = 0.8

_Cells = dict[tuple[tuple[str, Likeness], ...], int]
"""The number of each distinct cell of the evidence. A sentence that twenty classmates have is written once."""


class SourceNames:
    """The titles and addresses under which sources are shown."""

    def __init__(self, urls: list[str], concealed: Mapping[str, str] = {}) -> None:
        self._labels, self._concealed = file_labels(filter(None, urls)), concealed

    @classmethod
    def of(cls, report: Judgement, language: str) -> "SourceNames":
        urls = [url for source in report.sources for url in (source.url, *source.mirrors)]
        concealed = {
            source.id: wording(language)[f"{source.concealed}_source"].format(number=number)
            for number, source in enumerate(report.sources, 1)
            if source.concealed
        }
        return cls([report.document.url, *urls, *(comparison.url for comparison in report.comparisons)], concealed)

    def address(self, url: str) -> str:
        """A file's name, or a page's address with its path decoded. The host stays, so that it cannot mislead."""
        if has_web_scheme(url) and (path := url.find("/", len("https://"))) > 0:
            decoded = unquote(url[path:])
            return showable(url if "\ufffd" in decoded else url[:path] + decoded)
        return showable(self._labels.get(url, url))

    def title(self, source: ReportedSource) -> str:
        """A student's work goes by its author, since a whole class's files have one name and often one title."""
        author = source.provenance.author if _is_handed_in(source) else ""
        return self._concealed.get(source.id) or showable(author or source.title.strip()) or self.address(source.url)


def _is_handed_in(source: ReportedSource) -> bool:
    """A repository's record of several files is a work too, but has a title of its own."""
    return bool(source.provenance.work) and not has_web_scheme(source.url)


def byline(source: ReportedSource) -> str:
    known = source.provenance
    author = "" if _is_handed_in(source) else known.author
    return showable(" · ".join(filter(None, (author, known.course, known.collection, to_the_minute(known.moment)))))


def picture_tally(report: Judgement, language: str) -> str:
    return wording(language)["pictures_of"].format(count=len(report.upheld_pictures), of=report.document.picture_count)


def page_data(report: Judgement, names: SourceNames, language: str) -> dict[str, Any]:
    numbers = {source.id: number for number, source in enumerate(report.sources)}
    cells: _Cells = {}
    passages = [_passage_data(passage, numbers[passage.source], report, cells) for passage in report.passages]
    return {
        "format": FORMAT,
        "name": PurePath(report.document.name).stem,
        "words": wording(language),
        "colours": COLOURS,
        "attribution": vars(report.attribution),
        "exclusions": report.exclusions,
        "sections": [{"switch": section.switch, "kind": section.kind} for section in report.sections],
        "flags": [flag.start for flag in report.flags],
        "flagKinds": list(report.flag_kinds.items()),
        "pictures": [[numbers[copy.source] for copy in picture.copies] for picture in report.pictures],
        "pictureCount": report.document.picture_count,
        "scattered": SCATTERED,
        "sources": [_source_data(source, names) for source in report.sources],
        "passages": passages,
        "cells": [*cells],
    }


def _source_data(source: ReportedSource, names: SourceNames) -> dict[str, Any]:
    return {
        "title": names.title(source),
        "address": names.address(source.url),
        "link": source.url if is_web_address(source.url) else None,
        "byline": byline(source),
        "later": source.is_later,
        "fetched": (source.fetched_at or "")[:10] if has_web_scheme(source.url) else "",
        "possiblySame": source.doubt == "possibly_same_person",
        "inCommon": showable("; ".join(source.authors_in_common)),
        "concealed": source.concealed,
        "snippetOnly": source.snippet_only,
    }


def _passage_data(passage: ReportedPassage, source: int, report: Judgement, cells: _Cells) -> dict[str, Any]:
    match, document, source_pages = passage.match, report.document, report.sources[source].page_starts

    def places(start: int, source_start: int) -> list[int]:
        """On each side its line, if it is in a program's file, or else its page."""
        line, source_line, shift = passage.line, passage.source_line, source_start - match.source_start
        return [
            line.number + lines_between(document.text, match.start, start)
            if line
            else bisect_right(document.page_starts, start),
            source_line.number + lines_between(passage.source_text, 0, shift)
            if source_line
            else bisect_right(source_pages, source_start),
        ]

    rows = [
        (start, places(start, source_start), *(cells.setdefault(tuple(cell), len(cells)) for cell in sides))
        for start, source_start, *sides in aligned(passage, document)
    ]
    return {
        "source": source,
        "start": match.start,
        "kind": match.kind,
        "byMeaning": match.by_meaning,
        "confidence": match.confidence,
        "code": match.is_code,
        "files": [line and showable(line.part) for line in (passage.line, passage.source_line)],
        "similarity": match.similarity,
        "cited": passage.cited,
        "citedSource": passage.cited_source,
        "citations": list(dict.fromkeys(_cited(one, document.text) for one in passage.citations))[:MOST_CITATIONS],
        "common": passage.common and {**passage.common._asdict(), "partly": not _is_mostly(match, passage.common)},
        "moreHolders": passage.more_holders,
        "rows": rows,
    }


def _is_mostly(passage: Passage, common: CommonText) -> bool:
    return min(passage.end, common.end) - max(passage.start, common.start) >= MOSTLY * (passage.end - passage.start)


def _cited(citation: Citation, text: str) -> tuple[str, str]:
    """The citation's mark, and what it points to."""
    mark = "" if citation.kind == "note" and citation.entries else text[citation.start : citation.end]
    entries = " ".join(shortened(text[start:end], LONGEST_ENTRY) for start, end in citation.entries[:3])
    return showable(shortened(mark, LONGEST_ENTRY)), showable(entries)
