"""Record one check or crawl in the history, from its start to its end."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from crawler.history.runs import BEAT_EVERY, CrawlJob, State
from crawler.history.store import History, RunLock
from detection.errors import CancelledError, CopytrailError
from detection.progress import Progress, ProgressCallback
from index.errors import StoreError

_KEY = ContextVar("key", default="")


@dataclass
class Recording:
    """A run under way. Its owner reports its progress through it, and fills in how it ended."""

    tell: ProgressCallback
    id: int | None = None
    reason: str = "finished"
    problem: str = ""
    """Why it is incomplete, if it is."""
    input_at_fault: bool = False
    """What has gone wrong, or would now, lies in the files that it was given, and says nothing of the installation."""
    documents: int | None = None
    """In the index afterwards."""
    latest: Progress | None = None

    def progress(self, step: Progress) -> None:
        self.latest = step
        self.tell(step)


@contextmanager
def cancellable_as(key: str) -> Iterator[None]:
    """The run that is recorded within this block gets the key, by which `History.cancel` finds it."""
    token = _KEY.set(key)
    try:
        yield
    finally:
        _KEY.reset(token)


@contextmanager
def recorded_run(home: Path, spider: str, job: CrawlJob | None, progress: ProgressCallback) -> Iterator[Recording]:
    """A run that fails if its block raises. A history that cannot be written costs one message, never the run."""
    history, run, opened, failed = History(home), Recording(progress), None, False
    ended = threading.Event()
    try:
        opened = history.begin(spider, job, _KEY.get())
        run.id = opened.id
        heart = threading.Thread(target=_keep_beating, args=(history, opened, run, ended), name="beat", daemon=True)
        heart.start()
    except StoreError as error:
        progress(Progress("reading", message=f"This run is not being recorded: {error}"))
    try:
        yield run
    except (CancelledError, KeyboardInterrupt):
        run.reason = run.problem = "interrupted"
        raise
    except BaseException as error:
        run.reason, run.problem, failed = "failed", str(error), True
        run.input_at_fault &= isinstance(error, CopytrailError)
        raise
    finally:
        ended.set()
        state = State.FAILED if failed else State.INCOMPLETE if run.problem else State.COMPLETE
        if opened:
            heart.join()
            with suppress(StoreError):
                input_at_fault = run.input_at_fault and bool(run.problem)
                history.end(opened, state, run.reason, run.problem, input_at_fault=input_at_fault)
        if run.documents is not None:
            history.note_size(run.documents)


def _keep_beating(history: History, opened: RunLock, run: Recording, ended: threading.Event) -> None:
    noted = None
    while not ended.wait(BEAT_EVERY):
        history.beat(opened)
        if run.latest != noted:
            noted = run.latest
            with suppress(StoreError):
                history.update(opened.id, {})
