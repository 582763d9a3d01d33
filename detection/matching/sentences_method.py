"""The default method: the sentence rule by rarity weight, helped by runs of equal words and by neighbouring matches."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from detection.matching import thresholds
from detection.matching.chains import Link, additions, best_links
from detection.matching.equal_runs import EqualRuns
from detection.matching.extents import Extents, whole_sentences
from detection.matching.links import Scales
from detection.matching.meaning import Meanings
from detection.matching.passages import Match
from detection.matching.prose import is_running_sentence
from detection.matching.sentence_index import Bags, Holdings
from detection.matching.sentence_model import SentenceModel
from detection.matching.thesaurus import Thesaurus
from detection.matching.weights import sentence_firmness
from detection.text.analysed import Analysed


class SentencesMethod:
    def __init__(self, document: Analysed, thesauri: Sequence[Thesaurus], model: SentenceModel | None) -> None:
        self._document, self._model = document, model
        self._bags = Bags.of(document, thesauri)
        self._runs = EqualRuns(document)
        self._lengths = np.diff(document.sentence_words).tolist()
        self._opening = min(thresholds.OPENING, thresholds.OPENING_SHARE * float(self._bags.weights.sum()))

    def matches(self, source: Analysed) -> list[Match]:
        pieces = self._runs.by_sentence(source)
        copied = {sentence for sentence, own in pieces.items() if sum(map(_size, own)) == self._lengths[sentence]}
        holdings = Holdings.of(source, self._bags, thresholds.SYNONYM_CREDIT)
        firmness = sentence_firmness(self._document, source.language)
        scales = Scales(self._bags, holdings, source, firmness)
        free = np.ones(len(self._lengths), np.bool_)
        free[list(copied)] = False
        links = self._links(scales, source, pieces, free) if free.any() else []
        extents = Extents(self._document, self._bags, source, holdings, firmness)
        by_terms = {link.sentence: extents.match(link) for link in links if link.basis == "terms"}
        outside = [
            piece
            for sentence, own in pieces.items()
            for piece in own
            if not (match := by_terms.get(sentence)) or piece.stop <= match.first or piece.first >= match.stop
        ]
        by_meaning = []
        if self._model and free.any() and len(source.forms):
            by_meaning = self._by_meaning(Meanings(self._document, source, self._model, scales), source, links, free)
        return sorted([*by_terms.values(), *outside, *by_meaning])

    def _links(
        self, scales: Scales, source: Analysed, pieces: dict[int, list[Match]], free: NDArray[np.bool_]
    ) -> list[Link]:
        """The links that can open a passage, then the weaker ones beside them."""
        document, opening = self._document, self._opening
        found = [self._tempered(link) for link in scales.anywhere(free, thresholds.SEED_SHARE * opening)]
        chosen = new = best_links(_with_runs(found, pieces, source, opening), document, source, opening)
        for _ in range(thresholds.ROUNDS):
            if not new:
                break
            free[[link.sentence for link in new]] = False
            new = additions(chosen, scales.around(new, free), document, source, opening)
            chosen = chosen + new
        free[[link.sentence for link in new]] = False
        return chosen

    def _by_meaning(
        self, meanings: Meanings, source: Analysed, chosen: list[Link], free: NDArray[np.bool_]
    ) -> list[Match]:
        """Only for the sentences that shared words leave unexplained, so it takes no match away."""
        links: list[Link] = []
        for _ in range(thresholds.ROUNDS + 1):
            new = additions(chosen + links, meanings.links(chosen + links, free), self._document, source, self._opening)
            if not new:
                break
            free[[link.sentence for link in new]] = False
            links += new
        return [
            Match(*whole_sentences(link, self._document, source), meanings.similarity(link), by_meaning=True)
            for link in links
        ]

    def _tempered(self, link: Link) -> Link:
        most = thresholds.MINOR_SHARE * thresholds.OPENING
        if link.evidence > most and not is_running_sentence(self._document, link.sentence):
            return link._replace(evidence=most)
        return link


def _size(piece: Match) -> int:
    return piece.stop - piece.first


def _with_runs(links: list[Link], pieces: dict[int, list[Match]], source: Analysed, opening: float) -> list[Link]:
    """A run is evidence enough for a passage: it lifts its sentence's link to that place, or stands in for one."""
    if not pieces:
        return links
    longest = [max(own, key=_size) for own in pieces.values()]
    edges = [(piece.source_first, piece.source_stop - 1) for piece in longest]
    places = dict(zip(pieces, (source.sentence_words.searchsorted(edges, "right") - 1).tolist(), strict=True))
    unlinked, lifted = dict(places), []
    for link in links:
        place = places.get(link.sentence)
        if place and link.source_first <= place[1] and place[0] <= link.source_last:
            unlinked.pop(link.sentence, None)
            link = link._replace(evidence=link.evidence + opening)
        lifted.append(link)
    least = opening + thresholds.CONTINUING
    return sorted(lifted + [Link(sentence, first, last, least, "run") for sentence, (first, last) in unlinked.items()])
