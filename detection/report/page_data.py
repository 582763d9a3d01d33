"""What the report's scripts are given, and how its sources are named. None of it holds a path of this machine."""

from bisect import bisect_right
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from detection.judging.cohort import CommonText
from detection.judging.judgement import Judgement, ReportedPassage, ReportedSource
from detection.matching.results import Passage
from detection.report.alignment import Row, aligned
from detection.report.layout import showable
from detection.report.serialising import FORMAT
from detection.report.wording import wording
from detection.structure.citations import Citation
from detection.text.characters import shortened
from detection.urls import file_labels, has_web_scheme, is_web_address

COLOURS = 8  # as in base.css
MOST_CITATIONS = 6
LONGEST_ENTRY = 300
MOSTLY = 0.8


class SourceNames:
    """The titles and addresses under which sources are shown."""

    def __init__(self, urls: list[str]) -> None:
        self._labels = file_labels(urls)

    @classmethod
    def of(cls, report: Judgement) -> "SourceNames":
        urls = [url for source in report.sources for url in (source.url, *source.mirrors)]
        return cls([report.document.url, *urls, *(comparison.url for comparison in report.comparisons)])

    def address(self, url: str) -> str:
        """A file's name, or a page's address with its path decoded. The host stays, so that it cannot mislead."""
        if has_web_scheme(url) and (path := url.find("/", len("https://"))) > 0:
            decoded = unquote(url[path:])
            return showable(url if "\ufffd" in decoded else url[:path] + decoded)
        return showable(self._labels.get(url, url))

    def title(self, source: ReportedSource) -> str:
        return showable(source.title.strip()) or self.address(source.url)


def byline(source: ReportedSource) -> str:
    known = source.provenance
    return showable(" · ".join(filter(None, (known.author, known.collection, known.date))))


def alignments(report: Judgement) -> list[list[Row]]:
    return [list(aligned(one.match, *one.texts, report.document.extracted.hidden)) for one in report.passages]


def page_data(report: Judgement, names: SourceNames, language: str, rows: list[list[Row]]) -> dict[str, Any]:
    numbers = {source.id: number for number, source in enumerate(report.sources)}
    return {
        "format": FORMAT,
        "name": PurePath(report.document.name).stem,
        "words": wording(language),
        "colours": COLOURS,
        "attribution": vars(report.attribution),
        "exclusions": report.exclusions,
        "sections": [{"switch": section.switch, "kind": section.kind} for section in report.sections],
        "flags": [flag.start for flag in report.flags],
        "sources": [_source_data(source, names) for source in report.sources],
        "passages": [
            _passage_data(passage, numbers[passage.source], report, its)
            for passage, its in zip(report.passages, rows, strict=True)
        ],
    }


def _source_data(source: ReportedSource, names: SourceNames) -> dict[str, Any]:
    return {
        "title": names.title(source),
        "address": names.address(source.url),
        "link": source.url if is_web_address(source.url) else None,
        "byline": byline(source),
        "later": source.is_later,
        "fetched": (source.fetched_at or "")[:10] if has_web_scheme(source.url) else "",
        "snippetOnly": source.snippet_only,
    }


def _passage_data(passage: ReportedPassage, source: int, report: Judgement, alignment: list[Row]) -> dict[str, Any]:
    match, extracted = passage.match, report.document.extracted
    rows = [
        (
            row.start,
            [bisect_right(extracted.page_starts, row.start), bisect_right(passage.source_pages, row.source_start)],
            row.document,
            row.source(passage.texts[1].text),
        )
        for row in alignment
    ]
    return {
        "source": source,
        "start": match.start,
        "kind": match.kind,
        "byMeaning": match.by_meaning,
        "similarity": match.similarity,
        "cited": passage.cited,
        "citations": list(dict.fromkeys(_cited(one, extracted.text) for one in passage.citations))[:MOST_CITATIONS],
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
