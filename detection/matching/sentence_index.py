"""Index both texts by term: which terms each sentence of the document has, and which source sentences have them.

A term is a content word without its inflection, or in Chinese a pair of characters.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detection.matching.thesaurus import Thesaurus
from detection.matching.weights import word_miss_penalties, word_weights
from detection.text.analysed import AnalysedText, Hashes
from index.hash_table import HashTable
from index.pairs import join, split
from index.ranges import Indexes, Weights, distinct, firsts_of_runs, spread


def sentence_of_words(text: AnalysedText) -> Indexes:
    return np.arange(len(text.sentence_starts)).repeat(text.sentence_words[1:] - text.sentence_words[:-1])


@dataclass(frozen=True, eq=False)
class TermBags:
    """The document's sentences as sets of terms. Terms are numbered, and an entry is one term of one sentence."""

    sentences: Indexes
    terms: Indexes
    weights: Weights
    miss_penalty: Weights
    """This and the three fields above are (entries,), in the order of the sentences."""
    bounds: Indexes
    """(sentences + 1,): where each sentence's entries begin."""
    entry_of_word: Indexes
    """(words,): each word's entry, or -1 for a function word."""
    sentence_counts: Indexes
    """(terms,): how many sentences have each term."""
    term_firsts: Indexes
    """(terms,): where each term's entries begin in `by_term`."""
    by_term: Indexes
    """(entries,): the entries' numbers, sorted by term."""
    equivalents: HashTable[np.uint32]
    """The sorted hashes that count as one of the terms: the term itself, its other readings and its synonyms."""
    equivalent_terms: Indexes
    """(equivalents,): the term that each counts as."""
    is_synonym: NDArray[np.bool_]
    """(equivalents,): whether each is only a synonym."""

    @classmethod
    def of(cls, document: AnalysedText, thesauri: Sequence[Thesaurus]) -> "TermBags":
        words = np.flatnonzero(document.terms)
        hashes, terms = np.unique(document.terms[words], return_inverse=True)
        sentences = sentence_of_words(document)[words]
        _, firsts, entries = np.unique(sentences * len(hashes) + terms, return_index=True, return_inverse=True)
        entry_of_word = np.full(len(document.terms), -1)
        entry_of_word[words] = entries
        sentence_counts = np.bincount(terms[firsts], minlength=len(hashes))
        return cls(
            sentences[firsts],
            terms[firsts],
            word_weights(document)[words[firsts]],
            word_miss_penalties(document)[words[firsts]],
            sentences[firsts].searchsorted(np.arange(len(document.sentence_words))),
            entry_of_word,
            sentence_counts,
            sentence_counts.cumsum() - sentence_counts,
            terms[firsts].argsort(),
            *_equivalents(hashes, document.alternates[words], terms, thesauri),
        )


def _equivalents(
    hashes: Hashes, alternates: Hashes, terms: Indexes, thesauri: Sequence[Thesaurus]
) -> tuple[HashTable[np.uint32], Indexes, NDArray[np.bool_]]:
    variants, variant_terms = split(distinct(join(alternates, terms)[alternates != 0]))
    equivalents = [hashes, variants]
    equivalent_terms = [np.arange(len(hashes)), variant_terms.astype(np.int64)]
    for thesaurus in thesauri:
        known, candidates = thesaurus.terms.pairs(hashes)
        equivalents.append(thesaurus.synonyms[candidates])
        equivalent_terms.append(known)
    joined = np.concatenate(equivalents)
    order = joined.argsort(kind="stable")
    return HashTable(joined[order]), np.concatenate(equivalent_terms)[order], order >= len(hashes) + len(variants)


@dataclass(frozen=True, eq=False)
class SourcePostings:
    """Which of a source's sentences hold each of the document's terms, or a synonym of it."""

    stride: int
    """One more than the number of source sentences, so that the keys of two terms are never neighbours."""
    keys: Indexes
    """(holdings,): `term * stride + sentence`, sorted. A holding is one term in one source sentence."""
    sentences: Indexes
    """(holdings,): the source sentence."""
    credits: Weights
    """(holdings,): 1 if the sentence has the term itself, and less if it has only a synonym."""
    terms: Indexes
    firsts: Indexes
    holders: Indexes
    """These three are (held terms,): each term that the source has, where its keys begin, and how many there are."""
    entries: Indexes
    entry_terms: Indexes
    """These two are (held entries,): the document's entries of those terms, in order, and their indexes in `terms`."""
    words: Indexes
    word_terms: Indexes
    """These two give each word of the source that counts as a term, in order, and that term."""

    @classmethod
    def of(cls, source: AnalysedText, bags: TermBags, synonym_credit: float) -> "SourcePostings":
        variants = np.empty(2 * len(source.terms), np.uint32)  # 0, for none, is no equivalent
        variants[::2], variants[1::2] = source.terms, source.alternates
        found, equivalents = bags.equivalents.pairs(variants)
        words, terms = found >> 1, bags.equivalent_terms[equivalents]
        stride = len(source.sentence_words)
        # The lowest bit sorts the term itself before its synonyms.
        marked = np.sort((terms * stride + sentence_of_words(source)[words]) * 2 + bags.is_synonym[equivalents])
        marked = marked[firsts_of_runs(marked >> 1)]
        keys = marked >> 1
        terms_of_keys = keys // stride
        (firsts,) = firsts_of_runs(terms_of_keys).nonzero()
        held, holders = terms_of_keys[firsts], np.append(firsts[1:], len(keys))[: len(firsts)] - firsts
        numbers, places = spread(bags.term_firsts[held], bags.sentence_counts[held])
        entries = bags.by_term.take(places) << 32 | numbers
        entries.sort()
        holdings = keys, keys - terms_of_keys * stride, np.where(marked & 1, synonym_credit, 1.0)
        return cls(stride, *holdings, held, firsts, holders, entries >> 32, entries & 2**32 - 1, words, terms)

    def credit(self, held: Indexes, sentences: Indexes, passed_over: Indexes) -> Weights:
        """The credit for each term `held[i]`, an index into `terms`, in the source sentence `sentences[i]`.

        It is 0 if that sentence is among the term's first `passed_over[i]` holders, which the caller has counted
        already.
        """
        wanted = self.terms[held] * self.stride + sentences
        at = np.minimum(self.keys.searchsorted(wanted), len(self.keys) - 1)
        return np.asarray(self.credits[at] * ((self.keys[at] == wanted) & (at >= self.firsts[held] + passed_over)))

    def credit_around(self, terms: Indexes, sentences: Indexes) -> Weights:
        """(3, terms): the credit for `terms[i]` in the sentence before `sentences[i]`, in that one, and in the next."""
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
