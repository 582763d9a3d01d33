"""Huey, in SQLite or in Redis, which wakes a worker on any machine when there is a job.

A task is gone once a worker takes it, so it carries nothing. The worker claims the job from the database.
"""

import logging
from functools import cache

from django.conf import settings
from django.dispatch import Signal
from huey import Huey, RedisHuey, SqliteHuey
from huey.api import TaskWrapper

logger = logging.getLogger(__name__)

rung = Signal()
"""Sent in the thread of the worker that was woken."""


@cache
def huey() -> Huey:
    if url := settings.SITE.configuration.redis_url:
        return RedisHuey("copytrail-1", results=False, url=url)
    return SqliteHuey("copytrail-1", results=False, filename=str(settings.SITE.folder / "queue.sqlite"), timeout=30)


@cache
def task() -> TaskWrapper:
    return huey().task(name="take_turns")(_take_turns)


def ring(unless_ringing: bool = False) -> None:
    try:
        if not (unless_ringing and huey().pending_count()):
            task()()
    except Exception as error:  # noqa: BLE001 - the job is safe in the database, and an idle worker rings again
        logger.error("The queue cannot be reached (%s): see COPYTRAIL_REDIS_URL", type(error).__name__)


def _take_turns() -> None:
    rung.send(None)
