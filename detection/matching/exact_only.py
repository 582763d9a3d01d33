"""Match text in an unsupported language by exact wording only.

We do not know its function words or word frequencies, so the usual scoring would find any two sentences alike.
"""

import numpy as np

from detection.languages import OTHER
from detection.matching.blocks import BlockFinder, MinimumBlock
from detection.matching.equal_runs import cut_at_sentences
from detection.matching.passages import Match
from detection.text.analysed import AnalysedText

SHORTEST_RUN = MinimumBlock(words=8, characters=16)
"""This is longer than other blocks, since stock phrases cannot be recognised in such a language."""
FEWEST_CHARACTERS = 40
"""In some scripts, words are split at each vowel sign, so a count of words alone would allow very short runs."""


class ExactOnly:
    """Replaces any method's matches in the parts of one document whose language is not supported."""

    def __init__(self, document: AnalysedText) -> None:
        self._document = document
        self._is_other = np.zeros(len(document.forms), bool)  # (words,)
        for start, end, language in document.language_spans:
            self._is_other[document.words_between(start, end)] = language == OTHER.code
        self._finder = BlockFinder(document.forms, SHORTEST_RUN) if self._is_other.any() else None

    def correct(self, matches: list[Match], source: AnalysedText) -> list[Match]:
        if not self._finder:
            return matches
        document = self._document
        exact = [
            piece
            for run in self._finder.runs(source.forms)
            if document.ends[run.first + run.length - 1] - document.starts[run.first] >= FEWEST_CHARACTERS
            for _, piece in cut_at_sentences(run, document, least_words=1)
            if self._is_other[piece.first]
        ]
        return sorted(exact + [match for match in matches if not self._is_other[match.first]])
