"""The loop that `add`, `reindex` and `import` share: make records on all cores, and store them in batches."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import count, islice, takewhile
from typing import NamedTuple, TypeVar

from detection.corpus.corpus import Corpus
from detection.progress import Progress, ProgressCallback
from detection.workers import JobError, WorkerPool, core_count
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


def with_stored(
    corpus: Corpus, jobs: Iterable[Job], url: Callable[[Job], str], at_once: int = JOBS_AHEAD
) -> Iterator[tuple[Job, DocumentMetadata | None]]:
    """Each job with what the index holds at its address, so that a run which was killed need not redo its work."""
    remaining = iter(jobs)
    while some := list(islice(remaining, at_once)):
        yield from zip(some, corpus.look_up(map(url, some)), strict=True)


def on_all_cores(
    function: Callable[[Job], list[Record | Change]],
    jobs: Iterable[Job | Change],
    name: Callable[[Job], object],
    total: int | None,
    progress: ProgressCallback,
) -> Generator[Record | Change, None, None]:
    """What the function makes of each job, in order. One that raises, hangs or crashes costs no other.

    A change among the jobs is passed on as it is.
    """
    with closing(WorkerPool(function, core_count(), SECONDS_PER_DOCUMENT)) as pool:
        waiting = (job if isinstance(job, Change) else (job, pool.submit(job)) for job in jobs)
        started = deque(islice(waiting, core_count() * JOBS_AHEAD))
        for done in takewhile(lambda _: started, count()):
            progress(Progress("indexing", done, total))
            started.extend(islice(waiting, 1))
            if isinstance(first := started.popleft(), Change):
                yield first
                continue
            job, future = first
            try:
                yield from future.result()
            except JobError as error:
                cause = str(error).strip().rpartition("\n")[2]
                yield Change(PASSED_OVER, str(name(job)), f"{name(job)}: cannot be read ({cause})")


def in_batches(
    corpus: Corpus, results: Generator[Record | Change, None, None], write: Callable[[list[Record]], Iterable[Change]]
) -> Iterator[Change]:
    """Hand the records to `write` a batch at a time, and pass the changes on, with the index's own problems last."""
    batch: list[Record] = []
    characters, began = 0, time.monotonic()
    with closing(results):
        for result in results:
            if isinstance(result, Change):
                yield result
            else:
                batch.append(result)
                characters += len(result.document.text)
            is_due = batch and time.monotonic() - began >= BATCH_SECONDS
            if len(batch) >= BATCH_DOCUMENTS or characters >= BATCH_CHARACTERS or is_due:
                yield from write(batch)
                batch, characters, began = [], 0, time.monotonic()
    yield from write(batch)
    yield from (Change("", problem=problem) for problem in corpus.problems())
