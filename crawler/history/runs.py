"""The values that the run history holds. Times are seconds since 1970, UTC."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from crawler.history.counts import Counts, Figures, figures

HOUR = 3600
DAY = 24 * HOUR
# Suits a nightly job: one slow night passes, one missed night does not.
OVERDUE_AFTER = 36 * HOUR


class State(StrEnum):
    RUNNING = "running"
    COMPLETE = "complete"
    INCOMPLETE = "incomplete"
    FAILED = "failed"
    KILLED = "killed"


@dataclass(frozen=True)
class Job:
    """A crawl that is run again and again."""

    name: str
    named: bool = True
    """False if the name was made up from the crawl's arguments."""
    overdue_after: float = OVERDUE_AFTER


@dataclass(frozen=True)
class JobRecord:
    """What outlives a job's runs in the history."""

    job: Job
    first_started: float
    last_started: float
    last_success: float | None


@dataclass(frozen=True)
class Run:
    id: int
    spider: str
    job: str
    """Empty for a check."""
    pid: int
    started: float
    updated: float
    """When it ended, or last wrote its figures."""
    state: State
    reason: str
    """Scrapy's finish reason, such as `finished`, `page_limit` or `interrupted`."""
    message: str
    counts: Counts

    @cached_property
    def figures(self) -> Figures:
        return figures(self.counts)

    @property
    def seconds(self) -> float:
        return max(0.0, self.updated - self.started)
