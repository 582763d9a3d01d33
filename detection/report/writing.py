"""Write reports and the overview of a batch into a folder."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from detection.errors import CopytrailError
from detection.judging.judgement import Judgement
from detection.report.overview import Work, overview_csv
from detection.report.serialising import as_json
from detection.report.wording import interface_language
from detection.saving import replacing

LONGEST_NAME = 60  # characters of a folder's name: file systems allow 255 bytes, and a character may take four


def write_report(report: Judgement, folder: Path, language: str | None = None) -> Path:
    """Write report.json and report.html, and return the page's path. The language is the document's by default."""
    from detection.report.html import report_page  # Jinja is slow to load, and `compare` seldom needs it

    page = report_page(report, language or interface_language(report.document.analysed.language))
    _write(folder / "report.json", json.dumps(as_json(report), ensure_ascii=False, indent=1) + "\n")
    return _write(folder / "report.html", page)


class BatchWriter:
    """Writes each report of a batch into a subfolder of its own as it comes, and the overview at the end."""

    def __init__(self, folder: Path, language: str | None = None) -> None:
        self.works: list[Work] = []
        self._folder, self._language = folder, language
        self._taken = {"index.html", "overview.csv"}

    def add(self, report: Judgement) -> Path:
        subfolder = next(name for name in numbered(slug(report.document.name)) if name.casefold() not in self._taken)
        self._taken.add(subfolder.casefold())
        self.works.append(Work.checked(report.document.name, subfolder, report))
        return write_report(report, self._folder / subfolder, self._language)

    def add_failure(self, name: str, problem: str) -> None:
        self.works.append(Work.failed(name, problem))

    def finish(self) -> Path:
        return write_overview(self.works, self._folder, self._language)


def slug(name: str) -> str:
    """A file's path, without its suffix, as the name of a folder."""
    return re.sub(r"[^\w.]+", "-", os.path.splitext(name)[0]).strip("-.")[:LONGEST_NAME] or "document"


def numbered(name: str) -> Iterator[str]:
    return (f"{name}-{number}" if number > 1 else name for number in count(1))


def write_overview(works: Sequence[Work], folder: Path, language: str | None = None) -> Path:
    """Write overview.csv and index.html, and return the page's path. The language is most works' by default."""
    from detection.report.html import overview_page

    languages = Counter(interface_language(work.language) for work in works if work.language)
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    _write(folder / "overview.csv", "\ufeff" + overview_csv(works))
    page = overview_page(works, language or max(languages, key=languages.__getitem__, default="en"))
    return _write(folder / "index.html", page)


def _write(path: Path, text: str) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(text.encode(errors="replace"))  # an undecodable file name holds lone surrogates
    except OSError as error:
        raise CopytrailError(f"{path}: cannot write it ({error.strerror}): choose another folder with --out") from error
    return path
