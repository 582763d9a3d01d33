"""The files that one check is given, read into documents."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from detection.document import Document
from detection.errors import CopytrailError
from detection.library.files import find_files
from detection.progress import ProgressCallback, tracked


@dataclass(frozen=True)
class Failure:
    """A file of a batch that could not be checked, with the cause and the remedy."""

    name: str
    problem: str


def is_batch(paths: Sequence[Path]) -> bool:
    return len(paths) > 1 or os.path.isdir(paths[0])


def read_submissions(paths: Sequence[Path], progress: ProgressCallback) -> list[Document | Failure]:
    """Each file, named by enough of its path to tell it from the others. It is an error if none can be read."""
    files = find_files(paths)
    root = os.path.commonpath([Path(os.path.abspath(file.path)).parent for file in files])
    submissions: list[Document | Failure] = []
    for path, problem, _ in tracked(files, "reading", progress):
        name = os.path.relpath(path, root)
        try:
            submissions.append(Failure(name, problem) if problem else replace(Document.read(path), name=name))
        except CopytrailError as error:
            if len(files) == 1:
                raise
            submissions.append(Failure(name, str(error)))
    failures = [submission for submission in submissions if isinstance(submission, Failure)]
    if len(failures) == len(files):
        others = f" (and none of the other {len(files) - 1} could be checked)" if len(files) > 1 else ""
        raise CopytrailError(failures[0].problem + others)
    return submissions
