"""Find long runs of equal words. Such a run is a match anywhere, even inside a sentence that is otherwise new."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from detection.matching import thresholds
from detection.matching.blocks import BlockFinder, MinimumBlock, Run
from detection.matching.chains import SentencePair
from detection.matching.passages import Match
from detection.matching.prose import is_catalogue_line, is_prose
from detection.matching.weights import word_weights
from detection.text.analysed import AnalysedText
from detection.text.hashing import HASHED

Pieces = dict[int, list[Match]]
"""For each sentence of the document, its parts that lie in a run, in order."""


class EqualRuns:
    def __init__(self, document: AnalysedText) -> None:
        self._document = document
        self._weights = word_weights(document)
        self._finder = BlockFinder(document.forms, MinimumBlock(thresholds.RUN_WORDS, thresholds.RUN_CHARACTERS))

    def by_sentence(self, source: AnalysedText) -> Pieces:
        pieces = defaultdict(list)
        for run in self._runs(source):
            for sentence, piece in cut_at_sentences(run, self._document, thresholds.LEAST_PIECE):
                pieces[sentence].append(piece)
        return dict(pieces)

    def long_sentences(self, pieces: Pieces) -> set[int]:
        """The number of the first word of each sentence that is copied whole, and is too long for chance."""
        return {own[0].first for sentence, own in pieces.items() if self._is_long_sentence(sentence, own[0])}

    def _is_long_sentence(self, sentence: int, piece: Match) -> bool:
        words = slice(*self._document.sentence_words[sentence : sentence + 2].tolist())
        return bool(
            (piece.first, piece.stop) == (words.start, words.stop)
            and np.count_nonzero(self._document.forms[words] >= HASHED) >= thresholds.WHOLE_WORDS
            and self._weights[words].sum() >= thresholds.WHOLE_WEIGHT
        )

    def _runs(self, source: AnalysedText) -> list[Run]:
        forms = self._document.forms
        if np.array_equal(forms, source.forms):  # identical texts match, however short they are
            return [Run(0, 0, len(forms))] if len(forms) else []
        return [run for run in self._finder.runs(source.forms) if self._is_distinctive(run)]

    def _is_distinctive(self, run: Run) -> bool:
        document, words = self._document, slice(run.first, run.first + run.length)
        if run.length >= thresholds.LONG_RUN:
            return True
        if not is_prose(document.text[document.starts[words.start] : document.ends[words.stop - 1]]):
            return False
        pieces = list(cut_at_sentences(run, document, thresholds.LEAST_PIECE))
        if all(is_catalogue_line(document, sentence) for sentence, _ in pieces):
            return False
        characters = np.count_nonzero(document.forms[words] < HASHED)
        is_weighty = characters >= thresholds.RUN_CHARACTERS or self._weights[words].sum() >= thresholds.RUN_WEIGHT
        return bool(is_weighty) or any(self._is_long_sentence(*piece) for piece in pieces)


def cut_at_sentences(run: Run, document: AnalysedText, least_words: int) -> Iterator[tuple[int, Match]]:
    """Cut a run at sentence ends. A piece is kept if it is a whole sentence, or has at least `least_words` words."""
    stop, shift = run.first + run.length, run.source_first - run.first
    low, high = document.sentence_words.searchsorted((run.first, stop - 1), "right").tolist()
    edges = document.sentence_words[low - 1 : high + 1].tolist()
    for sentence, (begins, ends) in enumerate(pairwise(edges), low - 1):
        first, last = max(begins, run.first), min(ends, stop)
        if last - first >= min(least_words, ends - begins):
            yield sentence, Match(first, last, first + shift, last + shift, 1.0)


def with_runs(pairs: list[SentencePair], pieces: Pieces, source: AnalysedText, opening: float) -> list[SentencePair]:
    """The pairs, with the evidence of the runs added, so that a run alone is enough to open a passage.

    If a sentence has a pair at the run's place in the source, that pair gains evidence. Otherwise it gets a new pair.
    """
    if not pieces:
        return pairs
    longest = [max(own, key=lambda piece: piece.stop - piece.first) for own in pieces.values()]
    edges = [(piece.source_first, piece.source_stop - 1) for piece in longest]
    places = dict(zip(pieces, (source.sentence_words.searchsorted(edges, "right") - 1).tolist(), strict=True))
    unpaired, lifted = dict(places), []
    for pair in pairs:
        place = places.get(pair.sentence)
        if place and pair.source_first <= place[1] and place[0] <= pair.source_last:
            unpaired.pop(pair.sentence, None)
            pair = pair._replace(evidence=pair.evidence + opening)
        lifted.append(pair)
    least = opening + thresholds.CONTINUING
    return sorted(
        lifted + [SentencePair(sentence, first, last, least, True) for sentence, (first, last) in unpaired.items()]
    )


def merged_with_pieces(by_sentence: dict[int, Match], pieces: Pieces) -> list[Match]:
    """The matches in order, each extended over the runs that it overlaps. Any other run becomes a match of its own."""
    matches, outside = dict(by_sentence), []
    for sentence, own in pieces.items():
        for piece in own:
            match = matches.get(sentence)
            if match and piece.first < match.stop and match.first < piece.stop:
                matches[sentence] = match._replace(
                    first=min(match.first, piece.first), stop=max(match.stop, piece.stop)
                )
            else:
                outside.append(piece)
    return sorted([*matches.values(), *outside])


def copied_sentences(pieces: Pieces, source: AnalysedText) -> set[int]:
    """The source's sentences that lie wholly in runs."""
    if not pieces:
        return set()
    copied = np.zeros(len(source.forms), np.bool_)
    for piece in chain.from_iterable(pieces.values()):
        copied[piece.source_first : piece.source_stop] = True
    return set(np.flatnonzero(np.logical_and.reduceat(copied, source.sentence_words[:-1])).tolist())
