"""A worker: it leases jobs from the database, and gives each a thread that watches over the child process doing it.

A child that hangs, crashes or runs out of memory costs only its own job.
"""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

from django.db import DatabaseError, InterfaceError, close_old_connections, connection, transaction
from django.db.models import F
from django.utils import timezone

from copytrail.web import chores, erasure, limits, queue
from copytrail.web.heartbeat import Heartbeat, forget_silent_workers
from copytrail.web.jobs import KINDS
from copytrail.web.models import Job
from copytrail.web.site import Site
from copytrail.web.tasks import Failed, Task, run_task
from crawler.history.runs import STALLED_AFTER
from crawler.history.store import History
from detection.errors import CopytrailError
from detection.messages import Message
from detection.progress import Progress
from detection.workers import MOST_WORKERS, Worker, WorkerError, WorkerPool, core_count
from index.errors import StoreError

logger = logging.getLogger(__name__)

SPARE_THREADS = 3
"""For other examiners, while the usual ones wait on engines or read a long scan."""
SWEEP_EVERY = 60
MOST_DEATHS = 3
"""Of a job's process or its whole worker. One may be a restart, but so many are the job's own doing."""
POLL_EVERY, RENEW_EVERY = 0.5, 1.0
"""Seconds. An idle poll only reads, so it takes no lock."""


@dataclass(eq=False)
class Running:
    job: Job
    began: float = field(default_factory=time.monotonic)
    advanced: float = field(default_factory=time.monotonic)
    progress: Progress | None = None
    has_stalled: bool = False
    child: Worker[Any] | None = None
    """Only while it does this job, since it goes on to others."""

    def note(self, step: Progress) -> None:
        if step != self.progress:
            self.progress, self.advanced = step, time.monotonic()


