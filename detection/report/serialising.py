"""A report as the plain values of report.json."""

from dataclasses import asdict
from typing import Any

from detection.judging.judgement import Judgement, ReportedPassage

FORMAT = 1


def as_json(report: Judgement, *, with_text: bool = True) -> dict[str, Any]:
    document, extracted = report.document, report.document.extracted
    about = {"name": document.name, "url": document.url, "language": document.analysed.language}
    pages = {"page_starts": extracted.page_starts, "unreadable_pages": extracted.unreadable_pages}
    return {
        "format": FORMAT,
        "status": report.status,
        "problems": report.problems,
        "notices": report.notices,
        "document": about | ({"text": extracted.text} if with_text else {}) | pages,
        "method": report.method,
        "semantic_model": report.semantic_model,
        "shares": dict(vars(report.shares)),
        "total_rate": report.total_rate,
        "sources": [dict(vars(source)) for source in report.sources],
        "passages": [_passage(passage) for passage in report.passages],
        "exclusions": [{"start": start, "end": end, "reason": reason} for start, end, reason in report.exclusions],
        "flags": [dict(vars(flag)) for flag in report.flags],
        "coverage": asdict(report.coverage) if report.coverage else None,
        "comparisons": [dict(vars(comparison)) for comparison in report.comparisons],
    }


def failure_as_json(name: str, problem: str) -> dict[str, Any]:
    """What stands in for the report on a document that could not be checked. It has no shares to misread."""
    return {
        "format": FORMAT,
        "status": "failed",
        "problems": [problem],
        "document": {"name": name},
        "shares": None,
        "total_rate": None,
        "sources": [],
        "passages": [],
        "flags": [],
        "coverage": None,
    }


def _passage(passage: ReportedPassage) -> dict[str, Any]:
    match = passage.match
    return {
        "source": passage.source,
        "kind": match.kind,
        "by_meaning": match.by_meaning,
        "status": passage.status,
        "reason": passage.reason,
        "similarity": match.similarity,
        "share": passage.share,
        "start": match.start,
        "end": match.end,
        "page": passage.page,
        "source_start": match.source_start,
        "source_end": match.source_end,
        "source_page": passage.source_page,
        "source_text": passage.source_text,
        "sentences": [sentence._asdict() for sentence in match.sentences],
        "blocks": [block._asdict() for block in match.blocks],
    }
