"""The store interface on SQLite. Each call is one transaction."""

import json
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from index.errors import MissingIndexError, StoreError
from index.records import DocumentMetadata, Hashes, Hit, Outcome, Query, Record, StoredDocument, Visit
from index.sqlite import segments
from index.sqlite.database import Database, Schema
from index.sqlite.ranking import best_documents, score_parts
from index.sqlite.segments import Pairs, PostingSegments, join, split
from index.store import FORMAT, only_visited, reconcile

LABELS = (
    "CREATE TABLE labels (label TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (label, id)) WITHOUT ROWID",
    "CREATE INDEX labels_by_id ON labels (id)",
)
# `documents` is small and keyed by id. The bulky tables are keyed by rising numbers, so writing only appends to them.
TABLES = (
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, number INTEGER NOT NULL, version TEXT NOT NULL,"
    " analyser TEXT NOT NULL, first_part INTEGER NOT NULL, parts INTEGER NOT NULL)",
    "CREATE INDEX documents_by_analyser ON documents (analyser, number)",
    "CREATE TABLE listings (number INTEGER PRIMARY KEY, listing BLOB NOT NULL)",
    "CREATE TABLE texts (number INTEGER PRIMARY KEY, terms BLOB NOT NULL, layout TEXT NOT NULL, text BLOB NOT NULL,"
    " analysis BLOB NOT NULL)",
    "CREATE TABLE parts (part INTEGER PRIMARY KEY, id INTEGER NOT NULL)",
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, note BLOB NOT NULL)",
    # A part's number is never used again, for its postings stay in the segments until they are next compacted.
    "CREATE TABLE tally (next_part INTEGER NOT NULL, dead_parts INTEGER NOT NULL)",
    "INSERT INTO tally VALUES (0, 0)",
    *LABELS,
    *segments.TABLES,
)
SCHEMA = Schema(
    "index",
    FORMAT,
    TABLES,
    if_damaged="move it away and restore an export with `copytrail import`",
    application_id=int.from_bytes(b"cptr"),
    synchronous="FULL",
    lock_wait=300.0,  # the longest write, a removal from a large index, takes far less
    migrations={1: LABELS},
)
DEAD_SHARE = 0.25
"""Dead parts, as a share of live ones, at which all segments are compacted. Less saves space and costs time."""
QUERIES_AT_ONCE = 1000
"""Bounds the postings in memory."""
_AMONG = "IN (SELECT value FROM json_each(?))"
_TERM = np.dtype("<u4")


