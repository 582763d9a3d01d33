"""A worker: threads that each lease a job and watch over a child process that does it.

A child that hangs, crashes or runs out of memory costs only its own job.
"""

import logging
import signal
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from django.db import DatabaseError, close_old_connections, transaction
from django.db.models import F
from django.utils import timezone

from copytrail.web import erasure
from copytrail.web.jobs import KINDS
from copytrail.web.models import Job
from copytrail.web.queue import bell, turns
from copytrail.web.site import Site
from copytrail.web.tasks import Failed, run_task
from crawler.history.runs import DAY, STALLED_AFTER
from detection.errors import CopytrailError
from detection.messages import Message
from detection.progress import Progress
from detection.workers import MOST_WORKERS, JobError, Worker, core_count

logger = logging.getLogger(__name__)

SPARE_THREADS = 3
"""For other examiners, while the usual ones wait on engines or read a long scan."""
MOST_DEATHS = 3
"""Of a job's process or its whole worker. One may be a restart, but so many are the job's own doing."""
TICK = 1.0


@dataclass(eq=False)
class Running:
    job: Job
    child: Worker[Any]
    began: float = field(default_factory=time.monotonic)
    advanced: float = field(default_factory=time.monotonic)
    progress: Progress | None = None
    has_stalled: bool = False
    is_in_child: bool = True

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
        self._idle: list[Worker[Any]] = []
        self._guard, self._stopped = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        bell.task()
        bell.rung.connect(self._take_turns)
        self._consumer = bell.huey().create_consumer(workers=self._size + SPARE_THREADS, periodic=False, max_delay=0.3)
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
        self._consumer.start()
        for number, handler in handlers.items():  # Huey takes them for a main loop that is not run
            signal.signal(number, handler)
        threading.Thread(target=self._keep_watch, name="leases", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        """Jobs under way go back into the queue at once, and their end is not held against them."""
        self._stopped.set()
        self._consumer.stop_flag.set()
        with self._guard:
            for running in self._running:
                running.child.process.kill()
                with suppress(DatabaseError):
                    _held(running.job).update(lease="")
            for child in self._idle:
                child.close()

    def _take_turns(self, **_: object) -> None:
        close_old_connections()
        while running := self._claim():
            try:
                self._run(running)
            finally:
                with self._guard:
                    self._running.remove(running)
                    if running.child.process.poll() is None and len(self._idle) < self._size:
                        self._idle.append(running.child)
                    else:
                        running.child.close()

    def _claim(self) -> Running | None:
        with self._guard:
            if not (self._has_room() and (job := turns.claim(only_for_idle=len(self._running) >= self._size))):
                return None
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().close()
            self._running.add(running := Running(job, self._idle.pop() if self._idle else Worker(run_task)))
            return running

    def _has_room(self) -> bool:
        busy = sum(time.monotonic() - one.began < turns.SLOW.total_seconds() for one in self._running)
        return not self._stopped.is_set() and (len(self._running) < self._size or not busy)

    def _run(self, running: Running) -> None:
        job, kind = running.job, KINDS[running.job.kind]
        try:
            if job.deaths >= MOST_DEATHS:
                result = Failed(Message("check_crashed"))
            else:
                result = running.child.run((kind.task(job), self._site), running.note)
        except (JobError, CopytrailError):
            if not running.has_stalled:
                _held(job).update(lease="", deaths=F("deaths") + (not self._stopped.is_set()))
                return
            result = Failed(Message("check_stalled", minutes=STALLED_AFTER // 60))
        with self._guard:
            running.is_in_child = False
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

    def _keep_watch(self) -> None:
        swept = -float(DAY)
        while not self._stopped.is_set():
            try:
                close_old_connections()
                for running in self._running.copy():
                    self._renew(running)
                turns.release_abandoned()
                with self._guard:
                    has_room = self._has_room()
                if has_room and turns.ready().exists():
                    bell.ring(unless_ringing=True)
                if time.monotonic() - swept > DAY:
                    swept = time.monotonic()
                    erasure.sweep()
            except (DatabaseError, OSError) as error:
                logger.error("The worker cannot keep its leases: %s", error)
            self._stopped.wait(TICK)

    def _renew(self, running: Running) -> None:
        """Keep the job's lease and show its progress. End its process if it was cancelled, or gets nowhere."""
        step = running.progress or Progress("reading")
        is_held = _held(running.job).update(renewed=timezone.now(), stage=step.stage, done=step.done, total=step.total)
        running.has_stalled = time.monotonic() - running.advanced > STALLED_AFTER
        with self._guard:
            if running.is_in_child and (running.has_stalled or not is_held):
                running.child.process.kill()
                running.child.process.wait()  # so that nobody takes it for a live one


def _held(job: Job) -> Any:
    return Job.objects.filter(pk=job.pk, lease=job.lease)
