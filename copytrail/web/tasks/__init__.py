"""What a worker's child process does for each kind of job. It has no database: a task comes in, and a result goes out.

Each task may be run again after a crash, and then leaves the same files and the same index.
"""

import traceback
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from copytrail.web.site import Site, is_out_of_room
from detection.errors import EXPECTED_ERRORS
from detection.messages import Message, without_name
from detection.progress import ProgressCallback
from detection.readers.errors import UnreadableError
from detection.system import give_way

Task = Callable[[Site, ProgressCallback], Any]


class Failed(NamedTuple):
    problem: str
    """For the examiner."""
    fault: str = ""
    """For the log, if the service is to blame. It may name the server's files and hosts."""


def run_task(job: tuple[Task, Site], progress: ProgressCallback) -> Any:
    _yield_to_the_server()
    task, site = job
    try:
        return task(site, progress)
    except UnreadableError as error:
        return Failed(without_name(str(error)))
    except EXPECTED_ERRORS as error:
        return Failed(Message("disk_full" if is_out_of_room(error) else "service_fault"), str(error))
    except Exception:  # noqa: BLE001 - one file must fail alone
        return Failed(Message("service_fault"), traceback.format_exc())


@cache
def _yield_to_the_server() -> None:
    """Pages come before checks. Each call would lower the priority further."""
    give_way()
