"""Pace, back-off, failing over, silent blocks and the cache, with scripted engines and a clock that skips its waits."""

import pytest

from crawler.fetching.errors import FetchError
from crawler.history.counts import Replies, figures
from crawler.queries.query import Query
from tests.support.engines import Engines, finds, finds_only_common_words, found, numbered, pauses, refuses, run


def test_each_engine_keeps_its_own_pace_and_the_free_one_takes_the_query(tmp_path):
    engines = Engines({"COPYTRAIL_SEARXNG_DELAY": 5}, searxng=finds, google=finds)
    searcher = engines.ask(tmp_path, 18, at_once=3)
    assert set(pauses(engines.times["searxng"])) == {5}
    assert min(pauses(engines.times["google"])) == 1
    assert len(engines.sent["searxng"]) + len(engines.sent["google"]) == len(engines.hits) == 18
    assert len(engines.sent["google"]) > 2 * len(engines.sent["searxng"])
    assert searcher.problems() == searcher.notes() == []


def test_retry_after_is_obeyed_and_the_query_is_not_lost(tmp_path):
    engines = Engines(searxng=lambda *ask: refuses(429, Retry_After="40")() if ask[2] == 2 else finds(*ask))
    searcher = engines.ask(tmp_path, 3)
    assert pauses(engines.times["searxng"]) == [1, 40, 1]
    assert (searcher.problems(), len(engines.hits)) == ([], 3)


def test_one_answer_then_429_keeps_the_hit_backs_off_and_stops(tmp_path):
    engines = Engines(searxng=lambda *ask: finds(*ask) if ask[2] == 1 else refuses(429)())
    (problem,) = engines.ask(tmp_path, 40, at_once=3).problems()
    assert "searxng: blocked (HTTP 429" in problem
    assert "1 of 40 answered" in problem
    assert (pauses(engines.times["searxng"]), len(engines.hits)) == ([1, 1, 2], 1)
    assert figures(engines.stats).engines["searxng"] == Replies(1, 0, 3, 0, 0, 0, 1, "too_many_requests")


@pytest.mark.parametrize("script", [refuses(403), refuses(429, Retry_After="3600")])
def test_a_blocked_engine_is_left_alone_and_another_answers(tmp_path, script):
    engines = Engines(searxng=script, google=finds)
    searcher = engines.ask(tmp_path, 9, at_once=3)
    assert (len(engines.sent["searxng"]), len(engines.hits), searcher.problems()) == (1, 9, [])
    assert "searxng: blocked" in searcher.notes()[0]


def test_a_query_that_an_engine_cannot_take_costs_only_that_query(tmp_path):
    engines = Engines(searxng=lambda *ask: refuses(500)() if ask[0].startswith("2") else finds(*ask))
    assert "4 of 5 answered" in engines.ask(tmp_path).problems()[0]


def test_an_unreachable_engine_names_its_setting(tmp_path):
    def unreachable(*_):
        raise FetchError("timeout", "no answer from http://user:password@host")

    (problem,) = Engines(searxng=unreachable).ask(tmp_path).problems()
    assert "COPYTRAIL_SEARXNG_URL" in problem
    assert "password" not in problem


def test_wikipedia_stands_in_for_a_whole_web_engine_but_the_check_stays_incomplete(tmp_path):
    engines = Engines(searxng=refuses(403), wikipedia=finds)
    (problem,) = engines.ask(tmp_path).problems()
    assert "The check fell back on wikipedia" in problem
    assert len(engines.hits) == 5
    (told,) = engines.told
    assert "add json to search.formats" in told


def test_a_side_engines_failure_is_only_listed(tmp_path):
    searcher = Engines(searxng=finds, wikipedia=refuses(403)).ask(tmp_path)
    assert searcher.problems() == []
    assert searcher.notes()[0].startswith("wikipedia: blocked")


def test_wikipedia_alone_answers_for_itself_and_says_so(tmp_path):
    searcher = Engines(wikipedia=finds).ask(tmp_path)
    assert (searcher.problems(), searcher.notes()) == ([], ["Searched only wikipedia, not the whole web."])
    assert Engines(wikipedia=refuses(403)).ask(tmp_path / "other").problems()


def test_openalex_gets_only_keywords(tmp_path):
    engines = Engines(searxng=finds, openalex=finds)
    engines.ask(tmp_path, [Query("lamp wick", "en"), *numbered(3)])
    assert engines.sent["openalex"] == ["lamp wick"]


def nothing(*_):
    return found("", 0)


def the_same_junk(*_):
    return found("the best prices on the cheapest flights", 3)


@pytest.mark.parametrize("script", [nothing, the_same_junk])
@pytest.mark.parametrize("queries", [1, 60])
def test_silent_blocking_is_found_out_and_not_cached(tmp_path, script, queries):
    engines = Engines(searxng=script)
    (problem,) = engines.ask(tmp_path, queries, at_once=3).problems()
    assert "blocked silently" in problem
    assert f"0 of {queries} answered" in problem
    assert len(engines.sent["searxng"]) < 25
    replies = figures(engines.stats).engines["searxng"]
    assert (replies.answered, replies.cause) == (0, "blocked_silently")
    mended = Engines(searxng=finds)
    mended.ask(tmp_path, queries)
    assert len(mended.hits) == queries


def test_a_silent_block_midway_sends_the_wasted_queries_to_another_engine(tmp_path):
    engines = Engines(searxng=lambda *ask: finds(*ask) if ask[2] < 3 else nothing(), google=finds)
    searcher = engines.ask(tmp_path, 20)
    assert (searcher.problems(), len(engines.hits)) == ([], 20)
    assert "blocked silently" in searcher.notes()[0]


