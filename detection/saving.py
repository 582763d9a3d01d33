"""Write a file all or nothing, so that a full disk or a crash leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from detection.system import give_name, once_closed, set_mode, unnamed_file


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the path's place once the block has ended well. It has the earlier file's mode, or `mode`."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    unnamed = unnamed_file(path.parent, mode)
    descriptor = unnamed or os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with os.fdopen(descriptor, "wb") as file:
            if path.exists():
                set_mode(descriptor, path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(descriptor)
            if unnamed:
                give_name(unnamed, draft)
        once_closed(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
