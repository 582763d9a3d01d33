"""Keep NumPy to one thread during a check. Its matrices are small, and more threads would only wait for them, busily.

The limit is the whole process's. So the first check to begin sets it, and the last to end gives the caller's back.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # it searches the loaded libraries
_lock, _limit, _running = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    global _running
    with _lock:
        if not _running:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _running += 1
    try:
        yield
    finally:
        with _lock:
            _running -= 1
            if not _running:
                _limit.close()
