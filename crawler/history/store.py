"""The run history: one SQLite file in the home folder, written by every check and crawl as it goes.

A run holds a file lock for as long as it lives. The system drops the lock however the process ends, so a run that
is recorded as running and holds no lock was killed. Process ids, which are reused, play no part.
The lock file's time is the run's heartbeat, which costs the database no write.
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
from typing import Any

from filelock import FileLock, Timeout

from crawler.history.counts import Counts
from crawler.history.runs import DAY, HOUR, INPUT_AT_FAULT, CrawlJob, CrawlJobRecord, Run, State
from detection.corpus.records import encodable
from detection.errors import UsageError
from detection.messages import every_wording, stored_message
from index.errors import StoreError
from index.sqlite.database import Database, Schema

FORMAT = 2
"""Format 1 had no cancelled runs, and kept messages in English alone."""
FILE_NAME = "history.sqlite"
KEPT_SECONDS = 400 * DAY  # a year's charts, with room to spare
KEPT_RUNS = 200  # of each job, and of checks, so that a day of checks cannot push the nightly crawl out
# Another reader holds a dead run's lock for an instant while it looks. Waiting this long tells that from a live run.
PROBE_SECONDS = 0.05
KILLED = f"runs/{State.KILLED}"

_TABLES = (
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, spider TEXT, job TEXT, pid INTEGER, started REAL, updated REAL,
        state TEXT, reason TEXT DEFAULT '', message TEXT DEFAULT '', counts TEXT DEFAULT '{}', lock TEXT,
        wordings TEXT DEFAULT '{}')""",
    """CREATE TABLE jobs (
        name TEXT PRIMARY KEY, named INTEGER, overdue_after REAL, first_started REAL, last_started REAL,
        last_success REAL)""",
    "CREATE TABLE hours (hour INTEGER, name TEXT, value REAL, PRIMARY KEY (hour, name)) WITHOUT ROWID",
    "CREATE TABLE totals (spider TEXT, name TEXT, value REAL, PRIMARY KEY (spider, name)) WITHOUT ROWID",
    "CREATE TABLE sizes (hour INTEGER PRIMARY KEY, documents INTEGER)",
)
# Without a write-ahead log, so that the dashboard needs only to read the file.
_SCHEMA = Schema(
    "run history",
    FORMAT,
    _TABLES,
    if_damaged="delete the file to start a new history",
    on_creation=(),
    migrations={1: ("ALTER TABLE runs ADD COLUMN wordings TEXT DEFAULT '{}'",)},
)


@dataclass(frozen=True)
class RunLock:
    """A run's id, with the lock that its process holds for as long as it lives."""

    id: int
    lock: FileLock


