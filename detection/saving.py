"""Write a file all or nothing, so that a full disk or a crash leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place, and its mode, once the block has ended well."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    with draft.open("xb") as file:
        try:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
