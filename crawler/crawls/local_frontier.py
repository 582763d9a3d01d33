"""The frontier of a job that runs on one machine: a SQLite file, and a lock that keeps a second run out."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from crawler.crawls.frontier import FrontierError, Lead, Turns

FORMAT = 1
_WAITING, _HELD, _CLOSED = range(3)
_SCHEMA = f"""
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;  -- a power cut may reopen the last few leads, which costs a conditional request each
    CREATE TABLE IF NOT EXISTS leads (url TEXT UNIQUE, depth INTEGER, origin TEXT, rank INTEGER, state INTEGER);
    CREATE INDEX IF NOT EXISTS open_leads ON leads (state, rank);
    CREATE TABLE IF NOT EXISTS topics (topic TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS pass (reach TEXT);
    PRAGMA user_version = {FORMAT};
"""


def lock_job(home: Path, job: str) -> FileLock:
    """The system frees the lock however its holder ends, so none is ever stale."""
    (home / "crawls").mkdir(parents=True, exist_ok=True)
    lock = FileLock(home / "crawls" / f"{job}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise FrontierError(
            f"the job {job} is already running, so this run did not start; `copytrail status` shows its process"
        ) from None
    return lock


class LocalFrontier:
    """See `Frontier`. Whoever opens it holds the job's lock."""

    def __init__(self, home: Path, job: str, reach: str) -> None:
        self.path = home / "crawls" / f"{job}.sqlite"
        self._turns = Turns()
        self._guard = threading.Lock()
        with self._errors(), ExitStack() as on_failure:
            self._database = sqlite3.connect(self.path, check_same_thread=False)
            on_failure.callback(self._database.close)
            if self._database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise FrontierError(f"{self.path} was written by a newer copytrail: upgrade, or delete the file")
            self._database.executescript(_SCHEMA)
            on_failure.pop_all()
        with self._transaction() as database:
            if database.execute("SELECT reach FROM pass").fetchall() != [(reach,)]:
                _forget(database)
                database.execute("DELETE FROM pass")
                database.execute("INSERT INTO pass VALUES (?)", (reach,))
            database.execute("UPDATE leads SET state = ? WHERE state = ?", (_WAITING, _HELD))
            self.resumed = bool(database.execute("SELECT 1 FROM leads LIMIT 1").fetchone())

    def add(self, leads: Sequence[Lead]) -> None:
        with self._transaction() as database:
            self._add(database, leads)

    def take(self, most: int) -> list[Lead]:
        with self._transaction() as database:
            rows = database.execute(
                "SELECT url, depth, origin FROM leads WHERE state = ? ORDER BY rank LIMIT ?", (_WAITING, most)
            ).fetchall()
            database.executemany("UPDATE leads SET state = ? WHERE url = ?", [(_HELD, row[0]) for row in rows])
        return [Lead(*row) for row in rows]

    def finish(self, lead: Lead, found: Sequence[Lead]) -> None:
        with self._transaction() as database:
            self._add(database, found)
            database.execute("UPDATE leads SET state = ? WHERE url = ? AND depth = ?", (_CLOSED, lead.url, lead.depth))

    def note(self, topic: str) -> None:
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO topics VALUES (?)", (topic,))

    def noted(self, topic: str) -> bool:
        with self._transaction() as database:
            return bool(database.execute("SELECT 1 FROM topics WHERE topic = ?", (topic,)).fetchone())

    def left(self) -> int:
        with self._transaction() as database:
            return int(database.execute("SELECT count(*) FROM leads WHERE state < ?", (_CLOSED,)).fetchone()[0])

    def rest(self) -> bool:
        return not self.left()

    def end_pass(self) -> None:
        if not self.left():
            with self._transaction() as database:
                _forget(database)

    def close(self) -> None:
        with self._guard:
            self._database.close()

    def _add(self, database: sqlite3.Connection, leads: Sequence[Lead]) -> None:
        for lead in leads:
            met = database.execute("SELECT depth FROM leads WHERE url = ?", (lead.url,)).fetchone()
            if met is None or lead.depth < met[0]:
                row = lead.url, lead.depth, lead.origin, self._turns.rank(lead), _WAITING
                database.execute("REPLACE INTO leads VALUES (?, ?, ?, ?, ?)", row)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guard, self._errors(), self._database:
            yield self._database

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise FrontierError(
                f"{self.path}: the crawl's place cannot be kept ({error}); check the disk, or delete the file to begin"
                " the pass again"
            ) from error


def _forget(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM leads")
    database.execute("DELETE FROM topics")
