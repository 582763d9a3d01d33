"""A multimap from 32-bit hashes to 32-bit values, kept in SQLite as sorted segments.

A row for each pair would make every write touch a page for each key. Instead a write appends one sorted segment, and
segments of like size are merged, so that a pair is rewritten only a few times and a look-up visits only a few segments.
A segment is cut into buckets by the hashes' leading bits, a row each: finding a hash needs arithmetic, not a search.
A row leaves out those bits, and those that the segment's values do not need, which about halves a pair's eight bytes.
"""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from index.records import Hashes
from index.sqlite.database import Database

Pairs = NDArray[np.uint64]
"""`hash << 32 | value`."""

TABLES = (
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, size INTEGER NOT NULL,"
    " hash_bits INTEGER NOT NULL, value_bits INTEGER NOT NULL, least_value INTEGER NOT NULL)",
    "CREATE TABLE buckets (id INTEGER PRIMARY KEY, pairs BLOB NOT NULL)",  # id: segment << 32 | bucket
)
FAN_IN = 8
"""How many segments of like size are merged. More makes writes cheaper and look-ups dearer."""
FULL_SEGMENT = 2_000_000
"""Segments this long are left alone, which bounds a merge's memory and the time for which it holds the write lock."""
BUCKET_PAIRS = 64
"""A bucket holds from this many pairs to twice as many. More makes writes cheaper and look-ups dearer."""
_LITTLE_ENDIAN = np.dtype("<u8")


def join(hashes: ArrayLike, values: ArrayLike) -> Pairs:
    """Hashes and values as pairs. A negative value wraps round, and `split` restores it."""
    pairs: Pairs = np.asarray(hashes).astype(np.uint64) << np.uint64(32) | np.asarray(values).astype(np.uint32)
    return pairs


def split(pairs: Pairs) -> tuple[Hashes, NDArray[np.int32]]:
    return (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.int32)


def spread(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """The ranges `start..start + length`, end to end."""
    return np.asarray(np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum()))


