"""Answers kept for a while, so that a repeated or interrupted check does not pay for its queries twice."""

import hashlib
import json
import logging
import sqlite3
import time
from pathlib import Path
from typing import Any

from crawler.engines.engine import Engine, Hit, Reply
from crawler.queries.query import Query

logger = logging.getLogger(__name__)

CACHE_HOURS = 12  # long enough to run a check again, short enough for a nightly crawl to see new results
FILE_NAME = "answers-1.sqlite"


class AnswerCache:
    """Queries are stored only as hashes. A cache that fails costs queries, never the check."""

    def __init__(self, folder: Path, hours: float = CACHE_HOURS) -> None:
        self._path = folder / FILE_NAME
        self._seconds = hours * 3600
        self._database: sqlite3.Connection | None = None

    def get(self, engine: Engine, query: Query, page: int) -> Reply | None:
        if not engine.may_cache:
            return None
        for more, stored in self._run("SELECT more, hits FROM answers WHERE key = ?", _key(engine, query, page)):
            hits = tuple(Hit(*hit) for hit in json.loads(stored))
            return Reply("results" if hits else "empty", hits, bool(more))
        return None

    def put(self, engine: Engine, query: Query, page: int, reply: Reply) -> None:
        if engine.may_cache:
            row = (_key(engine, query, page), time.time(), reply.more, json.dumps(reply.hits))
            self._run("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", *row)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database, self._seconds = None, 0

    def _run(self, statement: str, *values: object) -> list[Any]:
        if not self._seconds:
            return []
        try:
            return (self._database or self._open()).execute(statement, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            logger.warning("%s: %s. Going on without cached answers; the file can be deleted.", self._path, error)
            self.close()
            return []

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._database = database = sqlite3.connect(self._path, isolation_level=None)
        database.executescript("""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, stored_at REAL, more INTEGER, hits TEXT);
        """)
        database.execute("DELETE FROM answers WHERE stored_at < ?", (time.time() - self._seconds,))
        return database


def _key(engine: Engine, query: Query, page: int) -> bytes:
    question = [engine.name, engine.url, query.language, query.text, query.results, page]
    return hashlib.sha256(json.dumps(question).encode()).digest()
