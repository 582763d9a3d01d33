"""The frontier that several workers share: a scrapy-redis queue, and a hash of the open entries beside it.

The queue forgets a request the moment it is taken, so by itself it loses whatever a killed worker held. The hash
keeps each entry until it is finished. A worker that holds or may add entries is subscribed to the job's `busy` channel,
and Redis drops the subscription with the connection. An empty queue, no subscriber and open entries therefore mean
that their holder has gone, and whoever sees that queues them again.
"""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from typing import Any
from urllib.parse import urlsplit

from redis import RedisError
from scrapy import Request, Spider
from scrapy_redis.connection import get_redis
from scrapy_redis.defaults import REDIS_PARAMS
from scrapy_redis.queue import PriorityQueue

from crawler.crawls.frontier import FrontierEntry, FrontierError, RoundRobin
from detection.errors import UsageError

FORMAT = 1
SETTING = "COPYTRAIL_REDIS_URL"

# KEYS: met, open. ARGV: address, depth, entry, and so on. Returns the numbers, from 0, of the entries that it opened.
_OPEN = """
local opened = {}
for i = 1, #ARGV, 3 do
    local met = redis.call('HGET', KEYS[1], ARGV[i])
    if not met or tonumber(ARGV[i + 1]) < tonumber(met) then
        redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1])
        redis.call('HSET', KEYS[2], ARGV[i], ARGV[i + 2])
        opened[#opened + 1] = (i - 1) / 3
    end
end
return opened"""
# KEYS: open. ARGV: address, entry. A shallower entry to the same address may have taken its place.
_CLOSE = "if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end"
# KEYS: open, then all that a pass leaves.
_END = "if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('UNLINK', unpack(KEYS)) end"


class _Queue(PriorityQueue):  # type: ignore[misc]
    """A scrapy-redis queue of JSON entries. Its default, pickled requests, would run whatever was written to Redis."""

    def _encode_request(self, request: Request) -> str:
        return _packed(request.meta["lead"])

    def _decode_request(self, encoded_request: bytes) -> FrontierEntry:
        return FrontierEntry(*json.loads(encoded_request))


class SharedFrontier:
    """A `Frontier` in Redis."""

    def __init__(self, address: str, job: str, reach: str) -> None:
        try:
            self._server = get_redis(url=address, **REDIS_PARAMS)
            self._server.connection_pool.make_connection()  # not connected yet, but its options are checked
        except (ValueError, TypeError):
            raise UsageError(f"{SETTING} must be an address such as redis://:PASSWORD@HOST:6379/0") from None
        parts = urlsplit(address)
        self._place = parts.netloc.rpartition("@")[2] or parts.path
        # Channels, unlike keys, are common to all of a server's databases.
        database = self._server.connection_pool.connection_kwargs.get("db", 0)
        self._channel = f"copytrail:{FORMAT}:{job}:busy:{database}"
        self._open, self._met, self._topics, self._queued, self._reach = (
            f"copytrail:{FORMAT}:{job}:{name}" for name in ("open", "met", "topics", "queue", "reach")
        )
        self._pass_keys = (self._open, self._met, self._topics, self._queued)
        self._spider = Spider(job)
        self._round_robin = RoundRobin()
        self._guard = threading.Lock()
        self._subscription: Any = None
        with self._talking():
            if (theirs := self._server.get(self._reach)) not in (None, reach.encode()):
                if self._anyone_busy():
                    raise FrontierError(
                        f"the job {job} is running with {theirs.decode()}; give every worker the same arguments"
                        " and the same COPYTRAIL_INDEX"
                    )
                self._server.unlink(*self._pass_keys)
            self._server.set(self._reach, reach)
            self._get_busy()
            self.resumed = bool(self._server.exists(self._met))

    def add(self, entries: Sequence[FrontierEntry]) -> None:
        with self._talking():
            self._add(entries)

    def take(self, most: int) -> list[FrontierEntry]:
        entries: list[FrontierEntry] = []
        with self._talking():
            queue = self._queue(self._server)
            if self._subscription is None and not len(queue):
                return []
            self._get_busy()
            while len(entries) < most and (entry := queue.pop()):
                if self._server.hget(self._open, entry.url) == _packed(entry).encode():
                    entries.append(entry)
        return entries

    def finish(self, entry: FrontierEntry, found: Sequence[FrontierEntry]) -> None:
        with self._talking():
            self._add(found)
            self._server.eval(_CLOSE, 1, self._open, entry.url, _packed(entry))

    def mark_searched(self, topic: str) -> None:
        with self._talking():
            self._server.sadd(self._topics, topic)

    def was_searched(self, topic: str) -> bool:
        with self._talking():
            return bool(self._server.sismember(self._topics, topic))

    def left(self) -> int:
        with self._talking():
            return int(self._server.hlen(self._open))

    def is_drained(self) -> bool:
        with self._talking():
            self._get_idle()
            if self._anyone_busy() or len(self._queue(self._server)):
                return False
            orphans = [FrontierEntry(*json.loads(packed)) for packed in self._server.hvals(self._open)]
            self._enqueue(orphans)
            return not orphans

    def end_pass(self) -> None:
        with self._talking():
            self._server.eval(_END, len(self._pass_keys), *self._pass_keys)

    def close(self) -> None:
        with self._guard:
            if self._subscription is not None:
                self._subscription.close()
            self._server.close()

    def _add(self, entries: Sequence[FrontierEntry]) -> None:
        if entries:
            words = [word for entry in entries for word in (entry.url, entry.depth, _packed(entry))]
            self._enqueue([entries[number] for number in self._server.eval(_OPEN, 2, self._met, self._open, *words)])

    def _enqueue(self, entries: Sequence[FrontierEntry]) -> None:
        with self._server.pipeline(transaction=False) as pipeline:
            queue = self._queue(pipeline)
            for entry in entries:
                queue.push(Request(entry.url, priority=-self._round_robin.rank(entry), meta={"lead": entry}))
            pipeline.execute()

    def _queue(self, server: Any) -> _Queue:
        return _Queue(server, self._spider, self._queued)

    def _anyone_busy(self) -> bool:
        return bool(self._server.pubsub_numsub(self._channel)[0][1])

    def _get_busy(self) -> None:
        if self._subscription is None:
            self._subscription = self._server.pubsub()
            self._subscription.subscribe(self._channel)
            self._subscription.get_message(timeout=REDIS_PARAMS["socket_timeout"])  # the server's confirmation

    def _get_idle(self) -> None:
        if self._subscription is not None:
            self._subscription.unsubscribe()
            self._subscription.get_message(timeout=REDIS_PARAMS["socket_timeout"])
            self._subscription.close()
            self._subscription = None

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            with self._guard:
                yield
        except RedisError as error:
            raise FrontierError(
                f"Redis at {self._place} cannot be used ({str(error).rstrip('.')}); check the server and {SETTING}"
            ) from error


def _packed(entry: FrontierEntry) -> str:
    return json.dumps(astuple(entry))
