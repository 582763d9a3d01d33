"""A judgement as the student or a committee may see it: without the names of other students."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from detection.judging.judgement import Judgement, ReportedSource
from detection.messages import Message
from detection.report.wording import wording
from detection.structure.title_pages import author_on_title_page
from detection.text.characters import COMMON_HAN
from detection.urls import has_web_scheme
from index.records import Provenance

MASK = "•"
_NAMING = ("unknown_author", "same_name_inside", "namesake", "whose_own")
"""The notices that name another file or its author."""


def others_names(report: Judgement) -> list[str]:
    """The words of the names that the other files are stored under, or give on their title pages."""
    others = {source.id: source for source in report.sources if _is_anothers(source)}
    texts = {passage.source: passage.texts[1].text for passage in report.passages if passage.source in others}
    names = [source.provenance.author for source in others.values()]
    names += map(author_on_title_page, texts.values())
    return sorted({word for name in names for word in re.findall(r"[^\W\d_]{2,}", name)})


def masked(text: str, names: Iterable[str]) -> str:
    """The text with dots for the names, in any of their endings. No offset moves."""
    patterns = [_pattern(name) for name in sorted(names, key=len, reverse=True)]
    return re.sub("|".join(patterns), lambda found: MASK * len(found[0]), text, flags=re.I) if patterns else text


def anonymous(report: Judgement, names: Sequence[str], language: str) -> Judgement:
    """It has the same sources and passages in the same order, so one review fits both."""
    others = {source.id for source in report.sources if _is_anothers(source)}
    texts = {passage.source: passage.texts[1] for passage in report.passages if passage.source in others}
    texts = {source: replace(analysed, text=masked(analysed.text, names)) for source, analysed in texts.items()}
    label = wording(language)["another_work"]

    def hidden(number: int, source: ReportedSource) -> ReportedSource:
        source = replace(source, mirrors=tuple(filter(has_web_scheme, source.mirrors)))
        if source.id not in others:
            return source
        name = label.format(number=number)
        return replace(source, url=name, title=name, provenance=Provenance(date=source.provenance.date))

    return replace(
        report,
        sources=tuple(hidden(number, source) for number, source in enumerate(report.sources, 1)),
        passages=tuple(
            replace(one, source_text="", texts=(one.texts[0], texts[one.source])) if one.source in others else one
            for one in report.passages
        ),
        notices=tuple(one for one in report.notices if not (isinstance(one, Message) and one.code in _NAMING)),
    )


def _is_anothers(source: ReportedSource) -> bool:
    """What is on the web is public, and a template is nobody's."""
    return not has_web_scheme(source.url) and source.standing != "template"


def _pattern(name: str) -> str:
    if COMMON_HAN.match(name):
        return re.escape(name)
    is_inflected = len(name) > 3 and not name.isascii()
    return rf"\b{re.escape(name[:-1])}\w{{0,4}}\b" if is_inflected else rf"\b{re.escape(name)}\b"
