"""What monitoring knows of the web service: its queue and its workers. Times are seconds since 1970."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class WorkerState:
    host: str
    pid: int
    started: float
    seen: float
    jobs: int
    """How many it was doing when it was last seen."""
    size: int
    """How many it usually does at once."""
    is_running: bool
    engines: Sequence[str] = ()
    """Those that its settings offer, or `none`."""

    @property
    def state(self) -> str:
        """`silent` is a worker that was killed, hangs, or has lost the database. One that was stopped is not listed."""
        return "running" if self.is_running else "silent"


@dataclass(frozen=True)
class ServiceState:
    waiting: int = 0
    """Jobs that are due and that no worker holds."""
    running: int = 0
    oldest: float | None = None
    """Since when the oldest of the waiting jobs has been due."""
    last_taken: float = 0
    """When a worker last took a job."""
    workers: Sequence[WorkerState] = ()
    is_serving: bool = False
    """The server itself is asking, so it is known to take uploads."""
    error: str = ""
    """Why its database could not be read. All else is unknown then."""

    @property
    def running_workers(self) -> list[WorkerState]:
        return [worker for worker in self.workers if worker.is_running]

    def longest_wait(self, now: float) -> float:
        return 0 if self.oldest is None else max(0, now - self.oldest)
