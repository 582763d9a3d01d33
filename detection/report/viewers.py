"""A judgement with only what one viewer may see. The page is made from that, so nothing has to be masked in it."""

from collections.abc import Callable
from dataclasses import replace

from detection.judging.judgement import Judgement, ReportedPassage, ReportedSource, no_review
from detection.judging.storing import unnamed, with_previews
from detection.text.spans import Span, merged, without
from detection.urls import has_web_scheme


def for_examiner(report: Judgement, is_closed: Callable[[str], bool]) -> Judgement:
    """Of a work at a closed address, such as a colleague's student's, only the names and the matched sentences."""
    closed = {source.id for source in report.sources if is_closed(source.url)}

    def shown(source: ReportedSource) -> ReportedSource:
        return replace(source, title="", provenance=replace(source.provenance, collection="", course=""))

    return replace(
        report,
        sources=tuple(shown(one) if one.id in closed else one for one in report.sources),
        passages=tuple(_matched_only(one) if one.source in closed else one for one in report.passages),
    )


def for_outsider(report: Judgement) -> Judgement:
    """For a read-only link: no other work's name, text, picture or properties, and only the notes marked for it.

    What is on the web is public, and a template is nobody's. Any other file may be a student's.
    """
    private = {one.id for one in report.sources if not has_web_scheme(one.url) and one.standing != "template"}

    def shown(source: ReportedSource) -> ReportedSource:
        source = replace(source, mirrors=tuple(filter(has_web_scheme, source.mirrors)), doubt="", hints=())
        return replace(unnamed(source), concealed=source.concealed or "withheld") if source.id in private else source

    review = no_review()
    for kind, decisions in report.review.items():
        for number, decision in decisions.items():
            if decision.get("shared") or kind == "switches":
                review[kind][number] = decision
            elif decision.get("dismissed") or decision.get("confirmed"):
                review[kind][number] = {**decision, "note": ""}
    passages = (
        replace(one, source_text="", source_shared_words=(), source_line=None) if one.source in private else one
        for one in report.passages
    )
    report = replace(report, pictures=with_previews(report, lambda _: b""))
    return replace(report, sources=tuple(map(shown, report.sources)), passages=tuple(passages), review=review)


def _matched_only(passage: ReportedPassage) -> ReportedPassage:
    """Each gap between its matches becomes an ellipsis and spaces, so that the offsets still fit."""
    before, signs = passage.match.source_start, list(passage.source_text)
    matched = merged(Span(one.source_start - before, one.source_end - before) for one in passage.match.sentences)
    for start, end in without(Span(0, len(signs)), matched):
        if any(map(str.isalnum, signs[start:end])):
            signs[start:end] = "…".center(end - start)
    return replace(passage, source_text="".join(signs))