class History:
    """The run history's file. Each call opens it anew, so one History serves any number of threads, for months."""

    def __init__(self, home: Path, clock: Callable[[], float] = time.time) -> None:
        self.path = home / FILE_NAME
        self.clock = clock
        self._locks = home / "running"

    def begin(self, spider: str, job: CrawlJob | None = None, key: str = "") -> RunLock:
        """With a `key`, which no other run may have, another process can `cancel` it."""
        now = self.clock()
        with self._writing() as database:
            self._mark_killed(database)
            self._prune(database, now)
            lock = FileLock(self._locks / f"{key or uuid.uuid4().hex}.lock", thread_local=False)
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
        run = RunLock(run_id, lock)
        self.beat(run)
        return run

    def beat(self, run: RunLock) -> None:
        with suppress(OSError):
            os.utime(run.lock.lock_file, (self.clock(),) * 2)

    def update(self, run_id: int, counts: Counts) -> None:
        with self._writing() as database:
            self._count(database, run_id, counts, self.clock())

    def end(self, run: RunLock, state: State, reason: str, message: str = "", *, input_at_fault: bool = False) -> None:
        try:
            with self._writing() as database:
                self._end(database, run.id, state, reason, message, {INPUT_AT_FAULT: 1} if input_at_fault else {})
        finally:
            run.lock.release()
            _discard(Path(run.lock.lock_file))

    def cancel(self, key: str, reason: str) -> None:
        """Record that the run which began with this key is ended on purpose. It may not have begun, or be over."""
        if (lock := self._locks / f"{key}.lock").exists():
            with self._writing() as database:
                for (run_id,) in database.execute("SELECT id FROM runs WHERE lock = ?", (lock.name,)).fetchall():
                    self._end(database, run_id, State.CANCELLED, reason, "", {})
            if _last_beat(lock) is None:
                _discard(lock)

    def note_size(self, documents: int) -> None:
        """It is only for a chart, so it never fails."""
        with suppress(StoreError), self._writing() as database:
            database.execute("REPLACE INTO sizes VALUES (?, ?)", (self.clock() // HOUR, documents))

    def forget(self, job: str) -> None:
        """Stop watching a job that is no longer scheduled. Its runs stay."""
        if job not in (names := [record.job.name for record in self.jobs()]):
            raise UsageError(f"there is no job named {job} in {self.path}; its jobs are: {', '.join(names) or 'none'}")
        with self._writing() as database:
            database.execute("DELETE FROM jobs WHERE name = ?", (job,))

    def runs(self) -> list[Run]:
        """All runs, the newest first."""
        # Locks first, rows second: a run that ends in between has written its end by then.
        running = self._read("SELECT id, lock FROM runs WHERE state = ?", State.RUNNING)
        beats = {run_id: _last_beat(self._locks / lock) for run_id, lock in running}
        columns = "id, spider, job, pid, started, updated, state, reason, message, wordings, counts"
        rows = self._read(f"SELECT {columns} FROM runs ORDER BY id DESC")
        runs = []
        for *fields, written, reason, english, wordings, counts in rows:
            beat = beats.get(fields[0], self.clock()) if written == State.RUNNING else 0
            state = State.KILLED if beat is None else State(written)
            message = stored_message({"en": english, **json.loads(wordings)})
            runs.append(Run(*fields, state, reason, message, json.loads(counts), beat or 0))  # type: ignore[call-arg]
        return runs

    def jobs(self) -> list[CrawlJobRecord]:
        rows = self._read("SELECT * FROM jobs ORDER BY name")
        return [CrawlJobRecord(CrawlJob(name, bool(named), overdue), *times) for name, named, overdue, *times in rows]

    def totals(self) -> dict[str, dict[str, float]]:
        """Each spider's counts since the history began. They never fall."""
        totals: dict[str, dict[str, float]] = {}
        for spider, name, value in self._read("SELECT * FROM totals"):
            totals.setdefault(spider, {})[name] = value
        for run in self._killed_uncounted():
            counts = totals.setdefault(run.spider, {})
            counts[KILLED] = counts.get(KILLED, 0) + 1
        return totals

    def series(self, start: float, step: int, steps: int) -> list[Counts]:
        """The counts of consecutive periods. `start` and `step` are whole hours, in seconds."""
        series: list[dict[str, float]] = [{} for _ in range(steps)]
        for period, name, value in self._read(
            "SELECT (hour - ?1) / ?2 AS period, name, sum(value) FROM hours"
            " WHERE hour >= ?1 AND hour < ?1 + ?2 * ?3 GROUP BY period, name",
            *(int(start // HOUR), step // HOUR, steps),
        ):
            series[period][name] = value
        for run in self._killed_uncounted():
            if 0 <= (period := int((run.updated - start) // step)) < steps:
                series[period][KILLED] = series[period].get(KILLED, 0) + 1
        return list(series)

    def sizes(self) -> list[tuple[float, int]]:
        """The index's size as (time, documents), the oldest first."""
        return [(hour * HOUR, size) for hour, size in self._read("SELECT * FROM sizes ORDER BY hour")]

    def _killed_uncounted(self) -> list[Run]:
        """Those that the next run will count, since a reader does not write."""
        return [run for run in self.runs() if run.state is State.KILLED and KILLED not in run.counts]

    def _end(
        self, database: sqlite3.Connection, run_id: int, state: State, reason: str, message: str, counts: Counts
    ) -> None:
        """Only a run's first end counts: one that was cancelled may still finish before its process is ended."""
        now, wordings = self.clock(), {language: encodable(text) for language, text in every_wording(message).items()}
        ended = database.execute(
            "UPDATE runs SET state = ?, reason = ?, message = ?, wordings = ? WHERE id = ? AND state = ? RETURNING job",
            (state, reason, wordings.pop("en"), json.dumps(wordings, ensure_ascii=False), run_id, State.RUNNING),
        ).fetchall()
        for (job,) in ended:
            self._count(database, run_id, {f"runs/{state}": 1, **counts}, now)
            if state is State.COMPLETE:
                database.execute("UPDATE jobs SET last_success = ? WHERE name = ?", (now, job))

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
        database.execute(
            "UPDATE runs SET updated = ?, counts = ? WHERE id = ?", (now, json.dumps({**before, **counts}), run_id)
        )

    def _mark_killed(self, database: sqlite3.Connection) -> None:
        running = database.execute("SELECT id, lock, updated FROM runs WHERE state = ?", (State.RUNNING,)).fetchall()
        for run_id, lock, updated in running:
            if _last_beat(self._locks / lock) is None:
                self._count(database, run_id, {KILLED: 1}, updated)
                database.execute("UPDATE runs SET state = ? WHERE id = ?", (State.KILLED, run_id))
                _discard(self._locks / lock)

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
        with closing(Database(self.path, _SCHEMA)) as file, file.transaction(writing=True) as database:
            self._locks.mkdir(exist_ok=True)
            yield database

    def _read(self, query: str, *values: object) -> list[Any]:
        """A query's rows. Reading creates nothing: where there is no history yet, there are none."""
        if not self.path.exists():
            return []
        with closing(Database(self.path, _SCHEMA)) as file:
            return file.query(query, *values)


def _discard(lock: Path) -> None:
    with suppress(OSError):  # Windows refuses while a reader is looking at it
        lock.unlink()


def _last_beat(lock: Path) -> float | None:
    """None if no process holds the lock."""
    try:
        beat = lock.stat().st_mtime
        with FileLock(lock, timeout=PROBE_SECONDS, poll_interval=PROBE_SECONDS / 5):
            return None
    except Timeout:
        return beat
    except FileNotFoundError:
        return None
