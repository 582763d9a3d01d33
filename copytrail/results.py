"""What the Python API returns."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from copytrail.options import PathLike, ReportLanguage, user_path
from detection.judging.judgement import Judgement
from detection.library.submissions import Failure
from detection.report.percent import percent
from detection.report.serialising import as_json
from detection.report.writing import BatchWriter, write_report


@dataclass(frozen=True, repr=False)
class Report(Judgement):
    """The result for one document. Read `status` first: if it is incomplete, `shares.original` is only unverified."""

    report_language: str | None = None
    """What the check was given, if anything. It is the default for `write`."""

    @classmethod
    def of(cls, judgement: Judgement, report_language: str | None = None) -> Self:
        found = {field.name: getattr(judgement, field.name) for field in fields(Judgement)}
        return cls(**found, report_language=report_language)

    def to_dict(self) -> dict[str, Any]:
        """The content of report.json."""
        plain: dict[str, Any] = json.loads(json.dumps(as_json(self)))
        return plain

    def write(self, folder: PathLike, language: ReportLanguage | None = None, *, certificate: bool = False) -> Path:
        """Write report.json and report.html, and return the page's path.

        The language is by default the check's `report_language`, or else the document's.
        """
        return write_report(self, user_path(folder), language or self.report_language, certificate=certificate)

    def __repr__(self) -> str:
        return f"<Report on {self.document.name}: {self.status}, {percent(self.shares.borrowed)} borrowed>"


@dataclass(frozen=True)
class Batch:
    """The results for files that were checked together, and the files that could not be checked."""

    reports: tuple[Report, ...]
    failures: tuple[Failure, ...]
    report_language: str | None = None

    def write(self, folder: PathLike, language: ReportLanguage | None = None, *, certificate: bool = False) -> Path:
        """Write a subfolder for each report, index.html and overview.csv, and return the overview page's path."""
        writer = BatchWriter(user_path(folder), language or self.report_language, certificates=certificate)
        for report in self.reports:
            writer.add(report)
        for failure in self.failures:
            writer.add_failure(failure.name, failure.problem, failure.provenance)
        return writer.finish()


@dataclass(frozen=True)
class Added:
    """The paths that `Library.add` stored or found unchanged, and a sentence for each thing that it left out."""

    new: tuple[str, ...]
    changed: tuple[str, ...]
    unchanged: tuple[str, ...]
    problems: tuple[str, ...]
