"""One suite for both frontiers, then what is particular to each."""

import uuid
from contextlib import ExitStack

import pytest
from redis import Redis

from crawler.crawls.frontier import FrontierEntry, FrontierError
from crawler.crawls.local_frontier import LocalFrontier, lock_job
from crawler.crawls.shared_frontier import SharedFrontier
from detection.errors import UsageError
from tests.support.crawls import redis_server, until


def entry(name, depth=0, site="a"):
    return FrontierEntry(f"https://{site}.example.org/{name}", depth, "топик")


def drain(frontier):
    """Finish all that there is, as a run does."""
    entries = []

    def step():
        for taken in frontier.take(100):
            entries.append(taken)
            frontier.finish(taken, [])
        return frontier.is_drained()

    until(step)
    return entries


@pytest.fixture(scope="module")
def redis_url(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("r")) as (url, _):
        yield url


@pytest.fixture
def open_shared(redis_url):
    job = uuid.uuid4().hex
    with ExitStack() as opened:

        def open_(reach="depth 1"):
            frontier = SharedFrontier(redis_url, job, reach)
            opened.callback(frontier.close)
            return frontier

        yield open_


@pytest.fixture(params=["local", "shared"])
def open_frontier(request, tmp_path):
    if request.param == "shared":
        return request.getfixturevalue("open_shared")
    request.addfinalizer(lock_job(tmp_path, "job").release)
    return lambda reach="depth 1": LocalFrontier(tmp_path, "job", reach)


def test_each_page_comes_once_the_shallowest_first_and_sites_in_turn(open_frontier):
    frontier = open_frontier()
    frontier.add([entry("deep", 1), entry(1), entry(2), entry(1), entry(3, site="b")])
    first = frontier.take(2)
    assert set(first) == {entry(1), entry(3, site="b")}
    for taken in first:
        frontier.finish(taken, [entry(1, 1), entry(2, 1)])
    assert drain(frontier) == [entry(2), entry("deep", 1)]


def test_a_page_met_again_nearer_the_start_is_visited_at_that_depth(open_frontier):
    frontier = open_frontier()
    frontier.add([entry("held", 2)])
    (held,) = frontier.take(1)
    frontier.add([entry("waiting", 2)])
    frontier.add([entry("held", 1), entry("waiting", 1)])
    frontier.finish(held, [])
    assert drain(frontier) == [entry("held", 1), entry("waiting", 1)]


def test_the_next_run_gets_what_was_held_or_waiting_and_the_one_after_begins_anew(open_frontier):
    entries = [entry(number) for number in range(3)]
    first = open_frontier()
    first.add(entries)
    first.mark_searched("otters")
    first.finish(first.take(2)[0], [])
    first.end_pass()
    assert (first.resumed, first.left()) == (False, 2)
    first.close()

    second = open_frontier()
    second.add(entries)
    assert (second.resumed, second.was_searched("otters"), second.was_searched("herons")) == (True, True, False)
    assert set(drain(second)) == set(entries[1:])
    second.end_pass()
    second.close()

    third = open_frontier()
    third.add(entries)
    assert (third.resumed, third.was_searched("otters"), drain(third)) == (False, False, entries)


def test_another_reach_begins_a_new_pass(open_frontier):
    first = open_frontier()
    first.add([entry(1)])
    assert not first.is_drained()
    first.close()
    assert open_frontier("depth 2").left() == 0


def test_a_job_is_locked_until_its_run_lets_go(tmp_path):
    first, other = lock_job(tmp_path, "news"), lock_job(tmp_path, "theses")
    with pytest.raises(FrontierError, match="news is already running"):
        lock_job(tmp_path, "news")
    first.release()
    assert lock_job(tmp_path, "news").is_locked
    assert other.is_locked


def test_a_worker_waits_while_another_holds_or_may_add_leads_and_inherits_them_when_it_goes(open_shared):
    first, second = open_shared(), open_shared()
    assert not second.is_drained()
    first.add([entry(1)])
    assert first.take(5) == [entry(1)]
    assert (second.is_drained(), second.take(5)) == (False, [])
    first.close()
    assert drain(second) == [entry(1)]


def test_a_worker_with_other_arguments_cannot_join(open_shared):
    first = open_shared()
    first.add([entry(1)])
    with pytest.raises(FrontierError, match="is running with depth 1"):
        open_shared("depth 2")
    assert first.left() == 1


def test_a_redis_that_goes_down_is_named_without_its_password(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("r")) as (url, server):
        frontier = SharedFrontier(url, "job", "")
        with Redis.from_url(url) as client:
            client.config_set("requirepass", "another")
        with pytest.raises(FrontierError, match="cannot be used") as refused:
            SharedFrontier(url.replace("://", "://:secret@"), "job", "")
        assert "secret" not in str(refused.value)
        server.kill()
        server.wait()
        with pytest.raises(FrontierError, match=r"Redis at .*redis\.sock cannot be used"):
            frontier.take(1)
        frontier.close()
    with pytest.raises(UsageError, match="COPYTRAIL_REDIS_URL must be"):
        SharedFrontier("localhost:6379", "job", "")
