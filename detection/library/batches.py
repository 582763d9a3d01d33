"""The loop that `add`, `reindex` and `import` share: make records on all cores, and store them in batches."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import wait
from contextlib import closing
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import NamedTuple, TypeVar

from detection.corpus.corpus import Corpus
from detection.progress import Progress, ProgressCallback
from detection.workers import WorkerError, WorkerPool, core_count
from index.batching import batched
from index.records import DocumentMetadata, Record

Job = TypeVar("Job")

SECONDS_PER_DOCUMENT = 3 * 3600
"""Above what OCR of the longest scan takes. A parser that spins is stopped far sooner, by its allowance."""
JOBS_AHEAD = 32
"""For each worker. More keeps the workers busy through a longer write, and holds more records in memory."""
BATCH_DOCUMENTS, BATCH_CHARACTERS, BATCH_SECONDS = 500, 8_000_000, 3.0
"""A batch ends at the first of these. Larger ones write faster, and an interruption leaves more to do again."""
PASSED_OVER = "passed over"


class Change(NamedTuple):
    """What became of one document, told once it is durable. With no outcome, it is only a problem to report."""

    outcome: str
    url: str = ""
    problem: str = ""


WAITING, WAIT_SECONDS = Change(""), 0.5
"""No result has come, from a slow file or a stalled pipe. What is done must not wait for it unstored."""


def with_stored(
    corpus: Corpus, jobs: Iterable[Job], url: Callable[[Job], str], at_once: int = JOBS_AHEAD
) -> Iterator[tuple[Job, DocumentMetadata | None]]:
    """Each job with what the index holds at its address, so that a run which was killed need not redo its work."""
    for some in batched(jobs, at_once):
        yield from zip(some, corpus.look_up(map(url, some)), strict=True)


def on_all_cores(
    function: Callable[[Job], list[Record | Change]],
    jobs: Iterable[Job | Change],
    name: Callable[[Job], object],
    total: int | None,
    progress: ProgressCallback,
    seconds: float = SECONDS_PER_DOCUMENT,
) -> Generator[Record | Change, None, None]:
    """What the function makes of each job, in order. One that raises, hangs or crashes costs no other.

    A change among the jobs is passed on as it is. With 0 `seconds`, the function must limit its own time.
    """
    with WorkerPool(function, core_count(), seconds) as pool:
        submitted = (job if isinstance(job, Change) else (job, pool.submit(job)) for job in jobs)
        done = 0
        progress(Progress("indexing", done, total))
        for started in _read_ahead(submitted, core_count() * JOBS_AHEAD):
            if isinstance(started, Change):
                yield started
            else:
                job, future = started
                while not wait([future], WAIT_SECONDS).done:
                    yield WAITING
                try:
                    yield from future.result()
                except WorkerError as error:
                    yield Change(PASSED_OVER, str(name(job)), f"{name(job)}: cannot be read ({error.last_line})")
            done += started is not WAITING
            progress(Progress("indexing", done, total))


def _read_ahead(items: Iterable[Job], most: int) -> Iterator[Job | Change]:
    """The items, taken by a thread of their own, with `WAITING` while none comes. Its error is raised in its place."""
    taken: SimpleQueue[Job | BaseException] = SimpleQueue()
    room, is_wanted = Semaphore(most), True

    def take() -> None:
        try:
            for item in items:
                taken.put(item)
                if room.acquire() and not is_wanted:
                    return
            raise StopIteration
        except BaseException as error:  # noqa: BLE001 - raised in the caller
            taken.put(error)

    Thread(target=take, name="read ahead", daemon=True).start()
    try:
        while True:
            try:
                item = taken.get(timeout=WAIT_SECONDS)
            except Empty:
                yield WAITING
                continue
            room.release()
            if isinstance(item, StopIteration):
                return
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        is_wanted = False
        room.release()


def in_batches(
    corpus: Corpus, results: Generator[Record | Change, None, None], write: Callable[[list[Record]], Iterable[Change]]
) -> Iterator[Change]:
    """Hand the records to `write` a batch at a time, and pass the changes on, with the index's own problems last."""
    batch: list[Record] = []
    characters, began = 0, time.monotonic()
    with closing(results):
        for result in results:
            if not isinstance(result, Change):
                batch.append(result)
                characters += len(result.document.text)
            elif result is not WAITING:
                yield result
            is_due = batch and time.monotonic() - began >= BATCH_SECONDS
            if len(batch) >= BATCH_DOCUMENTS or characters >= BATCH_CHARACTERS or is_due:
                yield from write(batch)
                batch, characters, began = [], 0, time.monotonic()
    yield from write(batch)
    yield from (Change("", problem=problem) for problem in corpus.problems())
