"""The default method: the sentence rule by rarity weight, helped by runs of equal words and by neighbouring matches."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from detection.matching import thresholds
from detection.matching.chains import SentencePair, additions, best_chain, within_one_place
from detection.matching.equal_runs import EqualRuns, Pieces, copied_sentences, merged_with_pieces, with_runs
from detection.matching.passages import Match
from detection.matching.prose import is_catalogue_line, is_running_sentence
from detection.matching.retelling import retold
from detection.matching.scoring import PairScorer
from detection.matching.semantic import SemanticPairScorer, SentenceEmbeddings
from detection.matching.sentence_index import SourcePostings, TermBags
from detection.matching.sentence_model import SentenceModel
from detection.matching.stock_phrases import StockPhrases
from detection.matching.thesaurus import Thesaurus
from detection.matching.trimming import MatchTrimmer, whole_sentences
from detection.matching.weights import sentence_miss_penalties
from detection.text.analysed import AnalysedText


class SentencesMethod:
    def __init__(self, document: AnalysedText, thesauri: Sequence[Thesaurus], model: SentenceModel | None) -> None:
        self._document, self._model = document, model
        self._bags = TermBags.of(document, thesauri)
        self._runs = EqualRuns(document)
        self._stock = StockPhrases(document)
        self._is_running = cache(partial(is_running_sentence, document))
        self._is_catalogue_line = cache(partial(is_catalogue_line, document))
        self._lengths = np.diff(document.sentence_words).tolist()
        self._opening = min(thresholds.OPENING, thresholds.OPENING_SHARE * float(self._bags.weights.sum()))

    def matches(self, source: AnalysedText) -> list[Match]:
        document = self._document
        if not len(document.forms) or not len(source.forms):
            return []
        pieces = self._runs.by_sentence(source)
        postings = SourcePostings.of(source, self._bags, thresholds.SYNONYM_CREDIT)
        miss_penalty = sentence_miss_penalties(document, source.language)
        pairs = self._pairs(PairScorer(self._bags, postings, source, miss_penalty), source, pieces)
        by_sentence: dict[int, Match] = {}
        if self._model:
            embedded = SentenceEmbeddings(document, self._model), SentenceEmbeddings(source, self._model)
            scorer = SemanticPairScorer(self._bags, postings, source, miss_penalty, *embedded)
            pairs, by_meaning = _split_by_evidence(self._pairs(scorer, source, pieces), pairs, pieces)
            for pair in by_meaning:
                by_sentence[pair.sentence] = Match(
                    *whole_sentences(pair, document, source), scorer.similarity(pair), True
                )
        trimmer = MatchTrimmer(document, self._bags, source, postings, miss_penalty)
        by_sentence |= {pair.sentence: trimmer.match(pair) for pair in pairs if not pair.only_run}
        return self._stock.without(merged_with_pieces(by_sentence, pieces), self._runs.long_sentences(pieces))

    def _pairs(self, scorer: PairScorer, source: AnalysedText, pieces: Pieces) -> list[SentencePair]:
        """The pairs that can open a passage, then the weaker ones beside them, then those of a retelling."""
        document, opening, jump = self._document, self._opening, within_one_place(source)
        free = np.ones(len(self._lengths), np.bool_)  # (sentences,): still without a match
        for sentence, own in pieces.items():
            free[sentence] = sum(piece.stop - piece.first for piece in own) < self._lengths[sentence]
        if not free.any():
            return []
        copied = copied_sentences(pieces, source)
        found = self._discounted(scorer.anywhere(free, thresholds.SEED_SHARE * opening), copied)
        chosen = new = best_chain(with_runs(found, pieces, source, opening), document, opening, jump)
        free[[pair.sentence for pair in new]] = False
        for _ in range(thresholds.ROUNDS):
            near = self._discounted(scorer.around(new, free, thresholds.MISSING_SHARE_NEAR), copied)
            new = additions(chosen, near, document, opening, jump)
            free[[pair.sentence for pair in new]] = False
            chosen = chosen + new
        return chosen + retold(found, chosen, scorer, document, free)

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


def _split_by_evidence(
    pairs: list[SentencePair], plain: list[SentencePair], pieces: Pieces
) -> tuple[list[SentencePair], list[SentencePair]]:
    """The pairs that shared words support without the model, and those that rest on meaning.

    `plain` were chosen without the model. It has no say over a sentence that holds a run of equal words.
    """
    places = {pair.sentence: pair for pair in plain}
    by_terms = [pair for pair in plain if pair.sentence in pieces]
    by_meaning: list[SentencePair] = []
    for pair in pairs:
        if pair.sentence not in pieces:
            own = places.get(pair.sentence)
            agrees = own and own.source_first <= pair.source_last and pair.source_first <= own.source_last
            (by_terms if agrees else by_meaning).append(pair)
    return by_terms, by_meaning
