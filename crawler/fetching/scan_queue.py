"""A job's scans, in one SQLite file: those that wait for OCR, and what came of those that were read.

Only addresses wait, and a file is downloaded again at its turn. A repository's scans would fill any disk long before
OCR had caught up with them.
"""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec

from detection.corpus.pages import CatalogueEntry
from detection.readers.ocr import tesseract
from index.sqlite.database import Database, Schema

FORMAT = 1
MOST_WAITING = 100_000
_SCHEMA = Schema(
    "queue of scans",
    FORMAT,
    (
        "CREATE TABLE waiting (url TEXT PRIMARY KEY, entry BLOB, tried REAL DEFAULT 0)",
        "CREATE INDEX turns ON waiting (tried)",
        "CREATE TABLE readings (url TEXT PRIMARY KEY, digest TEXT, version TEXT, fault TEXT)",
    ),
    if_damaged="delete the file, and the next pass will find the scans again",
)


class Reading(NamedTuple):
    """What OCR made of the file with that digest: the version of a text, or the reason why there is none."""

    digest: str
    version: str
    fault: str


class ScanQueue:
    def __init__(self, path: Path) -> None:
        self._file = Database(path, _SCHEMA)

    @cached_property
    def _models(self) -> list[str]:
        program = tesseract.find_program()
        return sorted(tesseract.models(program)) if program else []

    @property
    def has_ocr(self) -> bool:
        return bool(self._models)

    def digest(self, body: bytes, entry: CatalogueEntry | None) -> str:
        """Of all that decides what is stored. So a file is read again once another language's model is installed."""
        return hashlib.sha256(msgspec.json.encode([self._models, entry]) + body).hexdigest()

    def put(self, url: str, entry: CatalogueEntry | None) -> bool:
        """Returns False if the queue is full."""
        if self.renew(url, entry):
            return True
        statement = "REPLACE INTO waiting SELECT ?, ?, 0 WHERE (SELECT count(*) FROM waiting) < ? RETURNING 1"
        return bool(self._file.query(statement, url, msgspec.json.encode(entry), MOST_WAITING, writing=True))

    def renew(self, url: str, entry: CatalogueEntry | None) -> bool:
        """Whether the address waits. If so, it gets what the catalogue now says of it."""
        if not self._file.query("SELECT 1 FROM waiting WHERE url = ?", url):
            return False
        if entry:
            statement = "UPDATE waiting SET entry = ? WHERE url = ?"
            self._file.query(statement, msgspec.json.encode(entry), url, writing=True)
        return True

    def take(self, began: float) -> tuple[str, CatalogueEntry | None] | None:
        """The next that the run which `began` then has not tried. It waits on, behind the others, until `finish`.

        So a book that outlasts every run's time limit keeps no other scan from its turn.
        """
        rows = self._file.query(
            "UPDATE waiting SET tried = ?1"
            " WHERE url = (SELECT url FROM waiting WHERE tried < ?1 ORDER BY tried LIMIT 1) RETURNING url, entry",
            began,
            writing=True,
        )
        return (rows[0][0], msgspec.json.decode(rows[0][1], type=CatalogueEntry | None)) if rows else None

    def finish(self, url: str) -> None:
        self._file.query("DELETE FROM waiting WHERE url = ?", url, writing=True)

    def count(self) -> int:
        return int(self._file.query("SELECT count(*) FROM waiting")[0][0])

    def note(self, url: str, reading: Reading) -> None:
        self._file.query("REPLACE INTO readings VALUES (?, ?, ?, ?)", url, *reading, writing=True)

    def reading(self, url: str) -> Reading | None:
        rows = self._file.query("SELECT digest, version, fault FROM readings WHERE url = ?", url)
        return Reading(*rows[0]) if rows else None

    def close(self) -> None:
        self._file.close()
