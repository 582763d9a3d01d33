import subprocess
import sys
import time

import pytest

from detection.errors import CopytrailError, StorageError, UsageError
from detection.workers import WorkerError, WorkerPool, WorkerTimeoutError, call_in_child
from tests.support.fetching import ROOT
from tests.support.hostile import work


def run_all(jobs, function=work, size=1, seconds=60):
    with WorkerPool(function, size, seconds) as pool:
        return [future.exception() or future.result() for future in [*map(pool.submit, jobs)]]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_results_come_back_to_their_jobs():
    jobs = [*range(20), "print", b"large" * 1_000_000]
    assert run_all(jobs, size=2) == jobs


@pytest.mark.parametrize(("job", "words"), [("crash", "died"), ("raise", "ValueError: on purpose")])
def test_a_failure_costs_one_job(job, words):
    before, failure, after = run_all([1, job, 2])
    assert (before, type(failure), after) == (1, WorkerError, 2)
    assert words in str(failure)


def test_a_hang_costs_one_job():
    failure, after = run_all(["hang", 2], seconds=2)
    assert (type(failure), after) == (WorkerTimeoutError, 2)


def test_a_worker_that_cannot_start_is_not_blamed_on_the_job():
    def nowhere(job):
        return job

    nowhere.__module__ = "no_such_module"
    [failure] = run_all([1], nowhere)
    assert isinstance(failure, CopytrailError)
    assert "no_such_module" in str(failure)


def test_one_call_gives_its_progress_and_result_and_leaves_no_process():
    steps = []
    assert (call_in_child(work, "steps", progress=steps.append), steps) == ("steps", [1, 2])
    assert not is_running(call_in_child(work, "pid"))


@pytest.mark.parametrize(
    ("job", "kind", "words"),
    [
        (UsageError("no such engine"), UsageError, "^no such engine$"),
        (OSError("the disk is full"), StorageError, "^the disk is full$"),
        ("raise", CopytrailError, "ValueError: on purpose"),
        ("crash", CopytrailError, "died with code -9"),
    ],
)
def test_one_call_fails_with_an_error_for_the_user(job, kind, words):
    with pytest.raises(kind, match=words):
        call_in_child(work, job)


def test_a_worker_outlives_an_expected_error():
    before, failure, after = run_all(["pid", UsageError("wrong"), "pid"])
    assert (before, type(failure.expected)) == (after, UsageError)


def test_a_cancelled_call_does_not_answer_the_next():
    with WorkerPool(work, 1) as pool:
        with pytest.raises(ZeroDivisionError):
            pool.call("steps", progress=lambda _: 1 / 0)
        assert pool.call(5) == 5


def test_closing_ends_the_calls_under_way(tmp_path):
    with WorkerPool(work, 1) as pool:
        future = pool.submit(tmp_path / "pid")
        until((tmp_path / "pid").exists)
    assert isinstance(future.exception(), WorkerError)


def test_a_busy_worker_dies_with_its_killed_parent(tmp_path):
    marker = tmp_path / "pid"
    code = (
        "import pathlib, sys; from detection.workers import WorkerPool;"
        "from tests.support.hostile import work; WorkerPool(work, 1, 600).submit(pathlib.Path(sys.argv[1])).result()"
    )
    with subprocess.Popen([sys.executable, "-c", code, marker], cwd=ROOT) as parent:
        try:
            until(lambda: marker.exists() and marker.read_text().endswith("\n"))
            assert is_running(int(marker.read_text()))
        finally:
            parent.kill()
    until(lambda: not is_running(int(marker.read_text())))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")