class SqliteStore:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.place = str(path)
        if not create and not path.exists():
            raise MissingIndexError(self.place)
        self._database = Database(path, SCHEMA)
        self._sql = self._database.execute
        self._postings = PostingSegments(self._database, "postings", self._live_postings)
        self._term_counts = PostingSegments(self._database, "term counts", _sum_counts)

    def write(self, records: Sequence[Record]) -> list[Outcome]:
        outcomes, rewritten = [], []
        with self._database.transaction(writing=True):
            olds = self._metadata([record.document.metadata.id for record in records])
            for record in records:
                old = olds.get(record.document.metadata.id)
                outcome, metadata = reconcile(old, record.document.metadata)
                outcomes.append(outcome)
                if only_visited(old, metadata):
                    self._update_metadata(metadata)
                else:
                    rewritten.append((metadata, record))
            self._put(rewritten)
        return outcomes

    def rederive(self, records: Sequence[Record]) -> None:
        with self._database.transaction(writing=True):
            olds = self._metadata([record.document.metadata.id for record in records])
            self._put(
                [
                    (replace(old, analyser=new.analyser), record)
                    for record in records
                    if (old := olds.get((new := record.document.metadata).id)) and old.version == new.version
                ]
            )

    def visit(self, metadata: DocumentMetadata, visit: Visit) -> None:
        with self._database.transaction(writing=True):
            current = self._metadata([metadata.id]).get(metadata.id)
            if current and current.version == metadata.version:
                self._update_metadata(replace(current, visit=visit))

    def remove(self, ids: Sequence[int]) -> None:
        with self._database.transaction(writing=True):
            self._delete(ids)
            self._sql(f"DELETE FROM notes WHERE id {_AMONG}", (json.dumps(list(ids)),))
            self._drop_dead_postings()
            self._term_counts.merge_all()

    def wipe(self) -> None:
        if not self._database.truncate_log():
            raise StoreError(
                f"the documents are out of the index, but another process is using {self.place}-wal, which may hold"
                " copies: they go when the last process closes the index"
            )

    def metadata(self, ids: Sequence[int]) -> dict[int, DocumentMetadata]:
        with self._database.transaction():
            return self._metadata(ids)

    def read(self, ids: Sequence[int]) -> dict[int, StoredDocument]:
        with self._database.transaction():
            rows = self._select("id, listing, layout, text, analysis", "listings NATURAL JOIN texts", ids)
        return {
            id_: StoredDocument(_unpack_metadata(metadata), zlib.decompress(text).decode(), layout, analysis)
            for id_, metadata, layout, text, analysis in rows
        }

    def versions(self, *, not_by: str | None = None) -> dict[int, str]:
        with self._database.transaction():
            return dict(self._sql("SELECT id, version FROM documents WHERE analyser IS NOT ?", (not_by,)))

    def labelled(self, label: str) -> list[int]:
        return [id_ for (id_,) in self._database.query("SELECT id FROM labels WHERE label = ? ORDER BY id", label)]

    def count(self) -> int:
        with self._database.transaction():
            return int(self._sql("SELECT count(*) FROM documents").fetchone()[0])

    def analysers(self) -> dict[str, int]:
        with self._database.transaction():
            return dict(self._sql("SELECT analyser, count(*) FROM documents GROUP BY analyser"))

    def size_in_bytes(self) -> int:
        size = 0
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                size += Path(self.place + suffix).stat().st_size
        return size

    def term_counts(self, terms: Hashes) -> NDArray[np.int64]:
        distinct, places = np.unique(terms, return_inverse=True)
        with self._database.transaction():
            found, changes = split(self._term_counts.find(distinct))
        return np.bincount(np.searchsorted(distinct, found), changes, len(distinct)).astype(np.int64)[places]

    def rank(self, queries: Sequence[Query], top: int, without: Collection[int] = ()) -> list[list[Hit]]:
        ranked: list[list[Hit]] = []
        for first in range(0, len(queries), QUERIES_AT_ONCE):
            batch = queries[first : first + QUERIES_AT_ONCE]
            with self._database.transaction():
                postings = self._postings.find(np.unique(np.concatenate([query.keys for query in batch])))
                for query in batch:
                    parts, scores = score_parts(query, postings)
                    owners = dict(self._sql(f"SELECT * FROM parts WHERE part {_AMONG}", (json.dumps(parts.tolist()),)))
                    owners = {part: id_ for part, id_ in owners.items() if id_ not in without}
                    ranked.append(best_documents([owners.get(part) for part in parts.tolist()], scores, top))
        return ranked

    def annotate(self, notes: Mapping[int, bytes]) -> None:
        with self._database.transaction(writing=True):
            self._database.execute_many("REPLACE INTO notes SELECT id, ?2 FROM documents WHERE id = ?1", notes.items())

    def notes(self) -> Iterator[tuple[int, bytes]]:
        with self._database.transaction():
            return iter(self._sql("SELECT id, note FROM notes").fetchall())

    def close(self) -> None:
        self._database.close()

    def _select(self, columns: str, tables: str, ids: Sequence[int]) -> list[Any]:
        query = f"SELECT {columns} FROM documents NATURAL JOIN {tables} WHERE id {_AMONG}"
        return self._sql(query, (json.dumps(list(ids)),)).fetchall()

    def _metadata(self, ids: Sequence[int]) -> dict[int, DocumentMetadata]:
        return {id_: _unpack_metadata(metadata) for id_, metadata in self._select("id, listing", "listings", ids)}

    def _update_metadata(self, metadata: DocumentMetadata) -> None:
        query = "UPDATE listings SET listing = ? WHERE number = (SELECT number FROM documents WHERE id = ?)"
        self._sql(query, (_pack_metadata(metadata), metadata.id))

    def _put(self, documents: Sequence[tuple[DocumentMetadata, Record]]) -> None:
        if not documents:
            return
        self._delete([metadata.id for metadata, _ in documents])
        next_part, dead_parts = self._sql("SELECT next_part, dead_parts FROM tally").fetchone()
        owners: list[int] = []  # the document of each new part
        for metadata, record in documents:
            stored, id_ = record.document, metadata.id
            number = self._sql("INSERT INTO listings (listing) VALUES (?)", (_pack_metadata(metadata),)).lastrowid
            terms, text = record.terms.astype(_TERM).tobytes(), zlib.compress(stored.text.encode(), 1)
            self._sql("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", (number, terms, stored.layout, text, stored.analysis))
            self._sql(
                "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)",
                (id_, number, metadata.version, metadata.analyser, next_part + len(owners), len(record.parts)),
            )
            for label in metadata.provenance.labels:
                self._sql("INSERT INTO labels VALUES (?, ?)", (label, id_))
            owners += [id_] * len(record.parts)
        self._database.execute_many("INSERT INTO parts VALUES (?, ?)", enumerate(owners, next_part))
        self._sql("UPDATE tally SET next_part = next_part + ?", (len(owners),))
        if parts := [part for _, record in documents for part in record.parts]:
            numbers = np.repeat(np.arange(len(parts)) + next_part, [len(part) for part in parts])
            self._postings.add(join(np.concatenate(parts), numbers))
        self._term_counts.add(join(np.concatenate([record.terms for _, record in documents]), 1))
        if dead_parts and dead_parts > DEAD_SHARE * self._sql("SELECT count(*) FROM parts").fetchone()[0]:
            self._drop_dead_postings()

    def _delete(self, ids: Sequence[int]) -> None:
        rows = self._select("id, number, first_part, parts, terms", "texts", ids)
        for id_, number, first_part, parts, _ in rows:
            self._sql("DELETE FROM documents WHERE id = ?", (id_,))
            self._sql("DELETE FROM labels WHERE id = ?", (id_,))
            self._sql("DELETE FROM listings WHERE number = ?", (number,))
            self._sql("DELETE FROM texts WHERE number = ?", (number,))
            self._sql("DELETE FROM parts WHERE part >= ? AND part < ?", (first_part, first_part + parts))
            self._sql("UPDATE tally SET dead_parts = dead_parts + ?", (parts,))
        if rows:
            self._term_counts.add(join(np.frombuffer(b"".join(row[-1] for row in rows), _TERM), -1))

    def _drop_dead_postings(self) -> None:
        self._postings.compact_each()
        self._sql("UPDATE tally SET dead_parts = 0")

    def _live_postings(self, postings: Pairs) -> Pairs:
        if not len(postings) or not self._sql("SELECT dead_parts FROM tally").fetchone()[0]:
            return postings
        parts = split(postings)[1]
        rows = self._sql("SELECT part FROM parts WHERE part BETWEEN ? AND ?", (int(parts.min()), int(parts.max())))
        return postings[np.isin(parts, [part for (part,) in rows])]


def _sum_counts(changes: Pairs) -> Pairs:
    """One pair for each term, and none where its changes cancel out."""
    if not len(changes):
        return changes
    terms, counts = split(changes)
    firsts = np.flatnonzero(np.append(True, terms[1:] != terms[:-1]))
    sums = np.add.reduceat(counts, firsts)
    return join(terms[firsts], sums).compress(sums != 0)


def _pack_metadata(metadata: DocumentMetadata) -> bytes:
    """Metadata as compressed JSON, because a page's links can outweigh its text."""
    return zlib.compress(msgspec.json.encode(metadata), 1)


def _unpack_metadata(data: bytes) -> DocumentMetadata:
    return msgspec.json.decode(zlib.decompress(data), type=DocumentMetadata)
