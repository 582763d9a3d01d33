"""A judgement with only what one viewer may see. The page is made from that, so nothing has to be masked in it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from detection.judging.judgement import Judgement, ReportedPassage, ReportedSource, no_review
from detection.judging.storing import unnamed, with_previews
from detection.text.spans import Span, merged, without
from detection.urls import has_web_scheme
from index.records import Provenance

BLOT = "█"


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
    passages = (_without_source_text(one) if one.source in private else one for one in report.passages)
    report = replace(report, pictures=with_previews(report, lambda _: b""))
    return replace(report, sources=tuple(map(shown, report.sources)), passages=tuple(passages), review=review)


def for_blind_marking(report: Judgement, is_blind: Callable[[str], bool], names: Iterable[str]) -> Judgement:
    """Nothing that tells who wrote a work at a blind address, be it the work itself or one of its sources.

    Such a work has a pseudonym and plain file names already. What is left is its title, its file's properties, the
    `names` in its text, and a work by the same person under their real name.
    """
    document, is_own_blind = report.document, is_blind(report.document.url)
    blotted = _blotter([*names, document.named_author if is_own_blind else ""])
    touched = {one.id for one in report.sources if is_own_blind or is_blind(one.url)}

    def tells_who(source: ReportedSource) -> bool:
        return source.standing == "own" or source.doubt in ("possibly_same_person", "namesake", "same_name_inside")

    telling = {one.id for one in report.sources if one.id in touched and tells_who(one)}

    def shown(source: ReportedSource) -> ReportedSource:
        # A mirror has the very same text, so a named one and a blind one would give each other away.
        mirrors = (url for url in source.mirrors if has_web_scheme(url) or is_blind(url) == is_blind(source.url))
        source = replace(source, mirrors=tuple(mirrors))
        if source.id not in touched:
            return source
        source = replace(source, hints=())
        if source.id in telling:
            return replace(unnamed(source), provenance=Provenance(), mirrors=(), fetched_at=None, concealed="withheld")
        if is_blind(source.url):
            return replace(source, title="", provenance=replace(source.provenance, author_id=""))
        return source

    def shown_passage(one: ReportedPassage) -> ReportedPassage:
        if one.source in telling:
            return _without_source_text(one)
        return replace(one, source_text=blotted(one.source_text)) if one.source in touched else one

    if is_own_blind:
        document = replace(
            document,
            title="",
            named_author="",
            text=blotted(document.text),
            provenance=replace(document.provenance, author_id=""),
            attachments=tuple(one._replace(name=f"*{PurePath(one.name).suffix}") for one in document.attachments),
        )
        report = replace(report, sections=tuple(replace(one, title=blotted(one.title)) for one in report.sections))
    sources, passages = tuple(map(shown, report.sources)), tuple(map(shown_passage, report.passages))
    return replace(report, document=document, sources=sources, passages=passages)


def _blotter(names: Iterable[str]) -> Callable[[str], str]:
    """What blots the names out of a text, and keeps its length so that the offsets still fit.

    It takes two or more words of a name in any order. One word alone may be an ordinary one, as Will and May are.
    """
    patterns = []
    for words in filter(None, (re.findall(r"\w+", name) for name in names)):
        any_word = f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"
        patterns.append(rf"{any_word}(?:[\s,.'’-]{{0,3}}{any_word})+" if len(words) > 1 else any_word)
    # Chinese has no spaces, so only a letter of an alphabet shows that the word goes on.
    letter = r"[^\W\d_\u2e80-\U0003ffff]"
    found = re.compile(f"(?<!{letter})(?:{'|'.join(patterns) or '(?!)'})(?!{letter})", re.IGNORECASE)
    return partial(found.sub, lambda name: re.sub(r"\S", BLOT, name[0]))


def _without_source_text(passage: ReportedPassage) -> ReportedPassage:
    return replace(passage, source_text="", source_shared_words=(), source_line=None)


def _matched_only(passage: ReportedPassage) -> ReportedPassage:
    """Each gap between its matches becomes an ellipsis and spaces, so that the offsets still fit."""
    before, signs = passage.match.source_start, list(passage.source_text)
    matched = merged(Span(one.source_start - before, one.source_end - before) for one in passage.match.sentences)
    for start, end in without(Span(0, len(signs)), matched):
        if any(map(str.isalnum, signs[start:end])):
            signs[start:end] = "…".center(end - start)
    return replace(passage, source_text="".join(signs))
