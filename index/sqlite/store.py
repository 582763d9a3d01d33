"""The store interface on SQLite. Each call is one transaction."""

import json
import math
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from index.batching import batched
from index.errors import MissingIndexError, StoreError
from index.pairs import Pairs, join, numbered, split
from index.ranges import distinct, firsts_of_runs, spread
from index.ranking import rank
from index.records import (
    MOST_STEPS,
    DocumentMetadata,
    Hashes,
    Hit,
    Outcome,
    Query,
    Record,
    StoredDocument,
    Visit,
    trail,
)
from index.sqlite.database import Database
from index.sqlite.schema import SCHEMA, file_under_names, pack_metadata, unpack_metadata
from index.sqlite.segments import PostingSegments, TooManyPairsError
from index.store import only_visited, reconcile

DEAD_SHARE = 0.25
"""Dead parts, as a share of live ones, at which all segments are compacted. Less saves space and costs time."""
MOST_HOLDERS = 10_000
"""A key counts for so many parts, the oldest. So a passage that more of them hold is still found, in those."""
QUERIES_AT_ONCE, MOST_POSTINGS = 8000, 12_000_000
"""Queries that are looked up together share their reads. If they have more postings than this, which bounds the
memory, fewer are taken at once."""
ROWS_AT_ONCE = 500
"""Documents in one read of a pass over the index."""
ERASED_AT_ONCE = 5000
"""Documents whose keys a removal holds in memory."""
_AMONG = "IN (SELECT value FROM json_each(?))"
_HASH = np.dtype("<u4")


