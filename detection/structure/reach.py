"""Which text each citation vouches for, and the indented blocks that a citation makes quotations."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from detection.structure.citations import Citation
from detection.structure.lines import Line
from detection.text.analysed import AnalysedText
from detection.text.extracted import LEAST_INDENT, ExtractedText, Indent
from detection.text.spans import Span, merged, overlapping

MOST_SENTENCES = 5
"""That one citation covers within its paragraph. More would let one mark vouch for a page."""
POINTS_A_SPACE = 4.0
BODY_SHARE = 0.15
"""The body's indent is the least that this share of the prose has, so a work that is all set in quotes nothing."""
LONGEST_ATTRIBUTION = 80
"""A paragraph this short that holds a citation, under a quotation, belongs to it."""

_LEADING_SPACE = re.compile(r"^[ \t]*(?=\S)", re.MULTILINE)


class Cited(NamedTuple):
    start: int
    end: int
    citation: Citation


def cited_sentences(
    citations: Sequence[Citation], analysed: AnalysedText, paragraphs: Sequence[Line]
) -> Iterator[Cited]:
    """A citation covers its sentence and those before it, back to another citation or to the paragraph's start.

    One that names its author in the sentence covers those that follow instead.
    """
    starts, ends = analysed.sentence_starts.tolist(), analysed.sentence_ends.tolist()
    places = [_sentence_of(citation, analysed.text, starts) for citation in citations]
    for at, (citation, own) in enumerate(zip(citations, places, strict=True)):
        paragraph = paragraphs[max(bisect_right(paragraphs, starts[own], key=lambda line: line.start) - 1, 0)]
        first = last = own
        if citation.kind == "narrative":
            following = places[at + 1] if at + 1 < len(places) else len(starts)
            last = max(own, min(following, bisect_left(starts, paragraph.end), own + MOST_SENTENCES) - 1)
        else:
            previous = places[at - 1] if at else -1
            first = min(own, max(previous + 1, bisect_right(ends, paragraph.start), own - MOST_SENTENCES + 1))
        yield Cited(starts[first], max(ends[last], citation.end), citation)


def citations_of(block: Span, cited: Sequence[Cited], paragraphs: Sequence[Line]) -> list[Citation]:
    """Those of a quotation: that cover some of it, or stand in the words that lead into it or in a line under it."""
    first = bisect_right(paragraphs, block.start, key=lambda line: line.start) - 1
    last = bisect_left(paragraphs, block.end, key=lambda line: line.end)
    start, end = block
    if first > 0 and paragraphs[first].start >= start - 1 and paragraphs[first - 1].text[-1] in ":：":
        start = paragraphs[first - 1].end - 2
    if last + 1 < len(paragraphs) and paragraphs[last].end <= end + 1:
        below = paragraphs[last + 1]
        end = below.end if len(below.text) <= LONGEST_ATTRIBUTION and not below.is_prose else end
    return [one.citation for one in overlapping((start, end), cited)]


def indented_blocks(extracted: ExtractedText, paragraphs: Sequence[Line]) -> list[Span]:
    """The runs of paragraphs that are set further in than the body."""
    text = extracted.text
    prose = [line for line in paragraphs if line.is_prose]
    if not prose:
        return []
    indents = np.array([_indents(line, text, extracted.indents) for line in prose])  # (paragraphs, first and least)
    body = np.quantile(indents[:, 0], BODY_SHARE, weights=[len(line.text) for line in prose], method="inverted_cdf")
    return merged(
        (Span(*line[:2]) for line, least in zip(prose, indents[:, 1], strict=True) if least >= body + LEAST_INDENT),
        text,
    )


def _indents(paragraph: Line, text: str, marked: Sequence[Indent]) -> tuple[float, float]:
    """The indent of the paragraph's first line and the least of any, as its format gives it or as it is typed."""
    if given := overlapping(paragraph, marked):
        return given[0].points, given[0].points
    line_start = text.rfind("\n", 0, paragraph.start) + 1
    typed = [
        POINTS_A_SPACE * len(space.expandtabs(4)) for space in _LEADING_SPACE.findall(text[line_start : paragraph.end])
    ]
    return (typed[0], min(typed)) if typed else (0, 0)


def _sentence_of(citation: Citation, text: str, starts: list[int]) -> int:
    """A mark that comes after the full stop belongs to the sentence before it."""
    sentence = max(bisect_right(starts, citation.start) - 1, 0)
    opens_sentence = not text[starts[sentence] : citation.start].strip()
    follows_closely = "\n" not in text[max(citation.start - 2, 0) : citation.start]
    return sentence - bool(sentence and opens_sentence and follows_closely and citation.kind != "narrative")
