"""Share pure computation on this process's own data among the cores, by forking.

A worker process would have to load the libraries and be sent the data, which takes as long as it saves. A fork of a
process with threads can deadlock, so nothing depends on a child: what it does not deliver in time is done here.
"""

import gc
import os
import pickle
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, TypeVar

from detection.workers import core_count

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_PROCESSES = 4
PATIENCE, LEAST_WAIT = 2.0, 5.0
"""A child gets this many times what the parent's own share took, and these seconds."""


def forked_map(
    function: Callable[[Item], Result], items: Sequence[Item], between: Callable[[], object]
) -> list[Result]:
    """The function's results, in order. It must touch no file or connection. `between` is called only here."""

    def work(share: Sequence[Item]) -> Iterator[Result]:
        for item in share:
            between()
            yield function(item)

    # The system libraries of macOS do not survive a fork.
    count = min(core_count(), MOST_PROCESSES, len(items)) if sys.platform == "linux" else 1
    own, *others = [items[first::count] for first in range(count)] or [items]
    with ExitStack() as children:
        pipes = [children.enter_context(_child(function, share)) for share in others]
        began = time.monotonic()
        shares = [list(work(own))]
        patience = PATIENCE * (time.monotonic() - began) + LEAST_WAIT
        for share, pipe in zip(others, pipes, strict=True):
            shares.append(_received(pipe, patience) or list(work(share)))
    return [shares[at % count][at // count] for at in range(len(items))]


@contextmanager
def _child(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[IO[bytes]]:
    """A pipe for the child's results. It is empty if no process can be had."""
    reading, writing = os.pipe()
    child = None
    with suppress(OSError):
        child = os.fork()
    if child == 0:
        try:
            signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM))  # the parent decides
            gc.disable()  # it would copy every page, and could close what the parent has open
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(pickle.dumps([*map(function, items)], pickle.HIGHEST_PROTOCOL))
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as results:
            yield results
    finally:
        if child:
            with suppress(OSError):  # the program may reap its children itself
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _received(pipe: IO[bytes], seconds: float) -> list[Result] | None:
    ready = select.poll()
    ready.register(pipe, select.POLLIN)
    with suppress(EOFError, pickle.UnpicklingError):
        return pickle.load(pipe) if ready.poll(1000 * seconds) else None
    return None
