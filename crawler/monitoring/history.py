"""The run history: one SQLite file in the home folder, written by every check and crawl as it goes.

A run holds a file lock for as long as it lives. The system drops the lock however the process ends, so a run that
is recorded as running and holds no lock was killed. Process ids, which are reused, play no part.
"""

import json
import os
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.monitoring.figures import Counts
from crawler.monitoring.runs import DAY, HOUR, Job, JobRecord, Run, State
from index.errors import CopytrailError, UsageError

FORMAT = 1
FILE_NAME = "history.sqlite"
KEPT_SECONDS = 400 * DAY  # a year's charts, with room to spare
KEPT_RUNS = 200  # of each job, and of checks, so that a day of checks cannot push the nightly crawl out
BUSY_SECONDS = 5.0
# Another reader holds a dead run's lock for an instant while it looks. Waiting this long tells that from a live run.
PROBE_SECONDS = 0.05

_SCHEMA = (
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, spider TEXT, job TEXT, pid INTEGER, started REAL, updated REAL,
        state TEXT, reason TEXT DEFAULT '', message TEXT DEFAULT '', counts TEXT DEFAULT '{}', lock TEXT)""",
    """CREATE TABLE jobs (
        name TEXT PRIMARY KEY, named INTEGER, overdue_after REAL, first_started REAL, last_started REAL,
        last_success REAL)""",
    "CREATE TABLE hours (hour INTEGER, name TEXT, value REAL, PRIMARY KEY (hour, name)) WITHOUT ROWID",
    "CREATE TABLE totals (spider TEXT, name TEXT, value REAL, PRIMARY KEY (spider, name)) WITHOUT ROWID",
    "CREATE TABLE sizes (hour INTEGER PRIMARY KEY, documents INTEGER)",
    f"PRAGMA user_version = {FORMAT}",
)


class HistoryError(CopytrailError):
    """The run history cannot be read or written."""


@dataclass(frozen=True)
class OpenRun:
    id: int
    lock: FileLock


class History:
    """Each call opens the file anew, so one History serves any number of threads, for months."""

    def __init__(self, home: Path, clock: Callable[[], float] = time.time) -> None:
        self.path = home / FILE_NAME
        self.clock = clock
        self._locks = home / "running"

    def begin(self, spider: str, job: Job | None = None) -> OpenRun:
        now = self.clock()
        with self._writing() as database:
            self._bury(database)
            self._prune(database, now)
            lock = FileLock(self._locks / f"{uuid.uuid4().hex}.lock", thread_local=False)
            lock.acquire()
            row = (spider, job.name if job else "", os.getpid(), now, now, State.RUNNING, Path(lock.lock_file).name)
            (run_id,) = database.execute(
                "INSERT INTO runs (spider, job, pid, started, updated, state, lock)"
                " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                row,
            ).fetchone()
            if job:
                database.execute(
                    "INSERT INTO jobs VALUES (?1, ?2, ?3, ?4, ?4, NULL)"
                    " ON CONFLICT DO UPDATE SET named = ?2, overdue_after = ?3, last_started = ?4",
                    (job.name, job.named, job.overdue_after, now),
                )
        return OpenRun(run_id, lock)

    def update(self, run: OpenRun, counts: Counts) -> None:
        with self._writing() as database:
            self._count(database, run.id, counts, self.clock())

    def end(self, run: OpenRun, counts: Counts, state: State, reason: str, message: str = "") -> None:
        now = self.clock()
        with self._writing() as database:
            self._count(database, run.id, {**counts, f"runs/{state}": 1}, now)
            (job,) = database.execute(
                "UPDATE runs SET state = ?, reason = ?, message = ? WHERE id = ? RETURNING job",
                (state, reason, message, run.id),
            ).fetchone() or ("",)
            if state is State.COMPLETE:
                database.execute("UPDATE jobs SET last_success = ? WHERE name = ?", (now, job))
        run.lock.release()
        Path(run.lock.lock_file).unlink(missing_ok=True)

    def note_size(self, documents: int) -> None:
        with self._writing() as database:
            database.execute("REPLACE INTO sizes VALUES (?, ?)", (self.clock() // HOUR, documents))

    def forget(self, job: str) -> None:
        """Stop watching a job that is no longer scheduled. Its runs stay."""
        if job not in (names := [record.job.name for record in self.jobs()]):
            raise UsageError(f"there is no job named {job} in {self.path}; its jobs are: {', '.join(names) or 'none'}")
        with self._writing() as database:
            database.execute("DELETE FROM jobs WHERE name = ?", (job,))

    def runs(self) -> list[Run]:
        """Newest first."""
        with self._reading() as database:
            # Locks first, rows second: a run that ends in between has written its end by then.
            dead = {run_id for run_id, _, _, _ in self._dead(database)}
            rows = database.execute(
                "SELECT id, spider, job, pid, started, updated, state, reason, message, counts FROM runs"
                " ORDER BY id DESC"
            ).fetchall()
        runs = []
        for run_id, spider, job, pid, started, updated, written, reason, message, counts in rows:
            state = State.KILLED if written == State.RUNNING and run_id in dead else State(written)
            runs.append(Run(run_id, spider, job, pid, started, updated, state, reason, message, json.loads(counts)))
        return runs

    def jobs(self) -> list[JobRecord]:
        with self._reading() as database:
            rows = database.execute("SELECT * FROM jobs ORDER BY name").fetchall()
        return [JobRecord(Job(name, bool(named), overdue), *times) for name, named, overdue, *times in rows]

    def totals(self) -> dict[str, dict[str, float]]:
        """Each spider's counts since the history began. They never fall."""
        totals: dict[str, dict[str, float]] = {}
        with self._reading() as database:
            for spider, name, value in database.execute("SELECT * FROM totals"):
                totals.setdefault(spider, {})[name] = value
        return totals

    def series(self, start: float, step: int, steps: int) -> list[Counts]:
        """The counts of consecutive periods. `start` and `step` are whole hours, in seconds."""
        series: list[dict[str, float]] = [{} for _ in range(steps)]
        with self._reading() as database:
            for period, name, value in database.execute(
                "SELECT (hour - ?1) / ?2 AS period, name, sum(value) FROM hours"
                " WHERE hour >= ?1 AND hour < ?1 + ?2 * ?3 GROUP BY period, name",
                (int(start // HOUR), step // HOUR, steps),
            ):
                series[period][name] = value
        return list(series)

    def sizes(self) -> list[tuple[float, int]]:
        """(time, documents in the index), oldest first."""
        with self._reading() as database:
            return [(hour * HOUR, size) for hour, size in database.execute("SELECT * FROM sizes ORDER BY hour")]

    def _count(self, database: sqlite3.Connection, run_id: int, counts: Counts, now: float) -> None:
        """Store a run's counts, and add what they have grown by to this hour's and to the totals."""
        row = database.execute("SELECT spider, counts FROM runs WHERE id = ?", (run_id,)).fetchone()
        if row is None:
            return
        spider, before = row[0], json.loads(row[1])
        growth = [(name, value - before.get(name, 0)) for name, value in counts.items() if value > before.get(name, 0)]
        for table, key in (("hours", now // HOUR), ("totals", spider)):
            database.executemany(
                f"INSERT INTO {table} VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value",
                [(key, name, value) for name, value in growth],
            )
        database.execute("UPDATE runs SET updated = ?, counts = ? WHERE id = ?", (now, json.dumps(counts), run_id))

    def _dead(self, database: sqlite3.Connection) -> list[tuple[int, str, float, str]]:
        rows = database.execute("SELECT id, lock, updated, counts FROM runs WHERE state = ?", (State.RUNNING,))
        return [row for row in rows.fetchall() if not _held(self._locks / row[1])]

    def _bury(self, database: sqlite3.Connection) -> None:
        for run_id, lock, updated, counts in self._dead(database):
            self._count(database, run_id, {**json.loads(counts), f"runs/{State.KILLED}": 1}, updated)
            database.execute("UPDATE runs SET state = ? WHERE id = ?", (State.KILLED, run_id))
            (self._locks / lock).unlink(missing_ok=True)

    def _prune(self, database: sqlite3.Connection, now: float) -> None:
        oldest = now - KEPT_SECONDS
        database.execute(
            "DELETE FROM runs WHERE state != ?1 AND (updated < ?2 OR id IN (SELECT id FROM"
            " (SELECT id, row_number() OVER (PARTITION BY job ORDER BY id DESC) AS age FROM runs) WHERE age >= ?3))",
            (State.RUNNING, oldest, KEPT_RUNS),
        )
        database.execute("DELETE FROM jobs WHERE NOT named AND last_started < ?", (oldest,))
        database.execute("DELETE FROM hours WHERE hour < ?", (oldest // HOUR,))
        database.execute("DELETE FROM sizes WHERE hour < ?", (oldest // HOUR,))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._errors():
            self._locks.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)) as database:
                database.execute("PRAGMA synchronous = NORMAL")
                database.execute("BEGIN IMMEDIATE")
                if not self._has_tables(database):
                    _create(database)
                yield database
                database.execute("COMMIT")

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """Reading creates nothing: where there is no history yet, an empty one in memory stands in."""
        with self._errors():
            if self.path.exists():
                with closing(sqlite3.connect(self.path, timeout=BUSY_SECONDS)) as database:
                    if self._has_tables(database):
                        yield database
                        return
            with closing(sqlite3.connect(":memory:")) as database:
                _create(database)
                yield database

    def _has_tables(self, database: sqlite3.Connection) -> bool:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise HistoryError(
                f"{self.path}: the run history has format {found}, and this version reads {FORMAT}; upgrade copytrail"
            )
        return bool(found)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise HistoryError(
                f"{self.path}: the run history cannot be used ({error}); check the disk and the folder's owner,"
                " or delete the file to start a new history"
            ) from error


def _create(database: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        database.execute(statement)


def _held(lock: Path) -> bool:
    if not lock.exists():
        return False
    with suppress(Timeout), FileLock(lock, timeout=PROBE_SECONDS, poll_interval=PROBE_SECONDS / 5):
        return False
    return True
