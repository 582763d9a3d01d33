"""Put a report together from what was found in each source."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from detection.matching.results import Passage
from detection.report.claims import draw_up_ledger
from detection.report.document import Document
from detection.report.findings import Finding
from detection.report.ledger import Ledger, Settlement
from detection.report.model import Coverage, Report, ReportedDocument, ReportedPassage, ReportedSource
from detection.report.verdicts import Verdict, Zone, status_and_reason

_GRAVEST_FIRST: tuple[Verdict, ...] = get_args(Verdict)


def assemble(
    document: Document,
    findings: Sequence[Finding],
    *,
    method: str,
    problems: Sequence[str] = (),
    coverage: Coverage | None = None,
    similar: Mapping[str, str] | None = None,
) -> Report:
    """`similar` gives sources of nearly the same content, by address, one label."""
    passages = sorted(
        ((finding, passage) for finding in findings for passage in finding.passages),
        key=lambda found: (found[1].start, found[0].rank, found[1].end),
    )
    ledger = draw_up_ledger(document, passages)
    settlement = ledger.settle()
    reading = document.reading
    return Report(
        problems=tuple(dict.fromkeys(problems)),
        document=ReportedDocument(
            document.name,
            document.url,
            document.analysed.language,
            reading.text,
            reading.page_starts,
            reading.unreadable_pages,
            reading.headings,
        ),
        method=method,
        shares=settlement.shares,
        total_rate=settlement.total_rate,
        sources=tuple(_ranked_sources(findings, passages, ledger, settlement, similar or {})),
        passages=tuple(_judged_passages(document, passages, ledger, settlement)),
        exclusions=tuple(sorted([*document.sections, *_template_text(ledger, settlement)])),
        flags=tuple(sorted({*reading.flags, *document.analysed.flags}, key=lambda f: (f.start, f.end, f.kind))),
        ledger=ledger,
        coverage=coverage,
    )


def _ranked_sources(
    findings: Sequence[Finding],
    passages: Sequence[tuple[Finding, Passage]],
    ledger: Ledger,
    settlement: Settlement,
    similar: Mapping[str, str],
) -> Iterator[ReportedSource]:
    credited: Counter[Finding] = Counter()
    for number, characters in settlement.credited.items():
        credited[passages[number][0]] += characters
    matched: Counter[Finding] = Counter()
    for claim in ledger.claims:
        for piece in range(claim.first, claim.last):
            if (holder := settlement.holders[piece]) and holder.verdict != "template":
                matched[passages[claim.passage][0]] += ledger.sizes[piece]

    leaders: dict[str, str] = {}
    for finding in sorted(findings, key=lambda f: (-credited[f], f.standing != "ordinary", f.rank)):
        source = finding.source
        leader = leaders.setdefault(similar.get(source.url, source.url), finding.id)
        yield ReportedSource(
            id=finding.id,
            url=source.url,
            title=source.title,
            fetched_at=source.fetched_at,
            share=settlement.share(credited[finding]),
            overlap=settlement.share(matched[finding]),
            standing=finding.standing,
            snippet_only=source.snippet_only,
            mirrors=finding.mirrors,
            similar_to=None if leader == finding.id else leader,
        )


def _judged_passages(
    document: Document, passages: Sequence[tuple[Finding, Passage]], ledger: Ledger, settlement: Settlement
) -> Iterator[ReportedPassage]:
    """A passage takes the gravest verdict on any of its text, so that no borrowing hides in a "quoted" passage."""
    verdicts: list[set[tuple[bool, int]]] = [set() for _ in passages]
    for claim in ledger.claims:
        for piece in range(claim.first, claim.last):
            holder = settlement.holders[piece]
            verdict = holder.verdict if holder and claim.verdict in ("borrowed", "quoted", "own") else claim.verdict
            # A piece where nothing counts, such as a full stop, decides only if the passage has no other.
            is_filler = ledger.sizes[piece] == 0 and verdict not in ("bibliography", "contents")
            verdicts[claim.passage].add((is_filler, _GRAVEST_FIRST.index(verdict)))

    for number, (finding, passage) in enumerate(passages):
        status, reason = status_and_reason(_GRAVEST_FIRST[min(verdicts[number])[1]])
        yield ReportedPassage(
            source=finding.id,
            match=passage,
            status=status,
            reason=reason,
            share=settlement.share(settlement.credited[number]),
            source_text=finding.source.analysed.text[passage.source_start : passage.source_end],
            page=bisect_right(document.reading.page_starts, passage.start) or None,
            source_page=bisect_right(finding.source.page_starts, passage.source_start) or None,
        )


def _template_text(ledger: Ledger, settlement: Settlement) -> list[Zone]:
    zones: list[Zone] = []
    continues = False
    for piece, holder in enumerate(settlement.holders):
        if holder and holder.verdict == "template":
            start = zones.pop().start if continues else ledger.cuts[piece]
            zones.append(Zone(start, ledger.cuts[piece + 1], "template"))
            continues = True
        elif ledger.sizes[piece] or holder:
            continues = False
    return zones
