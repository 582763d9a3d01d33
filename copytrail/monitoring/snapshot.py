"""Everything that `status`, the dashboard and the metrics say, read at one moment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from copytrail.monitoring.service import ServiceState
from crawler.history.counts import Figures, Replies, added, figures
from crawler.history.runs import OVERDUE_AFTER, CrawlJobRecord, Run, State
from crawler.history.store import History

# "Recent" reaches back to last night's crawl, even a slow one.
RECENT = OVERDUE_AFTER


@dataclass(frozen=True)
class IndexSize:
    location: str
    documents: int | None
    """None if the index did not answer."""
    bytes: int | None = None
    error: str = ""


@dataclass(frozen=True)
class EngineHealth:
    name: str
    recent: Replies
    """Over all recent runs."""
    latest: Replies
    """In the last run that asked it."""
    is_in_use: bool = True

    @property
    def state(self) -> str:
        """`ok`, `blocked`, `failing` or `dropped`."""
        if self.latest.went_well:
            return "ok"
        if not self.is_in_use:
            return "dropped"
        return "blocked" if self.latest.blocked else "failing"


@dataclass(frozen=True)
class Snapshot:
    now: float
    home: str
    index: IndexSize
    runs: Sequence[Run]
    """Newest first."""
    jobs: Sequence[CrawlJobRecord]
    was_filled: bool = False
    """Some command has written to the index from this home."""
    named_engines: Collection[str] = ()
    """What COPYTRAIL_ENGINES says now."""
    service: ServiceState | None = None
    """None where the web service has never run."""

    @property
    def is_new(self) -> bool:
        """Nothing was ever done in this home. That is no fault, unless it is the wrong home."""
        return not (self.runs or self.was_filled or self.service)

    @cached_property
    def recent_runs(self) -> list[Run]:
        return [run for run in self.runs if run.updated >= self.now - RECENT]

    @cached_property
    def recent(self) -> Figures:
        return figures(added(run.counts for run in self.recent_runs))

    @cached_property
    def engines(self) -> list[EngineHealth]:
        runs = sorted(self.recent_runs, key=lambda run: (run.updated, run.id))
        latest = {name: run for run in runs for name in run.figures.engines}
        chosen = {
            run.job: names for run in runs if (names := run.engines_from("configured") | run.engines_from("asked_for"))
        }

        # The workers know of a key or an address that was removed, which this process may never have been given.
        workers = self.service.running_workers if self.service else []
        named = self.named_engines or {name for worker in workers for name in worker.engines}

        def is_in_use(name: str, run: Run) -> bool:
            """Not if the job, or the checks, have since searched without it, or the settings no longer name it."""
            is_unnamed = name in run.engines_from("configured") and name not in (named or [name])
            return name in chosen.get(run.job, [name]) and not is_unnamed

        return [
            EngineHealth(name, replies, latest[name].figures.engines[name], is_in_use(name, latest[name]))
            for name, replies in self.recent.engines.items()
        ]

    @cached_property
    def watched(self) -> Sequence[CrawlJobRecord]:
        """The jobs that are expected to run again: all that were given a name or, with none, the latest crawl.

        So a trial crawl by hand beside the scheduled ones raises no alarm two days later.
        """
        named = [record for record in self.jobs if record.job.named]
        return named or sorted(self.jobs, key=lambda record: record.last_started)[-1:]

    @cached_property
    def ended(self) -> Mapping[str, Sequence[Run]]:
        """The runs that are over, by job, the last to end first. Checks are under the empty name."""
        ended: dict[str, list[Run]] = {}
        for run in sorted(self.runs, key=lambda run: (run.updated, run.id), reverse=True):
            if run.state is not State.RUNNING and run.spider != "doctor":
                ended.setdefault(run.job, []).append(run)
        return ended

    def state_of(self, run: Run) -> str:
        return "frozen" if run.is_frozen(self.now) else run.state

    def shown(self, most: int) -> list[Run]:
        """Every running run, then the latest of the others."""
        running = [run for run in self.runs if run.state is State.RUNNING]
        return running + [run for run in self.runs if run.state is not State.RUNNING][:most]


def take_snapshot(
    history: History, index: IndexSize, named_engines: Collection[str] = (), service: ServiceState | None = None
) -> Snapshot:
    home, was_filled = str(history.path.parent), bool(history.sizes())
    runs = history.runs()
    return Snapshot(history.clock(), home, index, runs, history.jobs(), was_filled, named_engines, service)
