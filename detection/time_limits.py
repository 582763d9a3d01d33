"""End this process if a block takes too long, even one that is stuck in a library with the interpreter locked.

The watchdog is faulthandler's. It is a thread that needs no interpreter, and every system has it, unlike SIGALRM.
A process has only one, so it is set for the earliest of the limits. Only a worker may use this module.
"""

import faulthandler
import time
from collections.abc import Iterator
from contextlib import contextmanager

LAST_WORDS = b"Timeout"
"""How the watchdog begins what it writes before it ends the process."""

_ends: list[float] = []
_descriptor = 2


def send_last_words_to(descriptor: int) -> None:
    global _descriptor
    _descriptor = descriptor


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    _ends.append(time.monotonic() + seconds)
    try:
        _set_watchdog()
        yield
    finally:
        _ends.pop()
        _set_watchdog()


def extend_time_limit(seconds: float) -> None:
    """Extend the innermost limit. Those around it still hold."""
    _ends[-1] += seconds
    _set_watchdog()


def _set_watchdog() -> None:
    if _ends:
        faulthandler.dump_traceback_later(max(min(_ends) - time.monotonic(), 0.001), exit=True, file=_descriptor)
    else:
        faulthandler.cancel_dump_traceback_later()
