"""Turn a sentence pair into a match: both sentences whole, minus any long beginning or end that does not match."""

from functools import cached_property

from detection.matching import thresholds
from detection.matching.chains import SentencePair
from detection.matching.passages import Match
from detection.matching.sentence_index import SourcePostings, TermBags
from detection.matching.weights import word_miss_penalties, word_weights
from detection.text.analysed import AnalysedText
from detection.text.hashing import HASHED
from index.ranges import Weights


class MatchTrimmer:
    def __init__(
        self,
        document: AnalysedText,
        bags: TermBags,
        source: AnalysedText,
        postings: SourcePostings,
        miss_penalty: Weights,
    ) -> None:
        """`miss_penalty` is (sentences,)."""
        self._document, self._bags, self._miss_penalty = document, bags, miss_penalty
        self._source, self._postings = source, postings

    def match(self, pair: SentencePair) -> Match:
        first, stop, source_first, source_stop = whole_sentences(pair, self._document, self._source)
        low, high = self._postings.words.searchsorted((source_first, source_stop))
        held_words, held_terms = self._postings.words[low:high].tolist(), self._postings.word_terms[low:high].tolist()
        entries = self._bags.entry_of_word[first:stop]
        terms = self._bags.terms[entries].tolist()
        weights = (self._bags.weights[entries] * self._bags.miss_penalty[entries] * (entries >= 0)).tolist()
        miss_penalty = float(self._miss_penalty[pair.sentence])

        held = set(held_terms)
        found = [term in held for term in terms]
        start, end = _core(weights, found, thresholds.LOOSE_END / miss_penalty)
        wanted = {term for term, weight in zip(terms[start:end], weights[start:end], strict=True) if weight}
        used = {word for word, term in zip(held_words, held_terms, strict=True) if term in wanted}
        source_start, source_end = _core(
            self._source_weights[source_first:source_stop].tolist(),
            [word in used for word in range(source_first, source_stop)],
            thresholds.SOURCE_LOOSE_END / miss_penalty,
        )
        shared = sum(weight for weight, is_found in zip(weights[start:end], found[start:end], strict=True) if is_found)
        similarity = shared / sum(weights[start:end]) if shared else 0.0
        stop, source_stop = _past_pair(self._document, first + end), _past_pair(self._source, source_first + source_end)
        return Match(first + start, stop, source_first + source_start, source_stop, similarity)

    @cached_property
    def _source_weights(self) -> Weights:
        return word_weights(self._source) * word_miss_penalties(self._source)


def whole_sentences(pair: SentencePair, document: AnalysedText, source: AnalysedText) -> tuple[int, int, int, int]:
    """The pair's first word and the word after its last, in the document and then in the source."""
    first, stop = document.sentence_words[pair.sentence : pair.sentence + 2].tolist()
    return first, stop, int(source.sentence_words[pair.source_first]), int(source.sentence_words[pair.source_last + 1])


def _past_pair(text: AnalysedText, stop: int) -> int:
    """The end of a match, moved past the second character of a Chinese term."""
    return stop + bool(text.forms[stop - 1] < HASHED and text.terms[stop - 1])


def _core(weights: list[float], found: list[bool], loose_end: float) -> tuple[int, int]:
    """The range of words to keep: all of them, unless the unmatched words at one end outweigh `loose_end`."""
    if sum(weight for weight, is_found in zip(weights, found, strict=True) if not is_found) <= loose_end:
        return 0, len(weights)
    best, core, total, start = 0.0, (0, len(weights)), 0.0, 0
    for at, (weight, is_found) in enumerate(zip(weights, found, strict=True)):
        if total <= 0:
            total, start = 0.0, at
        total += weight if is_found else -thresholds.MISMATCH * weight
        if total > best:
            best, core = total, (start, at + 1)

    if best < thresholds.LEAST_CORE:
        return 0, len(weights)

    def deficit(part: slice) -> float:
        return sum(-weight if is_found else weight for weight, is_found in zip(weights[part], found[part], strict=True))

    return (
        core[0] if deficit(slice(core[0])) > loose_end else 0,
        core[1] if deficit(slice(core[1], None)) > loose_end else len(weights),
    )
