"""One row for each work of a batch, and the rows as CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from detection.judging.attribution import Shares
from detection.judging.judgement import Judgement, ReportedSource
from detection.report.percent import percent

COLUMNS = (
    *("document", "status", "borrowed", "quoted", "own", "original", "unverified", "total_rate", "by_meaning"),
    *("flags", "main_source", "shares_text_with", "problems", "report", "probed", "notices"),
)
# A spreadsheet runs a cell that begins so. Where the list separator is a semicolon, a cell begins after each one too.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@＝＋－＠])')
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


@dataclass(frozen=True)
class Work:
    """What the overview needs of a report, so that a batch need not keep its reports in memory."""

    name: str
    status: str
    problems: tuple[str, ...]
    url: str = ""
    language: str = ""
    page: str = ""
    """Its report, relative to the overview."""
    shares: Shares | None = None
    total_rate: float | None = None
    by_meaning: float = 0.0
    flags: tuple[tuple[str, int], ...] = ()
    sources: tuple[ReportedSource, ...] = ()
    probed: float | None = None
    notices: tuple[str, ...] = ()

    @classmethod
    def checked(cls, name: str, page: str, report: Judgement) -> Self:
        judged = not report.nothing_judged
        borrowed_from = {passage.source for passage in report.passages if passage.status in ("borrowed", "quoted")}
        return cls(
            name,
            report.status,
            report.problems,
            url=report.document.url,
            language=report.document.analysed.language,
            page=page,
            probed=report.coverage.probed if report.coverage else None,
            notices=report.notices,
            shares=report.shares if judged else None,
            total_rate=report.total_rate if judged else None,
            by_meaning=report.borrowed_by_meaning,
            flags=tuple(Counter(flag.kind for flag in report.flags).items()),
            sources=tuple(source for source in report.sources if source.id in borrowed_from),
        )

    @classmethod
    def failed(cls, name: str, problem: str) -> Self:
        return cls(name, "failed", (problem,))

    def shared_with(self, works: Sequence["Work"]) -> list[tuple["Work", float]]:
        """The other works that hold some of its text, and how much, even if a page on the web is credited with it."""
        overlaps = {url: source.overlap for source in self.sources for url in (source.url, *source.mirrors)}
        shared = [(work, overlaps[work.url]) for work in works if work.url in overlaps and work is not self]
        return sorted(shared, key=lambda pair: -pair[1])


def overview_csv(works: Sequence[Work]) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(table, COLUMNS)
    writer.writeheader()
    for work in works:
        texts = {
            "document": work.name,
            "status": work.status,
            "flags": "; ".join(f"{kind} ({count})" for kind, count in work.flags),
            "main_source": work.sources[0].url if work.sources else "",
            "shares_text_with": "; ".join(f"{peer.name} ({percent(share)})" for peer, share in work.shared_with(works)),
            "problems": "; ".join(work.problems),
            "report": work.page,
            "notices": "; ".join(work.notices),
        }
        writer.writerow({name: _inert(text) for name, text in texts.items()} | _figures(work))
    return table.getvalue()


def _figures(work: Work) -> dict[str, str]:
    if work.shares is None:
        return {}
    figures = vars(work.shares) | {"total_rate": work.total_rate, "by_meaning": work.by_meaning, "probed": work.probed}
    if work.status != "complete":
        figures["unverified"] = figures.pop("original")
    return {name: f"{share:.4f}" for name, share in figures.items() if share is not None}


def _inert(text: str) -> str:
    return _FORMULA.sub(r"\1'", _CONTROL.sub(" ", text))
