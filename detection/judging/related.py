"""The passages that may be reworded or translated from a source, but are too doubtful to count."""

from collections.abc import Sequence

from detection.document import Document
from detection.judging.findings import Finding
from detection.judging.rules import Rules
from detection.matching.results import Passage
from detection.source import Source
from detection.text.spans import Span, merged, without

MOST_RELATED = 10


def possibly_related(
    document: Document, doubtful: Sequence[tuple[Source, Passage]], findings: Sequence[Finding], rules: Rules
) -> list[tuple[Finding, Passage]]:
    """The likeliest few, in judged text that has no other source. A source with nothing else gets an empty finding."""
    known = {finding.source.url: finding for finding in findings}
    mirrors = {url for finding in findings for url in finding.mirrors}
    taken = merged(
        [*document.unjudged, *(Span(*one[:2]) for finding in findings for one in finding.sentences)] if doubtful else ()
    )
    related = []
    for source, passage in sorted(
        doubtful, key=lambda one: (-(one[1].confidence or 0), one[1].start, one[0].tie_breaker)
    ):
        whole = Span(passage.start, passage.end)
        is_open = 2 * sum(end - start for start, end in without(whole, taken)) > whole.end - whole.start
        if is_open and source.url not in mirrors and rules.standing(source, document) == "ordinary":
            related.append((known.setdefault(source.url, Finding(source, "ordinary", ())), passage))
            taken = merged([*taken, whole])
            if len(related) == MOST_RELATED:
                break
    return related
