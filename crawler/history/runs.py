"""The values that the run history holds. Times are seconds since 1970, UTC."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal

from crawler.history.counts import Counts, Figures, figures

HOUR = 3600
DAY = 24 * HOUR
# Suits a nightly job: one slow night passes, one missed night does not.
OVERDUE_AFTER = 36 * HOUR
BEAT_EVERY = 5.0
SILENT_AFTER = 60
"""A run's process that has missed its beats for this long is stopped, or stuck in a library."""
STALLED_AFTER = 20 * 60
"""Twice the longest that a run waits for a site or an engine."""
INPUT_AT_FAULT = "excused"
"""The count of a check that fell short only because of the files that it was given. Histories store this name."""


class State(StrEnum):
    RUNNING = "running"
    COMPLETE = "complete"
    INCOMPLETE = "incomplete"
    FAILED = "failed"
    KILLED = "killed"
    CANCELLED = "cancelled"
    """The service ended it on purpose: an examiner cancelled the check, or its worker was stopped."""


@dataclass(frozen=True)
class CrawlJob:
    """A crawl that is run again and again."""

    name: str
    named: bool = True
    """False if the name was made up from the crawl's arguments."""
    overdue_after: float = OVERDUE_AFTER


@dataclass(frozen=True)
class CrawlJobRecord:
    """What outlives a job's runs in the history."""

    job: CrawlJob
    first_started: float
    last_started: float
    last_success: float | None


@dataclass(frozen=True)
class Run:
    id: int
    spider: str
    job: str
    """Empty for a check, and for `doctor`."""
    pid: int
    started: float
    updated: float
    """When it ended, or last got any further."""
    state: State
    reason: str
    """Scrapy's finish reason, such as `finished`, `page_limit` or `interrupted`."""
    message: str
    """It keeps its translations, if it had any."""
    counts: Counts
    beat: float = 0
    """When a running run's process last showed that it lives."""

    def is_frozen(self, now: float) -> bool:
        return self.state is State.RUNNING and (now - self.beat > SILENT_AFTER or now - self.updated > STALLED_AFTER)

    def engines_from(self, origin: Literal["configured", "asked_for"]) -> set[str]:
        """The engines that the settings, or a flag, gave this run."""
        return {name.partition("/")[2] for name in self.counts if name.startswith(f"{origin}/")}

    @cached_property
    def figures(self) -> Figures:
        return figures(self.counts)

    @property
    def seconds(self) -> float:
        return max(0.0, max(self.updated, self.beat) - self.started)
