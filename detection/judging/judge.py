"""The last step of a check: from the matches to the judgement."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from detection.document import Document
from detection.judging import authorship, caveats
from detection.judging.attribution import Attribution, ShareCounts
from detection.judging.chronology import dated
from detection.judging.cited_sources import with_cited_sources, with_matches
from detection.judging.claims import Uncounted, attribute, is_quoted_exactly, too_short
from detection.judging.cohort import Cohort, CommonText, common_text
from detection.judging.coverage import Coverage
from detection.judging.dressed_prose import dressed_prose
from detection.judging.evasion import signs_of_evasion
from detection.judging.findings import NOTHING_BEYOND_TEXT, BeyondText, Finding
from detection.judging.judgement import JudgedDocument, Judgement, ReportedPassage, ReportedSource
from detection.judging.mirrors import similar_labels, without_mirrors
from detection.judging.origins import origin_hints
from detection.judging.pictures import judge_pictures
from detection.judging.related import possibly_related
from detection.judging.rules import Rules
from detection.judging.shared_words import shared_words
from detection.judging.splitting import sentence_verdicts, split
from detection.judging.switches import find_switches, left_out, reported_sections
from detection.matching.matcher import Matches
from detection.matching.results import Passage
from detection.people import People
from detection.programs.lines import line_at
from detection.structure.title_pages import useful_title
from detection.text.spans import Span, overlapping
from detection.verdicts import Verdict, status_and_reason


def judge(
    document: Document,
    matches: Matches,
    rules: Rules,
    problems: Iterable[str] = (),
    coverage: Coverage | None = None,
    *,
    notices: Iterable[str] = (),
    cohort: Cohort = Cohort(),
    crowded: Sequence[Span] = (),
    beyond_text: BeyondText = NOTHING_BEYOND_TEXT,
) -> Judgement:
    """Give every passage its status, and count the shares.

    `problems` and `notices` come from the steps before matching. `crowded` is the text that has more sources in the
    index than were returned.
    """
    found = [Finding(source, rules.standing(source, document), passages) for source, passages in matches.found]
    unfolded = dated(document, found, rules)
    findings = without_mirrors(unfolded)
    if dressed := dressed_prose(document, findings):
        document = replace(document, dressed_prose=dressed)
    common = common_text(document, unfolded, cohort)
    switches = find_switches(document, findings, common, rules, matches.options)
    passages = [(finding, passage) for finding in findings for passage in finding.passages]
    related = possibly_related(document, matches.related, findings, rules)
    uncounted: Uncounted = dict.fromkeys(too_short(document, passages, rules.min_words), "too_short")
    uncounted |= {(finding, one.start): "possibly_related" for finding, passage in related for one in passage.sentences}
    passages += related
    attribution = attribute(document, passages, switches, uncounted)
    counts = attribution.count()
    verdicts = sentence_verdicts([passage for _, passage in passages], attribution, counts)
    judged = [
        (finding, part, verdict)
        for (finding, passage), of_sentences in zip(passages, verdicts, strict=True)
        for part, verdict in split(document, passage, of_sentences)
    ]
    judged.sort(key=lambda found: (found[1].start, found[0].rank))
    if (final := [(finding, part) for finding, part, _ in judged]) != passages:  # the claims name passages by number
        passages, attribution = final, attribute(document, final, switches, uncounted)
        counts = attribution.count()
    extracted = document.extracted
    exclusions = tuple(left_out(attribution, counts))
    snippets = {url: spans for url, spans in matches.snippets.items() if rules.standing_of(url) == "ordinary"}
    language_problems, language_notices = caveats.unsupported_language(document)
    problems = [
        *language_problems,
        *authorship.revisions(document, unfolded),
        *problems,
        *caveats.lost_sources(document, snippets, unfolded, exclusions, coverage or Coverage()),
        *extracted.problems,
        *matches.problems,
        *([] if counts.judged else [caveats.NOTHING_JUDGED]),
        *(caveats.too_little(document, counts) if coverage else ()),
        *caveats.unspaced_text(document, counts),
    ]
    findings = [*dict.fromkeys([*findings, *(finding for finding, _ in related)])]
    pictures, pictured = judge_pictures(document, beyond_text.holders, findings, rules, cohort)
    sources = tuple(_ranked_sources(document, [*findings, *pictured], passages, attribution, counts, rules.people))
    accused = {copy.source for picture in pictures for copy in picture.copies}
    accused |= {finding.id for finding, _, verdict in judged if verdict == "borrowed"}
    matching = [finding for finding in (*findings, *pictured) if finding.id in accused]
    hints = origin_hints(document, matching, beyond_text.properties, rules, cohort)
    sources = tuple(replace(source, hints=hints.get(source.id, ())) for source in sources)
    if not coverage:  # in `compare` the user chose the sources, so there is no need to ask whose they are
        sources = tuple(replace(source, doubt="") for source in sources)
    reported = tuple(_reported(document, judged, attribution, counts, common, crowded))
    if coverage and coverage.references:
        references = with_matches(coverage.references, sources, reported)
        coverage, reported = replace(coverage, references=references), with_cited_sources(reported, references)
    notices = [
        *notices,
        *authorship.other_files(document),
        *caveats.much_quoted(counts),
        *language_notices,
        *caveats.recognised_text(document),
        *caveats.holders_cut_short(reported),
        *caveats.unknown_sections(document, rules.leave_out),
    ]
    return Judgement(
        problems=tuple(dict.fromkeys(problems)),
        remarks=tuple(notices),
        document=JudgedDocument.of(document),
        method=matches.options.method,
        sources=sources,
        passages=reported,
        exclusions=exclusions,
        sections=tuple(reported_sections(document, attribution)),
        common=tuple(common),
        flags=signs_of_evasion(document, findings, attribution, counts),
        attribution=attribution,
        coverage=coverage,
        semantic_model=matches.options.semantic_model,
        seeks_translations=matches.options.is_default,
        min_words=rules.min_words,
        pictures=tuple(picture for picture in pictures if not picture.reason),
        passed_over_pictures=tuple(picture for picture in pictures if picture.reason),
    )


def _ranked_sources(
    document: Document,
    findings: Sequence[Finding],
    passages: Sequence[tuple[Finding, Passage]],
    attribution: Attribution,
    counts: ShareCounts,
    people: People,
) -> Iterator[ReportedSource]:
    credited: Counter[Finding] = Counter()
    for number, characters in counts.credited.items():
        credited[passages[number][0]] += characters
    matched: Counter[Finding] = Counter()
    for claim in (one for one in attribution.claims if one.verdict != "possibly_related"):
        matched[passages[claim.passage][0]] += sum(counts.sizes[claim.first : claim.last])

    similar = similar_labels([finding for finding in findings if finding.passages])
    leaders: dict[str, str] = {}
    for finding in sorted(findings, key=lambda f: (-credited[f], f.standing != "ordinary", f.rank)):
        source = finding.source
        leader = leaders.setdefault(similar.get(source.url, source.url), finding.id)
        date, _, time = finding.since.partition(" ")
        yield ReportedSource(
            id=finding.id,
            url=source.url,
            title=useful_title(source.title, source.analysed.text),
            fetched_at=source.fetched_at,
            share=counts.share(credited[finding]),
            overlap=counts.share(matched[finding]),
            standing=finding.standing,
            snippet_only=source.snippet_only,
            mirrors=finding.mirrors,
            similar_to=None if leader == finding.id else leader,
            provenance=replace(source.provenance, date=date, time=time),
            work_since=finding.work_since,
            page_starts=source.page_starts,
            authors_in_common=authorship.authors_in_common(document, finding, people),
            doubt=authorship.doubt_about(document, finding, counts.share(matched[finding]), people),
        )


def _reported(
    document: Document,
    judged: Sequence[tuple[Finding, Passage, Verdict]],
    attribution: Attribution,
    counts: ShareCounts,
    common: Sequence[CommonText],
    crowded: Sequence[Span],
) -> Iterator[ReportedPassage]:
    lead: Counter[int] = Counter()  # for each passage, its cited characters minus its uncited ones
    for claim in attribution.claims:
        lead[claim.passage] += sum(attribution.sizes[claim.first : claim.last]) * (1 if claim.cited else -1)
    for number, (finding, passage, verdict) in enumerate(judged):
        status, reason = status_and_reason(verdict)
        if status == "quoted" and is_quoted_exactly(document, passage):
            passage = replace(passage, kind="verbatim")
        span = Span(passage.start, passage.end)
        ours, theirs = document.analysed, finding.source.analysed
        our_words, their_words = ((), ()) if passage.is_code else shared_words(passage, ours, theirs)
        yield ReportedPassage(
            source=finding.id,
            match=passage,
            status=status,
            reason=reason,
            share=counts.share(counts.credited[number]),
            source_text=theirs.text[passage.source_start : passage.source_end],
            page=bisect_right(document.extracted.page_starts, passage.start) or None,
            source_page=bisect_right(finding.source.page_starts, passage.source_start) or None,
            cited=lead[number] > 0,
            citations=tuple(document.outline.citations_for(span)),
            common=max(overlapping(span, common), key=lambda one: one.end - one.start, default=None),
            more_holders=status != "excluded" and bool(overlapping(span, crowded)),
            shared_words=our_words,
            source_shared_words=their_words,
            line=line_at(ours.text, ours.programs, passage.start),
            source_line=line_at(theirs.text, theirs.programs, passage.source_start),
        )
