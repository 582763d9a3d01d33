import subprocess
import sys
import time
from contextlib import closing

import pytest

from detection.errors import CopytrailError
from detection.workers import JobError, JobTimeoutError, WorkerPool
from tests.support.fetching import ROOT
from tests.support.hostile import work


def run_all(jobs, function=work, size=1, seconds=60):
    with closing(WorkerPool(function, size, seconds)) as pool:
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
    assert (before, type(failure), after) == (1, JobError, 2)
    assert words in str(failure)


def test_a_hang_costs_one_job():
    failure, after = run_all(["hang", 2], seconds=2)
    assert (type(failure), after) == (JobTimeoutError, 2)


def test_a_worker_that_cannot_start_is_not_blamed_on_the_job():
    def nowhere(job):
        return job

    nowhere.__module__ = "no_such_module"
    [failure] = run_all([1], nowhere)
    assert isinstance(failure, CopytrailError)
    assert "no_such_module" in str(failure)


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
