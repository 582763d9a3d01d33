"""What a job knows of its repository, in one SQLite file: how far each list has got, and what became of each record."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from crawler.oai.protocol import OaiRecord
from index.sqlite.database import Database, Schema

FORMAT = 2
_SCHEMA = Schema(
    "harvest",
    FORMAT,
    (
        "CREATE TABLE lists (name TEXT PRIMARY KEY, since TEXT, began TEXT, token TEXT)",
        # `due` is when to fetch it: 0 at once, and NULL only if it changes. `urls` are its texts in the index.
        "CREATE TABLE records (identifier TEXT PRIMARY KEY, record BLOB, due REAL, urls TEXT DEFAULT '[]', list TEXT)",
        "CREATE INDEX due_records ON records (due)",
    ),
    if_damaged="delete the file to harvest the repository from the start",
    # Format 1 took some records for done with a file missing or wrong, so all are listed and visited again.
    migrations={1: ("DELETE FROM lists", "UPDATE records SET due = 0")},
)


class ListPlace(NamedTuple):
    """How far the list of one set has been read."""

    since: str = ""
    """The day from which changes are wanted. Empty until a list has been read to its end."""
    began: str = ""
    token: str = ""
    """The day on which the list under way was begun, and what asks for its next part."""


class DueRecord(NamedTuple):
    record: OaiRecord
    urls: list[str]


class HarvestStore:
    """`lists` are those that the job now asks for. Records of any other are kept, and are not fetched."""

    def __init__(self, path: Path, lists: Sequence[str]) -> None:
        self._file = Database(path, _SCHEMA)
        self._lists = msgspec.json.encode(lists).decode()

    def place(self, name: str) -> ListPlace:
        rows = self._file.query("SELECT since, began, token FROM lists WHERE name = ?", name)
        return ListPlace(*rows[0]) if rows else ListPlace()

    def advance(self, name: str, place: ListPlace, records: Sequence[OaiRecord]) -> None:
        """Note a part of a list. A record that is new, or differs from the one that is known, becomes due."""
        with self._file.transaction(writing=True) as database:
            database.executemany(
                "INSERT INTO records (identifier, record, due, list) VALUES (?1, ?2, 0, ?3)"
                " ON CONFLICT DO UPDATE SET due = iif(record = ?2, due, 0), record = ?2, list = ?3",
                [(record.identifier, msgspec.json.encode(record), name) for record in records],
            )
            database.execute("REPLACE INTO lists VALUES (?, ?, ?, ?)", (name, *place))

    def due(self, by: float, most: int) -> list[DueRecord]:
        rows = self._select("record, urls", "due <= ?2 ORDER BY due LIMIT ?3", by, most)
        return [DueRecord(msgspec.json.decode(one, type=OaiRecord), msgspec.json.decode(urls)) for one, urls in rows]

    def count_due(self) -> int:
        return int(self._select("count(*)", "due <= ?2", time.time())[0][0])

    def settle(self, record: OaiRecord, urls: Sequence[str], due: float | None) -> None:
        """Note what became of a record. If it has changed meanwhile, it stays due."""
        self._file.query(
            "UPDATE records SET urls = ?, due = iif(record = ?, ?, due) WHERE identifier = ?",
            *(msgspec.json.encode(urls).decode(), msgspec.json.encode(record), due, record.identifier),
            writing=True,
        )

    def is_anothers(self, url: str, record: OaiRecord) -> bool:
        """Whether a different record has that text."""
        query = "SELECT 1 FROM records, json_each(urls) WHERE value = ? AND identifier != ? LIMIT 1"
        return bool(self._file.query(query, url, record.identifier))

    def count_current(self) -> int:
        """The stored texts whose records have not changed."""
        return int(self._select("total(json_array_length(urls))", "due IS NULL")[0][0])

    def some_stored(self, most: int) -> list[str]:
        rows = self._select("json_extract(urls, '$[0]')", "urls != '[]' ORDER BY random() LIMIT ?2", most)
        return [url for (url,) in rows]

    def fetch_all_again(self) -> None:
        self._file.query("UPDATE records SET due = 0, urls = '[]'", writing=True)

    def close(self) -> None:
        self._file.close()

    def _select(self, columns: str, condition: str, *values: object) -> list[Any]:
        wanted = "list IN (SELECT value FROM json_each(?1))"
        return self._file.query(f"SELECT {columns} FROM records WHERE {wanted} AND {condition}", self._lists, *values)
