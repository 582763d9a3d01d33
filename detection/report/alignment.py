"""Set a passage beside its source sentence by sentence, with what the two share marked."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from detection.matching.results import Passage, SentenceMatch
from detection.report.layout import showable
from detection.text.analysed import AnalysedText
from detection.text.spans import Span, overlapping

# Characters of the source that are shown between two matches. The rest of a longer gap is cut.
LONGEST_SOURCE_GAP = 160

_SPACES = re.compile(r"\s+")
_CHINESE = re.compile("[\u3400-\u9fff]{2}")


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
Cell = list[tuple[str, Likeness]]


class Row(NamedTuple):
    start: int
    """In the document."""
    source_start: int
    document: Cell
    source_likenesses: bytearray
    """Of each character. They fit the source's text with its names masked too."""
    is_cut: bool

    def source(self, text: str) -> Cell:
        return _cell(text, self.source_start, self.source_likenesses) + [("…", Likeness.UNMATCHED)] * self.is_cut


def aligned(
    passage: Passage, document: AnalysedText, source: AnalysedText, hidden: Sequence[Span] = ()
) -> Iterator[Row]:
    """A passage's rows. Each cell runs on through the unmatched text after it, so the document's side is whole."""
    groups = _sharing_a_source_span(passage.sentences)
    source_starts = sorted(reach.start for _, reach in groups)
    for at, (sentences, reach) in enumerate(groups):
        start, end = sentences[0].start, groups[at + 1][0][0].start if at + 1 < len(groups) else passage.end
        following = bisect_left(source_starts, reach.end)
        gap_end = source_starts[following] if following < len(source_starts) else reach.end
        source_end = min(gap_end, reach.end + LONGEST_SOURCE_GAP)

        ours, theirs = [Span(*each[:2]) for each in sentences], [Span(*each[2:4]) for each in sentences]
        our_words, their_words = _words(document, ours), _words(source, theirs)
        blocks = passage.blocks_between(start, end)
        shown = Span(start, end)
        left = _likenesses(
            shown, ours, _shared(our_words, their_words), (each[:2] for each in blocks), overlapping(shown, hidden)
        )
        right = _likenesses(
            Span(reach.start, source_end), theirs, _shared(their_words, our_words), (each[2:] for each in blocks)
        )
        yield Row(start, reach.start, _cell(document.text, start, left), right, source_end < gap_end)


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


def _words(text: AnalysedText, spans: Iterable[Span]) -> list[tuple[Span, set[int]]]:
    """The content words, each with its terms. In Chinese a term is a pair of characters."""
    words = []
    for span in set(spans):
        within = text.words_between(*span)
        columns = (column[within].tolist() for column in (text.starts, text.ends, text.terms, text.alternates))
        for start, end, term, alternate in zip(*columns, strict=True):
            if term:
                is_pair = _CHINESE.match(text.text, start, span.end)
                words.append((Span(start, start + 2 if is_pair else end), {term, alternate or term}))
    return words


def _shared(words: Iterable[tuple[Span, set[int]]], others: Iterable[tuple[Span, set[int]]]) -> list[Span]:
    held = {term for _, terms in others for term in terms}
    return [span for span, terms in words if not held.isdisjoint(terms)]


def _likenesses(shown: Span, *layers: Iterable[Sequence[int]]) -> bytearray:
    """One for each character. `layers` hold the spans of each likeness from MATCHED up, in any order."""
    likenesses = bytearray(shown.end - shown.start)
    for likeness, spans in enumerate(layers, Likeness.MATCHED):
        for start, end in spans:
            first, stop = max(start, shown.start) - shown.start, min(end, shown.end) - shown.start
            if first < stop:
                likenesses[first:stop] = [likeness] * (stop - first)
    return likenesses


def _cell(text: str, start: int, likenesses: bytearray) -> Cell:
    """The text from `start` on, in runs of one likeness."""
    piece = text[start : start + len(likenesses)]
    return [
        (_SPACES.sub(" ", showable(piece[run.start() : run.end()])), Likeness(likenesses[run.start()]))
        for run in _RUN.finditer(likenesses)
    ]
