"""Write reports and the overview of a batch into a folder."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from detection.report.model import Report
from detection.report.overview import Work, overview_csv
from detection.report.serialising import as_json
from detection.report.wording import interface_language
from index.errors import CopytrailError

__all__ = ["Work", "write_overview", "write_report"]


def write_report(report: Report, folder: Path, language: str | None = None) -> Path:
    """Write report.json and report.html, and return the page's path. The language is the document's by default."""
    from detection.report.html import report_page  # Jinja is slow to load, and `compare` seldom needs it

    page = report_page(report, language or interface_language(report.document.language))
    _write(folder / "report.json", json.dumps(as_json(report), ensure_ascii=False, indent=1) + "\n")
    return _write(folder / "report.html", page)


def write_overview(works: Sequence[Work], folder: Path, language: str | None = None) -> Path:
    """Write overview.csv and index.html, and return the page's path. The language is most works' by default."""
    from detection.report.html import overview_page

    languages = Counter(interface_language(work.language) for work in works if work.language)
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    _write(folder / "overview.csv", "\ufeff" + overview_csv(works))
    page = overview_page(works, language or max(languages, key=languages.__getitem__, default="en"))
    return _write(folder / "index.html", page)


def _write(path: Path, text: str) -> Path:
    """All or nothing, so that a full disk leaves no half report."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode(errors="replace"))  # an undecodable file name holds lone surrogates
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CopytrailError(f"{path}: cannot write it ({error.strerror}): choose another folder with --out") from error
    return path
