"""Answers kept for a while, so that a repeated or interrupted check does not pay for its queries twice."""

import hashlib
import json
import logging
import time
from pathlib import Path
from typing import Any

from crawler.engines.engine import Engine, Hit, Reply
from crawler.queries.query import Query
from index.errors import StoreError
from index.sqlite.database import Database, Schema

logger = logging.getLogger(__name__)

FILE_NAME = "answers-1.sqlite"  # the name holds the format's version
_TABLE = "CREATE TABLE answers (key BLOB PRIMARY KEY, stored_at REAL, more INTEGER, hits TEXT)"
_SCHEMA = Schema("cache of answers", 0, [_TABLE], if_damaged="delete the file")


class AnswerCache:
    """The engines' recent answers, by the hashes of their queries. If it fails, it costs queries, never the check."""

    def __init__(self, folder: Path, hours: float) -> None:
        self._path = folder / FILE_NAME
        self._seconds = hours * 3600
        self._database: Database | None = None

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
            if self._database is None:
                self._database = Database(self._path, _SCHEMA)
                self._database.query("DELETE FROM answers WHERE stored_at < ?", time.time() - self._seconds)
            return self._database.query(statement, *values)
        except StoreError as error:
            logger.warning("Going on without cached answers: %s", error)
            self.close()
            return []


def _key(engine: Engine, query: Query, page: int) -> bytes:
    question = [engine.name, engine.url, query.language, query.text, query.results, page]
    return hashlib.sha256(json.dumps(question).encode()).digest()
