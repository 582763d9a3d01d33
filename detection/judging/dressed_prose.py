"""Find copied sentences that were disguised as entries of a bibliography or a table of contents, which do not count.

An honest entry matches an entry or a title in the source. A disguised sentence matches the source's running text.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from detection.document import Document
from detection.judging.findings import Finding
from detection.matching.results import SentenceMatch
from detection.structure import references
from detection.structure.outline import Outline
from detection.text.analysed import AnalysedText
from detection.text.characters import weighted_length
from detection.text.extracted import ExtractedText
from detection.text.spans import Span, merged, overlapping, without

FEWEST_LETTERS = 55
"""About ten words."""
CONTEXT = 80
"""How many characters around a source's sentence are searched for an author or a year, which would mark a reference."""
FURTHEST = 600
"""Two such sentences must lie within this many characters in the source. One alone may be a title that it discusses."""
MOST_OF_SENTENCE = 0.7

_STOP = re.compile(r"[.!?…。！？；][\"'»”’)\s]*$")
_YEAR = re.compile(r"(?:19|20)\d\d")


def dressed_prose(document: Document, findings: Iterable[Finding]) -> tuple[Span, ...]:
    """The disguised sentences. The spans are in order and never overlap."""
    lists = document.outline.lists
    found: list[Span] = []
    for finding in findings if lists else ():
        if finding.standing == "ordinary":
            matches = (one for passage in finding.passages for one in passage.sentences if overlapping(one, lists))
            prose = [one for one in matches if _is_prose(finding.source.analysed, one)]
            found += (Span(*one[:2]) for one in _with_neighbours(_in_running_text(finding.source.analysed, prose)))
    return tuple(part for span in merged(found) for part in without(span, without(span, lists)))


def _is_prose(source: AnalysedText, match: SentenceMatch) -> bool:
    """Whether the match covers most of one or more full sentences of the source, which do not look like references."""
    start, end, text = match.source_start, match.source_end, source.text
    first = max(int(source.sentence_starts.searchsorted(start, "right")) - 1, 0)
    last = min(int(source.sentence_ends.searchsorted(end)), len(source.sentence_ends) - 1)
    whole = Span(int(source.sentence_starts[first]), int(source.sentence_ends[last]))
    around = text[max(whole.start - CONTEXT, 0) : whole.end + CONTEXT]
    return (
        weighted_length(text[start:end]) >= FEWEST_LETTERS
        and end - start >= MOST_OF_SENTENCE * (whole.end - whole.start)
        and bool(_STOP.search(text, max(whole.end - 4, 0), whole.end))
        and references.signs(around) + bool(_YEAR.search(around)) <= 1
    )


def _in_running_text(source: AnalysedText, matches: list[SentenceMatch]) -> Iterator[SentenceMatch]:
    """The matches that lie in the source's prose, and not in its references or contents, which can look like prose."""
    outline = Outline(ExtractedText(source.text), source)
    for match in matches if len(matches) > 1 else ():
        paragraphs = overlapping(match[2:4], outline.paragraphs)
        is_prose = all(one.is_prose and not references.is_reference(one.text) for one in paragraphs)
        if is_prose and not overlapping(match[2:4], outline.unjudged):
            yield match


def _with_neighbours(matches: Iterable[SentenceMatch]) -> Iterator[SentenceMatch]:
    for one, following in pairwise(sorted(matches, key=lambda match: match.source_start)):
        if 0 <= following.source_start - one.source_end <= FURTHEST:
            yield from (one, following)
