"""The hunt with a real planner, engine, matcher and index. Only the sockets are left out."""

import asyncio

import pytest

from benchmarks.queries import Web
from crawler.checks.harvest import Harvest
from crawler.checks.hunt import AHEAD, Hunt
from crawler.engines.engine import Hit
from crawler.pipelines.outcome import PageOutcome
from detection.checking import Rules, make_document
from detection.corpus import Corpus, prepare
from detection.matching.options import MatchOptions
from detection.reading import Reading
from tests.support.checks import BEES, KEEPERS

DOCUMENT = make_document(Reading(KEEPERS), "essay.txt", "/essay.txt")
# It holds the document's words, but none of its sentences.
WORD_LIST = " ".join(f"Here is {word}. {BEES}" for word in sorted(KEEPERS.replace(".", "").split()))


@pytest.fixture
def corpus(tmp_path):
    with Corpus.open(home=tmp_path) as corpus:
        yield corpus


def hunted(corpus, texts, options=MatchOptions(), rules=Rules(), budget=None):  # noqa: B008
    web = Web(texts, corpus)
    hunt = Hunt(DOCUMENT, options, rules, web.switchboard(), web, budget)
    asyncio.run(hunt.run())
    corpus.add(prepare(url, Reading(texts[url])) for url in hunt.harvest.fetched)
    return hunt


def test_a_found_source_ends_the_search(corpus):
    without = hunted(corpus, {"http://a.test/": BEES}).searcher.counts().planned
    hunt = hunted(corpus, {"http://b.test/": KEEPERS})
    assert hunt.searcher.counts().planned <= AHEAD + 1 < len(hunt.planner.chunks) < without
    assert hunt.coverage().probed == 1


def test_what_the_index_explains_is_not_searched_for(corpus):
    corpus.add([prepare("/library/a.txt", Reading(KEEPERS))])
    hunt = hunted(corpus, {})
    assert (hunt.searcher.counts().planned, hunt.problems()) == (0, [])


@pytest.mark.parametrize("url", [DOCUMENT.url, "http://excluded.test/a"])
def test_a_source_that_does_not_count_calls_off_no_search(corpus, url):
    corpus.add([prepare(url, Reading(KEEPERS))])
    hunt = hunted(corpus, {"http://b.test/": KEEPERS}, rules=Rules(excluded=("excluded.test",)))
    assert [source.url for source in hunt.sources()] == ["http://b.test/"]


@pytest.mark.parametrize(("model", "sources"), [(None, []), ("a model that is never loaded", ["http://a.test/"])])
def test_matching_by_meaning_gets_every_fetched_page_and_only_at_the_end(corpus, model, sources):
    hunt = hunted(corpus, {"http://a.test/": WORD_LIST}, MatchOptions(semantic_model=model))
    assert list(hunt.harvest.fetched) == ["http://a.test/"]
    assert [source.url for source in hunt.sources()] == sources


def test_the_sentence_model_is_spared_the_least_likely_strangers(corpus, monkeypatch):
    monkeypatch.setattr("crawler.checks.hunt.MOST_BY_MEANING", 1)
    texts = {"http://a.test/": WORD_LIST.replace("Here is biscuit,.", ""), "http://b.test/": WORD_LIST}
    hunt = hunted(corpus, texts, MatchOptions(semantic_model="a model that is never loaded"))
    assert set(hunt.harvest.fetched) == set(texts)
    assert [source.url for source in hunt.sources()] == ["http://b.test/"]


def test_a_spent_budget_is_listed_and_is_no_failure(corpus):
    hunt = hunted(corpus, {"http://a.test/": BEES}, budget=5)
    assert hunt.problems() == []
    assert "COPYTRAIL_QUERY_BUDGET" in hunt.coverage().notes[0]
    assert 0 < hunt.coverage().probed < 1


def test_snippets_decide_the_order():
    hits = [Hit("http://a/", "", BEES), Hit("http://b/", "", KEEPERS[:40]), Hit("http://c/#part", "", KEEPERS[:150])]
    assert list(Harvest(KEEPERS).take(hits)) == ["http://c/", "http://b/", "http://a/"]


@pytest.mark.parametrize(
    ("causes", "incomplete"),
    [
        (["timeout"] * 2, False),
        (["timeout"] * 2 + ["denied"], True),
        (["private_address"] * 3, True),
        (["not_found"] * 4 + ["robots"] * 4 + ["timeout"], False),
    ],
)
def test_losing_over_a_fifth_of_the_pages_is_a_failure(causes, incomplete):
    harvest = Harvest(KEEPERS)
    urls = list(harvest.take(Hit(f"http://site/{number}") for number in range(10)))
    for url, cause in zip(urls, causes, strict=False):
        harvest.record(PageOutcome(url, url, "lost", cause, "the reason"))
    assert bool(harvest.problems()) == incomplete
    assert len(harvest.counts().failed) == len(causes)
