"""Read the queue and the workers from the service's database, for monitoring.

It uses plain SQL, because starting Django would create the database or migrate it, and `copytrail status` must change
nothing. The server reads its own state in the same way, so that the two cannot differ.
"""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from copytrail.monitoring.gauge import PATIENCE
from copytrail.monitoring.service import ServiceState, WorkerState
from copytrail.web.limits import LEASE
from copytrail.web.site import Site
from crawler.history.phrases import phrase
from crawler.history.runs import HOUR
from detection.settings import parse_names

SILENT_WORKER_KEPT = HOUR
"""For how long a worker that went without a word is still listed."""


def read_service(site: Site, *, is_serving: bool = False) -> ServiceState | None:
    """None where the service has never run."""
    if url := site.configuration.database_url:
        return _from_postgresql(url, is_serving)
    return _from_sqlite(site.folder / "service.sqlite", is_serving)


def _from_sqlite(path: Path, is_serving: bool) -> ServiceState | None:
    try:
        if not path.exists():
            return None
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            return _state(database.execute, "SELECT name FROM sqlite_master", is_serving)
    except (sqlite3.Error, OSError) as error:
        return ServiceState(error=f"{path}: {error}")


def _from_postgresql(url: str, is_serving: bool) -> ServiceState | None:
    try:
        import dj_database_url
        import psycopg
    except ImportError:
        return ServiceState(error=phrase("database_driver"))
    try:
        given: Any = dj_database_url.parse(url)
    except ValueError:  # its message may quote the password
        return ServiceState(error=phrase("database_address"))
    names = {"dbname": "NAME", "user": "USER", "password": "PASSWORD", "host": "HOST", "port": "PORT"}
    parameters = {name: given[key] for name, key in names.items() if given.get(key)}
    parameters |= {"connect_timeout": int(PATIENCE), **given.get("OPTIONS", {})}
    try:
        with psycopg.connect(**parameters, autocommit=True) as database:
            return _state(database.execute, "SELECT relname FROM pg_class WHERE pg_table_is_visible(oid)", is_serving)
    except psycopg.Error as error:
        return ServiceState(error=str(error).strip().partition("\n")[0])


def _state(execute: Callable[[str], Any], list_tables: str, is_serving: bool) -> ServiceState | None:
    tables = {name for (name,) in execute(list_tables)}
    if "web_job" not in tables:
        return None
    now = time.time()
    lapsed = now - LEASE.total_seconds()

    waiting, running = [], 0
    for lease, renewed, due in execute("SELECT lease, renewed, due FROM web_job"):
        if lease and _seconds(renewed) > lapsed:
            running += 1
        elif (since := _seconds(due)) <= now:  # a dead worker's job waits too, though nobody has released it
            waiting.append(since)
    ((last_taken,),) = execute("SELECT max(served_at) FROM web_examiner")

    # After an upgrade, the table of workers is missing until the service starts.
    query = "SELECT host, pid, started, seen, jobs, size, engines FROM web_worker ORDER BY host, started"
    workers = [
        WorkerState(
            host, pid, _seconds(started), _seconds(seen), jobs, size, _seconds(seen) > lapsed, parse_names(engines)
        )
        for host, pid, started, seen, jobs, size, engines in (execute(query) if "web_worker" in tables else ())
        if _seconds(seen) > now - SILENT_WORKER_KEPT
    ]
    return ServiceState(len(waiting), running, min(waiting, default=None), _seconds(last_taken), workers, is_serving)


def _seconds(moment: datetime | str | None) -> float:
    """Django keeps a time in SQLite as text, in UTC."""
    if isinstance(moment, str):
        moment = datetime.fromisoformat(moment).replace(tzinfo=UTC)
    return moment.timestamp() if moment else 0
