import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from crawler.history import store as history
from crawler.history.runs import DAY, HOUR, CrawlJob, State
from detection.errors import UsageError
from index.errors import StoreError


def test_reading_where_nothing_has_run_creates_nothing(past):
    assert (past.runs(), past.jobs(), past.totals(), past.sizes()) == ([], [], {}, [])
    assert not past.path.parent.exists()


def test_a_run_without_its_lock_is_killed_although_its_process_id_is_in_use(past):
    run = past.begin("corpus", CrawlJob("news"))
    past.update(run.id, {"pages/indexed": 7})
    assert past.runs()[0].state is State.RUNNING
    run.lock.release()
    (killed,) = past.runs()
    assert (killed.state, killed.pid, killed.figures.pages.indexed) == (State.KILLED, os.getpid(), 7)

    past.ran("news")
    past.ran("news")
    assert past.totals()["corpus"] == {"pages/indexed": 27, "runs/killed": 1, "runs/complete": 2}
    assert not list((past.path.parent / "running").iterdir())


def test_a_cancelled_run_ends_once_and_leaves_nothing_behind(past):
    past.cancel("unknown", "cancelled")
    assert not past.path.parent.exists()
    ended, finishing, other = (past.begin("check", key=key) for key in ("ended", "finishing", "other"))
    past.cancel("ended", "shutdown")
    ended.lock.release()
    past.cancel("ended", "shutdown")
    past.cancel("finishing", "cancelled")
    for run in (finishing, other):
        past.end(run, State.COMPLETE, "finished")
    past.cancel("other", "cancelled")
    endings = [(run.state, run.reason) for run in past.runs()]
    assert endings == [("complete", "finished"), ("cancelled", "cancelled"), ("cancelled", "shutdown")]
    assert past.totals()["check"] == {"runs/cancelled": 2, "runs/complete": 1}
    assert not list((past.path.parent / "running").iterdir())


def test_counts_fall_into_the_hour_in_which_they_grew(past):
    start = past.now
    run = past.begin("corpus", CrawlJob("news"))
    past.update(run.id, {"pages/indexed": 5})
    past.update(run.id, {"pages/indexed": 5})
    past.now += 2 * HOUR
    past.update(run.id, {"pages/indexed": 8})
    past.end(run, State.COMPLETE, "finished")
    assert past.series(start, HOUR, 3) == [{"pages/indexed": 5}, {}, {"pages/indexed": 3, "runs/complete": 1}]
    assert past.series(start - DAY, DAY, 2) == [{}, {"pages/indexed": 8, "runs/complete": 1}]


def test_the_history_stops_growing_and_its_totals_do_not_fall(past, monkeypatch):
    monkeypatch.setattr(history, "KEPT_SECONDS", 10 * DAY)

    def rows():
        with closing(sqlite3.connect(past.path)) as database:
            tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            return {table: database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}

    sizes = []
    for day in range(30):
        past.now += DAY - 120
        past.ran("news")
        past.ran(CrawlJob(f"trial-{day}", named=False))
        past.note_size(day)
        sizes.append(rows())
    assert sizes[5] != sizes[15] == sizes[29]
    assert past.totals()["corpus"]["pages/indexed"] == 600


def test_many_checks_do_not_push_out_a_crawl(past, monkeypatch):
    monkeypatch.setattr(history, "KEPT_RUNS", 3)
    past.ran("news")
    for _ in range(8):
        past.ran(None)
    assert [run.job for run in past.runs()] == ["", "", "", "news"]


def test_runs_may_begin_together_in_a_new_home(past):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(past.ran, "abcd"))
    assert sorted((run.job, run.state) for run in past.runs()) == [(job, State.COMPLETE) for job in "abcd"]


def test_a_newer_or_damaged_history_is_refused_by_name(past):
    past.ran("news")
    with closing(sqlite3.connect(past.path)) as database:
        database.execute("PRAGMA user_version = 3")
    for use in (past.runs, lambda: past.begin("check")):
        with pytest.raises(StoreError, match=r"has format 3.*upgrade"):
            use()
    past.path.write_text("not a database, " * 20)
    with pytest.raises(StoreError, match=r"history\.sqlite.*delete the file"):
        past.runs()


def test_a_job_can_be_forgotten(past):
    past.ran("news")
    with pytest.raises(UsageError, match="its jobs are: news"):
        past.forget("nwes")
    past.forget("news")
    assert (past.jobs(), len(past.runs())) == ([], 1)
