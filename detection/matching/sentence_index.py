"""Both texts indexed by term: the terms of each of the document's sentences, and the source sentences holding them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detection.matching.ranges import Indexes, Weights, firsts_of_runs, look_up
from detection.matching.thesaurus import Thesaurus
from detection.matching.weights import word_miss_penalties, word_weights
from detection.text.analysed import AnalysedText, Hashes


def sentence_of_words(text: AnalysedText) -> Indexes:
    return np.arange(len(text.sentence_starts)).repeat(np.diff(text.sentence_words))


@dataclass(frozen=True, eq=False)
class TermBags:
    """The document's sentences as sets of terms. An entry is one term of one sentence; a term is its number."""

    sentences: Indexes
    terms: Indexes
    weights: Weights
    miss_penalty: Weights
    """(entries,), in the order of the sentences."""
    bounds: Indexes
    """(sentences + 1,): where each sentence's entries begin."""
    entry_of_word: Indexes
    """(words,): -1 for a function word."""
    sentence_counts: Indexes
    """(terms,): how many sentences have each."""
    equivalents: Hashes
    equivalent_terms: Indexes
    is_synonym: NDArray[np.bool_]
    """(stand-ins,): every hash, in order, that counts as one of the terms, itself included."""

    @classmethod
    def of(cls, document: AnalysedText, thesauri: Sequence[Thesaurus]) -> "TermBags":
        words = np.flatnonzero(document.terms)
        hashes, terms = np.unique(document.terms[words], return_inverse=True)
        sentences = sentence_of_words(document)[words]
        _, firsts, entries = np.unique(sentences * len(hashes) + terms, return_index=True, return_inverse=True)
        entry_of_word = np.full(len(document.terms), -1)
        entry_of_word[words] = entries
        return cls(
            sentences[firsts],
            terms[firsts],
            word_weights(document)[words[firsts]],
            word_miss_penalties(document)[words[firsts]],
            sentences[firsts].searchsorted(np.arange(len(document.sentence_words))),
            entry_of_word,
            np.bincount(terms[firsts], minlength=len(hashes)),
            *_equivalents(hashes, document.alternates[words], terms, thesauri),
        )


def _equivalents(
    hashes: Hashes, alternates: Hashes, terms: Indexes, thesauri: Sequence[Thesaurus]
) -> tuple[Hashes, Indexes, NDArray[np.bool_]]:
    variants = np.unique((alternates.astype(np.uint64) << np.uint64(32) | terms.astype(np.uint64))[alternates != 0])
    equivalents = [hashes, (variants >> np.uint64(32)).astype(np.uint32)]
    equivalent_terms = [np.arange(len(hashes)), variants.astype(np.uint32).astype(np.int64)]
    for thesaurus in thesauri:
        known, candidates = look_up(thesaurus.terms, hashes)
        equivalents.append(thesaurus.synonyms[candidates])
        equivalent_terms.append(known)
    joined = np.concatenate(equivalents)
    order = joined.argsort(kind="stable")
    return joined[order], np.concatenate(equivalent_terms)[order], order >= len(hashes) + len(variants)


@dataclass(frozen=True, eq=False)
class SourcePostings:
    """Which of a source's sentences hold each of the document's terms, or a synonym of it."""

    stride: int
    """One more than the source's sentences, so that the key after a term's last sentence is nobody's."""
    keys: Indexes
    credits: Weights
    """(holdings,): `term * stride + sentence`, sorted, and 1 for the term itself or less for a synonym."""
    bounds: Indexes
    """(terms + 1,): where each term's keys begin."""
    words: Indexes
    word_terms: Indexes
    """Each word of the source that counts as a term, in order, and that term."""

    @classmethod
    def of(cls, source: AnalysedText, bags: TermBags, synonym_credit: float) -> "SourcePostings":
        variants = np.stack([source.terms, source.alternates], axis=1).ravel()
        present = np.flatnonzero(variants)
        found, equivalents = look_up(bags.equivalents, variants[present])
        words, terms = present[found] // 2, bags.equivalent_terms[equivalents]
        stride = len(source.sentence_words)
        # The lowest bit sorts the term itself before its synonyms.
        marked = np.sort((terms * stride + sentence_of_words(source)[words]) * 2 + bags.is_synonym[equivalents])
        marked = marked[firsts_of_runs(marked >> 1)]
        keys = marked >> 1
        bounds = np.append(0, np.bincount(keys // stride, minlength=len(bags.sentence_counts)).cumsum())
        return cls(stride, keys, np.where(marked & 1, synonym_credit, 1.0), bounds, words, terms)

    def credit(self, terms: Indexes, sentences: Indexes) -> Weights:
        """For each term, how far the sentence beside it holds it."""
        if not len(self.keys):
            return np.zeros(len(terms))
        wanted = terms * self.stride + sentences
        at = np.minimum(self.keys.searchsorted(wanted), len(self.keys) - 1)
        return np.asarray(self.credits[at] * (self.keys[at] == wanted))

    def credit_around(self, terms: Indexes, sentences: Indexes) -> Weights:
        """(3, terms): the same for the sentence before, itself and the one after. Their keys are neighbours."""
        credits = np.zeros((3, len(terms)))
        if len(self.keys):
            before = terms * self.stride + sentences - 1
            at = self.keys.searchsorted(before)
            for step in range(3):
                at = np.minimum(at, len(self.keys) - 1)
                is_held = self.keys[at] == before + step
                credits[step] = self.credits[at] * is_held
                at = at + is_held
        return credits
