"""One row for each work of a batch, and the rows as CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from detection.judging.attribution import Shares
from detection.judging.coverage import Coverage
from detection.judging.judgement import Judgement, ReportedSource
from detection.messages import translated, without_name
from detection.report.percent import percent
from detection.report.wording import wording
from detection.text.characters import shortened
from index.records import Provenance

COLUMNS = (
    *("document", "status", "borrowed", "quoted", "own", "original", "unverified", "total_rate", "by_meaning"),
    *("flags", "main_source", "shares_text_with", "problems", "report", "probed", "notices"),
    *("author", "collection", "date", "main_text_borrowed", "common", "searched", "pictures", "possibly_related"),
)
MOST_COMMON, LONGEST_EXCERPT = 3, 140
# A spreadsheet runs a cell that begins so. Where the list separator is a semicolon, a cell begins after each one too.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@＝＋－＠])')
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


@dataclass(frozen=True)
class Work:
    """What the overview needs of a report, so that a batch need not keep its reports in memory."""

    name: str
    status: str
    problems: tuple[str, ...]
    provenance: Provenance = Provenance()
    urls: tuple[str, ...] = ()
    language: str = ""
    page: str = ""
    """Its report, relative to the overview."""
    shares: Shares | None = None
    total_rate: float | None = None
    by_meaning: float = 0.0
    flags: tuple[tuple[str, int], ...] = ()
    sources: tuple[ReportedSource, ...] = ()
    coverage: Coverage | None = None
    notices: tuple[str, ...] = ()
    main_text: Shares | None = None
    common_share: float = 0.0
    common: tuple[tuple[str, int, int], ...] = ()
    """How each common passage begins, how many works have it, and of how many."""
    pictures: int = 0
    """How many of its pictures sources have too."""
    picture_sources: tuple[tuple[str, int], ...] = ()
    """Their addresses, each with how many it has."""
    possibly_related: int = 0
    """How many doubtful passages wait for the examiner."""

    @classmethod
    def checked(cls, name: str, page: str, report: Judgement) -> Self:
        judged, text = not report.nothing_judged, report.document.text
        accusing = {passage.source for passage in report.passages if passage.status in ("borrowed", "quoted")}
        sources = (
            replace(source, share=report.credited[source.id], overlap=report.overlaps[source.id])
            for source in report.sources
            if source.id in accusing and report.overlaps[source.id]
        )
        return cls(
            name,
            report.status,
            report.problems,
            provenance=report.document.provenance,
            urls=tuple(file.url for file in report.document.checked_files),
            language=report.document.language,
            page=page,
            coverage=report.coverage,
            main_text=report.main_text,
            common_share=report.common_share,
            common=tuple(
                (shortened(text[start:end], LONGEST_EXCERPT), works, of) for start, end, works, of in report.common
            ),
            notices=report.notices,
            pictures=len(report.upheld_pictures),
            picture_sources=tuple(
                (url, count)
                for one in report.sources
                if (count := report.pictures_by_source[one.id])
                for url in (one.url, *one.mirrors)
            ),
            possibly_related=len(report.possibly_related),
            shares=report.shares if judged else None,
            total_rate=report.total_rate if judged else None,
            by_meaning=report.borrowed_by_meaning,
            flags=tuple(report.upheld_flags.items()),
            sources=tuple(sorted(sources, key=lambda source: -source.share)),
        )

    @classmethod
    def failed(cls, name: str, problem: str, provenance: Provenance = Provenance()) -> Self:
        return cls(name, "failed", (without_name(problem),), provenance)

    @property
    def label(self) -> str:
        return self.provenance.author or self.name

    @property
    def probed(self) -> float | None:
        return self.coverage.probed if self.coverage else None

    @property
    def most_borrowed(self) -> float:
        """Of the whole or of the main text, so that a long appendix does not send a work down the list."""
        return max((shares.borrowed for shares in (self.shares, self.main_text) if shares), default=0)

    def shared_with(self, works: Sequence["Work"]) -> list[tuple["Work", float]]:
        """The other works that hold some of its text, and how much, even if a page on the web is credited with it."""
        overlaps = {url: source.overlap for source in self.sources for url in (source.url, *source.mirrors)}
        shared = (
            (work, max((overlaps.get(url, 0) for url in work.urls), default=0)) for work in works if work is not self
        )
        return sorted((pair for pair in shared if pair[1]), key=lambda pair: -pair[1])

    def shares_pictures_with(self, works: Sequence["Work"]) -> list[tuple["Work", int]]:
        counts = dict(self.picture_sources)
        shared = ((work, sum(counts.get(url, 0) for url in work.urls)) for work in works if counts and work is not self)
        return sorted((pair for pair in shared if pair[1]), key=lambda pair: -pair[1])

    def was_before(self, other: "Work") -> bool:
        """Whether the dates show that it had the text which they share before the other did."""
        return any(source.is_later for source in self.sources if {source.url, *source.mirrors} & {*other.urls})


def common_passages(works: Sequence[Work]) -> list[tuple[str, int, int]]:
    """Those that the most works begin alike."""
    return [passage for passage, _ in Counter(one for work in works for one in work.common).most_common(MOST_COMMON)]


def overview_csv(works: Sequence[Work]) -> str:
    rows = []
    for work in works:
        peers = (f"{peer.label} ({percent(share)})" for peer, share in work.shared_with(works))
        rows.append(overview_row(work, "en") | {"shares_text_with": "; ".join(peers)})
    return as_csv(dict(zip(COLUMNS, COLUMNS, strict=True)), rows)


def overview_row(work: Work, language: str) -> dict[str, str]:
    """The cells that the work alone gives. In English, a flag keeps the name that programs know."""
    words = wording(language)
    names = {} if language == "en" else words
    return {
        "document": work.name,
        "status": work.status,
        "flags": "; ".join(f"{names.get(kind, kind)} ({count})" for kind, count in work.flags),
        "main_source": work.sources[0].url if work.sources else "",
        "problems": "; ".join(translated(problem, language) for problem in work.problems),
        "report": work.page,
        "notices": "; ".join(translated(notice, language) for notice in work.notices),
        **{name: getattr(work.provenance, name) for name in ("author", "collection", "date")},
        "searched": "; ".join(_searched(work.coverage, words)) if work.coverage else "",
        **{name: str(getattr(work, name)) if work.language else "" for name in ("pictures", "possibly_related")},
        **_figures(work),
    }


def as_csv(headings: Mapping[str, str], rows: Iterable[Mapping[str, str]]) -> str:
    """`headings` has one for each column's name, in order."""
    table = io.StringIO()
    writer = csv.DictWriter(table, list(headings))
    writer.writerows({name: _inert(text) for name, text in row.items()} for row in (headings, *rows))
    return table.getvalue()


def _searched(coverage: Coverage, words: Mapping[str, str]) -> Iterator[str]:
    engines = ", ".join(engine.name for engine in coverage.engines)
    yield words["cell_web"].format(engines=engines, **vars(coverage.queries)) if engines else words["cell_no_web"]
    if coverage.links:
        yield words["cell_cited"].format(fetched=coverage.fetched_links, count=len(coverage.links))
    yield words["cell_index"].format(count=coverage.indexed or 0)
    yield words["cell_class"].format(count=coverage.classmates)


def _figures(work: Work) -> dict[str, str]:
    if work.shares is None:
        return {}
    figures = vars(work.shares) | {"total_rate": work.total_rate, "by_meaning": work.by_meaning, "probed": work.probed}
    figures |= {"main_text_borrowed": (work.main_text or work.shares).borrowed, "common": work.common_share}
    if work.status != "complete":
        figures["unverified"] = figures.pop("original")
    return {name: f"{share:.4f}" for name, share in figures.items() if share is not None}


def _inert(text: str) -> str:
    return _FORMULA.sub(r"\1'", _CONTROL.sub(" ", text))