class QueueWorker:
    """It works inside a `with` block, which the main thread must enter. Setting: COPYTRAIL_WORKERS."""

    def __init__(self, site: Site) -> None:
        self._site = site
        usual = min(core_count(), MOST_WORKERS) + 1  # at any moment, one is likely to be waiting for the disk
        self._size = site.configuration.workers or usual
        self._running: set[Running] = set()
        self._children = WorkerPool(run_task, self._size)
        self._heartbeat, self._history = Heartbeat(self._size), History(site.configuration.home)
        self._guard, self._stopped = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        self._beat()
        threading.Thread(target=self._keep_claiming, name="claims", daemon=True).start()
        threading.Thread(target=self._keep_watch, name="leases", daemon=True).start()
        threading.Thread(target=self._keep_house, name="chores", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        """Jobs under way go back into the queue at once, and their end is not held against them."""
        self._stopped.set()
        with self._guard, self._cancelling([one for one in self._running if one.child], "shutdown"):
            self._children.close()
        with self._guard, _logging_failure("give its jobs back"):
            for running in self._running:
                _held(running.job).update(lease="")
        with _logging_failure("sign off"):
            self._heartbeat.end()

    def _keep_claiming(self) -> None:
        while not self._stopped.is_set():
            queue.wake_up.clear()
            with _logging_failure("take a job"):
                close_old_connections()
                while running := self._claim():
                    threading.Thread(target=self._attend, args=(running,), name="job", daemon=True).start()
            queue.wake_up.wait(POLL_EVERY)

    def _claim(self) -> Running | None:
        with self._guard:
            if not (self._has_room() and (job := queue.claim(only_for_idle=len(self._running) >= self._size))):
                return None
            self._running.add(running := Running(job))
            return running

    def _has_room(self) -> bool:
        are_all_slow = all(time.monotonic() - one.began >= queue.SLOW.total_seconds() for one in self._running)
        return not self._stopped.is_set() and len(self._running) < self._size + (SPARE_THREADS if are_all_slow else 0)

    def _attend(self, running: Running) -> None:
        """If the result cannot be stored, the job's lease runs out, and it is done again."""
        with _logging_failure(f"finish a job ({running.job.kind})"):
            self._run(running)
        with self._guard:
            self._running.remove(running)
        queue.wake_up.set()
        connection.close()  # Django opened it for this thread

    def _run(self, running: Running) -> None:
        job, kind = running.job, KINDS[running.job.kind]
        try:
            is_hopeless = job.deaths >= MOST_DEATHS
            result = Failed(Message("check_crashed")) if is_hopeless else self._in_child(running, kind.task(job))
        except (WorkerError, CopytrailError):
            if not running.has_stalled:
                _held(job).update(lease="", deaths=F("deaths") + (not self._stopped.is_set()))
                return
            result = Failed(Message("check_stalled", minutes=STALLED_AFTER // 60))
        if isinstance(result, Failed) and result.fault:
            logger.error("A job (%s) failed: %s", job.kind, result.fault)
        with transaction.atomic():
            # As it is now, and locked: a cancellation waits, or has come first.
            if job := _held(job).select_for_update().first():
                Job.objects.filter(pk=job.pk).delete()
                if isinstance(result, Failed):
                    kind.fail(job, result.problem)
                else:
                    kind.finish(job, result)

    def _in_child(self, running: Running, task: Task) -> Any:
        with self._children.borrowed() as child:
            running.child = child
            try:
                return child.call((task, self._site), progress=running.note)
            finally:
                with self._guard:
                    running.child = None

    def _keep_watch(self) -> None:
        swept = time.monotonic()
        while not self._stopped.is_set():
            with _logging_failure("keep its leases"):
                close_old_connections()
                for running in self._running.copy():
                    self._renew(running)
                queue.release_abandoned()
                if time.monotonic() - swept > SWEEP_EVERY:
                    swept = time.monotonic()
                    erasure.sweep()
                    forget_silent_workers()
            self._beat()
            self._stopped.wait(RENEW_EVERY)

    def _keep_house(self) -> None:
        """In a thread of its own, since erasing a year's works takes longer than a lease lasts."""
        while not self._stopped.wait(limits.CHORES_EVERY):
            for action, chore in chores.CHORES.items():
                with _logging_failure(action):
                    close_old_connections()
                    chore()

    def _beat(self) -> None:
        with _logging_failure("say that it runs"):
            self._heartbeat.beat(len(self._running))

    def _renew(self, running: Running) -> None:
        """Keep the job's lease and show its progress. End its process if it was cancelled, or gets nowhere."""
        step = running.progress or Progress("reading")
        is_held = _held(running.job).update(renewed=timezone.now(), stage=step.stage, done=step.done, total=step.total)
        running.has_stalled = time.monotonic() - running.advanced > STALLED_AFTER
        with self._guard:
            if running.child and not is_held:
                with self._cancelling([running], "cancelled"):
                    running.child.kill()
            elif running.child and running.has_stalled:
                running.child.kill()

    @contextmanager
    def _cancelling(self, jobs: Sequence[Running], reason: str) -> Iterator[None]:
        """The block ends these jobs' processes on purpose, so the history must not show their runs as killed.

        It is told before, so that no reader sees a kill meanwhile, and again after, for a run that began in between.
        """

        def record() -> None:
            for running in jobs:
                with _logging_failure("record a cancelled check"):
                    self._history.cancel(running.job.lease, reason)

        record()
        yield
        record()


@contextmanager
def _logging_failure(action: str) -> Iterator[None]:
    """The worker outlives any error. A full disk or a lost database is no fault of the program, so it gets one line."""
    try:
        yield
    except (DatabaseError, InterfaceError, OSError, StoreError) as error:
        logger.error("The worker cannot %s: %s", action, str(error).strip().partition("\n")[0])
    except Exception:
        logger.exception("The worker cannot %s", action)


def _held(job: Job) -> Any:
    return Job.objects.filter(pk=job.pk, lease=job.lease)
