"""Write a file all or nothing, so that a full disk or a crash leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the path's place once the block has ended well. It has the earlier file's mode, or `mode`."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    unnamed = _unnamed_file(path.parent, mode)
    with os.fdopen(unnamed or os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        try:
            if path.exists():
                os.fchmod(file.fileno(), path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed:
                os.link(f"/proc/self/fd/{unnamed}", draft, src_dir_fd=unnamed)  # only so does Python follow the link
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _unnamed_file(folder: Path, mode: int) -> int | None:
    """A file that goes with its process, even if that is killed. Only Linux has them, and not on every file system."""
    with suppress(AttributeError, OSError):
        return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode) if os.path.isdir("/proc/self/fd") else None
    return None
