"""From the paths that a user names to the works to check, and the folders for their reports."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from crawler.checks.progress import counted
from detection.checking import Document, load_document
from detection.readers import SUFFIXES
from index.errors import CopytrailError

REPORTS = Path("reports")
LONGEST_NAME = 60  # characters of a folder's name: file systems allow 255 bytes, and a character may take four
_OURS = ("report.json", "overview.csv")
_LITTER = re.compile(r"[.]|~\$|__MACOSX$|(?i:thumbs\.db|desktop\.ini)$")


@dataclass(frozen=True)
class Submission:
    name: str
    """Enough of its path to tell it from the others."""
    folder: str
    """For its report, under the output folder. Empty when one file is checked alone."""
    document: Document | None = None
    failure: str = ""


def load_submissions(paths: Sequence[Path]) -> list[Submission]:
    """In a batch, a file that cannot be checked is a submission with a failure. Alone, it is an error."""
    if len(paths) == 1 and not paths[0].is_dir():
        return [Submission(paths[0].name, "", load_document(paths[0]))]
    files: dict[Path, tuple[Path, str]] = {}
    for path in paths:
        for file, failure in _files(path):
            files.setdefault(Path(os.path.realpath(file)), (Path(os.path.abspath(file)), failure))  # noqa: PTH100
    root = os.path.commonpath([file.parent for file, _ in files.values()])
    taken = {"index.html", "overview.csv"}
    submissions = []
    for file, failure in counted(list(files.values()), "Reading"):
        name = file.relative_to(root)
        folder = next(free for free in _numbered(_slug(name)) if free.casefold() not in taken)
        taken.add(folder.casefold())
        submissions.append(Submission(str(name), folder, None, failure) if failure else _load(file, str(name), folder))
    if not any(submission.document for submission in submissions):
        others = f" (and none of the other {len(files) - 1} could be checked)" if len(files) > 1 else ""
        raise CopytrailError(submissions[0].failure + others)
    return submissions


def make_output_folder(chosen: Path | None, paths: Sequence[Path]) -> Path:
    """The chosen folder, or a new one under reports/. It is made before any query is spent."""
    name = f"{_slug(Path(paths[0].resolve().name)) if len(paths) == 1 else 'batch'}-{datetime.now():%Y%m%d-%H%M%S}"
    try:
        if chosen is None:
            REPORTS.mkdir(exist_ok=True)
            return next(REPORTS / free for free in _numbered(name) if _made(REPORTS / free))
        chosen.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=chosen).close()
    except OSError as error:
        raise CopytrailError(
            f"{chosen or REPORTS}: cannot hold the report ({error.strerror}): name another folder with --out"
        ) from None
    return chosen


def _load(file: Path, name: str, folder: str) -> Submission:
    try:
        return Submission(name, folder, replace(load_document(file), name=name))
    except (CopytrailError, OSError) as error:
        return Submission(name, folder, None, str(error))


def _files(path: Path) -> list[tuple[Path, str]]:
    """Each file, with the reason if it is not to be read. A work is never passed over in silence."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [(path, "")]
    return list(_walk(path)) or [(path, f"{path}: the folder holds no files to check")]


def _walk(path: Path) -> Iterator[tuple[Path, str]]:
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=errors.append):
        subfolders[:] = sorted(name for name in subfolders if not _LITTER.match(name))
        ours = {*_OURS, "report.html", "index.html"} if any(name in names for name in _OURS) else set()
        for file in (Path(folder, name) for name in sorted(names) if not _LITTER.match(name) and name not in ours):
            known = file.suffix.lower() in SUFFIXES
            yield file, "" if known else f"{file}: not a kind of file that can be checked: save it as DOCX, PDF or text"
    yield from ((Path(error.filename), f"{error.filename}: {error.strerror}") for error in errors)


def _slug(name: Path) -> str:
    return re.sub(r"[^\w.]+", "-", str(name.parent / name.stem)).strip("-.")[:LONGEST_NAME] or "document"


def _numbered(name: str) -> Iterator[str]:
    return (f"{name}-{number}" if number > 1 else name for number in count(1))


def _made(folder: Path) -> bool:
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True
