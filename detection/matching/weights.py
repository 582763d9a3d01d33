"""What each word is worth as evidence, when it is found and when it is missed."""

import numpy as np

from detection.languages import LANGUAGES
from detection.matching import thresholds
from detection.meaning.words import COMMON
from detection.text.analysed import AnalysedText
from detection.text.hashing import HASHED
from index.ranges import Weights

# Even the commonest content word counts for something.
_LIGHTEST = 0.1
_TRANSLATED = [{code, language.translation.into} for code, language in LANGUAGES.items() if language.translation]


def word_weights(text: AnalysedText) -> Weights:
    """(words,): each word's weight, before the discount for terms that the two texts repeat."""
    weights = text.rarities / 10 - COMMON * (text.forms >= HASHED)
    return np.asarray(np.maximum(weights, _LIGHTEST) * (text.terms != 0))


def word_miss_penalties(text: AnalysedText) -> Weights:
    """(words,): the share of each word's weight that counts against a match if the source lacks the word."""
    return np.where(text.forms < HASHED, thresholds.LOOSE_MISS_PENALTY, 1.0)


def sentence_miss_penalties(document: AnalysedText, source_language: str) -> Weights:
    """(sentences,): each sentence's miss penalty. It is lower where a match would have to be a translation."""
    miss_penalty = np.ones(len(document.sentence_starts))
    for start, end, language in document.language_spans:
        if {language, source_language} in _TRANSLATED:
            first, stop = document.sentence_starts.searchsorted((start, end))
            miss_penalty[first:stop] = thresholds.LOOSE_MISS_PENALTY
    return miss_penalty
