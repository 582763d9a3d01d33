"""What each word is worth as evidence, when it is found and when it is missed."""

import numpy as np
from numpy.typing import NDArray

from detection.languages import LANGUAGES
from detection.matching import thresholds
from detection.matching.ranges import Weights
from detection.text.analysed import Analysed
from detection.text.hashing import HASHED

# Even the commonest content word counts for something.
_LIGHTEST = 0.1
_TRANSLATED_FROM = {"ru": "be", "be": "ru"}


def word_weights(text: Analysed) -> Weights:
    """(words,), before the two texts' subject is taken into account."""
    weights = text.rarities / 10 - thresholds.COMMON * (text.forms >= HASHED)
    return np.asarray(np.maximum(weights, _LIGHTEST) * (text.terms != 0))


def word_firmness(text: Analysed) -> Weights:
    """(words,): the share of its weight that a missing word counts against a match."""
    return np.where(text.forms < HASHED, thresholds.LOOSE_FIRMNESS, 1.0)


def sentence_firmness(document: Analysed, source_language: str) -> Weights:
    """(sentences,): the same for a whole sentence, which is looser if it could only be a translation."""
    firmness = np.ones(len(document.sentence_starts))
    for start, end, language in document.stretches:
        if _TRANSLATED_FROM.get(language) == source_language:
            first, stop = document.sentence_starts.searchsorted((start, end))
            firmness[first:stop] = thresholds.LOOSE_FIRMNESS
    return firmness


def sentence_scripts(text: Analysed) -> NDArray[np.str_]:
    """(sentences,): the script of each one's language. Sentences in two scripts can share little but names."""
    scripts = np.array([*(LANGUAGES[stretch.language].script for stretch in text.stretches), ""])
    return scripts[np.searchsorted([stretch.end for stretch in text.stretches], text.sentence_starts, "right")]
