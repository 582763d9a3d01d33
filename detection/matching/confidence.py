"""How sure it is that a run of reworded or translated sentences comes from its source.

A second fitted scorer weighs each run as a whole, whichever way its sentences were matched. Its odds are calibrated:
of the runs that get 90%, about eight in ten were true in works that it was not fitted on.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from detection.analysis.vocabulary import plain_sentences
from detection.matching import substance
from detection.matching.passages import Match, places_of
from detection.matching.weights import word_weights
from detection.meaning.sentence_model import SentenceModel
from detection.meaning.words import Vectors, meaning_words, unit
from detection.text.analysed import AnalysedText, Hashes
from detection.text.hashing import mix
from detection.text.spans import Span
from index.ranges import Indexes, Weights, firsts_of_runs, spread

COUNTED, SHOWN = 0.8, 0.3
"""The confidence from which a run counts, and from which it is shown as possibly related."""
COPIED, EQUAL_PAIRS = 0.9, 0.55
"""A run is a copy, and needs no weighing, if it keeps this share of its words' weight, or of its pairs of words."""
WHOLE_DOCUMENT = 0.8
"""So is a run that keeps this share of the whole document's weight, which is never a chance."""
SUREST, NO_SECOND = 6.0, -8.0
"""Log-odds: the most that one sentence brings, and those of the second best sentence in a run of one.

A match by words brings as much of the most as it keeps of its words. The first scorer is not asked about it, because
it goes by the words' order, and people who retell a text turn their sentences round."""
MOST_FOR_CUSTOM = 0.75
"""For one sentence that matches by meaning alone, and for a run of which only the scholarly frame matches.

Any two texts of a field have such likenesses, so they are shown but never count."""
MODEL_CHANCE = 0.55
"""The sentence model's cosine for two honest sentences on one subject."""
ONE_SENTENCE = 32
"""The weight of about ten content words. A lighter run is no more than a sentence, even if it is cut in pieces."""
_SENTENCES, WEIGHT, _BY_MEANING = 0, 1, 5  # places among a run's features
_OWN_DIRECTIONS = (0, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, -1, 1, 1)
DIRECTIONS = (*_OWN_DIRECTIONS, *substance.DIRECTIONS, 1, 1, 1, 1)
"""For each feature, 1 if more of it must never make a run less sure, and -1 if never more sure.

It keeps the fit sane where examples are few. The last four features are there only if the sentence model is on."""


def confidences(log_odds: Weights, features: Vectors) -> Weights:
    """Each run's, from the scorer's odds. None is 0 or 1."""
    is_short = (features[:, _SENTENCES] == 1) | (features[:, WEIGHT] < ONE_SENTENCE)
    is_lone = is_short & (features[:, _BY_MEANING] > 0.5)
    most = np.where(is_lone | substance.is_only_frame(features[:, len(_OWN_DIRECTIONS) :]), MOST_FOR_CUSTOM, 0.99)
    return np.asarray((1 / (1 + np.exp(-log_odds))).round(3).clip(0.001, most))


