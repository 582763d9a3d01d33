from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.analysis.analyser import analyse
from detection.matching.sentence_index import SourcePostings, TermBags
from detection.matching.sentence_rule import find_candidates
from detection.matching.thesaurus import Thesaurus
from detection.text.hashing import word_hashes
from tests.support.matching import matched

WORDS = ["cat", "dog", "owl", "fox", "elk", "bat", "hen", "ram"]
SYNONYMS = {"cat": "dog", "dog": "cat"}
THESAURUS = Thesaurus.of(word_hashes([b"cat"]), word_hashes([b"dog"]))
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), min_size=1, max_size=6)


def analysed(sentences):
    return analyse("\n\n".join(map(" ".join, sentences)))


@settings(max_examples=200)
@given(
    texts,
    texts,
    st.lists(st.integers(1, 9), min_size=8, max_size=8),
    st.floats(0.05, 1),
    st.sampled_from([0.5, 1]),
    st.sampled_from([3, 8, 128, 128]),
)
def test_pruning_finds_what_trying_every_pair_finds(document, source, values, share, credit, visits):
    weight = dict(zip(WORDS, values, strict=True))
    needed = [share * sum(map(weight.get, set(sentence))) for sentence in document]
    expected = {}
    for at, sentence in enumerate(document):
        for source_at, other in enumerate(source):
            held = sum(
                weight[word] * (word in other or credit * (SYNONYMS.get(word) in other)) for word in set(sentence)
            )
            if held >= needed[at] - 1e-6:
                expected[at, source_at] = held

    bags = TermBags.of(analysed(document), [THESAURUS])
    weights = np.zeros(len(bags.terms))
    weights[bags.entry_of_word] = [weight[word] for sentence in document for word in sentence]
    postings = SourcePostings.of(analysed(source), bags, credit)
    with patch.multiple("detection.matching.sentence_rule", TALLIES=20, MOST_VISITS=visits):
        candidates, held = find_candidates(bags, postings, weights[postings.entries], np.array(needed))
    found = dict(zip(zip(*candidates, strict=True), held, strict=True))
    assert found == pytest.approx(expected if visits > 36 else {pair: expected[pair] for pair in found})


@given(texts, texts)
def test_one_search_gives_the_credit_of_three_neighbouring_sentences(document, source):
    bags = TermBags.of(analysed(document), [THESAURUS])
    postings = SourcePostings.of(analysed(source), bags, 0.5)
    terms, sentences = np.divmod(np.arange(len(postings.terms) * len(source)), len(source))
    expected = [postings.credit(terms, sentences + step, 0).tolist() for step in (-1, 0, 1)]
    assert postings.credit_around(postings.terms[terms], sentences).tolist() == expected


SOURCE = "Beavers build sturdy dams from willow branches every autumn."


@pytest.mark.parametrize(
    ("sentence", "missing"),
    [
        ("Every autumn a sturdy dam is built by beavers from willow branches.", 0),
        ("Beavers construct sturdy dams from willow branches every fall.", 0),
        ("Beavers build sturdy dams from plastic branches every autumn.", 1),
        ("Beavers build sturdy dams from plastic bottles every autumn.", 2),
    ],
)
def test_the_plain_rule_allows_exactly_so_many_missing_words(sentence, missing):
    assert matched(sentence, SOURCE, max_missing=missing) == [sentence]
    if missing:
        assert matched(sentence, SOURCE, max_missing=missing - 1) == []


@pytest.mark.parametrize("sentence", ["Pigeons coo.", "Beavers build.", "Beavers build dams, pigeons coo at noon."])
def test_a_large_allowance_does_not_make_short_sentences_borrowed(sentence):
    assert matched(sentence, SOURCE, max_missing=10**30) == []
