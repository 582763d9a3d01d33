"""The default method: the sentence rule by rarity weight, helped by runs of equal words and by neighbouring matches."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.by_meaning import LEAST_ODDS, MeaningMatcher
from detection.matching.chains import SentencePair, additions, best_chain, within_one_place
from detection.matching.confidence import COUNTED, RunMeasurer, confidences
from detection.matching.equal_runs import EqualRuns, Pieces, copied_sentences, merged_with_pieces, with_runs
from detection.matching.likeness import Cells
from detection.matching.passages import Match
from detection.matching.patches import aligned_patches
from detection.matching.prose import is_catalogue_line, is_running_sentence
from detection.matching.scoring import OwnWeights, PairScorer
from detection.matching.seeds import ROWS_AROUND
from detection.matching.sentence_index import SourcePostings, TermBags
from detection.matching.stock_phrases import StockPhrases
from detection.matching.thesaurus import Thesaurus
from detection.matching.trimming import MatchTrimmer, whole_sentences
from detection.matching.weights import sentence_miss_penalties
from detection.meaning.sentence_model import SentenceModel
from detection.meaning.trees import Trees, fitted
from detection.meaning.words import meaning_words
from detection.text.analysed import AnalysedText
from index.ranges import Indexes

SURE = 1.5
"""The log-odds that a heading or a formula needs to join a run."""


class WordMatches(NamedTuple):
    by_sentence: dict[int, Match]
    pieces: Pieces
    loose: list[SentencePair]
    """Those that were much reworded."""
    free: NDArray[np.bool_]
    """(sentences,): without any match."""
    is_chance: bool
    """No sentence has even a faint pair. Most of the sources that the index offers are such."""


class SentencesMethod:
    def __init__(self, document: AnalysedText, thesauri: Sequence[Thesaurus], model: SentenceModel | None) -> None:
        self._document = document
        self._bags = TermBags.of(document, thesauri)
        self._own = OwnWeights(self._bags)
        self._runs = EqualRuns(document)
        self._stock = StockPhrases(document)
        self._is_running = cache(partial(is_running_sentence, document))
        self._is_catalogue_line = cache(partial(is_catalogue_line, document))
        self._lengths = np.diff(document.sentence_words).tolist()
        self._opening = min(thresholds.OPENING, thresholds.OPENING_SHARE * float(self._bags.weights.sum()))
        self._meaning, self.measurer = MeaningMatcher(document, model), RunMeasurer(document, model)
        self._pair_scorer, self._run_scorer = (fitted(name + "-by-model" * bool(model)) for name in ("pairs", "runs"))

    def matches(self, source: AnalysedText, near: Indexes | None) -> list[Match]:
        if not len(self._document.forms) or not len(source.forms):
            return []
        found = self.by_words(source, near)
        # The index offers a source in the same language for its words. If they were a chance, so is the source.
        if near is not None and found.is_chance and not self._meaning.may_be_translated(source, near):
            return []
        matches, log_odds = self.with_meaning(source, found, self.cells(source, found, near), self._pair_scorer)
        if runs := [*self.measurer.runs(matches, source, log_odds)]:
            features = np.array([its for _, its in runs])
            each = confidences(self._run_scorer.log_odds(features), features).tolist()
            for (run, _), confidence in zip(runs, each, strict=True):
                # A run of equal words is a fact, whatever stands around it.
                matches[slice(*run)] = (
                    match
                    if confidence < COUNTED and _is_copied(match, found.pieces, self._document)
                    else match._replace(confidence=confidence)
                    for match in matches[slice(*run)]
                )
        return matches

    def cells(self, source: AnalysedText, found: WordMatches, near: Indexes | None = None) -> Cells | None:
        """The pairs of sentences that may match by meaning."""
        words = meaning_words(self._document), meaning_words(source)
        return self._meaning.cells(source, aligned_patches(*words, found.free, found.loose, near), found.loose)

    def with_meaning(
        self, source: AnalysedText, found: WordMatches, cells: Cells | None, scorer: Trees
    ) -> tuple[list[Match], dict[int, float]]:
        """All the matches in order, and the log-odds of each sentence that is matched by meaning."""
        by_sentence, by_meaning = dict(found.by_sentence), {}
        if cells:
            log_odds = self._meaning.in_context(cells, scorer.log_odds(cells.features), source, found.by_sentence)
            order = log_odds.argsort()
            best = dict(zip(cells.sentences[order].tolist(), log_odds[order].tolist(), strict=True))
            similarities = dict(zip(cells.sentences[order].tolist(), cells.similarities[order].tolist(), strict=True))
            is_open = found.free[cells.sentences] & (log_odds > LEAST_ODDS)
            is_open[is_open] = [not self._is_catalogue_line(at) for at in cells.sentences[is_open].tolist()]
            log_odds = np.where(is_open, log_odds, -np.inf)
            # Headings and formulas are alike in any two texts of a field, so they only join a run of other sentences.
            minor = [at for at in np.flatnonzero(is_open).tolist() if not self._is_running(int(cells.sentences[at]))]
            likely = {*found.by_sentence, *found.pieces, *cells.sentences[log_odds > 0].tolist()}
            for at in minor:
                beside = range(cells.sentences[at] - ROWS_AROUND, cells.sentences[at] + ROWS_AROUND + 1)
                joins = log_odds[at] > SURE and any(map(self._is_running, likely.intersection(beside)))
                log_odds[at] = 0 if joins else -np.inf
            kept = self._meaning.chosen(cells, log_odds, ~found.free)
            for pair in map(SentencePair, *(one[kept].tolist() for one in (*cells[:3], log_odds))):
                whole = whole_sentences(pair, self._document, source)
                by_sentence[pair.sentence] = Match(*whole, min(similarities[pair.sentence], 0.99), by_meaning=True)
                by_meaning[pair.sentence] = best[pair.sentence]
        matches = merged_with_pieces(by_sentence, found.pieces)
        return self._stock.without(matches, self._runs.long_sentences(found.pieces)), by_meaning

    def by_words(self, source: AnalysedText, near: Indexes | None = None) -> WordMatches:
        document = self._document
        pieces = self._runs.by_sentence(source)
        postings = SourcePostings.of(source, self._bags, thresholds.SYNONYM_CREDIT)
        miss_penalty = sentence_miss_penalties(document, source.language)
        scorer = PairScorer(self._own, postings, source, miss_penalty)
        found, chosen = self._pairs(scorer, source, pieces, near)
        if not (chosen or pieces):
            return WordMatches({}, {}, [], self._without([]), is_chance=not found)
        trimmer = MatchTrimmer(document, self._bags, source, postings, miss_penalty)
        by_sentence = {pair.sentence: trimmer.match(pair) for pair in chosen if not pair.only_run}
        # A close copy says nothing for its neighbours: who copies so closely does not retell the next sentence.
        loose = [pair for pair in chosen if scorer.is_loose(pair)]
        return WordMatches(by_sentence, pieces, loose, self._without([*pieces, *by_sentence]), is_chance=False)

    def _without(self, sentences: Iterable[int]) -> NDArray[np.bool_]:
        """(sentences,): true for all but these."""
        others = np.ones(len(self._lengths), np.bool_)
        others[[*sentences]] = False
        return others

    def _pairs(
        self, scorer: PairScorer, source: AnalysedText, pieces: Pieces, near: Indexes | None
    ) -> tuple[list[SentencePair], list[SentencePair]]:
        """All pairs found anywhere, and those chosen: those that can open a passage, then weaker ones beside them."""
        document, opening, jump = self._document, self._opening, within_one_place(source)
        free = np.ones(len(self._lengths), np.bool_)  # (sentences,): still without a match
        for sentence, own in pieces.items():
            free[sentence] = sum(piece.stop - piece.first for piece in own) < self._lengths[sentence]
        if not free.any():
            return [], []
        copied = copied_sentences(pieces, source)
        least = thresholds.SEED_SHARE * opening
        # The rest of the document is searched only if the sentences that the index pointed to have something.
        far = np.zeros_like(free) if near is None or pieces else self._without(near)
        if (found := scorer.anywhere(free & ~far, least)) and far.any():
            found = sorted(found + scorer.anywhere(free & far, least), key=lambda pair: pair.sentence)
        found = self._discounted(found, copied)
        chosen = new = best_chain(with_runs(found, pieces, source, opening), document, opening, jump)
        free[[pair.sentence for pair in new]] = False
        for _ in range(thresholds.ROUNDS):
            beside = self._discounted(scorer.around(new, free, thresholds.MISSING_SHARE_NEAR), copied)
            new = additions(chosen, beside, document, opening, jump)
            free[[pair.sentence for pair in new]] = False
            chosen = chosen + new
        return found, chosen

    def _discounted(self, pairs: list[SentencePair], copied: set[int]) -> list[SentencePair]:
        """The pairs less those that prove nothing, and with little evidence for what is not running text.

        A source sentence that is `copied` was copied whole, so it is not also the source of a vague likeness.
        """
        most = thresholds.MINOR_SHARE * thresholds.OPENING
        return [
            pair._replace(evidence=most) if pair.evidence > most and not self._is_running(pair.sentence) else pair
            for pair in pairs
            if not (pair.source_first in copied and pair.evidence < self._opening)
            and not self._is_catalogue_line(pair.sentence)
        ]


def _is_copied(match: Match, pieces: Pieces, document: AnalysedText) -> bool:
    sentence = int(document.sentence_words.searchsorted(match.first, "right")) - 1
    return 2 * sum(piece.stop - piece.first for piece in pieces.get(sentence, ())) > match.stop - match.first
