"""The words that a matched sentence shares with its source in another form or place, for the report to mark."""

import re
from collections.abc import Iterable

from detection.matching.results import Passage, SentenceMatch
from detection.text.analysed import AnalysedText
from detection.text.spans import Span, merged

_CHINESE = re.compile("[\u3400-\u9fff]{2}")

_Word = tuple[Span, set[int]]


def shared_words(
    passage: Passage, document: AnalysedText, source: AnalysedText
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """The shared words' spans in the document and in the source. Each list is in order, and never overlaps."""
    ours: list[Span] = []
    theirs: list[Span] = []
    for sentence in passage.sentences:
        if not _is_exact(sentence, passage, document, source):
            our_words, their_words = _words(document, *sentence[:2]), _words(source, *sentence[2:4])
            ours += _shared(our_words, their_words)
            theirs += _shared(their_words, our_words)
    return tuple(merged(ours)), tuple(merged(theirs))


def _is_exact(sentence: SentenceMatch, passage: Passage, document: AnalysedText, source: AnalysedText) -> bool:
    """Whether the sentence is an exact copy. The report marks all of it, so its words need no marks of their own."""
    is_same = document.text[sentence.start : sentence.end] == source.text[sentence.source_start : sentence.source_end]
    return is_same and bool(passage.blocks_between(sentence.start, sentence.end))


def _words(text: AnalysedText, first: int, stop: int) -> list[_Word]:
    """The content words, each with its terms. In Chinese a term is a pair of characters."""
    within = text.words_between(first, stop)
    columns = (column[within].tolist() for column in (text.starts, text.ends, text.terms, text.alternates))
    return [
        (Span(start, start + 2 if _CHINESE.match(text.text, start, stop) else end), {term, alternate or term})
        for start, end, term, alternate in zip(*columns, strict=True)
        if term
    ]


def _shared(words: Iterable[_Word], others: Iterable[_Word]) -> list[Span]:
    held = {term for _, terms in others for term in terms}
    return [span for span, terms in words if not held.isdisjoint(terms)]
