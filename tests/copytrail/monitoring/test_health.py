import os
from dataclasses import replace

import pytest

from copytrail.monitoring.health import failures
from copytrail.monitoring.service import ServiceState, WorkerState
from copytrail.monitoring.snapshot import IndexSize, take_snapshot
from crawler.history.runs import DAY, HOUR, CrawlJob, State


def failing(past):
    return {(failure.rule, failure.subject) for failure in failures(past.snapshot())}


def test_a_new_home_is_healthy_and_so_is_a_service_that_has_not_started(past):
    assert not failing(past)
    past.service = ServiceState()
    assert not failing(past)


def worker(past, age=HOUR, is_running=True):
    return WorkerState("host", 7, past.now - age, past.now, 0, 2, is_running)


def test_a_worker_is_needed_while_there_are_jobs_or_the_server_takes_them(past):
    for work in ({"waiting": 1, "oldest": past.now}, {"running": 1}, {"is_serving": True}):
        for workers in ([], [worker(past, is_running=False)]):
            past.service = ServiceState(**work, workers=workers)
            assert failing(past) == {("no_worker", "service")}
            past.service = ServiceState(**work, workers=[*workers, worker(past)])
            assert not failing(past)


def test_a_long_queue_is_healthy_only_while_it_moves(past):
    stalled = ServiceState(waiting=500, oldest=past.now - DAY, last_taken=past.now - HOUR, workers=[worker(past)])
    past.service = stalled
    assert failing(past) == {("queue_stalled", "service")}
    for change in ({"running": 1}, {"last_taken": past.now - 9}, {"oldest": past.now}, {"workers": [worker(past, 9)]}):
        past.service = replace(stalled, **change)
        assert not failing(past)


def test_cancelled_checks_raise_no_alarm_and_hide_no_kills(past):
    def check(key, is_cancelled):
        run = past.begin("check", key=key)
        if is_cancelled:
            past.cancel(key, "cancelled")
        run.lock.release()
        past.now += 1

    for at in range(5):
        check(f"first{at}", is_cancelled=True)
    assert not failing(past)
    for at in range(10):
        check(f"later{at}", is_cancelled=at % 2)
    assert failing(past) == {("no_recent_success", "checks")}


def test_checks_that_a_dropped_engine_cut_short_leave_no_alarm_behind(past):
    for _ in range(5):
        past.ran(None, {"configured/brave": 1, "engine/brave/failed": 2}, State.INCOMPLETE)
    assert failing(past) == {("engine_blocked", "brave")}
    assert not failures(take_snapshot(past, past.index, ["none"]))


def test_each_job_is_overdue_after_its_own_time_whatever_else_succeeds(past):
    past.ran("nightly")
    past.ran(CrawlJob("weekly", overdue_after=8 * DAY))
    past.now += 35 * HOUR
    assert not failing(past)
    past.now += 2 * HOUR
    past.ran(None)
    past.ran("nightly", state=State.INCOMPLETE)
    assert failing(past) == {("no_recent_success", "nightly")}
    past.now += 7 * DAY
    past.ran("nightly")
    assert failing(past) == {("no_recent_success", "weekly")}


def test_a_first_run_has_time_to_finish_but_may_not_hang_for_ever(past):
    run = past.begin("corpus", CrawlJob("news"))
    assert not failing(past)
    past.now += 2 * DAY
    past.update(run.id, {})
    past.beat(run)
    assert failing(past) == {("no_recent_success", "news")}


def test_a_frozen_run_is_told_from_a_busy_one(past):
    run = past.begin("corpus", CrawlJob("news"))
    past.now += 15 * 60
    (stopped,) = failures(past.snapshot())
    assert (stopped.rule, f"kill -CONT {os.getpid()}" in stopped.remedy) == ("run_frozen", True)
    past.beat(run)
    assert not failing(past)
    past.now += 15 * 60
    past.beat(run)
    assert "no progress for 30 min" in failures(past.snapshot())[0].problem
    past.update(run.id, {"pages/indexed": 1})
    assert not failing(past)


def test_a_trial_crawl_is_watched_only_where_no_job_has_a_name(past):
    past.ran(CrawlJob("list-0a1b2c", named=False))
    past.now += 2 * DAY
    assert failing(past) == {("no_recent_success", "list-0a1b2c")}
    past.ran("news")
    assert not failing(past)


def test_a_machine_that_only_checks_may_be_idle_but_may_not_fail_every_time(past):
    past.ran(None)
    past.now += 30 * DAY
    for _ in range(4):
        past.ran(None, {}, State.FAILED)
    assert not failing(past)
    past.ran(None, {}, State.FAILED)
    assert failing(past) == {("no_recent_success", "checks")}


