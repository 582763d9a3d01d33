"""`authors.csv`: a table that says whose each file is, as a spreadsheet saves it."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path, PurePosixPath

from detection.errors import CopytrailError, UsageError
from detection.provenance import provenance_of
from detection.readers.plain import decode
from index.records import Provenance, folded_name, parted_names

NAME = "authors.csv"
MAX_BYTES = 100 << 20
SHORTEST_ID = 3
LINES_ABOVE_HEADER = 100
LONGEST_HEADER = 10_000

_COLUMNS = {
    "file": ("file", "filename", "file name", "path", "document", "файл", "文件", "文件名"),
    "author": ("author", "student", "автор", "студент", "фио", "аўтар", "作者", "姓名"),
    "id": ("id", "student id", "номер", "学号"),
    "author_id": ("author_id", "author id"),
    "course": ("course", "курс", "дисциплина", "课程"),
    "collection": ("collection", "коллекция", "калекцыя", "文集"),
    "date": ("date", "year", "дата", "год", "日期", "年份"),
}
_COLUMN_CALLED = {name: column for column, names in _COLUMNS.items() for name in names}


class AuthorList:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows = dict(self._read())

    def look_up(self, file: Path) -> Provenance | None:
        """The row that names the most of the file's path: its end, or else the end of a folder that it lies in."""
        for place in (file, *file.parents):
            parts = _key(str(place))
            for first in range(len(parts)):
                if parts[first:] in self._rows:
                    return self._rows[parts[first:]]
        return None

    def _read(self) -> Iterator[tuple[tuple[str, ...], Provenance]]:
        if self.path.stat().st_size > MAX_BYTES:
            raise CopytrailError(f"{self.path}: too large: the limit is {MAX_BYTES >> 20} MB")
        lines = io.StringIO(decode(self.path.read_bytes()), newline=None).readlines()
        if not (found := _header(lines)):
            raise CopytrailError(
                f"{self.path}: a line at the top must name the columns: file, and any of author, author_id, course,"
                " collection and date"
            )
        above, delimiter, header = found
        seen: dict[tuple[str, ...], Provenance] = {}
        rows = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True)
        try:
            for row in (row for row in rows if any(map(str.strip, row))):
                if any(map(str.strip, row[len(header) :])):
                    raise UsageError(
                        "it has more cells than there are columns: put a name with a comma in quotation marks"
                    )
                key, provenance = _row(dict(zip(header, map(str.strip, row), strict=False)))
                if seen.setdefault(key, provenance) != provenance:
                    raise UsageError("an earlier line says something else of the same file")
                yield key, provenance
        except (UsageError, csv.Error) as error:
            raise CopytrailError(f"{self.path}, line {above + rows.line_num}: {error}") from None


def lists_beside(paths: Iterable[Path]) -> list[Path]:
    """The lists in each named folder, and beside each named path. One further in could be a student's own."""
    places = [Path(os.path.abspath(path)) for path in paths]
    folders = dict.fromkeys(
        folder for place in places for folder in (place, place.parent) if os.access(folder, os.R_OK)
    )
    files = (file for folder in folders if os.path.isdir(folder) for file in folder.iterdir())
    return [file for file in files if file.name.lower() == NAME]


def _header(lines: list[str]) -> tuple[int, str, list[str | None]] | None:
    """The number of the line that names the columns, its delimiter, and the columns. A title may stand above it."""
    for (number, line), delimiter in product(enumerate(lines[:LINES_ABOVE_HEADER], 1), ",;\t"):
        names = next(csv.reader([line[:LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True))
        columns = [_COLUMN_CALLED.get(folded_name(name)) for name in names]
        if "file" in columns and set(columns) - {"file", "id", None}:
            return number, delimiter, columns
    return None


def _row(cells: dict[str | None, str]) -> tuple[tuple[str, ...], Provenance]:
    if not (key := _key(cells.get("file", ""))):
        raise UsageError("it names no file")
    author, number = cells.get("author", ""), _as_typed(cells.get("id", ""))
    # `id` shows in the name. One such as 7 or 012 may only number the rows, and so says nothing in another list.
    author_id = _as_typed(cells.get("author_id", "")) or (number if len(number.lstrip("0")) >= SHORTEST_ID else "")
    if number and len(parted_names(author)) < 2:
        author = f"{author} ({number})" if author else number
    return key, provenance_of(author, cells.get("collection"), cells.get("date"), cells.get("course"), author_id)


def _as_typed(id_: str) -> str:
    """An id that a spreadsheet has taken for a number. 20417.0 would be another person, and 2.04E+11 many at once."""
    if re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", id_, re.IGNORECASE):
        raise UsageError(f"the spreadsheet has rounded the id {id_}: format the column as text, and enter it again")
    return whole[1] if (whole := re.fullmatch(r"(\d+)[.,]00?", id_)) else id_


def _key(path: str) -> tuple[str, ...]:
    return PurePosixPath(unicodedata.normalize("NFC", path).casefold().replace("\\", "/")).parts
