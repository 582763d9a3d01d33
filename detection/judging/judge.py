"""The last step of a check: from the matches to the judgement."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from detection.document import Document
from detection.judging import caveats
from detection.judging.attribution import Attribution, ShareCounts
from detection.judging.claims import attribute, is_quoted_exactly
from detection.judging.coverage import Coverage
from detection.judging.findings import Finding
from detection.judging.judgement import Judgement, ReportedPassage, ReportedSource
from detection.judging.mirrors import similar_labels, without_mirrors
from detection.judging.rules import Rules
from detection.judging.splitting import sentence_verdicts, split
from detection.matching.matcher import Matches
from detection.matching.results import Passage
from detection.verdicts import Region, Verdict, status_and_reason


def judge(
    document: Document, matches: Matches, rules: Rules, problems: Iterable[str] = (), coverage: Coverage | None = None
) -> Judgement:
    """Give every passage its status, and count the shares. `problems` are those of the steps before matching."""
    unfolded = [Finding(source, rules.standing(source, document), passages) for source, passages in matches.found]
    findings = without_mirrors(unfolded)
    passages = [(finding, passage) for finding in findings for passage in finding.passages]
    attribution = attribute(document, passages)
    counts = attribution.count()
    verdicts = sentence_verdicts([passage for _, passage in passages], attribution, counts)
    judged = [
        (finding, part, verdict)
        for (finding, passage), of_sentences in zip(passages, verdicts, strict=True)
        for part, verdict in split(document, passage, of_sentences)
    ]
    judged.sort(key=lambda found: (found[1].start, found[0].rank))
    if (final := [(finding, part) for finding, part, _ in judged]) != passages:  # the claims name passages by number
        passages, attribution = final, attribute(document, final)
        counts = attribution.count()
    extracted = document.extracted
    exclusions = tuple(sorted([*document.sections, *_template_text(attribution, counts)]))
    snippets = {url: spans for url, spans in matches.snippets.items() if rules.standing_of(url) == "ordinary"}
    language_problems, language_notices = caveats.unsupported_language(document)
    problems = [
        *language_problems,
        *caveats.revisions(document, unfolded),
        *problems,
        *caveats.lost_sources(document, snippets, unfolded, exclusions, coverage or Coverage()),
        *extracted.problems,
        *matches.problems,
        *([] if counts.judged else [caveats.NOTHING_JUDGED]),
    ]
    return Judgement(
        problems=tuple(dict.fromkeys(problems)),
        notices=(*language_notices, *caveats.other_texts(document, unfolded)),
        document=document,
        method=matches.options.method,
        shares=counts.shares,
        total_rate=counts.total_rate,
        sources=tuple(_ranked_sources(findings, passages, attribution, counts)),
        passages=tuple(
            _reported(document, *found, counts.share(counts.credited[number])) for number, found in enumerate(judged)
        ),
        exclusions=exclusions,
        flags=tuple(sorted({*extracted.flags, *document.analysed.flags}, key=lambda f: (f.start, f.end, f.kind))),
        attribution=attribution,
        coverage=coverage,
        semantic_model=matches.options.semantic_model,
    )


def _ranked_sources(
    findings: Sequence[Finding],
    passages: Sequence[tuple[Finding, Passage]],
    attribution: Attribution,
    counts: ShareCounts,
) -> Iterator[ReportedSource]:
    credited: Counter[Finding] = Counter()
    for number, characters in counts.credited.items():
        credited[passages[number][0]] += characters
    matched: Counter[Finding] = Counter()
    for claim in attribution.claims:
        for piece in range(claim.first, claim.last):
            if (holder := counts.holders[piece]) and holder.verdict != "template":
                matched[passages[claim.passage][0]] += attribution.sizes[piece]

    similar = similar_labels(findings)
    leaders: dict[str, str] = {}
    for finding in sorted(findings, key=lambda f: (-credited[f], f.standing != "ordinary", f.rank)):
        source = finding.source
        leader = leaders.setdefault(similar.get(source.url, source.url), finding.id)
        yield ReportedSource(
            id=finding.id,
            url=source.url,
            title=source.title,
            fetched_at=source.fetched_at,
            share=counts.share(credited[finding]),
            overlap=counts.share(matched[finding]),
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
        page=bisect_right(document.extracted.page_starts, passage.start) or None,
        source_page=bisect_right(finding.source.page_starts, passage.source_start) or None,
        texts=(document.analysed, finding.source.analysed),
    )


def _template_text(attribution: Attribution, counts: ShareCounts) -> list[Region]:
    regions: list[Region] = []
    continues = False
    for piece, holder in enumerate(counts.holders):
        if holder and holder.verdict == "template":
            start = regions.pop().start if continues else attribution.cuts[piece]
            regions.append(Region(start, attribution.cuts[piece + 1], "template"))
            continues = True
        elif attribution.sizes[piece] or holder:
            continues = False
    return regions
