"""The main commands work, and time limits hold, without the modules and names that Windows lacks."""

import sys

import pytest

from detection.workers import WorkerPool, WorkerTimeoutError
from tests.support import without_posix
from tests.support.hostile import within_allowance, work
from tests.support.tour import add_compare_and_check, serve_a_class

pytestmark = pytest.mark.slow


@pytest.fixture
def variables(tmp_path):
    return without_posix.variables(tmp_path / "site")


@pytest.fixture
def in_workers(variables, monkeypatch):
    monkeypatch.setattr(sys, "path", [variables["PYTHONPATH"], *sys.path])  # a worker gets its parent's path


@pytest.mark.parametrize("tour", [add_compare_and_check, serve_a_class])
def test_the_main_commands_work(tour, tmp_path, variables):
    tour(tmp_path, variables)


def test_a_call_that_holds_the_interpreter_is_ended(in_workers):
    with WorkerPool(work, 1, 0.5) as pool, pytest.raises(WorkerTimeoutError, match=r"over 0\.5 s"):
        pool.call("hang")


def test_a_files_allowance_holds_and_can_be_extended(in_workers):
    with WorkerPool(within_allowance, 1, 600) as pool:
        assert pool.call("nap", 600) == "nap"
        with pytest.raises(WorkerTimeoutError):  # with resource limits, it would die of a signal
            pool.call("hang", 0)
