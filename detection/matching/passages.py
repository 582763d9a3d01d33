"""The one builder that turns any method's matches into passages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from detection.matching import thresholds
from detection.matching.blocks import MinimumBlock, Run, find_runs
from detection.matching.results import Block, Kind, Passage, SentenceMatch
from detection.text.analysed import AnalysedText
from detection.text.spans import Span

# A passage is verbatim when blocks cover this share of its matched words: a few slips do not make it a rewording.
VERBATIM_SHARE = 0.9


class Match(NamedTuple):
    """Words of one sentence of the document and their words in the source, by number, ends exclusive."""

    first: int
    stop: int
    source_first: int
    source_stop: int
    similarity: float
    by_meaning: bool = False
    confidence: float | None = None
    """That its run of matches is true. None for a copy."""


def build_passages(
    matches: Sequence[Match], document: AnalysedText, source: AnalysedText, shortest: MinimumBlock
) -> tuple[Passage, ...]:
    """Join matches, which are in the document's order and do not overlap there, into passages."""
    if not matches:
        return ()
    firsts, stops, source_firsts, source_stops = np.array([match[:4] for match in matches]).T
    offsets = (*_offsets(document, firsts, stops), *_offsets(source, source_firsts, source_stops))
    sentences = list(map(SentenceMatch, *offsets, (round(match.similarity, 3) for match in matches)))
    return tuple(
        _passage(matches[start:end], sentences[start:end], document, source, shortest)
        for start, end in places_of(matches)
    )


def places_of(matches: Sequence[Match]) -> Iterator[Span]:
    """The runs of matches that are near each other in both texts."""
    start, low, high = 0, matches[0].source_first, matches[0].source_stop
    for at, match in enumerate(matches[1:], 1):
        before = matches[at - 1]
        apart = max(match.source_first - high, low - match.source_stop)
        place = thresholds.GAP if min(match.similarity, before.similarity) == 1 else thresholds.PLACE
        if match.first - before.stop > thresholds.GAP or apart > place or (apart < 0 and _is_again(before, match)):
            yield Span(start, at)
            start, low, high = at, match.source_first, match.source_stop
        low, high = min(low, match.source_first), max(high, match.source_stop)
    yield Span(start, len(matches))


def _is_again(before: Match, after: Match) -> bool:
    """Whether one is a copied sentence and the other a translated one, as where a text has a passage both ways."""
    by_words, by_meaning = sorted((before, after), key=lambda match: match.by_meaning)
    is_sentence = by_meaning.stop - by_meaning.first > thresholds.LEAST_PIECE
    return by_words.similarity == 1 and not by_words.by_meaning and by_meaning.by_meaning and is_sentence


def _offsets(text: AnalysedText, firsts: np.ndarray, stops: np.ndarray) -> tuple[list[int], list[int]]:
    """Where each range of words starts and ends. At the edge of a sentence it takes in the punctuation."""
    opening = text.sentence_words.searchsorted(firsts, "right") - 1
    closing = text.sentence_words.searchsorted(stops) - 1
    starts = np.where(text.sentence_words[opening] == firsts, text.sentence_starts[opening], text.starts[firsts])
    ends = np.where(text.sentence_words[closing + 1] == stops, text.sentence_ends[closing], text.ends[stops - 1])
    return starts.tolist(), ends.tolist()


def _passage(
    matches: Sequence[Match],
    sentences: Sequence[SentenceMatch],
    document: AnalysedText,
    source: AnalysedText,
    shortest: MinimumBlock,
) -> Passage:
    blocks, shared_words = _blocks(matches, document, source, shortest)
    start, end = sentences[0].start, sentences[-1].end
    source_start = min(sentence.source_start for sentence in sentences)
    source_end = max(sentence.source_end for sentence in sentences)
    lengths = [sentence.end - sentence.start for sentence in sentences]
    similarity = sum(length * match.similarity for length, match in zip(lengths, matches, strict=True)) / sum(lengths)
    kind: Kind = "reworded"
    shared = shared_words / sum(match.stop - match.first for match in matches)
    if shared >= VERBATIM_SHARE:
        kind = "verbatim"
    elif shared < 0.5 and _language(document, start, end) != _language(source, source_start, source_end):
        kind = "translated"
    confidence = min(filter(None, (match.confidence for match in matches)), default=None)
    return Passage(
        start,
        end,
        source_start,
        source_end,
        kind,
        round(similarity, 3),
        tuple(sentences),
        blocks,
        2 * sum(length for length, match in zip(lengths, matches, strict=True) if match.by_meaning) > sum(lengths),
        confidence=confidence,
    )


def _blocks(
    matches: Sequence[Match], document: AnalysedText, source: AnalysedText, shortest: MinimumBlock
) -> tuple[tuple[Block, ...], int]:
    """The exact wording inside the matches, never in a gap between them, and the number of its words."""
    first, source_first = matches[0].first, min(match.source_first for match in matches)
    forms = np.zeros(matches[-1].stop - first, np.uint32)  # 0 is no word's form
    for match in matches:
        forms[match.first - first : match.stop - first] = document.forms[match.first : match.stop]
    runs = find_runs(forms, source.forms[source_first : max(match.source_stop for match in matches)], shortest)
    # A sentence that is the same in both is exact wording, even if it is too short for a block, as a heading is.
    covered = np.zeros(len(forms), bool)
    for run in runs:
        covered[run.first : run.first + run.length] = True
    whole = [
        Run(match.first - first, match.source_first - source_first, match.stop - match.first)
        for match in matches
        if not covered[match.first - first : match.stop - first].any()
        and np.array_equal(
            document.forms[match.first : match.stop], source.forms[match.source_first : match.source_stop]
        )
    ]
    runs = sorted([*runs, *whole])
    blocks = tuple(
        Block(
            int(document.starts[first + run.first]),
            int(document.ends[first + run.first + run.length - 1]),
            int(source.starts[source_first + run.source_first]),
            int(source.ends[source_first + run.source_first + run.length - 1]),
        )
        for run in runs
    )
    return blocks, sum(run.length for run in runs)


def _language(text: AnalysedText, start: int, end: int) -> str:
    return (
        max(text.language_spans, key=lambda part: min(part.end, end) - max(part.start, start)).language
        if text.language_spans
        else ""
    )