class RunMeasurer:
    def __init__(self, document: AnalysedText, model: SentenceModel | None) -> None:
        self._document, self._weights, self._model = document, word_weights(document), model
        self._before = np.append(0.0, self._weights.cumsum())

    def runs(
        self, matches: Sequence[Match], source: AnalysedText, log_odds: Mapping[int, float]
    ) -> Iterator[tuple[Span, Vectors]]:
        """The places among the matches of each run that is to be weighed, and what is measured of it."""
        for run in places_of(matches) if matches else ():
            firsts, stops, source_firsts, source_stops, similarities, by_meaning = np.array(
                [one[:6] for one in matches[slice(*run)]], float
            ).T
            firsts, stops = firsts.astype(int), stops.astype(int)
            weights, kept = self._before[stops] - self._before[firsts] + 1e-6, similarities * (1 - by_meaning)
            if weights @ kept >= min(COPIED * (total := weights.sum()), WHOLE_DOCUMENT * self._before[-1]):
                continue
            sentences = np.asarray(self._document.sentence_words.searchsorted(firsts, "right")) - 1
            odds = np.array(
                [log_odds.get(at, SUREST * share) for at, share in zip(sentences.tolist(), kept.tolist(), strict=True)]
            ).clip(max=SUREST)
            span, theirs = slice(firsts[0], stops[-1]), slice(int(source_firsts.min()), int(source_stops.max()))
            shared = [*self._shared(span, source, theirs, total)]
            shorter = min(span.stop - span.start, theirs.stop - theirs.start)
            if shared[2] >= EQUAL_PAIRS * shorter and not by_meaning.any():
                continue
            steps, second_best = np.diff(source_firsts), np.sort(odds)[-2] if len(odds) > 1 else NO_SECOND
            yield run, np.array([
                len(weights), total, weights @ kept / total, weights @ kept, kept.max(), weights @ by_meaning / total,
                weights @ (kept >= COPIED), odds.max(), odds.mean(), odds.clip(0).sum(), second_best,
                (steps > 0).sum() - (steps < 0).sum(), (stops - firsts).sum() / (span.stop - span.start),
                _length(self._document, span) / _length(source, theirs), *shared,
                *_shape(matches[slice(*run)]),
                *substance.substance(meaning_words(self._document), meaning_words(source), matches[slice(*run)]),
                *(self._by_model(self._model, matches[slice(*run)], source, weights / total) if self._model else ()),
            ], np.float32)  # fmt: skip

    def _by_model(
        self, model: SentenceModel, run: Sequence[Match], source: AnalysedText, shares: Weights
    ) -> tuple[float, ...]:
        """The matches' mean cosine, by how much it leads that of their other pairings, its sum, and the whole's."""
        edges = np.array([match[:4] for match in run])
        own, other = _as_vectors(model, self._document, edges[:, :2]), _as_vectors(model, source, edges[:, 2:])
        cosines, means = np.vecdot(own, other), np.array([shares @ own, shares @ other], np.float32)
        mean, whole = float(shares @ cosines), float(np.dot(*unit(means)))
        return mean, mean - float(np.dot(*means)), float((cosines - MODEL_CHANCE).sum()), whole

    def _shared(self, span: slice, source: AnalysedText, theirs: slice, total: float) -> Iterator[float]:
        """The weight of the terms that both have, and how many pairs and longer runs of equal words."""
        terms, places = np.unique(self._document.terms[span], return_index=True)
        shared = float(self._weights[span][places] @ np.isin(terms, source.terms[theirs]))
        yield from (shared, shared / total)
        for ours, others in zip(run_hashes(self._document.forms[span]), run_hashes(source.forms[theirs]), strict=True):
            equal = len(np.intersect1d(ours, others))
            yield from (equal, equal / (span.stop - span.start))


def _length(text: AnalysedText, words: slice) -> int:
    """In content words, since the text's own count for Chinese is of characters."""
    first, stop = meaning_words(text).places.searchsorted([words.start, words.stop]).tolist()
    return int(stop - first + 1)


def _as_vectors(model: SentenceModel, text: AnalysedText, edges: Indexes) -> Vectors:
    """For each range of words (ranges, 2), the mean direction of the sentences that it lies in."""
    firsts, stops = (
        text.sentence_words.searchsorted(edges[:, 0], "right") - 1,
        text.sentence_words.searchsorted(edges[:, 1]),
    )
    owners, sentences = spread(firsts, stops - firsts)
    vectors = model.vectors([plain_sentences(text)[at] for at in sentences.tolist()])
    return unit(np.add.reduceat(vectors, np.flatnonzero(firsts_of_runs(owners))))


def _shape(run: Sequence[Match]) -> tuple[float, ...]:
    """A literal translation goes sentence by sentence, and each is as long as its original, whatever the words.

    These are how much the ratio of their lengths varies, and the number and the share of steps that skip nothing.
    """
    firsts, stops, source_firsts, source_stops = np.array([match[:4] for match in run]).T
    ratios = np.log((stops - firsts + 2) / (source_stops - source_firsts + 2))
    steps = int(((firsts[1:] == stops[:-1]) & (source_firsts[1:] == source_stops[:-1])).sum())
    return (np.abs(ratios - np.median(ratios)).sum() + 0.6) / (len(run) + 1), steps, steps / len(run)


def run_hashes(forms: Hashes) -> Iterator[Hashes]:
    """The hashes of every two, every four and every eight words in a row."""
    for width in (1, 2, 4):
        yield (forms := mix(forms[: max(len(forms) - width, 0)], forms[width:]))
