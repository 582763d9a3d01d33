"""Set a passage beside its source sentence by sentence, with what the two share marked."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from detection.judging.judgement import JudgedDocument, ReportedPassage
from detection.matching.results import SentenceMatch
from detection.report.layout import showable
from detection.text.spans import Span, overlapping

# Characters of the source that are shown between two matches. The rest of a longer gap is cut.
LONGEST_SOURCE_GAP = 160

_SPACES = re.compile(r"\s+")
_BETWEEN_LINES = re.compile(r"[\r\n]\s*")


class Likeness(IntEnum):
    """How closely a piece of text agrees with the other side. assets/evidence.js styles these by number."""

    UNMATCHED = 0
    MATCHED = 1
    SAME_WORD = 2
    """The other side has this word, perhaps in another form or place."""
    SAME_WORDING = 3
    UNSEEN = 4
    """Hidden from the reader, and so neither matched nor counted."""


_RUN = re.compile(b"|".join(bytes([likeness]) + b"+" for likeness in Likeness))
_LIKENESSES = tuple(Likeness)
Cell = list[tuple[str, Likeness]]


class Row(NamedTuple):
    start: int
    """In the document."""
    source_start: int
    document: Cell
    source: Cell


def aligned(passage: ReportedPassage, document: JudgedDocument) -> Iterator[Row]:
    """A passage's rows. Each cell runs on through the unmatched text after it, so the document's side is whole."""
    match = passage.match
    groups = _sharing_a_source_span(match.sentences)
    source_starts = sorted(reach.start for _, reach in groups)
    for at, (sentences, reach) in enumerate(groups):
        shown = Span(sentences[0].start, groups[at + 1][0][0].start if at + 1 < len(groups) else match.end)
        following = bisect_left(source_starts, reach.end)
        gap_end = source_starts[following] if following < len(source_starts) else reach.end
        beside = Span(reach.start, min(gap_end, reach.end + LONGEST_SOURCE_GAP))

        blocks = match.blocks_between(*shown)
        ours = _likenesses(
            shown,
            (one[:2] for one in sentences),
            overlapping(shown, passage.shared_words),
            (one[:2] for one in blocks),
            overlapping(shown, document.hidden),
        )
        theirs = _likenesses(
            beside,
            (one[2:4] for one in sentences),
            overlapping(reach, passage.source_shared_words),
            (one[2:] for one in blocks),
        )
        source: Cell = []
        cell = _code_cell if match.is_code else _cell
        if passage.source_text:  # it has none if the viewer may not see it, or if it was erased
            source = cell(passage.source_text, reach.start - match.source_start, theirs)
            source += [("…", Likeness.UNMATCHED)] * (beside.end < gap_end)
        yield Row(shown.start, reach.start, cell(document.text, shown.start, ours), source)


def _sharing_a_source_span(sentences: Sequence[SentenceMatch]) -> list[tuple[list[SentenceMatch], Span]]:
    """The matches grouped by source span, so that a sentence which was split in two is shown once."""
    groups: list[tuple[list[SentenceMatch], Span]] = []
    for sentence in sentences:
        members: list[SentenceMatch] = []
        reach = Span(sentence.source_start, sentence.source_end)
        if groups and reach.start < groups[-1][1].end and groups[-1][1].start < reach.end:
            members, earlier = groups.pop()
            reach = Span(min(reach.start, earlier.start), max(reach.end, earlier.end))
        members.append(sentence)
        groups.append((members, reach))
    return groups


def _likenesses(shown: Span, *layers: Iterable[Sequence[int]]) -> bytearray:
    """One for each character. `layers` hold the spans of each likeness from MATCHED up, in any order."""
    likenesses = bytearray(shown.end - shown.start)
    for likeness, spans in enumerate(layers, Likeness.MATCHED):
        for start, end in spans:
            first, stop = max(start, shown.start) - shown.start, min(end, shown.end) - shown.start
            if first < stop:
                likenesses[first:stop] = bytes([likeness]) * (stop - first)
    return likenesses


def _cell(text: str, start: int, likenesses: bytearray) -> Cell:
    return [(_SPACES.sub(" ", run), likeness) for run, likeness in _runs(text, start, likenesses)]


def _code_cell(text: str, start: int, likenesses: bytearray) -> Cell:
    """With its line ends, but without the indentation, for which the panel has no room."""
    runs = _runs(text, start, likenesses[: len(text[start : start + len(likenesses)].rstrip())])
    return [(_BETWEEN_LINES.sub("\n", run), likeness) for run, likeness in runs]


def _runs(text: str, start: int, likenesses: bytearray) -> Cell:
    """The text from `start` on, in runs of one likeness."""
    piece = showable(text[start : start + len(likenesses)])
    return [(piece[run.start() : run.end()], _LIKENESSES[run[0][0]]) for run in _RUN.finditer(likenesses)]
