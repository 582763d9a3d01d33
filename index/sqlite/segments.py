"""A multimap from 32-bit hashes to 32-bit values, kept in SQLite as sorted segments.

A row for each pair would make every write touch a page for each key. Instead a write appends one sorted segment, and
segments of like size are merged. A merge that comes out too large is split by the hashes' leading bits, and from then
on each range merges by itself. So no merge is large, and a look-up visits a number of segments that grows only with the
logarithm of the whole. Such a structure is called an LSM-trie.

A segment is cut into buckets by the hashes' leading bits, a row each: finding a hash needs arithmetic, not a search.
A row leaves out those bits, and those that the segment's values do not need, which about halves a pair's eight bytes.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from index.pairs import Pairs, join, split
from index.ranges import distinct, is_among, spread
from index.records import Hashes
from index.sqlite.database import Database

RANGES = (
    "ALTER TABLE runs ADD first_hash INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE runs ADD range_bits INTEGER NOT NULL DEFAULT 32",
)
TABLES = (
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, size INTEGER NOT NULL,"
    " hash_bits INTEGER NOT NULL, value_bits INTEGER NOT NULL, least_value INTEGER NOT NULL)",
    "CREATE TABLE buckets (id INTEGER PRIMARY KEY, pairs BLOB NOT NULL)",  # id: segment << 32 | bucket
    *RANGES,
)
FAN_BITS = 2
FAN = 1 << FAN_BITS
"""So many segments of like size are merged, or one is split in so many. More makes writes cheaper, look-ups dearer."""
FULL_SEGMENT = 2**19
"""A segment this long is split, which bounds a merge's memory and the time for which it holds the write lock."""
MERGING_RATE = 16
"""The pairs that a write may merge for each of its own. All ranges fill at once, and must not all merge at once."""
BUCKET_PAIRS = 48
"""A bucket holds from this many pairs to twice as many. More makes writes cheaper and look-ups dearer."""
_LITTLE_ENDIAN = np.dtype("<u8")


class TooManyPairsError(Exception):
    pass


