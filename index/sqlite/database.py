"""One SQLite file, for the index and for all else that is kept in one: its schema, transactions and errors."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from index.errors import StoreError, require_format
from index.private import make_private_folder, private_file_mode

OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""
_REMEDIES = {
    "SQLITE_FULL": "free some disk space and run the command again; all that was stored is safe",
    "SQLITE_IOERR": "check that the disk has room and works, and run the command again",
    "SQLITE_BUSY": "another process holds it; end that one and run the command again",
}
_OTHER_REMEDY = "check that you may write to it and its folder, or set COPYTRAIL_HOME"


@dataclass(frozen=True)
class Schema:
    """One kind of file: what messages call it, its format number, and how it is made and opened."""

    kind: str
    format: int
    tables: Sequence[str]
    if_damaged: str
    application_id: int = 0
    on_creation: Sequence[str] = ("PRAGMA journal_mode = WAL",)
    synchronous: str = "NORMAL"
    lock_wait: float = 5.0
    migrations: Mapping[int, Sequence[str | Callable[["Database"], None]]] = field(default_factory=dict)
    """For each earlier format, the statements and functions that make it the current one, in one transaction."""


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and copytrail needs {'.'.join(map(str, OLDEST_SQLITE))}"
            " or later: install copytrail with a Python that brings its own, such as conda-forge's"
        )


class Database:
    """A file that is made if it is missing. Each transaction has its own connection, so reads never wait for writes."""

    def __init__(self, path: Path, schema: Schema) -> None:
        require_recent_sqlite()
        self.path, self._schema = path, schema
        self._idle: deque[sqlite3.Connection] = deque()
        self._thread = threading.local()
        self._closed = False
        with self._explained():
            make_private_folder(path.parent)
            if not path.exists():  # SQLite gives its logs the mode of this file
                path.touch(private_file_mode(path.parent))
        try:
            with self._borrowed():
                self._prepare()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        with self._borrowed() as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield connection

    def query(self, statement: str, *values: Any, writing: bool = False) -> list[Any]:
        """Run one statement as a transaction of its own, and return its rows."""
        with self.transaction(writing=writing) as connection:
            return connection.execute(statement, values).fetchall()

    def execute(self, statement: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        """Run a statement in this thread's transaction."""
        connection: sqlite3.Connection = self._thread.connection
        return connection.execute(statement, values)

    def execute_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._thread.connection.executemany(statement, rows)

    def truncate_log(self) -> bool:
        """Empty the write-ahead log, which holds earlier copies of the pages. False if a reader prevents it."""
        with self._borrowed():
            return not self._pragma("wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Close the file. A connection that another thread is using is closed when that thread is done."""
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
        connection = sqlite3.connect(
            self.path, timeout=self._schema.lock_wait, isolation_level=None, check_same_thread=False
        )
        connection.execute(f"PRAGMA synchronous = {self._schema.synchronous}")
        connection.execute("PRAGMA secure_delete = ON")  # always, so that a text's older versions go too
        connection.execute("PRAGMA journal_size_limit = 67108864")
        connection.execute("PRAGMA cache_size = -32768")
        return connection

    def _prepare(self) -> None:
        if self._is_blank():
            # Switching to WAL does not wait for SQLite's own locks, so first comers need another.
            with FileLock(f"{self.path}.lock"):
                if self._is_blank():
                    self._create(self._schema)
        ours = self._pragma("application_id") == self._schema.application_id
        if ours and self._pragma("user_version") in self._schema.migrations:
            self._migrate()
        found = self._pragma("user_version") if ours else None
        require_format(found, self._schema.format, self._schema.kind, str(self.path))

    def _create(self, schema: Schema) -> None:
        marks = f"PRAGMA application_id = {schema.application_id}", f"PRAGMA user_version = {schema.format}"
        with self._thread.connection:
            for statement in (*schema.on_creation, "BEGIN IMMEDIATE", *schema.tables, *marks):
                self.execute(statement)

    def _migrate(self) -> None:
        with self._thread.connection:
            self.execute("BEGIN IMMEDIATE")
            found = self._pragma("user_version")  # another process may have come first
            if found in self._schema.migrations:
                for step in (*self._schema.migrations[found], f"PRAGMA user_version = {self._schema.format}"):
                    self.execute(step) if isinstance(step, str) else step(self)

    def _is_blank(self) -> bool:
        return self._pragma("schema_version") == 0

    def _pragma(self, name: str) -> int:
        return int(self.execute(f"PRAGMA {name}").fetchone()[0])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            is_damaged = code in ("SQLITE_CORRUPT", "SQLITE_NOTADB")
            remedy = self._schema.if_damaged if is_damaged else _REMEDIES.get(code, _OTHER_REMEDY)
            raise StoreError(f"the {self._schema.kind} {self.path} failed ({error}): {remedy}") from error
