"""The default method: the sentence rule by rarity weight, helped by runs of equal words and by neighbouring matches."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from detection.matching import thresholds
from detection.matching.chains import Link, additions, best_links, within_one_place
from detection.matching.equal_runs import EqualRuns, Pieces, copied_sentences, merged_with_pieces, with_runs
from detection.matching.extents import Extents, whole_sentences
from detection.matching.links import Scales
from detection.matching.meaning import Embedded, MeaningScales
from detection.matching.passages import Match
from detection.matching.prose import is_catalogue_line, is_running_sentence
from detection.matching.retelling import retold
from detection.matching.sentence_index import Bags, Holdings
from detection.matching.sentence_model import SentenceModel
from detection.matching.stock import StockPhrases
from detection.matching.thesaurus import Thesaurus
from detection.matching.weights import sentence_firmness
from detection.text.analysed import Analysed


class SentencesMethod:
    def __init__(self, document: Analysed, thesauri: Sequence[Thesaurus], model: SentenceModel | None) -> None:
        self._document, self._model = document, model
        self._bags = Bags.of(document, thesauri)
        self._runs = EqualRuns(document)
        self._stock = StockPhrases(document)
        self._is_running = cache(partial(is_running_sentence, document))
        self._is_catalogue_line = cache(partial(is_catalogue_line, document))
        self._lengths = np.diff(document.sentence_words).tolist()
        self._opening = min(thresholds.OPENING, thresholds.OPENING_SHARE * float(self._bags.weights.sum()))

    def matches(self, source: Analysed) -> list[Match]:
        document = self._document
        if not len(document.forms) or not len(source.forms):
            return []
        pieces = self._runs.by_sentence(source)
        holdings = Holdings.of(source, self._bags, thresholds.SYNONYM_CREDIT)
        firmness = sentence_firmness(document, source.language)
        links = self._links(Scales(self._bags, holdings, source, firmness), source, pieces)
        by_sentence: dict[int, Match] = {}
        if self._model:
            embedded = Embedded(document, self._model), Embedded(source, self._model)
            scales = MeaningScales(self._bags, holdings, source, firmness, *embedded)
            links, by_meaning = _told_apart(self._links(scales, source, pieces), links, pieces)
            for link in by_meaning:
                by_sentence[link.sentence] = Match(
                    *whole_sentences(link, document, source), scales.similarity(link), True
                )
        extents = Extents(document, self._bags, source, holdings, firmness)
        by_sentence |= {link.sentence: extents.match(link) for link in links if not link.only_run}
        return self._stock.without(merged_with_pieces(by_sentence, pieces))

    def _links(self, scales: Scales, source: Analysed, pieces: Pieces) -> list[Link]:
        """The links that can open a passage, then the weaker ones beside them, then those of a retelling."""
        document, opening, jump = self._document, self._opening, within_one_place(source)
        free = np.ones(len(self._lengths), np.bool_)  # (sentences,): still without a match
        for sentence, own in pieces.items():
            free[sentence] = sum(piece.stop - piece.first for piece in own) < self._lengths[sentence]
        if not free.any():
            return []
        spent = copied_sentences(pieces, source)
        found = self._tempered(scales.anywhere(free, thresholds.SEED_SHARE * opening), spent)
        chosen = new = best_links(with_runs(found, pieces, source, opening), document, opening, jump)
        free[[link.sentence for link in new]] = False
        for _ in range(thresholds.ROUNDS):
            near = self._tempered(scales.around(new, free, thresholds.MISSING_SHARE_NEAR), spent)
            new = additions(chosen, near, document, opening, jump)
            free[[link.sentence for link in new]] = False
            chosen = chosen + new
        return chosen + retold(found, chosen, scales, document, free)

    def _tempered(self, links: list[Link], spent: set[int]) -> list[Link]:
        """Less those that prove nothing, and with little evidence for what is not running text.

        A source sentence that is `spent` was copied whole, so it is not also the source of a vague likeness.
        """
        most = thresholds.MINOR_SHARE * thresholds.OPENING
        return [
            link._replace(evidence=most) if link.evidence > most and not self._is_running(link.sentence) else link
            for link in links
            if not (link.source_first in spent and link.evidence < self._opening)
            and not self._is_catalogue_line(link.sentence)
        ]


def _told_apart(links: list[Link], plain: list[Link], pieces: Pieces) -> tuple[list[Link], list[Link]]:
    """The links that shared words support without the model, and those that rest on meaning.

    `plain` were chosen without the model. It has no say over a sentence that holds a run of equal words.
    """
    places = {link.sentence: link for link in plain}
    by_terms = [link for link in plain if link.sentence in pieces]
    by_meaning: list[Link] = []
    for link in links:
        if link.sentence not in pieces:
            own = places.get(link.sentence)
            agrees = own and own.source_first <= link.source_last and link.source_first <= own.source_last
            (by_terms if agrees else by_meaning).append(link)
    return by_terms, by_meaning
