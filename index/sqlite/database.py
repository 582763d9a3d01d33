"""The SQLite file: opening it, its transactions, and its failures in plain words."""

import sqlite3
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from index.store import FORMAT, MissingIndexError, StoreError, require_format

APPLICATION_ID = int.from_bytes(b"cptr")
LOCK_WAIT = 300.0
"""Seconds to wait for another writer. The longest write, a removal from a large index, takes far less."""
_DAMAGED = "move it away and restore an export with `copytrail import`"
_REMEDIES = {
    "SQLITE_FULL": "free some disk space and run the command again; all that was stored is safe",
    "SQLITE_IOERR": "check that the disk has room and works, and run the command again",
    "SQLITE_BUSY": "another process has held it for minutes; end that one and run the command again",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
}
_OTHER_REMEDY = "check that you may write to it and its folder, or set COPYTRAIL_HOME"


class Database:
    """Each transaction borrows a connection of its own, so that one thread's reads never wait for another's write."""

    def __init__(self, path: Path, schema: Sequence[str], *, create: bool) -> None:
        self.path = path
        self._idle: deque[sqlite3.Connection] = deque()
        self._thread = threading.local()
        self._closed = False
        with self._explained():
            if not create and not path.exists():
                raise MissingIndexError(str(path))
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with self._borrowed():
                self._prepare(schema)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[None]:
        with self._borrowed() as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield

    def execute(self, statement: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        """Run a statement in this thread's transaction."""
        connection: sqlite3.Connection = self._thread.connection
        return connection.execute(statement, values)

    def execute_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._thread.connection.executemany(statement, rows)

    def wipe_log(self) -> None:
        """Empty the write-ahead log, which holds earlier copies of the pages."""
        with self._borrowed():
            blocked = self._pragma("wal_checkpoint(TRUNCATE)")
        if blocked:
            raise StoreError(
                f"the documents are out of the index, but another process is using {self.path}-wal, which may hold"
                " copies: they go when the last process closes the index"
            )

    def close(self) -> None:
        """A connection that another thread is using is closed when that thread is done."""
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def _borrowed(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            self._thread.connection = connection
            try:
                yield connection
            finally:
                self._idle.append(connection)
                if self._closed:
                    self.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, LOCK_WAIT, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # always, so that a text's older versions go too
        connection.execute("PRAGMA journal_size_limit = 67108864")
        connection.execute("PRAGMA cache_size = -32768")
        return connection

    def _prepare(self, schema: Sequence[str]) -> None:
        if self._is_blank():
            # Switching to WAL does not wait for SQLite's own locks, so first comers need another.
            with FileLock(f"{self.path}.lock"):
                if self._is_blank():
                    self._create(schema)
        ours = self._pragma("application_id") == APPLICATION_ID
        require_format(self._pragma("user_version") if ours else None, str(self.path))

    def _create(self, schema: Sequence[str]) -> None:
        self.execute("PRAGMA journal_mode = WAL")
        with self._thread.connection:
            self.execute("BEGIN IMMEDIATE")
            for statement in (*schema, f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {FORMAT}"):
                self.execute(statement)

    def _is_blank(self) -> bool:
        return self._pragma("schema_version") == 0

    def _pragma(self, name: str) -> int:
        return int(self.execute(f"PRAGMA {name}").fetchone()[0])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            raise StoreError(f"the index {self.path} failed ({error}): {_REMEDIES.get(code, _OTHER_REMEDY)}") from error
        except OSError as error:
            raise StoreError(f"the index {self.path} cannot be opened ({error.strerror}): {_OTHER_REMEDY}") from error
