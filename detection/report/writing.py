"""Write reports and the overview of a batch into a folder. They replace earlier ones there, and no other file."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from detection.errors import StorageError
from detection.judging.judgement import Judgement
from detection.report.certificate import certificate_pdf
from detection.report.overview import Work, overview_csv
from detection.report.ownership import is_replaceable, replaceable_files, table_rows
from detection.report.serialising import as_json, encoded
from detection.report.wording import interface_language
from detection.saving import replacing
from detection.system import allowed_name
from index.records import Provenance

_REPORT_FILES = ("report.*", "report-*")
LONGEST_NAME = 60  # characters of a folder's name: file systems allow 255 bytes, and a character may take four


def write_report(report: Judgement, folder: Path, language: str | None = None, *, certificate: bool = False) -> Path:
    """Write report.json and report.html, and return the page's path. The language is the document's by default."""
    from detection.report.html import report_page  # Jinja is slow to load, and `compare` seldom needs it

    page = report_page(report, language or interface_language(report.document.language))
    data = _write(folder, "report.json", msgspec.json.format(encoded(as_json(report)), indent=1) + b"\n")
    written = _write(folder, "report.html", page)
    _remove(replaceable_files(folder, *_REPORT_FILES), keep=(data, written))
    if certificate:
        write_certificate(written)
    return written


def write_certificate(page: Path) -> Path:
    """Write the certificate of a report's page beside it, and return its path."""
    name = "certificate.pdf" if re.fullmatch(r"report(?:-\d+)?", page.stem) else f"{page.stem}.certificate.pdf"
    return _write(page.parent, name, certificate_pdf(page.read_text(encoding="utf-8", errors="replace"), page))


class BatchWriter:
    """Writes each report of a batch into a subfolder of its own as it comes, and the overview at the end."""

    def __init__(self, folder: Path, language: str | None = None, *, certificates: bool = False) -> None:
        self.works: list[Work] = []
        self._folder, self._language, self._certificates = folder, language, certificates
        self._taken = {"index.html", "overview.csv"}

    def add(self, report: Judgement) -> Path:
        if not any(work.page for work in self.works):
            # If this batch is cut short, an earlier one's page would give old shares for the new reports.
            _remove(replaceable_files(self._folder, "index*.html"))
        names = (
            name
            for name in numbered(slug(report.document.name, report.document.provenance.author))
            if name.casefold() not in self._taken
        )
        subfolder = next(name for name in names if _may_hold_a_report(self._folder / name))
        self._taken.add(subfolder.casefold())
        page = write_report(report, self._folder / subfolder, self._language, certificate=self._certificates)
        self.works.append(Work.checked(report.document.name, f"{subfolder}/{page.name}", report))
        return page

    def add_failure(self, name: str, problem: str, provenance: Provenance = Provenance()) -> None:
        self.works.append(Work.failed(name, problem, provenance))

    def finish(self) -> Path:
        return write_overview(self.works, self._folder, self._language)


def slug(name: str, author: str = "") -> str:
    """A folder's name for a work: its author, or else its file's path without the suffix."""
    words = re.sub(r"[^\w.]+", "-", author or os.path.splitext(name)[0]).strip("-.")
    return allowed_name(words[:LONGEST_NAME]) or "document"


def numbered(name: str) -> Iterator[str]:
    return (f"{name}-{number}" if number > 1 else name for number in count(1))


def write_overview(works: Sequence[Work], folder: Path, language: str | None = None) -> Path:
    """Write overview.csv and index.html in place of an earlier batch, and return the page's path."""
    from detection.report.html import overview_page

    languages = Counter(interface_language(work.language) for work in works if work.language)
    earlier = {name for table in replaceable_files(folder, "overview*.csv") for name in _subfolders_in(table)}
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    table = _write(folder, "overview.csv", "\ufeff" + overview_csv(works))
    language = language or max(languages, key=languages.__getitem__, default="en")
    page = _write(folder, "index.html", overview_page(works, table.name, language))
    _remove(replaceable_files(folder, "overview*.csv", "index*.html"), keep=(table, page))
    current = [folder / work.page for work in works if work.page]
    for stale in (folder / name for name in earlier - {page.parent.name for page in current}):
        # Where letter case makes no difference, an earlier name may be a current folder.
        if stale.is_dir() and not any(stale.samefile(page.parent) for page in current if page.exists()):
            _remove(replaceable_files(stale, *_REPORT_FILES))
            with suppress(OSError):  # the user keeps something there
                stale.rmdir()
    return page


def _subfolders_in(table: Path) -> Iterator[str]:
    """The folders of the reports that an earlier overview lists."""
    header, *rows = table_rows(table)
    pages = (dict(zip(header, row, strict=True)).get("report", "") for row in rows)
    return (found[1] for page in pages if (found := re.fullmatch(r"(\w[\w.-]*)/report[-\d]*\.html", page)))


def _may_hold_a_report(folder: Path) -> bool:
    return not os.path.lexists(folder) or (folder.is_dir() and not folder.is_symlink())


def _remove(paths: Iterable[Path], keep: Sequence[Path] = ()) -> None:
    for path in set(paths) - set(keep):
        path.unlink(missing_ok=True)


def _write(folder: Path, name: str, content: str | bytes) -> Path:
    """Write a file under this name or, if the user has one of that name, under the next: `index-2.html`."""
    stem, suffix = os.path.splitext(name)
    path = folder / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{free}{suffix}" for free in numbered(stem))
        path = next(path for path in paths if not os.path.lexists(path) or is_replaceable(path))
        with replacing(path) as file:
            # An undecodable file name holds lone surrogates.
            file.write(content if isinstance(content, bytes) else content.encode(errors="replace"))
    except OSError as error:
        raise StorageError(f"{path}: cannot write it ({error.strerror}): choose another folder with --out") from error
    return path
