"""Folders for texts that are needed for a while. One that a killed process left behind is known by its free lock."""

import fcntl
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = "copytrail-scratch-"
_LOCK = ".lock"
_SECONDS_TO_LOCK = 60


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder, by default in the system's temporary one, which is gone after the block."""
    sweep(parent)
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=parent) as name, holding(Path(name)):
        yield Path(name)


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Mark a folder as in use, for as long as this process lives or the block lasts."""
    draft = folder / f"{_LOCK}.new"
    with draft.open("wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        draft.rename(folder / _LOCK)  # so that nobody sees it before it is held
        yield


def is_abandoned(folder: Path) -> bool:
    with suppress(OSError):  # it is held, gone, or another user's
        if not (folder / _LOCK).exists():
            return folder.stat().st_mtime < time.time() - _SECONDS_TO_LOCK
        with (folder / _LOCK).open("r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def sweep(parent: Path | None = None) -> None:
    """Delete the scratch folders that nobody is using."""
    for folder in filter(is_abandoned, (parent or Path(tempfile.gettempdir())).glob(f"{PREFIX}*")):
        shutil.rmtree(folder, ignore_errors=True)