def test_an_original_text_on_a_working_engine_is_complete(tmp_path):
    engines = Engines(searxng=finds_only_common_words)
    searcher = engines.ask(tmp_path, 30)
    assert (searcher.problems(), engines.hits, searcher.outcomes()[0].empty) == ([], [], 30)


def test_snippets_that_do_not_show_the_query_are_no_block(tmp_path):
    engines = Engines(searxng=lambda text, *_: nothing() if "qzxv" in text else found("opening lines of some page"))
    assert engines.ask(tmp_path).problems() == []


@pytest.mark.parametrize(("wanted", "pages"), [(20, 2), (50, 5)])
def test_paging(tmp_path, wanted, pages):
    engines = Engines(google=lambda text, page, _: found(text, 10, 10 * page))
    engines.ask(tmp_path, [Query("lamp wick", "en", results=wanted)])
    assert (len(engines.sent["google"]), len(set(engines.hits))) == (pages, wanted)


def test_paging_stops_when_a_page_repeats(tmp_path):
    engines = Engines(searxng=lambda text, *_: found(text, 10))
    engines.ask(tmp_path, [Query("lamp wick", "en", results=50)])
    assert len(engines.sent["searxng"]) == 2


@pytest.mark.parametrize("budget", [2, 5, 13, 40, 100])
@pytest.mark.parametrize("script", [finds_only_common_words, lambda text, page, _: found(text, 10, 10 * page)])
def test_the_budget_bounds_all_requests_and_spending_it_is_no_failure(tmp_path, budget, script):
    engines = Engines(searxng=script, wikipedia=script)
    searcher = engines.ask(tmp_path, 200, budget, at_once=3)
    assert budget - 2 <= sum(map(len, engines.sent.values())) <= budget
    assert searcher.problems() == []


def test_a_repeated_check_pays_only_for_what_went_unanswered(tmp_path):
    Engines(searxng=lambda *ask: finds(*ask) if ask[2] < 4 else refuses(403)()).ask(tmp_path)
    again = Engines(searxng=finds)
    counts = again.ask(tmp_path).counts()
    assert (counts.answered, counts.cached, len(again.hits), len(again.sent["searxng"])) == (5, 3, 5, 2)


@pytest.mark.parametrize(("name", "hours"), [("brave", 12), ("searxng", 0), ("searxng", 1e-12)])
def test_answers_are_not_kept_against_the_terms_or_past_their_time(tmp_path, name, hours):
    engines = Engines({"COPYTRAIL_CACHE_HOURS": hours}, **{name: finds})
    engines.ask(tmp_path)
    engines.ask(tmp_path)
    assert len(engines.sent[name]) == 10


def test_a_damaged_cache_does_not_end_the_search(tmp_path):
    (tmp_path / "answers-1.sqlite").write_bytes(b"not a database" * 100)
    assert Engines(searxng=finds).ask(tmp_path).counts().answered == 5


def test_a_long_topic_is_split_and_acts_as_no_operator(tmp_path):
    engines = Engines(searxng=finds)
    searcher = engines.searcher(tmp_path)
    urls = run(searcher.addresses('!!w history of lighthouses OR "beacons" -site:example.org in northern Europe'))
    assert engines.sent["searxng"] == ["w history of lighthouses or beacons", "site example org in northern europe"]
    assert len(urls) == 2
    with pytest.raises(ValueError, match="39 characters"):
        searcher.ask(Query("x" * 37, "en", exact=True))
    searcher._pool.cache.close()


def lacking(reply, *names):
    status, headers, body = reply
    return status, headers, body | {"unresponsive_engines": [[name, "Suspended: CAPTCHA"] for name in names]}


def test_empty_replies_count_while_the_other_engines_behind_searxng_answer(tmp_path):
    engines = Engines(searxng=lambda *ask: lacking(finds_only_common_words(*ask), "google"))
    searcher = engines.ask(tmp_path, 60, at_once=3)
    assert (searcher.problems(), searcher.counts().answered) == ([], 60)
    assert len(engines.sent["searxng"]) <= 60 + 7
    assert "some of the engines behind it" in searcher.notes()[0]


@pytest.mark.parametrize("start", [0, 7, 19])
def test_a_suspension_of_all_of_them_is_waited_out_and_its_empty_replies_never_count(tmp_path, start):
    def script(text, page, number):
        if start <= engines.times["searxng"][-1] < start + 180:
            return lacking(nothing(), "google", "brave")
        return lacking(finds(text, page, number), "google")

    engines = Engines(searxng=script)
    searcher = engines.ask(tmp_path, 20, budget=100, at_once=3)
    assert (searcher.problems(), len(engines.hits), searcher.outcomes()[0].empty) == ([], 20, 0)
    assert engines.times["searxng"][-1] < start + 240
    assert ["waiting" in line for line in engines.told] == [True]


def test_a_suspension_that_lasts_is_given_up_within_ten_minutes(tmp_path):
    engines = Engines(searxng=lambda *_: lacking(nothing(), "google"))
    (problem,) = engines.ask(tmp_path, 20, budget=100, at_once=3).problems()
    assert "engines behind it do not respond" in problem
    assert "0 of 20 answered" in problem
    assert 180 < engines.times["searxng"][-1] < 600


def test_another_engine_answers_during_a_suspension(tmp_path):
    engines = Engines(searxng=lambda *_: lacking(nothing(), "google"), google=finds)
    assert engines.ask(tmp_path, 20, at_once=3).problems() == []
    assert engines.times["google"][-1] < 60


def test_an_empty_reply_that_lacks_one_more_engine_is_asked_again(tmp_path):
    engines = Engines(searxng=lambda *ask: lacking(nothing(), "brave") if ask[2] == 2 else finds(*ask))
    assert (engines.ask(tmp_path).problems(), len(engines.hits)) == ([], 5)
