"""The processor time and the memory that a worker may spend on one file.

The system holds it to them. One that cannot, as Windows, limits the time by the clock, and leaves the memory free.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from detection import system
from detection.readers.limits import MEGABYTE
from detection.time_limits import extend_time_limit, time_limit

SECONDS, SECONDS_A_MEGABYTE = 5, 30
SECONDS_AN_UNPACKED_MEGABYTE = 1
MEGABYTES, MEGABYTES_A_MEGABYTE = 350, 40
"""Each is several times what the slowest real files of that size take."""
CLOCK_FACTOR = 6
"""The clock also counts waiting for the disk and for a core, so a limit by the clock is this many times as long."""

_limited = False


@contextmanager
def allowance(file_bytes: int) -> Iterator[None]:
    """Past its time the process is ended, and past its memory it gets a MemoryError. So only a worker may call this."""
    global _limited
    size = file_bytes / MEGABYTE
    seconds, memory = SECONDS + SECONDS_A_MEGABYTE * size, (MEGABYTES + MEGABYTES_A_MEGABYTE * size) * MEGABYTE
    with system.resource_limits(seconds, memory) if system.HAS_RESOURCE_LIMITS else time_limit(seconds * CLOCK_FACTOR):
        _limited = True
        try:
            yield
        finally:
            _limited = False


def allow_more(seconds: float = 0, megabytes: float = 0) -> None:
    """For work that the file's size does not foretell, as OCR is."""
    if _limited and system.HAS_RESOURCE_LIMITS:
        system.raise_resource_limits(seconds, megabytes * MEGABYTE)
    elif _limited:
        extend_time_limit(seconds * CLOCK_FACTOR)