class Segment(NamedTuple):
    """One sorted segment. A stored pair is its hash's last `hash_bits`, then its value less `least_value`.

    Its range is the hashes that differ from `first_hash` only in their last `range_bits`.
    """

    id: int
    size: int
    hash_bits: int
    value_bits: int
    least_value: int
    first_hash: int
    range_bits: int

    @property
    def buckets(self) -> NDArray[np.int64]:
        return np.arange(1 << self.range_bits - self.hash_bits) + (self.first_hash >> self.hash_bits)

    @property
    def width(self) -> int:
        """Bytes in a stored pair."""
        return (self.hash_bits + self.value_bits + 7) // 8

    def shorten(self, pairs: Pairs) -> bytes:
        short = (pairs >> 32 & (1 << self.hash_bits) - 1) << self.value_bits
        short |= pairs.astype(np.uint32) - np.uint32(self.least_value % 2**32)
        return short.astype(_LITTLE_ENDIAN, copy=False).view(np.uint8).reshape(-1, 8)[:, : self.width].tobytes()

    def ordered(self, buckets: NDArray[np.int64], rows: bytes, lengths: NDArray[np.int64]) -> NDArray[np.uint64]:
        """The rows' pairs, each as its whole hash followed by its shortened value: so they are in the hashes' order."""
        overlapping = np.ndarray(len(rows) // self.width, _LITTLE_ENDIAN, rows + bytes(8), strides=self.width)
        bits = self.hash_bits + self.value_bits
        numbers: NDArray[np.uint64] = overlapping & (1 << bits) - 1
        numbers |= (buckets.astype(np.uint64) << bits).repeat(lengths // self.width)
        return numbers

    def whole(self, ordered: NDArray[np.uint64]) -> Pairs:
        pairs: Pairs = ordered >> np.uint64(self.value_bits)
        pairs <<= 32
        pairs |= (ordered.astype(np.uint32) & (1 << self.value_bits) - 1) + np.uint32(self.least_value % 2**32)
        return pairs


class PostingSegments:
    """The segments of one kind. `combine` may shorten the sorted pairs of a write or a merge.

    The caller holds the transaction.
    """

    def __init__(self, database: Database, kind: str, combine: Callable[[Pairs], Pairs] = lambda pairs: pairs) -> None:
        self._database = database
        self._kind = kind
        self._combine = combine

    def add(self, pairs: Pairs) -> None:
        self._write(self._combine(np.sort(pairs)))
        allowance = MERGING_RATE * len(pairs)
        while allowance > 0 and (due := self._due()):
            self._merge(due, due[0].first_hash, due[0].range_bits)
            allowance -= sum(segment.size for segment in due)

    def find(self, hashes: Hashes, most: int = 2**32, most_in_all: float = math.inf) -> Pairs:
        """The pairs of these sorted, distinct hashes, sorted. Of a hash with more than `most`, only the oldest.

        Raises `TooManyPairsError` as soon as there are more than `most_in_all`.
        """
        found, room = [np.empty(0, np.uint64)], np.full(len(hashes), most)
        for segment, places in self._covering(hashes):
            if len(places := places[room[places] > 0]):
                ordered = self._holding(segment, hashes[places])
                lowest = hashes[places].astype(np.uint64) << segment.value_bits
                starts = ordered.searchsorted(lowest)
                lengths = ordered.searchsorted(lowest | (1 << segment.value_bits) - 1, "right") - starts
                lengths = np.minimum(lengths, room[places])
                room[places] -= lengths
                found.append(segment.whole(ordered[spread(starts, lengths)[1]]))
                if (most_in_all := most_in_all - len(found[-1])) < 0:
                    raise TooManyPairsError
        pairs = np.concatenate(found)
        pairs.sort()
        return pairs

    def take(self, hashes: Hashes, values: NDArray[np.int64] | None = None) -> Pairs:
        """Erase and return the pairs that have one of these sorted, distinct hashes and, if given, sorted values.

        Only the buckets that hold them are written.
        """
        taken = [np.empty(0, np.uint64)]
        for segment, places in self._covering(hashes):
            if values is not None and (values - segment.least_value >> segment.value_bits).all():
                continue  # it can hold none of them
            its_hashes, its_values = split(pairs := segment.whole(self._holding(segment, hashes[places])))
            is_taken = is_among(its_hashes, hashes[places]) & (values is None or is_among(its_values, values))
            taken.append(pairs[is_taken])
            if len(taken[-1]) == segment.size:
                self._delete(segment)
            elif len(taken[-1]):
                changed = distinct(its_hashes[is_taken].astype(np.int64) >> segment.hash_bits)
                self._write_buckets(segment, changed, pairs[~is_taken])
                self._database.execute("UPDATE runs SET size = size - ? WHERE id = ?", (len(taken[-1]), segment.id))
        return np.concatenate(taken)

    def merge_all(self) -> None:
        self._merge(self._segments(), 0, 32)

    def keep_only(self, is_kept: NDArray[np.bool_]) -> None:
        """Pass over all segments, and erase the pairs whose value's place in `is_kept` is false."""
        for segment in self._segments():
            pairs = self._read(segment)
            if len(pairs := pairs[is_kept[split(pairs)[1]]]) < segment.size:
                self._delete(segment)
                self._write(pairs, segment.first_hash, segment.range_bits)

    def _segments(self) -> list[Segment]:
        """The oldest first."""
        query = f"SELECT {', '.join(Segment._fields)} FROM runs WHERE kind = ? ORDER BY range_bits, least_value"
        return [*map(Segment._make, self._database.execute(query, (self._kind,)))]

    def _covering(self, hashes: Hashes) -> Iterator[tuple[Segment, NDArray[np.int64]]]:
        """Each segment whose range has any of the hashes, with their places."""
        segments = self._segments()
        ranges = np.array([(one.first_hash, one.first_hash + (1 << one.range_bits)) for one in segments], np.int64)
        for segment, (first, stop) in zip(segments, hashes.searchsorted(ranges).tolist(), strict=True):
            if first < stop:
                yield segment, np.arange(first, stop)

    def _due(self) -> list[Segment]:
        """The segments to merge next. Wide ranges come first, since every look-up visits them."""
        tiers: dict[tuple[int, int, int], list[Segment]] = {}
        for segment in reversed(self._segments()):
            if segment.size < FULL_SEGMENT:
                place = segment.first_hash, segment.range_bits, segment.size.bit_length() // FAN_BITS
                (tier := tiers.setdefault(place, [])).append(segment)
                if len(tier) == FAN:
                    return tier
            elif segment.range_bits:  # an earlier release left it whole
                return [segment]
        return []

    def _merge(self, segments: Sequence[Segment], first_hash: int, range_bits: int) -> None:
        pairs = np.concatenate([np.empty(0, np.uint64), *map(self._read, segments)])
        pairs.sort()
        for segment in segments:
            self._delete(segment)
        self._write(self._combine(pairs), first_hash, range_bits)

    def _ordered(self, segment: Segment, buckets: NDArray[np.int64]) -> NDArray[np.uint64]:
        """The pairs of these rising buckets. SQLite joins the rows: to hand each over costs more than to read it."""
        data, lengths = self._database.execute(
            "SELECT CAST(group_concat(pairs, '') AS BLOB), json_group_array(length(pairs))"
            " FROM json_each(?) CROSS JOIN buckets ON buckets.id = value",
            (msgspec.json.encode((buckets | segment.id << 32).tolist()).decode(),),
        ).fetchone()
        return segment.ordered(buckets, data or b"", np.array(msgspec.json.decode(lengths)))

    def _holding(self, segment: Segment, hashes: Hashes) -> NDArray[np.uint64]:
        """All the pairs in these hashes' buckets, as `Segment.ordered` gives them."""
        return self._ordered(segment, distinct(hashes.astype(np.int64) >> segment.hash_bits))

    def _read(self, segment: Segment) -> Pairs:
        return segment.whole(self._ordered(segment, segment.buckets))

    def _delete(self, segment: Segment) -> None:
        self._database.execute("DELETE FROM runs WHERE id = ?", (segment.id,))
        self._database.execute("DELETE FROM buckets WHERE id >= ? AND id < ?", (segment.id << 32, segment.id + 1 << 32))

    def _write(self, pairs: Pairs, first_hash: int = 0, range_bits: int = 32) -> None:
        if len(pairs) >= FULL_SEGMENT and range_bits:
            firsts = first_hash + (np.arange(FAN) << range_bits - FAN_BITS)
            for first, part in zip(firsts, np.split(pairs, pairs.searchsorted(join(firsts[1:], 0))), strict=True):
                self._write(part, int(first), range_bits - FAN_BITS)
        elif len(pairs):
            values = pairs.astype(np.int32)
            least, most = int(values.min()), int(values.max())
            hash_bits = max(range_bits - max((len(pairs) // BUCKET_PAIRS).bit_length() - 1, 0), 0)
            shape = len(pairs), hash_bits, (most - least).bit_length(), least, first_hash, range_bits
            (id_,) = self._database.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id", (self._kind, *shape)
            ).fetchone()
            segment = Segment(id_, *shape)
            self._write_buckets(segment, segment.buckets, pairs)

    def _write_buckets(self, segment: Segment, buckets: NDArray[np.int64], pairs: Pairs) -> None:
        """Make each of the buckets hold its share of the sorted pairs."""
        starts = pairs.searchsorted(join(buckets << segment.hash_bits, 0)) * segment.width
        ends = pairs.searchsorted(join((buckets + 1 << segment.hash_bits) - 1, -1), "right") * segment.width
        rows = map(segment.shorten(pairs).__getitem__, map(slice, starts.tolist(), ends.tolist()))
        ids = (buckets | segment.id << 32).tolist()
        self._database.execute_many("REPLACE INTO buckets VALUES (?, ?)", zip(ids, rows, strict=True))
