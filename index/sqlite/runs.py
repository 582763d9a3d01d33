"""A multimap from 32-bit hashes to 32-bit values, kept in SQLite as sorted runs.

A row for each pair would make every write touch a page for each key. Instead a write appends one sorted run, and
runs of like size are merged, so that a pair is rewritten only a few times and a look-up visits only a few runs.
A run is cut into buckets by the hashes' leading bits, a row each: finding a hash needs arithmetic, not a search.
"""

import json
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from index.records import Hashes
from index.sqlite.database import Database

Pairs = NDArray[np.uint64]
"""`hash << 32 | value`."""

SCHEMA = (
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, size INTEGER NOT NULL)",
    "CREATE TABLE buckets (id INTEGER PRIMARY KEY, pairs BLOB NOT NULL)",  # id: run << 32 | bucket
)
FAN_IN = 8
"""How many runs of like size are merged. More makes writes cheaper and look-ups dearer."""
FULL_RUN = 2_000_000
"""Runs this long are left alone, which bounds a merge's memory and the time for which it holds the write lock."""
BUCKET_PAIRS = 64
"""A bucket holds from this many pairs to twice as many. More makes writes cheaper and look-ups dearer."""
_LITTLE_ENDIAN = np.dtype("<u8")


def join(hashes: ArrayLike, values: ArrayLike) -> Pairs:
    """A negative value wraps round, and `split` restores it."""
    return np.asarray(hashes).astype(np.uint64) << np.uint64(32) | np.asarray(values).astype(np.uint32)


def split(pairs: Pairs) -> tuple[Hashes, NDArray[np.int32]]:
    return (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.int32)


def spread(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The ranges `start..start + length`, end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


class Runs:
    """The runs of one kind. `tidy` takes sorted pairs and drops or combines those that a merge need not keep.

    The caller holds the transaction.
    """

    def __init__(self, database: Database, kind: str, tidy: Callable[[Pairs], Pairs]) -> None:
        self._database = database
        self._kind = kind
        self._tidy = tidy

    def add(self, pairs: Pairs) -> None:
        self._write(self._tidy(np.sort(pairs)))
        while crowded := self._crowded_tier():
            self._merge(crowded)

    def find(self, hashes: Hashes) -> Pairs:
        """All pairs of these sorted, distinct hashes, sorted."""
        found = [np.empty(0, np.uint64)]
        for run, size in self._sizes():
            buckets = np.unique(hashes.astype(np.int64) >> _shift(size)) | run << 32
            pairs = self._pairs("id IN (SELECT value FROM json_each(?))", json.dumps(buckets.tolist()))
            starts = np.searchsorted(pairs, join(hashes, 0))
            ends = np.searchsorted(pairs, join(hashes, -1), side="right")
            found.append(pairs[spread(starts, ends - starts)])
        return np.sort(np.concatenate(found))

    def merge_all(self) -> None:
        self._merge([run for run, _ in self._sizes()])

    def tidy_each(self) -> None:
        """Rewrite the runs that hold anything to drop."""
        for run, size in self._sizes():
            pairs = self._tidy(self._read(run))
            if len(pairs) < size:
                self._delete(run)
                self._write(pairs)

    def _sizes(self) -> list[tuple[int, int]]:
        return self._database.execute("SELECT id, size FROM runs WHERE kind = ?", (self._kind,)).fetchall()

    def _crowded_tier(self) -> list[int]:
        tiers: dict[int, list[int]] = {}
        for run, size in self._sizes():
            if size < FULL_RUN:
                tiers.setdefault(size.bit_length() // (FAN_IN.bit_length() - 1), []).append(run)
        return next((runs for runs in tiers.values() if len(runs) >= FAN_IN), [])

    def _merge(self, runs: Sequence[int]) -> None:
        pairs = np.concatenate([np.empty(0, np.uint64), *map(self._read, runs)])
        pairs.sort()
        for run in runs:
            self._delete(run)
        self._write(self._tidy(pairs))

    def _pairs(self, condition: str, *values: object) -> Pairs:
        rows = self._database.execute(f"SELECT pairs FROM buckets WHERE {condition} ORDER BY id", values)
        return np.frombuffer(b"".join([pairs for (pairs,) in rows]), _LITTLE_ENDIAN)

    def _read(self, run: int) -> Pairs:
        return self._pairs("id >= ? AND id < ?", run << 32, run + 1 << 32)

    def _delete(self, run: int) -> None:
        self._database.execute("DELETE FROM runs WHERE id = ?", (run,))
        self._database.execute("DELETE FROM buckets WHERE id >= ? AND id < ?", (run << 32, run + 1 << 32))

    def _write(self, pairs: Pairs) -> None:
        if not len(pairs):
            return
        (run,) = self._database.execute(
            "INSERT INTO runs (kind, size) VALUES (?, ?) RETURNING id", (self._kind, len(pairs))
        ).fetchone()
        shift = _shift(len(pairs))
        firsts = join(np.arange(1 << 32 - shift) << shift, 0)  # the lowest pair that each bucket can hold
        edges = (np.append(np.searchsorted(pairs, firsts), len(pairs)) * pairs.itemsize).tolist()
        data = pairs.astype(_LITTLE_ENDIAN, copy=False).tobytes()
        self._database.execute_many(
            "INSERT INTO buckets VALUES (?, ?)",
            ((run << 32 | bucket, data[edges[bucket] : edges[bucket + 1]]) for bucket in range(len(firsts))),
        )


def _shift(size: int) -> int:
    """How many of a hash's last bits play no part in choosing its bucket."""
    return 32 - max((size // BUCKET_PAIRS).bit_length() - 1, 0)
