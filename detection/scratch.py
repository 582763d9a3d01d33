"""Folders for texts that are needed for a while. One that a killed process left behind is known by its free lock."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor

PREFIX = "copytrail-scratch-"
_LOCK = ".lock"
_SECONDS_TO_LOCK = 60


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder, by default in the system's temporary one, which is gone after the block."""
    sweep(parent)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent))
    try:
        with holding(folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps a file that is still open, and a later sweep gets it


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Mark a folder as in use, for as long as this process lives or the block lasts."""
    with (folder / _LOCK).open("wb", buffering=0) as lock:
        lock_descriptor(lock.fileno())
        lock.write(b"held")  # an empty lock may be one that its maker is about to take
        yield


def is_abandoned(folder: Path) -> bool:
    with suppress(OSError):  # it is gone, or another user's
        is_old = folder.stat().st_mtime < time.time() - _SECONDS_TO_LOCK
        if not (path := folder / _LOCK).exists():
            return is_old
        with path.open("r+b") as lock:
            return (is_old or path.stat().st_size > 0) and lock_descriptor(lock.fileno(), blocking=False)
    return False


def sweep(parent: Path | None = None) -> None:
    """Delete the scratch folders that nobody is using."""
    for folder in filter(is_abandoned, (parent or Path(tempfile.gettempdir())).glob(f"{PREFIX}*")):
        shutil.rmtree(folder, ignore_errors=True)
