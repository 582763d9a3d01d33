"""The retrieval with a real planner, engine, matcher and index. Only the sockets are left out."""

import asyncio

import pytest

from benchmarks.queries import Web
from crawler.engines.engine import Hit
from crawler.fetching.outcome import PageOutcome
from crawler.search.estimate import estimate
from crawler.search.matched import RememberingMatcher
from crawler.search.results import SearchResults
from crawler.search.retrieval import QUERIES_AHEAD, SourceRetrieval
from detection.corpus.records import make_record
from detection.document import Document
from detection.judging.rules import Rules
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.matching.sentences_method import SentencesMethod
from detection.text.extracted import ExtractedText
from tests.support.checks import BEES, KEEPERS
from tests.support.corpus import opened
from tests.support.engines import Engines, finds, finds_only_common_words, refuses, run
from tests.support.prose import text

DOCUMENT = Document.of(ExtractedText(KEEPERS), "essay.txt", "/essay.txt")
# It holds the document's words, but none of its sentences.
WORD_LIST = " ".join(f"Here is {word}. {BEES}" for word in sorted(KEEPERS.replace(".", "").split()))


@pytest.fixture
def corpus():
    with opened() as corpus:
        yield corpus


def searched(corpus, texts, rules=Rules(), budget=None):  # noqa: B008
    web = Web(texts, corpus)
    retrieval = SourceRetrieval(DOCUMENT, MatchOptions(), rules, web.pool(), web, budget)
    asyncio.run(retrieval.run())
    corpus.add(make_record(url, ExtractedText(texts[url])) for url in retrieval.results.fetched)
    return retrieval


def result(retrieval):
    return retrieval.result("cut short")


def test_a_found_source_ends_the_search(corpus):
    without = searched(corpus, {"http://a.test/": BEES}).searcher.counts().planned
    retrieval = searched(corpus, {"http://b.test/": KEEPERS})
    assert retrieval.searcher.counts().planned <= QUERIES_AHEAD + 1 < len(retrieval.planner.chunks) < without
    assert result(retrieval).coverage.probed == 1


def test_what_the_index_explains_is_not_searched_for(corpus):
    corpus.add([make_record("/library/a.txt", ExtractedText(KEEPERS))])
    retrieval = searched(corpus, {})
    assert (retrieval.searcher.counts().planned, result(retrieval).problems) == (0, [])


@pytest.mark.parametrize("url", [DOCUMENT.url, "http://excluded.test/a"])
def test_a_source_that_does_not_count_calls_off_no_search(corpus, url):
    corpus.add([make_record(url, ExtractedText(KEEPERS))])
    retrieval = searched(corpus, {"http://b.test/": KEEPERS}, rules=Rules(excluded=("excluded.test",)))
    assert result(retrieval).pages == ["http://b.test/"]


def test_a_page_that_shares_no_wording_is_left_to_the_index(corpus):
    retrieval = searched(corpus, {"http://a.test/": WORD_LIST})
    assert (list(retrieval.results.fetched), result(retrieval).pages) == (["http://a.test/"], [])


def test_a_spent_budget_is_listed_and_is_no_failure(corpus):
    retrieval = searched(corpus, {"http://a.test/": BEES}, budget=5)
    assert result(retrieval).problems == []
    assert "COPYTRAIL_QUERY_BUDGET" in result(retrieval).coverage.notes[0]
    assert 0 < result(retrieval).coverage.probed < 1


def test_snippets_decide_the_order():
    hits = [Hit("http://a/", "", BEES), Hit("http://b/", "", KEEPERS[:40]), Hit("http://c/#part", "", KEEPERS[:150])]
    assert list(SearchResults(KEEPERS).take(hits)) == ["http://c/", "http://b/", "http://a/"]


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
    results = SearchResults(KEEPERS)
    urls = list(results.take(Hit(f"http://site/{number}") for number in range(10)))
    for url, cause in zip(urls, causes, strict=False):
        results.record(PageOutcome(url, url, "lost", cause, "the reason"))
    assert bool(results.problems()) == incomplete
    assert len(results.counts().failed) == len(causes)


THESIS = Document.of(ExtractedText("\n\n".join(text(seed, 6) for seed in range(200))), "thesis.txt", "/thesis.txt")


class DeadLinks(Web):
    async def fetch_page(self, url, **_):
        return PageOutcome(url, url, "lost", "not_found")


def searched_by(engines, corpus, home):
    pool = engines.pool(home)
    retrieval = SourceRetrieval(THESIS, MatchOptions(), Rules(), pool, DeadLinks({}, corpus), 300)
    run(retrieval.run())
    pool.cache.close()
    return result(retrieval)


def test_once_the_whole_web_engine_is_blocked_wikipedia_probes_for_two_minutes(corpus, tmp_path):
    engines = Engines(searxng=lambda *ask: finds(*ask) if ask[2] < 4 else refuses(403)(), wikipedia=finds)
    search = searched_by(engines, corpus, tmp_path)
    assert 110 < engines.times["wikipedia"][-1] - engines.times["searxng"][-1] <= 120
    assert search.coverage.queries.answered > 0.95 * search.coverage.queries.planned > 100
    assert search.coverage.probed > 0.02
    assert "searxng: blocked" in search.problems[0]


def test_wikipedia_gets_its_share_of_a_long_texts_phrases(corpus, tmp_path):
    engines = Engines(searxng=finds, wikipedia=finds_only_common_words, openalex=finds)
    searched_by(engines, corpus, tmp_path)
    assert sum(query.startswith('"') for query in engines.sent["wikipedia"]) >= 15
    assert sum(" " in query for query in engines.sent["wikipedia"] + engines.sent["openalex"]) <= 300 / 4


def test_a_long_search_is_announced_with_what_would_shorten_it():
    assert estimate([DOCUMENT], None, 0.4) == ""
    assert "about 8 minutes" in estimate([DOCUMENT], None, 5)
    assert "about 17 hours" in estimate([THESIS] * 30, 400, 5)
    assert ["SearXNG" in estimate([THESIS], 400, pace) for pace in (5, 1)] == [True, False]


def test_the_check_matches_no_source_that_the_search_has_matched_unless_it_has_changed(corpus, monkeypatch):
    opening = KEEPERS[: KEEPERS.index(". ", 200) + 1]
    corpus.add([make_record("/library/a.txt", ExtractedText(opening))])
    found = result(searched(corpus, {"http://b.test/": KEEPERS}))
    sources = [*map(corpus.source, found.pages), *corpus.candidates(DOCUMENT.analysed).sources]
    expected = Matcher(DOCUMENT.analysed, MatchOptions()).match(sources).found
    assert [source.url for source, _ in expected] == ["http://b.test/", "/library/a.txt"]

    matched, real = [], SentencesMethod.matches
    monkeypatch.setattr(SentencesMethod, "matches", lambda *given: matched.append(given[1].text) or real(*given))
    matcher = RememberingMatcher(DOCUMENT.analysed, MatchOptions(), found.matched)
    assert (matcher.match(sources).found, matched) == (expected, [])
    corpus.add([make_record("http://b.test/", ExtractedText(BEES))])
    assert (matcher.match([corpus.source("http://b.test/")]).found, matched) == ([], [BEES])
