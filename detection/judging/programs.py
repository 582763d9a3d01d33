"""The parts of a program that the shares leave out."""

from collections.abc import Iterator, Sequence

from detection.document import Document
from detection.judging.claims import Switchable
from detection.judging.findings import Finding
from detection.matching.results import Passage
from detection.programs.boilerplate import is_import
from detection.programs.tokens import tokens_of
from detection.text.spans import Span, merged, overlapping, without
from detection.verdicts import Verdict

LONG_COPY = 400
"""If one passage copies this many letters that are not boilerplate, the boilerplate among them counts too.

Imports never do.
"""
CLOSE = 0.85


def program_switches(document: Document, findings: Sequence[Finding], matched: Sequence[Span]) -> Iterator[Switchable]:
    """The parts of a program to leave out.

    Comments and unused functions count only where they are `matched`, so that padding with them cannot lower a share.
    """
    tokens = tokens_of(document.analysed)
    counted = [finding for finding in findings if finding.standing in ("ordinary", "own")]
    passages = (passage for finding in counted for passage in finding.passages)
    by_hand = merged(span for finding in counted for span in _written_by_hand(finding)) if tokens.generated else []
    copies = merged(span for passage in passages for span in _long_copy(document, passage, tokens.boilerplate))
    parts: dict[Verdict, list[Span]] = {
        "generated": [part for span in tokens.generated for part in without(span, by_hand)],
        "boilerplate": [part for span in tokens.boilerplate for part in without(span, copies)],
        "unused": [part for span in tokens.unused for part in without(span, matched)],
        "comment": [part for span in tokens.comments for part in without(span, matched)],
    }
    for reason, spans in parts.items():
        if spans := [span for span in spans if document.counted(*span)]:
            yield Switchable(spans, reason, True)


def _written_by_hand(finding: Finding) -> Iterator[Span]:
    """The spans that match a source file which is not marked as generated.

    A real tool would have marked both files, so the work's mark does not excuse these spans.
    """
    theirs = finding.source.analysed
    files = [one for one in theirs.programs if one.is_whole and Span(*one[:2]) not in tokens_of(theirs).generated]
    return (Span(*one[:2]) for one in finding.sentences if overlapping((one.source_start, one.source_end), files))


def _long_copy(document: Document, passage: Passage, boilerplate: Sequence[Span]) -> list[Span]:
    """For a long, close copy of a program, its lines from the first to the last that is not boilerplate."""
    if not passage.is_code or passage.similarity < CLOSE or passage.end - passage.start < LONG_COPY:
        return []
    text = document.extracted.text
    lines = [Span(start, end) for start, end, *_ in passage.sentences if not is_import(text[start:end])]
    sizes = [sum(document.counted(*part) for part in without(line, boilerplate)) for line in lines]
    own = [at for at, size in enumerate(sizes) if size]
    return lines[own[0] : own[-1] + 1] if sum(sizes) >= LONG_COPY else []
