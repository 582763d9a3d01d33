"""Derive entries in worker processes, and gather them into batches for the index."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from tqdm import tqdm

from crawler.pipelines.workers import JobError, JobTimeoutError, WorkerPool
from detection.corpus import Entry

Job = TypeVar("Job")
Result = TypeVar("Result")

SECONDS_PER_DOCUMENT = 900
"""Far above what the largest readable file takes, so only a reader that hangs meets it."""
JOBS_AHEAD = 32
"""For each worker. More keeps the workers busy through a longer write, and holds more entries in memory."""
BATCH_DOCUMENTS, BATCH_CHARACTERS, BATCH_SECONDS = 500, 8_000_000, 3.0
"""A batch ends at the first of these. Larger ones write faster, and an interruption leaves more to do again."""


def on_all_cores(function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[tuple[Job, Result | JobError]]:
    """Each job with its result, in order. One that raises, hangs or takes its worker down costs no other."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    pool = WorkerPool(function, cores, SECONDS_PER_DOCUMENT)

    async def attempt(job: Job) -> tuple[Job, Result | JobError]:
        try:
            return job, await pool.run(job)
        except JobError as error:
            return job, error

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        waiting = (loop.create_task(attempt(job)) for job in jobs)
        try:
            started = deque(islice(waiting, cores * JOBS_AHEAD))
            while started:
                started.extend(islice(waiting, 1))
                yield loop.run_until_complete(started.popleft())
        finally:
            for task in asyncio.all_tasks(loop):
                task.cancel()
            pool.close()


def cause_of(error: JobError) -> str:
    if isinstance(error, JobTimeoutError):
        return f"it took over {SECONDS_PER_DOCUMENT // 60} minutes"
    return str(error).strip().rpartition("\n")[2]


def in_batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    characters, began = 0, time.monotonic()
    for entry in entries:
        batch.append(entry)
        characters += len(entry.document.text)
        if len(batch) >= BATCH_DOCUMENTS or characters >= BATCH_CHARACTERS or time.monotonic() - began >= BATCH_SECONDS:
            yield batch
            batch, characters, began = [], 0, time.monotonic()
    if batch:
        yield batch


def progress_bar(total: int | None, unit: str = "documents") -> tqdm:
    """On standard error, and only at a terminal."""
    return tqdm(total=total, unit=f" {unit}", disable=None, leave=False)
