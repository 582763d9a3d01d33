"""The default method: the sentence rule by rarity weight, helped by runs of equal words and by neighbouring matches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from detection.matching import thresholds
from detection.matching.blocks import BlockFinder, Run, Shortest
from detection.matching.chains import Link, best_links
from detection.matching.links import entry_weights, find_links
from detection.matching.passages import Match
from detection.matching.prose import is_prose, is_running_sentence
from detection.matching.ranges import Weights
from detection.matching.sentence_index import Bags, Holdings, sentence_of_words, word_weights
from detection.matching.sentence_rule import Pairs
from detection.matching.thesaurus import Thesaurus
from detection.text.analysed import Analysed
from detection.text.hashing import HASHED


class SentencesMethod:
    def __init__(self, document: Analysed, thesauri: Sequence[Thesaurus]) -> None:
        self._document = document
        self._bags = Bags.of(document, thesauri)
        self._weights = word_weights(document)
        self._sentence_of = sentence_of_words(document)
        self._runs = BlockFinder(document.forms, Shortest(thresholds.RUN_WORDS, thresholds.RUN_CHARACTERS))
        self._opening = min(thresholds.OPENING, 0.3 * float(self._bags.weights.sum()))

    def matches(self, source: Analysed) -> list[Match]:
        holdings = Holdings.of(source, self._bags, thresholds.SYNONYM_CREDIT)
        if not len(holdings.keys):
            return []
        pieces: dict[int, list[Match]] = defaultdict(list)
        for run in self._runs.runs(source.forms):
            if self._counts(run):
                for sentence, piece in self._pieces(run):
                    pieces[sentence].append(piece)
        given = [
            (sentence, piece.source_first, piece.source_stop - 1) for sentence in pieces for piece in pieces[sentence]
        ]
        table = np.array(given, np.int64).reshape(-1, 3)
        places = source.sentence_words.searchsorted(table[:, 1:], "right") - 1
        weights = entry_weights(self._bags, holdings)
        links = find_links(
            self._bags,
            holdings,
            weights,
            source,
            Pairs(table[:, 0], places[:, 0]),
            thresholds.SEED * self._opening / thresholds.OPENING,
        )
        place_of = dict(zip(table[:, 0].tolist(), places.tolist(), strict=True))
        links = [self._adjusted(link, place_of) for link in links]
        chosen = {link.sentence: link for link in best_links(links, self._document, source, self._opening)}
        source_weights = word_weights(source)
        matches = []
        for sentence in sorted(chosen.keys() | pieces.keys()):
            own = pieces.get(sentence, [])
            length = self._document.sentence_words[sentence + 1] - self._document.sentence_words[sentence]
            if (
                sentence not in chosen
                or sum(piece.stop - piece.first for piece in own) == length
                and (len(own) > 1 or thresholds.EXACT)
            ):
                matches += own
                continue
            match = self._match(chosen[sentence], holdings, source, source_weights)
            matches += sorted(
                [match, *(piece for piece in own if piece.stop <= match.first or piece.first >= match.stop)]
            )
        return matches

    def _adjusted(self, link: Link, place_of: dict[int, list[int]]) -> Link:
        place = place_of.get(link.sentence)
        if place and link.source_first <= place[1] and place[0] <= link.source_last:
            return link._replace(evidence=link.evidence + thresholds.BONUS * self._opening)
        if link.evidence > thresholds.MINOR * thresholds.OPENING and not is_running_sentence(
            self._document, link.sentence
        ):
            return link._replace(evidence=thresholds.MINOR * thresholds.OPENING)
        return link

    def _counts(self, run: Run) -> bool:
        document, words = self._document, slice(run.first, run.first + run.length)
        if run.length == len(document.forms) or run.length >= thresholds.LONG_RUN:
            return True
        if not is_prose(document.text[document.starts[words.start] : document.ends[words.stop - 1]]):
            return False
        characters = np.count_nonzero(document.forms[words] < HASHED)
        return bool(characters >= thresholds.RUN_CHARACTERS or self._weights[words].sum() >= thresholds.RUN_WEIGHT)

    def _pieces(self, run: Run) -> Iterator[tuple[int, Match]]:
        stop, shift = run.first + run.length, run.source_first - run.first
        for sentence in range(self._sentence_of[run.first], self._sentence_of[stop - 1] + 1):
            begins, ends = self._document.sentence_words[sentence : sentence + 2].tolist()
            first, last = max(begins, run.first), min(ends, stop)
            if last - first >= min(4, ends - begins):
                yield sentence, Match(first, last, first + shift, last + shift, 1.0)

    def _match(self, link: Link, holdings: Holdings, source: Analysed, source_weights: Weights) -> Match:
        first, stop = self._document.sentence_words[link.sentence : link.sentence + 2].tolist()
        source_first, source_stop = (
            int(source.sentence_words[link.source_first]),
            int(source.sentence_words[link.source_last + 1]),
        )
        low, high = holdings.words.searchsorted((source_first, source_stop))
        held_words, held_terms = holdings.words[low:high].tolist(), holdings.word_terms[low:high].tolist()
        terms = self._bags.terms[self._bags.entry_of_word[first:stop]].tolist()
        weights = self._weights[first:stop].tolist()
        held = set(held_terms)
        found = [term in held for term in terms]
        start, end = _core(weights, found, thresholds.LOOSE_END)
        wanted = {term for term, weight in zip(terms[start:end], weights[start:end], strict=True) if weight}
        used = {word for word, term in zip(held_words, held_terms, strict=True) if term in wanted}
        source_start, source_end = _core(
            source_weights[source_first:source_stop].tolist(),
            [word in used for word in range(source_first, source_stop)],
            thresholds.SOURCE_LOOSE_END,
        )
        shared = sum(weight for weight, is_found in zip(weights[start:end], found[start:end], strict=True) if is_found)
        return Match(
            first + start,
            first + end,
            source_first + source_start,
            source_first + source_end,
            shared / sum(weights[start:end]),
        )


def _core(weights: list[float], found: list[bool], loose_end: float) -> tuple[int, int]:
    """The sentence without a long unmatched beginning or end."""
    if sum(weight for weight, is_found in zip(weights, found, strict=True) if not is_found) <= loose_end:
        return 0, len(weights)
    best, core, total, start = 0.0, (0, len(weights)), 0.0, 0
    for at, (weight, is_found) in enumerate(zip(weights, found, strict=True)):
        if total <= 0:
            total, start = 0.0, at
        total += weight if is_found else -thresholds.MISMATCH * weight
        if total > best:
            best, core = total, (start, at + 1)

    def deficit(part: slice) -> float:
        return sum(-weight if is_found else weight for weight, is_found in zip(weights[part], found[part], strict=True))

    return (
        core[0] if deficit(slice(core[0])) > loose_end else 0,
        core[1] if deficit(slice(core[1], None)) > loose_end else len(weights),
    )
