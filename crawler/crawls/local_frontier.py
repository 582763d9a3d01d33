"""The frontier of a job that runs on one machine: a SQLite file, and a lock that keeps a second run out."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.crawls.frontier import FrontierEntry, FrontierError, RoundRobin
from index.private import make_private_folder
from index.sqlite.database import Database, Schema

FORMAT = 1
_WAITING, _HELD, _CLOSED = range(3)
_SCHEMA = Schema(
    "frontier",
    FORMAT,
    (
        "CREATE TABLE leads (url TEXT UNIQUE, depth INTEGER, origin TEXT, rank INTEGER, state INTEGER)",
        "CREATE INDEX open_leads ON leads (state, rank)",
        "CREATE TABLE topics (topic TEXT PRIMARY KEY)",
        "CREATE TABLE pass (reach TEXT)",
    ),
    if_damaged="delete the file to begin the pass again",
    on_creation=("PRAGMA auto_vacuum = FULL", "PRAGMA journal_mode = WAL"),
)


def lock_job(home: Path, job: str) -> FileLock:
    """Take the job's lock, or raise. The system frees it however its holder ends, so none is ever stale."""
    make_private_folder(home)
    (home / "crawls").mkdir(exist_ok=True)
    lock = FileLock(home / "crawls" / f"{job}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise FrontierError(
            f"the job {job} is already running, so this run did not start; `copytrail status` shows its process"
        ) from None
    return lock


class LocalFrontier:
    """A `Frontier` in a SQLite file. Whoever opens it holds the job's lock."""

    def __init__(self, home: Path, job: str, reach: str) -> None:
        self._round_robin = RoundRobin()
        self._guard = threading.Lock()  # threads that queue here need not poll for SQLite's lock
        self._file = Database(home / "crawls" / f"{job}.sqlite", _SCHEMA)
        with self._transaction() as database:
            if database.execute("SELECT reach FROM pass").fetchall() != [(reach,)]:
                _forget(database)
                database.execute("DELETE FROM pass")
                database.execute("INSERT INTO pass VALUES (?)", (reach,))
            database.execute("UPDATE leads SET state = ? WHERE state = ?", (_WAITING, _HELD))
            self.resumed = bool(database.execute("SELECT 1 FROM leads LIMIT 1").fetchone())

    def add(self, entries: Sequence[FrontierEntry]) -> None:
        with self._transaction() as database:
            self._add(database, entries)

    def take(self, most: int) -> list[FrontierEntry]:
        with self._transaction() as database:
            rows = database.execute(
                "SELECT url, depth, origin FROM leads WHERE state = ? ORDER BY rank LIMIT ?", (_WAITING, most)
            ).fetchall()
            database.executemany("UPDATE leads SET state = ? WHERE url = ?", [(_HELD, row[0]) for row in rows])
        return [FrontierEntry(*row) for row in rows]

    def finish(self, entry: FrontierEntry, found: Sequence[FrontierEntry]) -> None:
        with self._transaction() as database:
            self._add(database, found)
            database.execute(
                "UPDATE leads SET state = ? WHERE url = ? AND depth = ?", (_CLOSED, entry.url, entry.depth)
            )

    def mark_searched(self, topic: str) -> None:
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO topics VALUES (?)", (topic,))

    def was_searched(self, topic: str) -> bool:
        return bool(self._file.query("SELECT 1 FROM topics WHERE topic = ?", topic))

    def left(self) -> int:
        return int(self._file.query("SELECT count(*) FROM leads WHERE state < ?", _CLOSED)[0][0])

    def is_drained(self) -> bool:
        return not self.left()

    def end_pass(self) -> None:
        if not self.left():
            with self._transaction() as database:
                _forget(database)

    def close(self) -> None:
        self._file.close()

    def _add(self, database: sqlite3.Connection, entries: Sequence[FrontierEntry]) -> None:
        for entry in entries:
            met = database.execute("SELECT depth FROM leads WHERE url = ?", (entry.url,)).fetchone()
            if met is None or entry.depth < met[0]:
                row = entry.url, entry.depth, entry.origin, self._round_robin.rank(entry), _WAITING
                database.execute("REPLACE INTO leads VALUES (?, ?, ?, ?, ?)", row)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guard, self._file.transaction(writing=True) as database:
            yield database


def _forget(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM leads")
    database.execute("DELETE FROM topics")
