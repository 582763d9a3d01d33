"""Cut a text into chunks: stretches of its words, short enough to be searched for as a phrase."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from crawler.queries.query import QUOTATION_MARKS, plain
from detection.analysis.lexicon import spell
from detection.analysis.words import visible_text
from detection.languages import language_of
from detection.settings import Configuration
from detection.text.accents import bare
from detection.text.analysed import AnalysedText
from detection.text.spans import Span

SHORTEST = 5  # characters; anything shorter is on every page

_CUT = re.compile("[,;。!?，；！？]")


class Chunk(NamedTuple):
    words: str
    start: int
    end: int
    language: str


class _Phrase(NamedTuple):
    words: str
    start: int
    end: int
    joint: str
    """What stands between it and the phrase before."""


def chunks(
    analysed: AnalysedText, length: int = Configuration.query_length - QUOTATION_MARKS, hidden: Sequence[Span] = ()
) -> list[Chunk]:
    """The text's chunks: sentences cut at punctuation, with neighbouring pieces joined from the front while they fit.

    A piece that is too long is cut between words. Disguised letters are mended, or they would hide the source.
    """
    if not analysed.language_spans:
        return []
    text = visible_text(analysed.text, hidden)
    spans = list(zip(analysed.starts.tolist(), analysed.ends.tolist(), strict=True))
    stretch_ends = [language_span.end for language_span in analysed.language_spans[:-1]]
    language_spans = np.searchsorted(stretch_ends, analysed.sentence_starts, "right").tolist()
    bounds = analysed.sentence_words.tolist()
    found = []
    for first, last, language_span in zip(bounds, bounds[1:], language_spans, strict=False):
        language = analysed.language_spans[language_span].language
        parts = [part for piece in _pieces(text, spans[first:last], language) for part in _joined(piece, length)]
        found += [
            Chunk(words, start, end, language)
            for words, start, end, _ in _joined(parts, length)
            if SHORTEST <= len(words) <= length
        ]
    return found


def _pieces(text: str, spans: Sequence[tuple[int, int]], language: str) -> Iterator[list[_Phrase]]:
    piece: list[_Phrase] = []
    for start, end in spans:
        word = _searchable(text[start:end], language)
        if not word:
            continue
        gap = text[piece[-1].end : start] if piece else " "
        joint = _joint(piece[-1].words, gap, word) if piece else " "
        if _CUT.search(gap):
            yield piece
            piece = []
        piece.append(_Phrase(word, start, end, joint))
    yield piece


def _joint(before: str, gap: str, after: str) -> str:
    chinese = before[-1] >= "\u3400", after[0] >= "\u3400"
    if (not gap and any(chinese)) or (all(chinese) and not any(sign.isprintable() for sign in gap.strip())):
        return ""
    return "-" if gap == "-" else " "


def _joined(phrases: Sequence[_Phrase], length: int) -> list[_Phrase]:
    joined: list[_Phrase] = []
    for phrase in phrases:
        if joined and len(words := joined[-1].words + phrase.joint + phrase.words) <= length:
            joined[-1] = _Phrase(words, joined[-1].start, phrase.end, joined[-1].joint)
        else:
            joined.append(phrase)
    return joined


@lru_cache(maxsize=100_000)
def _searchable(word: str, language: str) -> str:
    spelling, _ = spell(word, language_of(language))
    is_honest = spelling.script == "han" or bare(word).casefold() == spelling.folded
    return plain(word if is_honest else spelling.folded)
