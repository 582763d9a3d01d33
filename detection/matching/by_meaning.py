"""Find translations and deep rewrites: sentences that say what the source's say, in the source's order.

Seeds tell where to look (seeds.py). There the words are aligned (patches.py), the pairs of sentences are measured
(likeness.py), and a fitted scorer gives each pair its odds. The runs that they form are weighed last (confidence.py).
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from detection.analysis.vocabulary import plain_sentences
from detection.matching.chains import SentencePair
from detection.matching.likeness import Cells, measured
from detection.matching.passages import Match
from detection.matching.patches import AlignedPatch
from detection.meaning.sentence_model import SentenceModel
from detection.meaning.trees import fitted
from detection.meaning.words import MeaningWords, languages_of, meaning_words
from detection.text.analysed import AnalysedText
from detection.text.paragraphs import paragraph_starts
from index.ranges import Indexes, Weights, firsts_of_runs

WORTH_READING = -3.0
"""The log-odds that some pair of a patch needs before the sentence model reads it."""
LEAST_ODDS = -0.3
"""The log-odds from which a pair is taken."""
LEAST_SIMILARITY = 0.08
"""A sentence with less in common with its source is never taken, however sure its neighbours are."""
GOING_ON, BETWEEN = 0.7, 1.5
"""The log-odds that a pair gains beside a much reworded match, and between two matches in both texts.

In the fitted sets a reworded passage is planted, and the text beside it is honest. A real retelling usually goes on."""
MOST_APART = 8
"""Sentences of the source. Two matches that are further apart say nothing of what lies between them."""
FAR_WEAKER = 0.3
"""A paragraph whose pairs have less than this share of the usual similarity to this source is not from it."""
FOOTHOLD = 4.0
"""The log-odds that a paragraph's pairs need together, if they are a small part of it.

It falls as the root of the share that they leave, so pairs that fill their paragraph need nothing."""


class MeaningMatcher:
    """Matches one document with any number of sources."""

    def __init__(self, document: AnalysedText, model: SentenceModel | None = None) -> None:
        self._document, self._words, self._model = document, meaning_words(document), model
        self._paragraphs = np.searchsorted(paragraph_starts(document.text), document.sentence_starts, "right")

    def may_be_translated(self, source: AnalysedText, sentences: Indexes) -> bool:
        """Whether the source has a language other than that of any of these sentences."""
        words = self._words
        ours = words.languages[words.bounds[:-1][np.isin(words.sentences, sentences)]]
        return any(language != theirs for theirs in languages_of(source) for language in set(ours.tolist()))

    def cells(
        self, source: AnalysedText, patches: Iterable[AlignedPatch], loose: Sequence[SentencePair]
    ) -> Cells | None:
        """The likeliest pairs in the patches. None if there are none."""
        ours, theirs = self._words, meaning_words(source)
        fields = np.array([pair[:4] for pair in loose], float).reshape(-1, 4).T
        measure = partial(measured, ours, self._paragraphs[ours.sentences], theirs, fields)
        if not self._model:
            return _joined([measure(patch) for patch in patches])
        # The model is slow, so it reads only the patches that may match, and all of them at once.
        worth = [patch for patch in patches if fitted("pairs").log_odds(measure(patch).features).max() > WORTH_READING]
        texts = [
            (_wordings(self._document, ours, one.patch.rows), _wordings(source, theirs, one.patch.columns))
            for one in worth
        ]
        if texts:
            self._model.vectors([text for sides in texts for side in sides for text in side])
        cosines = (self._model.vectors(own) @ self._model.vectors(other).T for own, other in texts)
        return _joined([measure(*pair) for pair in zip(worth, cosines, strict=True)])

    def in_context(
        self, cells: Cells, log_odds: Weights, source: AnalysedText, by_words: Mapping[int, Match]
    ) -> Weights:
        """The pairs' log-odds, raised where they go on from a match or fill the gap between two."""
        log_odds = log_odds + GOING_ON * cells.is_beside_loose
        # Each sentence's place in the source, with room for one before the first and one after the last.
        places = np.full(len(self._paragraphs) + 2, np.nan)
        likely = np.flatnonzero(log_odds > LEAST_ODDS)
        likely = likely[log_odds[likely].argsort()]
        places[cells.sentences[likely] + 1] = cells.source_firsts[likely]
        firsts = [match.source_first for match in by_words.values()]
        places[[at + 1 for at in by_words]] = source.sentence_words.searchsorted(firsts, "right") - 1
        before, own, after = (places[cells.sentences + step] for step in range(3))
        is_between = (before <= cells.source_lasts) & (cells.source_firsts <= after) & (after - before <= MOST_APART)
        return np.asarray(log_odds + BETWEEN * (is_between & np.isnan(own)))

    def chosen(self, cells: Cells, log_odds: Weights, is_matched: NDArray[np.bool_]) -> Indexes:
        """The places of the pairs to keep: at most one a sentence. `is_matched` (sentences,) tells of matches by words.

        An alignment often runs on for a sentence or two into the author's own next paragraph. So pairs are kept only
        in a paragraph that has a match by words, or where they are sure enough for the share of it that they leave
        and not far less alike than the others.
        """
        (kept,) = ((log_odds > LEAST_ODDS) & (cells.similarities >= LEAST_SIMILARITY)).nonzero()
        kept = kept[np.lexsort((-log_odds[kept], cells.sentences[kept]))]
        kept = kept[firsts_of_runs(cells.sentences[kept])]
        paragraphs, sizes = self._paragraphs[cells.sentences[kept]], np.bincount(self._paragraphs)
        evidence = np.bincount(paragraphs, log_odds[kept] - LEAST_ODDS, len(sizes))
        left = 1 - np.bincount(paragraphs, minlength=len(sizes)) / np.maximum(sizes, 1)
        similarities = cells.similarities[kept]
        least = FAR_WEAKER * np.median(similarities) if len(kept) else 0
        is_alike = np.bincount(paragraphs, similarities - least, len(sizes)) >= 0
        is_held = (is_alike & (evidence >= FOOTHOLD * np.sqrt(left))) | (np.bincount(self._paragraphs, is_matched) > 0)
        return kept[is_held[paragraphs]]


def _wordings(text: AnalysedText, words: MeaningWords, part: slice) -> list[str]:
    return [plain_sentences(text)[at] for at in words.sentences[part].tolist()]


def _joined(each: Sequence[Cells]) -> Cells | None:
    return Cells(*map(np.concatenate, zip(*each, strict=True))) if each else None
