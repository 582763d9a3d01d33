"""Record one check or crawl in the history, from its start to its end."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from crawler.history.runs import Job, State
from crawler.history.store import History
from detection.corpus.records import encodable
from detection.errors import CancelledError
from detection.progress import Progress, ProgressCallback
from index.errors import StoreError


@dataclass
class RecordedRun:
    """A run under way. Its owner fills in how it ended."""

    id: int | None = None
    reason: str = "finished"
    problem: str = ""
    """Why it is incomplete, if it is."""
    documents: int | None = None
    """In the index afterwards."""


@contextmanager
def recorded_run(home: Path, spider: str, job: Job | None, progress: ProgressCallback) -> Iterator[RecordedRun]:
    """A run that fails if its block raises. A history that cannot be written costs one message, never the run."""
    history, run, opened, failed = History(home), RecordedRun(), None, False
    try:
        opened = history.begin(spider, job)
        run.id = opened.id
    except StoreError as error:
        progress(Progress("reading", message=f"This run is not being recorded: {error}"))
    try:
        yield run
    except (CancelledError, KeyboardInterrupt):
        run.reason = run.problem = "interrupted"
        raise
    except BaseException as error:
        run.reason, run.problem, failed = "failed", str(error), True
        raise
    finally:
        state = State.FAILED if failed else State.INCOMPLETE if run.problem else State.COMPLETE
        with suppress(StoreError):
            if opened:
                history.end(opened, state, run.reason, encodable(run.problem))
            if run.documents is not None:
                history.note_size(run.documents)
