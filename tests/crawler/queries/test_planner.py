import math
import random
import re
from itertools import islice, pairwise

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from crawler.queries.keywords import DocumentFrequencies, keyword_queries, keywords
from crawler.queries.planner import Planner
from crawler.queries.probes import CONTEXT, novelty
from detection.analysis.analyser import analyse
from detection.analysis.vocabulary import content_words
from detection.document import Document
from detection.text.extracted import ExtractedText
from detection.text.spans import Span
from examples.demo import EXAMPLES

ESSAY = (EXAMPLES / "essay.txt").read_text(encoding="utf-8")
VOCABULARY = sorted(set(re.findall("[a-z]{4,}", ESSAY)))


def planner_for(text, length=38, unwanted=()):
    return Planner(Document.of(ExtractedText(text), "essay.txt", "/essay.txt"), length, unwanted)


def plan(planner, budget=100):
    return list(islice(planner.queries(budget, DocumentFrequencies()), budget))


@pytest.fixture(scope="module")
def thesis():
    choose = random.Random(1)
    return " ".join(f"The {' '.join(choose.sample(VOCABULARY, 14))}." for _ in range(700))


PIECES = ["lamp ", "Смотритель ", "маяк", "灯塔", "點", "İ", "ß", "ﬃ", "㎒", "x" * 45, "12 ", ". ", *",，。\n-'\"!: "]


@given(
    st.lists(st.sampled_from(PIECES), max_size=120).map("".join), st.sampled_from([20, 38]), st.sampled_from([9, 900])
)
def test_no_query_is_too_long_or_holds_an_operator(text, length, budget):
    assume(analyse(text).language)
    for query in plan(planner_for(text, length), budget):
        assert len(query.text) <= length
        assert re.fullmatch(r"""("?)\w+([ '-]\w+)*\1""", query.text)


def test_a_short_text_sends_every_chunk_once():
    planner = planner_for(ESSAY[:1100])
    queries = plan(planner, planner.default_budget)
    assert sorted(query.words for query in queries if query.exact) == sorted(chunk.words for chunk in planner.chunks)
    assert len({query.text for query in queries}) == len(queries)
    assert planner.probed(queries) == 1


def test_a_repeated_sentence_is_searched_for_once_and_counts_as_probed():
    planner = planner_for("The keeper polished the brass lantern daily. " * 300)
    queries = plan(planner)
    assert len(queries) < 8
    assert planner.probed(queries) == 1


def test_a_long_text_gets_keywords_and_then_evenly_spread_probes_of_both_kinds(thesis):
    planner = planner_for(thesis)
    assert planner.default_budget == len(planner.chunks) // 10
    queries = plan(planner, planner.default_budget)
    probes = [query for query in queries if query.place]
    assert {query.results for query in queries[: -len(probes)]} == {50}
    assert 10 < len(queries) - len(probes) < 0.3 * len(queries)
    assert 0.4 < sum(query.exact for query in probes) / len(probes) < 0.6
    for sent in (10, len(probes)):
        places = sorted([0, len(thesis), *(query.place.start for query in probes[:sent])])
        assert max(later - earlier for earlier, later in pairwise(places)) < 2.5 * len(thesis) / sent
    assert 0.05 < planner.probed(queries) < 0.4


def test_explained_text_is_not_searched_for_and_the_gaps_beside_it_are(thesis):
    planner = planner_for(thesis)
    planner.explain([Span(30_000, 50_000)])
    places = [query.place for query in plan(planner) if query.place]
    assert not [place for place in places if place.start > 30_000 and place.end < 50_000]
    assert any(29_800 < place.start < 30_000 for place in places[:4])
    assert any(50_000 < place.end < 50_250 for place in places[:4])


def test_a_pasted_sentence_on_another_subject_is_probed_first(thesis):
    pasted = "Sourdough bakers feed wild yeasts with rye paste, and acids strengthen every loaf."
    at = thesis.index(". ", 9000) + 2
    text = f"{thesis[:at]}{pasted} {thesis[at:]}"
    places = [query.place for query in plan(planner_for(text)) if query.place]
    assert any(at <= place.start < at + len(pasted) for place in places[:5])


def test_foreignness_against_its_definition():
    analysed = analyse(ESSAY)
    held = [set(analysed.terms[first:last]) - {0} for first, last in pairwise(analysed.sentence_words)]
    expected = []
    for at, terms in enumerate(held):
        around = set().union(*held[max(0, at - CONTEXT) : at], *held[at + 1 : at + 1 + CONTEXT])
        expected.append(len(terms - around) / (len(terms) + 3))
    assert novelty(analysed).tolist() == pytest.approx(expected)


@pytest.mark.parametrize(("results", "words", "phrases"), [(10, 4, 0.5), (0, 2, 0.125)])
def test_queries_are_fitted_to_the_size_of_the_engine(thesis, results, words, phrases):
    planner, probes = planner_for(thesis), []
    for query in islice(planner.queries(100, DocumentFrequencies()), 100):
        planner.learn(query, results)
        probes += [query] if query.place else []
    assert sum(query.exact for query in probes) / len(probes) == pytest.approx(phrases, abs=0.03)
    assert max(len(query.words.split()) for query in probes if not query.exact) == words


def test_a_slip_of_the_pen_stays_out_of_loose_queries():
    text = "The keeper polished the brass lantren, trimmed the wick and wound the clockwork before dusk."
    loose = [query.text for query in plan(planner_for(text)) if query.place and not query.exact]
    assert loose
    assert not any("lantren" in words for words in loose)


def test_the_plan_ends_once_all_is_explained():
    planner = planner_for(ESSAY)
    queries = planner.queries(100, DocumentFrequencies())
    next(queries)
    planner.explain([Span(0, len(ESSAY))])
    assert list(queries) == []
    assert planner.probed([]) == 1


def test_the_bibliography_and_a_template_are_not_searched_for():
    words = " ".join(query.text for query in plan(planner_for(ESSAY, unwanted=[Span(0, ESSAY.index("The lens"))]), 900))
    assert "mercury" in words
    assert "diaphone" not in words
    assert "grandmother" not in words


def test_a_belarusian_text_is_also_searched_for_in_russian():
    text = "Даглядчык маяка кожны вечар падымаўся па лесвіцы і запальваў лямпу над гаванню, каб караблі знайшлі дарогу."
    queries = plan(planner_for(text))
    assert any(query.language == "be" and query.exact for query in queries)
    assert any(query.language == "ru" and "дорог" in query.text for query in queries)


def test_keywords_weigh_lemmas_by_tf_idf():
    words = content_words(analyse("Маяк светит. У маяка стоит дом. Маяком правит смотритель дома. Лампа горит."))
    counts = {"маяк": 300_000, "дом": 100_000, "смотритель": 1000, "лампа": 50_000}
    holding = {word.term: counts.get(word.lemma, 999_000) for word in words}
    frequency = {"маяк": 3, "дом": 2, "смотритель": 1, "лампа": 1}
    expected = sorted(counts, key=lambda lemma: -frequency[lemma] * math.log(1_000_000 / counts[lemma]))
    assert [word.lemma for word in keywords(words, DocumentFrequencies(1_000_000, holding))] == expected


def test_fifteen_keywords_are_split_to_fit_or_go_as_one_query():
    best = keywords(content_words(analyse(ESSAY)), DocumentFrequencies())
    (whole,) = keyword_queries(best, 300)
    assert len(whole.text.split()) == 15
    assert "lighthouse" in whole.text
    assert " ".join(query.text for query in keyword_queries(best, 38)) == whole.text
