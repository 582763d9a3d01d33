import os
import sys
import time

import pytest

from detection import forking
from detection.forking import forked_map

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(forking, "core_count", lambda: 3)


@pytest.mark.parametrize("count", [0, 1, 2, 8])
def test_the_results_come_in_order_from_several_processes(count):
    results = forked_map(lambda item: (item, os.getpid()), range(count), lambda: None)
    assert [item for item, _ in results] == [*range(count)]
    assert len({process for _, process in results}) == min(count, 3)


@pytest.mark.parametrize("fault", [lambda: os._exit(1), lambda: 1 / 0, lambda: time.sleep(60)])
def test_what_a_child_fails_to_deliver_is_done_by_the_parent(monkeypatch, fault):
    monkeypatch.setattr(forking, "LEAST_WAIT", 0.1)
    parent = os.getpid()
    assert forked_map(lambda item: -item if os.getpid() == parent else fault(), range(5), lambda: None) == [
        0,
        -1,
        -2,
        -3,
        -4,
    ]


def test_the_work_is_done_where_no_process_can_be_had(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert forked_map(str, range(3), lambda: None) == ["0", "1", "2"]


def test_cancelling_leaves_no_child(monkeypatch):
    children, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: children.append(fork()) or children[-1])
    with pytest.raises(ZeroDivisionError):
        forked_map(time.sleep, [60] * 3, lambda: 1 / 0)
    assert len(children) == 2
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
