"""The processor time and the memory that a worker may spend on one file. The system holds it to them."""

import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from detection.readers.limits import MEGABYTE

SECONDS, SECONDS_A_MEGABYTE = 5, 30
SECONDS_AN_UNPACKED_MEGABYTE = 1
MEGABYTES, MEGABYTES_A_MEGABYTE = 350, 40
"""Each is several times what the slowest real files of that size take."""

_KINDS = (resource.RLIMIT_CPU, resource.RLIMIT_DATA)
_limited = False


@contextmanager
def allowance(file_bytes: int) -> Iterator[None]:
    """Past its time the process is ended, and past its memory it gets a MemoryError. So only a worker may call this."""
    global _limited
    before = [resource.getrlimit(kind) for kind in _KINDS]
    size = file_bytes / MEGABYTE
    _set(resource.RLIMIT_CORE, 0)
    _set(resource.RLIMIT_CPU, time.process_time() + SECONDS + SECONDS_A_MEGABYTE * size + 1)
    with suppress(OSError):  # only Linux tells what is in use, or would enforce the limit
        in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        _set(resource.RLIMIT_DATA, in_use + (MEGABYTES + MEGABYTES_A_MEGABYTE * size) * MEGABYTE)
    _limited = True
    try:
        yield
    finally:
        _limited = False
        for kind, limits in zip(_KINDS, before, strict=True):
            resource.setrlimit(kind, limits)


def allow_more(seconds: float = 0, megabytes: float = 0) -> None:
    """For work that the file's size does not foretell, as OCR is."""
    for kind, more in zip(_KINDS, (seconds, megabytes * MEGABYTE), strict=True):
        if _limited and (soft := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            _set(kind, soft + more)


def _set(kind: int, amount: float) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (int(amount) if hard == resource.RLIM_INFINITY else min(int(amount), hard), hard))
