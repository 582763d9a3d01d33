"""A report as the plain values of report.json."""

import json
from dataclasses import asdict
from typing import Any

import msgspec

from detection.judging.coverage import Coverage
from detection.judging.judgement import Judgement, ReportedPassage, ReportedPicture, ReportedSection, ReportedSource
from index.records import Provenance

FORMAT = 1


def as_json(report: Judgement, *, with_text: bool = True) -> dict[str, Any]:
    document = report.document
    about = {
        **{name: getattr(document, name) for name in ("name", "url", "language")},
        **_provenance(document.provenance),
        "title": document.title,
        "named_author": document.named_author or None,
        **({"text": document.text} if with_text else {}),
        "page_starts": document.page_starts,
        "unreadable_pages": document.unreadable_pages,
        "recognised": [span._asdict() for span in document.recognised],
        "hidden": [span._asdict() for span in document.hidden],
        "programs": [program._asdict() for program in document.programs],
        "attachments": [attachment._asdict() for attachment in document.attachments],
        "picture_count": document.picture_count,
        "has_more_pictures": document.has_more_pictures,
        "files": [file._asdict() for file in document.files],
    }
    return {
        "format": FORMAT,
        "status": report.status,
        "problems": report.problems,
        "notices": report.notices,
        "document": about,
        "method": report.method,
        "semantic_model": report.semantic_model,
        "min_words": report.min_words,
        "shares": dict(vars(report.shares)),
        "total_rate": report.total_rate,
        "main_text": dict(vars(main)) if (main := report.main_text) else None,
        "citation_shares": {
            f"{verdict}_{'cited' if cited else 'uncited'}": report.cited_share(verdict, cited=cited)
            for verdict in ("quoted", "borrowed")
            for cited in (True, False)
        },
        "sections": [_section(section) for section in report.sections],
        "common": [one._asdict() for one in report.common],
        "sources": [_source(source) for source in report.sources],
        "passages": [_passage(one) for one in report.passages if one.reason != "possibly_related"],
        "possibly_related": [_passage(one) for one in report.passages if one.reason == "possibly_related"],
        "pictures": [_picture(picture) for picture in report.pictures],
        "passed_over_pictures": [{**_place(one), "reason": one.reason} for one in report.passed_over_pictures],
        "exclusions": [{"start": start, "end": end, "reason": reason} for start, end, reason in report.exclusions],
        "flags": [dict(vars(flag)) for flag in report.flags],
        "coverage": _coverage(report.coverage) if report.coverage else None,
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
        "pictures": [],
        "flags": [],
        "coverage": None,
    }


def encoded(plain: object) -> bytes:
    """Compact JSON in UTF-8."""
    try:
        return msgspec.json.encode(plain, enc_hook=_as_builtin)
    except UnicodeEncodeError:  # an undecodable file name holds lone surrogates, which only the slower json takes
        return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _as_builtin(value: Any) -> str | float:
    """A message, or one of NumPy's numbers."""
    return "".join(value) if isinstance(value, str) else float(value)


def _coverage(coverage: Coverage) -> dict[str, Any]:
    references = coverage.references and [asdict(one) | {"state": one.state} for one in coverage.references]
    return asdict(coverage) | {"references": references}


def _provenance(provenance: Provenance) -> dict[str, Any]:
    return {name: getattr(provenance, name) or None for name in ("author", "course", "collection", "date", "time")}


def _source(source: ReportedSource) -> dict[str, Any]:
    names = ("id", "url", "title", "fetched_at", "share", "overlap", "standing", "snippet_only", "mirrors")
    return {
        **{name: getattr(source, name) for name in (*names, "similar_to", "is_later", "authors_in_common")},
        **_provenance(source.provenance),
        "possibly_same_person": source.doubt == "possibly_same_person",
        "erased": source.concealed == "erased",
        "hints": [hint._asdict() for hint in source.hints],
    }


def _place(picture: ReportedPicture) -> dict[str, Any]:
    return {"id": picture.id, "offset": picture.offset, "page": picture.page, "file": picture.file or None}


def _picture(picture: ReportedPicture) -> dict[str, Any]:
    first, *others = (
        {"source": one.source, "source_page": one.page, "is_later": one.is_later} for one in picture.copies
    )
    return {**_place(picture), **first, "others": others}


def _section(section: ReportedSection) -> dict[str, Any]:
    return {
        "title": section.title,
        "kind": section.kind,
        "start": section.spans[0].start,
        "end": section.spans[-1].end,
        "spans": [span._asdict() for span in section.spans],
        "characters": section.characters,
        "shares": dict(vars(section.shares)),
        "left_out": section.left_out,
    }


def _passage(passage: ReportedPassage) -> dict[str, Any]:
    match = passage.match
    return {
        "source": passage.source,
        "kind": match.kind,
        "by_meaning": match.by_meaning,
        "confidence": match.confidence,
        "code": match.is_code,
        "line": passage.line and passage.line._asdict(),
        "source_line": passage.source_line and passage.source_line._asdict(),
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
        "cited": passage.cited,
        "cited_source": passage.cited_source,
        "citations": [
            {"start": start, "end": end, "entries": [entry._asdict() for entry in entries]}
            for start, end, _, entries in passage.citations
        ],
        "common": passage.common and {"works": passage.common.works, "of": passage.common.of},
        "more_holders": passage.more_holders,
        "sentences": [sentence._asdict() for sentence in match.sentences],
        "blocks": [block._asdict() for block in match.blocks],
    }
