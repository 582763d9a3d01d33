"""A portrait: the lemmas and pairs of lemmas that set a document apart, with weights that sum to 1."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from detection.analysis.vocabulary import chinese_words, content_words
from detection.corpus.keys import pair_hashes
from detection.languages import language_of
from detection.text.analysed import AnalysedText, Hashes
from detection.text.hashing import HASHED

Numbers = NDArray[np.float64]

LARGEST = 100
LEAST_WEIGHT = 0.001
"""The tf·idf floor. Lower gives a portrait to more documents, but a fainter one."""
LEAST_IDF = 0.7
"""A term that half of all documents hold sets none apart, however often it is repeated."""
PAIR_REPEATS = 2
"""A pair that occurs once is chance, and says no more than its two words."""
LEAST_CHINESE = 0.01
"""Chinese characters that are less of a text than this are left out, which saves loading their dictionary."""
BACKGROUND_DOCUMENTS, BACKGROUND_WORDS = 100, 800
"""Imaginary documents of ordinary language, counted with the set's own. Without them a small set would have no idf to
speak of, and all that two near-copies share would weigh nothing."""


@dataclass(frozen=True, eq=False)
class Portrait:
    terms: Hashes
    """The weightiest first."""
    weights: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.terms)


@dataclass(frozen=True, eq=False)
class TermCounts:
    """What a portrait is drawn from: a document's distinct terms, and its repeated pairs of them."""

    terms: Hashes
    counts: NDArray[np.int64]
    rarities: Numbers
    pairs: NDArray[np.int64]
    """(pairs, 2): places in `terms`."""
    pair_counts: NDArray[np.int64]


def count_terms(analysed: AnalysedText) -> TermCounts:
    spaced = (analysed.terms != 0) & (analysed.forms >= HASHED)
    running, rarities = analysed.terms[spaced], analysed.rarities[spaced] / 10
    is_chinese = np.count_nonzero(analysed.forms < HASHED) >= LEAST_CHINESE * len(analysed.forms)
    if is_chinese and (words := [*chinese_words(analysed)]):  # whole words rather than every pair of characters
        order = np.append(analysed.starts[spaced], [word.start for word in words]).argsort()
        running = np.append(running, np.array([word.term for word in words], np.uint32))[order]
        rarities = np.append(rarities, [word.rarity for word in words])[order]
    terms, firsts, places, counts = np.unique(running, return_index=True, return_inverse=True, return_counts=True)
    pairs, pair_counts = np.unique(places[:-1] * len(terms) + places[1:], return_counts=True)
    repeated = pair_counts >= PAIR_REPEATS
    both = np.stack(np.divmod(pairs[repeated], max(len(terms), 1)), axis=1)
    return TermCounts(terms, counts, rarities[firsts], both, pair_counts[repeated])


def make_portrait(document: TermCounts, holders: ArrayLike = 0, documents: int = 0) -> Portrait:
    """A document's portrait. `holders` of the set's `documents` hold each term; with no set, the language decides."""
    background = BACKGROUND_DOCUMENTS * -np.expm1(-BACKGROUND_WORDS * 10**-document.rarities)
    idf = np.log((documents + BACKGROUND_DOCUMENTS) / (np.asarray(holders) + background))
    # Pairs are not counted in the index. None is commoner than its rarer word, so it takes that word's idf.
    first, second = document.pairs.T
    terms = np.concatenate([document.terms, pair_hashes(document.terms[first], document.terms[second])])
    idf = np.concatenate([idf, np.maximum(idf[first], idf[second])])
    weights = np.concatenate([document.counts, document.pair_counts]) / max(document.counts.sum(), 1) * idf
    order = np.lexsort((terms, -weights))
    order = order[(weights[order] >= LEAST_WEIGHT) & (idf[order] >= LEAST_IDF)][:LARGEST]
    return Portrait(terms[order], (weights[order] / weights[order].sum()).astype(np.float32))


def similarity(one: Portrait, other: Portrait) -> float:
    """One minus the Jensen–Shannon divergence, in bits."""
    _, in_one, in_other = np.intersect1d(one.terms, other.terms, return_indices=True)
    return float(agreement(one.weights[in_one], other.weights[in_other]).sum())


def agreement(one: ArrayLike, other: ArrayLike) -> Numbers:
    """What a term adds to the similarity, from its two weights. A term that only one portrait holds adds nothing."""
    p, q = np.asarray(one, np.float64), np.asarray(other, np.float64)
    terms: Numbers = (p * np.log2((p + q) / p) + q * np.log2((p + q) / q)) / 2
    return terms


def name_terms(analysed: AnalysedText, terms: Sequence[int]) -> list[str]:
    """Terms of this text's portrait, as lemmas that a person can read."""
    words = content_words(analysed)
    shown = [word.lemma if _has_real_lemma(word.language) else word.text.lower() for word in words]
    names: dict[int, str] = {}
    for word, name in zip(words, shown, strict=True):
        names.setdefault(word.term, name)
    running = np.array([word.term for word in words], np.uint32)
    pairs = pair_hashes(running[:-1], running[1:])
    for at in np.flatnonzero(np.isin(pairs, terms)).tolist():
        gap = "" if language_of(words[at].language).script == "han" else " "
        names.setdefault(int(pairs[at]), shown[at] + gap + shown[at + 1])
    return [names[term] for term in terms if term in names]


def _has_real_lemma(code: str) -> bool:
    return language_of(language_of(code).read_as).lemmas_are_words
