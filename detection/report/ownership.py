"""Tell the files that copytrail wrote from the user's own, by their names and their content."""

import csv
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from detection.report.overview import COLUMNS

_NAME = re.compile(
    r"(?:report|index|overview)(?:-\d+)?\.(?:html|json|csv)|.*\.reviewed.*\.html|(?:.*\.)?certificate(?:-\d+)?\.pdf"
)
_SIGNATURES = {
    ".html": re.compile(rb'<p class="kicker"><b>copytrail</b>'),
    ".pdf": re.compile(rb"/Creator \(copytrail\)"),
    ".json": re.compile(rb'\A\{\n "format": \d+,\n "status": '),
    ".csv": re.compile(rb"\A\xef\xbb\xbfdocument,status,borrowed,quoted,own,original,unverified,"),
}
_HEAD_BYTES = 64 * 1024  # a page's styles stand before its signature
_DECISIONS = re.compile(rb'id="review-data">(?!\{(?:"\w+":\{\},?)+\}<)')


def is_report_file(path: Path) -> bool:
    """Whether it is a report, a certificate or an overview, and so neither a work nor a source."""
    if _NAME.fullmatch(path.name) and os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return bool(_SIGNATURES[path.suffix].search(file.read(_HEAD_BYTES)))
    return False


def is_replaceable(path: Path) -> bool:
    """Whether it is such a file to which nobody has added decisions, columns or a signature."""
    if path.is_symlink() or not is_report_file(path):
        return False
    if path.suffix == ".csv":
        header, *rows = table_rows(path)
        return set(header) <= set(COLUMNS) and all(len(row) == len(header) for row in rows)
    if path.suffix == ".pdf":
        return path.read_bytes().count(b"%%EOF") == 1  # a signature or a comment is appended, with an end of its own
    return not _DECISIONS.search(path.read_bytes())


def replaceable_files(folder: Path, *patterns: str) -> Iterator[Path]:
    return (path for pattern in patterns for path in sorted(folder.glob(pattern)) if is_replaceable(path))


def table_rows(path: Path) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), path.stat().st_size))
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.reader(file))