class SqliteStore:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.place = str(path)
        if not create and not path.exists():
            raise MissingIndexError(self.place)
        self._database = Database(path, SCHEMA)
        self._sql = self._database.execute
        self._postings = PostingSegments(self._database, "postings")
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
            is_erased = True
            for some in batched(ids, ERASED_AT_ONCE):
                self._delete(some)
                self._sql(f"DELETE FROM notes WHERE id {_AMONG}", (json.dumps(some),))
                is_erased = is_erased and self._erase_dead(some)
            if not is_erased:
                self._compact()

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
            id_: StoredDocument(unpack_metadata(metadata), zlib.decompress(text).decode(), layout, analysis)
            for id_, metadata, layout, text, analysis in rows
        }

    def versions(self, *, not_by: str | None = None) -> Iterator[tuple[int, str]]:
        return self._scan("SELECT id, version FROM documents WHERE analyser IS NOT ?", not_by)

    def below(self, address: str) -> list[int]:
        query = "SELECT id FROM documents WHERE trail BETWEEN ? AND ?"
        lowest = trail(address)
        return sorted(id_ for (id_,) in self._database.query(query, lowest, lowest + b"\xff" * 3 * MOST_STEPS))

    def labelled(self, label: str) -> list[int]:
        return [id_ for (id_,) in self._database.query("SELECT id FROM labels WHERE label = ? ORDER BY id", label)]

    def named(self, words: Sequence[str]) -> list[int]:
        wanted = [word.encode() for word in words]
        with self._database.transaction():
            rows = self._sql("SELECT number, names FROM names WHERE instr(names, ?)", (max(wanted, key=len),))
            numbers = [number for number, names in rows if all(word in names for word in wanted)]
            found = self._sql(f"SELECT id FROM documents WHERE number {_AMONG} ORDER BY id", (json.dumps(numbers),))
            return [id_ for (id_,) in found]

    def count(self) -> int:
        return sum(self.analysers().values())

    def analysers(self) -> dict[str, int]:
        return dict(self._database.query("SELECT analyser, documents FROM analysers WHERE documents"))

    def size_in_bytes(self) -> int:
        size = 0
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                size += Path(self.place + suffix).stat().st_size
        return size

    def term_counts(self, terms: Hashes) -> NDArray[np.int64]:
        asked, places = np.unique(terms, return_inverse=True)
        with self._database.transaction():
            found, changes = split(self._term_counts.find(asked))
        return np.bincount(np.searchsorted(asked, found), changes, len(asked)).astype(np.int64)[places]

    def rank(self, queries: Sequence[Query], top: int, without: Collection[int] = ()) -> list[list[Hit]]:
        def owners(parts: list[int]) -> dict[int, int]:
            rows = self._sql(f"SELECT part, id FROM parts WHERE part {_AMONG}", (json.dumps(parts),))
            return {part: id_ for part, id_ in rows if id_ not in without}

        ranked: list[list[Hit]] = []
        at_once = QUERIES_AT_ONCE
        while batch := queries[len(ranked) : len(ranked) + at_once]:
            keys, most_in_all = _distinct(query.keys for query in batch), MOST_POSTINGS if batch[1:] else math.inf
            try:
                with self._database.transaction():
                    ranked += rank(batch, self._postings.find(keys, MOST_HOLDERS, most_in_all), owners, top)
            except TooManyPairsError:
                at_once = max(len(batch) // 4, 1)
        return ranked

    def annotate(self, notes: Mapping[int, bytes]) -> None:
        with self._database.transaction(writing=True):
            self._database.execute_many("REPLACE INTO notes SELECT id, ?2 FROM documents WHERE id = ?1", notes.items())

    def notes(self) -> Iterator[tuple[int, bytes]]:
        return self._scan("SELECT id, note FROM notes WHERE true")

    def close(self) -> None:
        self._database.close()

    def _scan(self, query: str, *values: object) -> Iterator[Any]:
        """The rows of a query that begins with the id and ends in a condition. No transaction spans the pass."""
        last = -1
        while rows := self._database.query(f"{query} AND id > ? ORDER BY id LIMIT ?", *values, last, ROWS_AT_ONCE):
            yield from rows
            last = rows[-1][0]

    def _select(self, columns: str, tables: str, ids: Sequence[int]) -> list[Any]:
        query = f"SELECT {columns} FROM documents NATURAL JOIN {tables} WHERE id {_AMONG}"
        return self._sql(query, (json.dumps(list(ids)),)).fetchall()

    def _metadata(self, ids: Sequence[int]) -> dict[int, DocumentMetadata]:
        return {id_: unpack_metadata(metadata) for id_, metadata in self._select("id, listing", "listings", ids)}

    def _update_metadata(self, metadata: DocumentMetadata) -> None:
        query = "UPDATE listings SET listing = ? WHERE number = (SELECT number FROM documents WHERE id = ?)"
        self._sql(query, (pack_metadata(metadata), metadata.id))

    def _put(self, documents: Sequence[tuple[DocumentMetadata, Record]]) -> None:
        if not documents:
            return
        self._delete([metadata.id for metadata, _ in documents])
        (next_part,) = self._sql("SELECT next_part FROM tally").fetchone()
        owners: list[int] = []  # the document of each new part
        for metadata, record in documents:
            stored, id_ = record.document, metadata.id
            number = file_under_names(self._database, metadata)
            self._sql("INSERT INTO listings VALUES (?, ?)", (number, pack_metadata(metadata)))
            terms, keys = (hashes.astype(_HASH).tobytes() for hashes in (record.terms, _distinct(record.parts)))
            content = stored.layout, zlib.compress(stored.text.encode(), 1), stored.analysis
            self._sql("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?)", (number, terms, *content, keys))
            its_parts = next_part + len(owners), len(record.parts)
            self._sql(
                "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)",
                (id_, number, metadata.version, metadata.analyser, *its_parts, trail(metadata.url)),
            )
            owners += [id_] * len(record.parts)
        self._database.execute_many("INSERT INTO parts VALUES (?, ?)", enumerate(owners, next_part))
        self._sql("UPDATE tally SET next_part = next_part + ?1, live_parts = live_parts + ?1", (len(owners),))
        if parts := [part for _, record in documents for part in record.parts]:
            self._postings.add(numbered(parts, next_part))
        self._term_counts.add(join(np.concatenate([record.terms for _, record in documents]), 1))
        if self._sql("SELECT dead_parts > ? * live_parts FROM tally", (DEAD_SHARE,)).fetchone()[0]:
            self._compact()

    def _delete(self, ids: Sequence[int]) -> None:
        rows = self._select("number, id, first_part, parts, keys, terms", "texts", ids)
        for number, id_, first_part, parts, keys, terms in rows:
            self._sql("DELETE FROM documents WHERE id = ?", (id_,))
            self._sql("DELETE FROM labels WHERE id = ?", (id_,))
            for table in ("listings", "texts"):
                self._sql(f"DELETE FROM {table} WHERE number = ?", (number,))
            self._sql("UPDATE names SET names = zeroblob(length(names)) WHERE number = ?", (number,))
            self._sql("DELETE FROM parts WHERE part >= ? AND part < ?", (first_part, first_part + parts))
            self._sql("INSERT INTO dead VALUES (?, ?, ?, ?, ?)", (id_, first_part, parts, keys, terms))
            self._sql("UPDATE tally SET dead_parts = dead_parts + ?1, live_parts = live_parts - ?1", (parts,))
        if rows:
            self._term_counts.add(join(np.frombuffer(b"".join(row[-1] for row in rows), _HASH), -1))

    def _erase_dead(self, ids: list[int]) -> bool:
        """Erase from the segments all that these documents' versions left there. False if their keys are not known."""
        query = f"DELETE FROM dead WHERE id {_AMONG} RETURNING first_part, parts, keys, terms"
        if not (rows := self._sql(query, (json.dumps(ids),)).fetchall()):
            return True
        firsts, lengths, keys, terms = zip(*rows, strict=True)
        if None in keys:
            return False
        parts = np.sort(spread(np.array(firsts), np.array(lengths))[1])
        self._postings.take(_distinct(np.frombuffer(some, _HASH) for some in keys), parts)
        # Adding sums the changes of each term, so one that no other document holds leaves nothing.
        self._term_counts.add(self._term_counts.take(_distinct(np.frombuffer(some, _HASH) for some in terms)))
        self._sql("UPDATE tally SET dead_parts = dead_parts - ?", (len(parts),))
        return True

    def _compact(self) -> None:
        """Erase what all dead versions left, in one pass over the segments."""
        is_live = np.zeros(self._sql("SELECT next_part FROM tally").fetchone()[0], np.bool_)
        is_live[np.fromiter((part for (part,) in self._sql("SELECT part FROM parts")), np.int64)] = True
        self._postings.keep_only(is_live)
        self._term_counts.merge_all()
        names = self._sql("SELECT number, names FROM names NATURAL JOIN listings ORDER BY number").fetchall()
        self._sql("DELETE FROM names")
        self._database.execute_many("INSERT INTO names VALUES (?, ?)", names)
        self._sql("DELETE FROM dead")
        self._sql("UPDATE tally SET dead_parts = 0")


def _distinct(some: Iterable[Hashes]) -> Hashes:
    return distinct(np.concatenate([np.empty(0, np.uint32), *some]))


def _sum_counts(changes: Pairs) -> Pairs:
    """One pair for each term, and none where its changes cancel out."""
    if not len(changes):
        return changes
    terms, counts = split(changes)
    firsts = np.flatnonzero(firsts_of_runs(terms))
    sums = np.add.reduceat(counts, firsts)
    return join(terms[firsts], sums).compress(sums != 0)
