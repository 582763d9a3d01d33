"""When each engine may next be asked, agreed among all the checks of one home, or of one Redis server."""

import logging
import time
from contextlib import closing
from typing import Any

from detection.settings import Configuration
from index.errors import StoreError
from index.sqlite.database import Database, Schema

logger = logging.getLogger(__name__)

FILE_NAME = "pace-1.sqlite"  # the name holds the format's version
_SCHEMA = Schema(
    "engines' pace", 0, ["CREATE TABLE turns (engine TEXT PRIMARY KEY, taken REAL)"], if_damaged="delete the file"
)
# KEYS: the engine. ARGV: its delay in milliseconds. Returns the milliseconds to wait, or 0 if the turn is ours.
_TAKE = "if redis.call('SET', KEYS[1], 1, 'NX', 'PX', ARGV[1]) then return 0 end return redis.call('PTTL', KEYS[1]) + 1"


class SharedPace:
    """Any thread may call it. If it fails, each check keeps only its own pace."""

    def __init__(self, configuration: Configuration) -> None:
        self._address, self._path = configuration.redis_url, configuration.home / FILE_NAME

    def take_turn(self, engine: str, delay: float) -> float:
        """0 if the engine is the caller's to ask now. Or else the seconds after which to try again."""
        return self._in_redis(engine, delay) if self._address else self._in_file(engine, delay)

    def _in_file(self, engine: str, delay: float) -> float:
        try:
            with closing(Database(self._path, _SCHEMA)) as file, file.transaction(writing=True) as database:
                for (taken,) in database.execute("SELECT taken FROM turns WHERE engine = ?", (engine,)).fetchall():
                    if 0 <= (passed := time.time() - float(taken)) < delay:
                        return delay - passed
                database.execute("REPLACE INTO turns VALUES (?, ?)", (engine, time.time()))
        except StoreError as error:
            logger.warning("Going on without the other checks' pace: %s", error)
        return 0

    def _in_redis(self, engine: str, delay: float) -> float:
        import redis  # most runs need not wait for its client

        try:
            with redis.Redis.from_url(self._address, socket_timeout=5) as server:
                wait: Any = server.eval(_TAKE, 1, f"copytrail:1:pace:{engine}", str(int(delay * 1000) + 1))
        except (redis.RedisError, ValueError) as error:
            logger.warning("Going on without the other checks' pace: %s", type(error).__name__)
            return 0
        return max(int(wait), 0) / 1000
