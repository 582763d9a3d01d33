"""Put a report together from what was found in each source."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from detection.matching.results import Passage
from detection.report.claims import draw_up_ledger, is_quoted_exactly
from detection.report.document import Document
from detection.report.findings import Finding
from detection.report.ledger import Ledger, Settlement
from detection.report.model import Coverage, Report, ReportedDocument, ReportedPassage, ReportedSource
from detection.report.splitting import sentence_verdicts, split
from detection.report.verdicts import Verdict, Zone, status_and_reason


def assemble(
    document: Document,
    findings: Sequence[Finding],
    *,
    method: str,
    semantic_model: str | None = None,
    problems: Sequence[str] = (),
    coverage: Coverage | None = None,
    similar: Mapping[str, str] | None = None,
) -> Report:
    """`similar` gives sources of nearly the same content, by address, one label."""
    passages = [(finding, passage) for finding in findings for passage in finding.passages]
    ledger = draw_up_ledger(document, passages)
    settlement = ledger.settle()
    verdicts = sentence_verdicts([passage for _, passage in passages], ledger, settlement)
    judged = [
        (finding, part, verdict)
        for (finding, passage), of_sentences in zip(passages, verdicts, strict=True)
        for part, verdict in split(document, passage, of_sentences)
    ]
    judged.sort(key=lambda found: (found[1].start, found[0].rank))
    if (final := [(finding, part) for finding, part, _ in judged]) != passages:  # the claims name passages by number
        passages, ledger = final, draw_up_ledger(document, final)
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
        passages=tuple(
            _reported(document, *found, settlement.share(settlement.credited[number]))
            for number, found in enumerate(judged)
        ),
        exclusions=tuple(sorted([*document.sections, *_template_text(ledger, settlement)])),
        flags=tuple(sorted({*reading.flags, *document.analysed.flags}, key=lambda f: (f.start, f.end, f.kind))),
        ledger=ledger,
        coverage=coverage,
        semantic_model=semantic_model,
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


def _reported(
    document: Document, finding: Finding, passage: Passage, verdict: Verdict, share: float
) -> ReportedPassage:
    status, reason = status_and_reason(verdict)
    if status == "quoted" and is_quoted_exactly(document, passage):
        passage = replace(passage, kind="verbatim")
    return ReportedPassage(
        source=finding.id,
        match=passage,
        status=status,
        reason=reason,
        share=share,
        source_text=finding.source.analysed.text[passage.source_start : passage.source_end],
        page=bisect_right(document.reading.page_starts, passage.start) or None,
        source_page=bisect_right(finding.source.page_starts, passage.source_start) or None,
        texts=(document.analysed, finding.source.analysed),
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