def test_a_failed_or_killed_run_shows_until_the_next_one_ends_well(past):
    past.ran("news", {}, State.FAILED, "failed", "the disk is full")
    assert [failure.problem for failure in failures(past.snapshot())] == ["run 1 failed: the disk is full"]
    past.begin("corpus", CrawlJob("news")).lock.release()
    assert "run 2 was killed" in failures(past.snapshot())[0].problem
    past.ran("news")
    assert not failing(past)


@pytest.mark.parametrize("job", ["news", None])
@pytest.mark.parametrize(
    ("indexed", "failed", "too_many"),
    [
        (80, {"timeout": 20}, False),
        (79, {"timeout": 11, "denied": 10}, True),
        (10, {"not_found": 30, "robots": 30, "no_text": 30}, False),
        (3, {"timeout": 2}, False),
    ],
)
def test_over_a_fifth_of_pages_in_error_is_too_many(past, job, indexed, failed, too_many):
    past.ran(job, {"pages/indexed": indexed} | {f"pages/failed/{cause}": n for cause, n in failed.items()})
    assert failing(past) == ({("too_many_errors", job or "checks")} if too_many else set())


@pytest.mark.parametrize(
    ("replies", "state"),
    [
        ({"results": 30, "blocked": 1}, "ok"),
        ({"results": 30, "blocked": 1, "closed": 1}, "blocked"),
        ({"blocked": 1}, "blocked"),
        ({"results": 1, "unrecognised": 3}, "failing"),
        ({"empty": 5}, "ok"),
    ],
)
def test_an_engine_is_judged_by_the_last_run_that_asked_it(past, replies, state):
    past.ran(None, {"engine/brave/blocked": 50})
    past.ran(None, {f"engine/brave/{kind}": count for kind, count in replies.items()})
    past.ran(None)
    assert [engine.state for engine in past.snapshot().engines] == [state]
    assert failing(past) == (set() if state == "ok" else {("engine_blocked", "brave")})
    past.now += 2 * DAY
    assert not failing(past)


def test_unchanged_pages_are_healthy_and_no_pages_are_not(past):
    past.ran("news", {"pages/unchanged": 40})
    past.ran("news", {"pages/failed/not_found": 2, "frontier/resumed": 1})
    assert not failing(past)
    past.ran("news", {"pages/failed/robots": 40})
    assert failing(past) == {("nothing_indexed", "news")}


def test_an_index_that_is_empty_or_down(past):
    past.ran("news")
    past.index = IndexSize("index.sqlite", 0)
    assert failing(past) == {("nothing_indexed", "index")}
    past.index = IndexSize("", None, error="refused")
    assert failing(past) == {("index_down", "index")}


REFUSED = {"engine/brave/blocked": 1, "engine/brave/closed": 1, "engine/brave/closed_by/refused_key": 1}


def test_a_refused_key_is_named_with_its_remedy_and_the_remedy_clears_it(past):
    past.ran(None, REFUSED, State.INCOMPLETE)
    (failure,) = failures(past.snapshot())
    assert ("refuses the key" in failure.problem, "COPYTRAIL_BRAVE_KEY" in failure.remedy) == (True, True)
    doctor = past.begin("doctor")
    past.update(doctor.id, {"engine/brave/results": 1})
    past.end(doctor, State.COMPLETE, "finished")
    assert not failing(past)


def test_a_dropped_engine_raises_no_alert_unless_a_job_still_asks_for_it(past):
    past.ran(None, REFUSED | {"configured/brave": 1}, State.INCOMPLETE)
    assert failures(take_snapshot(past, past.index, ["brave", "searxng"]))
    assert not failures(take_snapshot(past, past.index, ["searxng"]))
    past.ran(None, {"configured/searxng": 1})
    assert not failing(past)
    past.ran("topics", REFUSED | {"asked_for/brave": 1, "pages/indexed": 1})
    past.ran(None, {"configured/searxng": 1})
    assert failures(take_snapshot(past, past.index, ["searxng"]))


def test_lost_pages_are_forgiven_once_a_check_goes_well(past):
    past.ran(None, {"pages/failed/private_address": 90}, State.INCOMPLETE)
    assert "COPYTRAIL_ALLOW_PRIVATE_HOSTS" in failures(past.snapshot())[0].remedy
    past.ran(None)
    assert not failing(past)


def test_a_killed_run_is_in_the_figures_at_once_and_only_once(past):
    past.begin("corpus", CrawlJob("news")).lock.release()
    for _ in range(2):
        assert past.totals()["corpus"]["runs/killed"] == 1
        assert past.series(past.now - HOUR, HOUR, 3)[1]["runs/killed"] == 1
        past.ran(None)