class Segment(NamedTuple):
    """One sorted segment. A stored pair is its hash's last `hash_bits`, then its value less `least_value`."""

    id: int
    size: int
    hash_bits: int
    value_bits: int
    least_value: int

    @property
    def width(self) -> int:
        """Bytes in a stored pair."""
        return (self.hash_bits + self.value_bits + 7) // 8

    def shorten(self, pairs: Pairs) -> bytes:
        short = (pairs >> 32 & (1 << self.hash_bits) - 1) << self.value_bits
        short |= pairs.astype(np.uint32) - np.uint32(self.least_value % 2**32)
        return short.astype(_LITTLE_ENDIAN, copy=False).view(np.uint8).reshape(-1, 8)[:, : self.width].tobytes()

    def ordered(self, buckets: NDArray[np.int64], rows: Sequence[bytes]) -> NDArray[np.uint64]:
        """The rows' pairs, each as its whole hash followed by its shortened value: so they are in the hashes' order."""
        data = b"".join([*rows, bytes(8)])
        overlapping = np.ndarray((len(data) - 8) // self.width, _LITTLE_ENDIAN, data, strides=self.width)
        bits = self.hash_bits + self.value_bits
        numbers: NDArray[np.uint64] = overlapping & (1 << bits) - 1
        numbers |= np.repeat(
            buckets.astype(np.uint64) << bits, np.fromiter(map(len, rows), np.int64, len(rows)) // self.width
        )
        return numbers

    def whole(self, ordered: NDArray[np.uint64]) -> Pairs:
        values = (ordered & (1 << self.value_bits) - 1).astype(np.int64) + self.least_value
        return join(ordered >> self.value_bits, values)


class PostingSegments:
    """The segments of one kind. `compact` drops or combines the sorted pairs that a merge need not keep.

    The caller holds the transaction.
    """

    def __init__(self, database: Database, kind: str, compact: Callable[[Pairs], Pairs]) -> None:
        self._database = database
        self._kind = kind
        self._compact = compact

    def add(self, pairs: Pairs) -> None:
        self._write(self._compact(np.sort(pairs)))
        while crowded := self._crowded_tier():
            self._merge(crowded)

    def find(self, hashes: Hashes) -> Pairs:
        """All pairs of these sorted, distinct hashes, sorted."""
        found = [np.empty(0, np.uint64)]
        for segment in self._segments():
            buckets = np.unique(hashes.astype(np.int64) >> segment.hash_bits)
            rows = self._rows(
                "id IN (SELECT value FROM json_each(?))", json.dumps((buckets | segment.id << 32).tolist())
            )
            ordered, lowest = segment.ordered(buckets, rows), hashes.astype(np.uint64) << segment.value_bits
            starts = np.searchsorted(ordered, lowest)
            ends = np.searchsorted(ordered, lowest | (1 << segment.value_bits) - 1, side="right")
            found.append(segment.whole(ordered[spread(starts, ends - starts)]))
        return np.sort(np.concatenate(found))

    def merge_all(self) -> None:
        self._merge(self._segments())

    def compact_each(self) -> None:
        """Rewrite the segments that hold anything to drop."""
        for segment in self._segments():
            pairs = self._compact(self._read(segment))
            if len(pairs) < segment.size:
                self._delete(segment)
                self._write(pairs)

    def _segments(self) -> list[Segment]:
        query = f"SELECT {', '.join(Segment._fields)} FROM runs WHERE kind = ?"
        return [*map(Segment._make, self._database.execute(query, (self._kind,)))]

    def _crowded_tier(self) -> list[Segment]:
        tiers: dict[int, list[Segment]] = {}
        for segment in self._segments():
            if segment.size < FULL_SEGMENT:
                tiers.setdefault(segment.size.bit_length() // (FAN_IN.bit_length() - 1), []).append(segment)
        return next((segments for segments in tiers.values() if len(segments) >= FAN_IN), [])

    def _merge(self, segments: Sequence[Segment]) -> None:
        pairs = np.concatenate([np.empty(0, np.uint64), *map(self._read, segments)])
        pairs.sort()
        for segment in segments:
            self._delete(segment)
        self._write(self._compact(pairs))

    def _rows(self, condition: str, *values: object) -> list[bytes]:
        rows = self._database.execute(f"SELECT pairs FROM buckets WHERE {condition} ORDER BY id", values)
        return [pairs for (pairs,) in rows]

    def _read(self, segment: Segment) -> Pairs:
        rows = self._rows("id >= ? AND id < ?", segment.id << 32, segment.id + 1 << 32)
        return segment.whole(segment.ordered(np.arange(len(rows)), rows))

    def _delete(self, segment: Segment) -> None:
        self._database.execute("DELETE FROM runs WHERE id = ?", (segment.id,))
        self._database.execute("DELETE FROM buckets WHERE id >= ? AND id < ?", (segment.id << 32, segment.id + 1 << 32))

    def _write(self, pairs: Pairs) -> None:
        if not len(pairs):
            return
        values = pairs.astype(np.int32)
        least, most = int(values.min()), int(values.max())
        bucket_bits = max((len(pairs) // BUCKET_PAIRS).bit_length() - 1, 0)
        shape = len(pairs), 32 - bucket_bits, (most - least).bit_length(), least
        (id_,) = self._database.execute(
            "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", (self._kind, *shape)
        ).fetchone()
        segment = Segment(id_, *shape)
        firsts = join(np.arange(1 << bucket_bits) << segment.hash_bits, 0)  # the lowest pair that each bucket can hold
        edges = (np.append(np.searchsorted(pairs, firsts), len(pairs)) * segment.width).tolist()
        data = segment.shorten(pairs)
        self._database.execute_many(
            "INSERT INTO buckets VALUES (?, ?)",
            ((id_ << 32 | bucket, data[edges[bucket] : edges[bucket + 1]]) for bucket in range(len(firsts))),
        )
