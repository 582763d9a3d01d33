"""From the paths that a user names to files. `check`, `compare` and `add` all walk folders here."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from detection.readers import SUFFIXES
from detection.report.ownership import is_report_file

_LITTER = re.compile(r"[.]|~\$|__MACOSX$|(?i:thumbs\.db|desktop\.ini)$")
"""Hidden files and folders, Word's lock files, and what macOS and Windows leave in a folder."""


class FoundFile(NamedTuple):
    """A file to read, or a path with the reason why it is not read."""

    path: Path
    problem: str = ""
    is_other_type: bool = False


def find_files(paths: Iterable[Path]) -> list[FoundFile]:
    """Each file once. A named file is taken whatever its name, and a folder is searched at any depth, through links."""
    found: dict[str, FoundFile] = {}
    for path in paths:
        files = list(_walk(path)) if os.path.isdir(path) else [FoundFile(path)]
        if all(file.is_other_type for file in files):
            files.append(FoundFile(path, f"no documents in {path}: looked for {' '.join(sorted(SUFFIXES))}"))
        for file in files:
            found.setdefault(os.path.realpath(file.path), file)
    return list(found.values())


def _walk(top: Path) -> Iterator[FoundFile]:
    errors: list[OSError] = []
    walked: set[str] = set()
    for folder, subfolders, names in os.walk(top, onerror=errors.append, followlinks=True):
        if (real := os.path.realpath(folder)) in walked:  # a link has led back here
            subfolders.clear()
            continue
        walked.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _LITTER.match(name))
        for path in (Path(folder, name) for name in sorted(names) if not _LITTER.match(name)):
            if is_report_file(path):
                continue
            if path.suffix.lower() not in SUFFIXES:
                yield FoundFile(path, f"{path}: not a kind of file that is read: save it as DOCX, PDF or text", True)
            elif os.path.exists(path) and not path.is_file():
                yield FoundFile(path, f"{path}: not an ordinary file; name a document or a folder")
            else:
                yield FoundFile(path)
    yield from (FoundFile(Path(error.filename), f"{error.filename}: {error.strerror}") for error in errors)
