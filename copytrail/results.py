"""What the Python API returns."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, Self

from copytrail.options import PathLike
from detection.judging.judgement import Judgement
from detection.library.submissions import Failure
from detection.report.percent import percent
from detection.report.serialising import as_json
from detection.report.writing import BatchWriter, write_report

ReportLanguage = Literal["en", "ru", "zh"]


class Report(Judgement):
    """The result for one document. Read `status` first: if it is incomplete, `shares.original` is only unverified."""

    @classmethod
    def of(cls, judgement: Judgement) -> Self:
        return cls(**{field.name: getattr(judgement, field.name) for field in fields(judgement)})

    def to_dict(self) -> dict[str, Any]:
        """The content of report.json."""
        plain: dict[str, Any] = json.loads(json.dumps(as_json(self)))
        return plain

    def write(self, folder: PathLike, language: ReportLanguage | None = None, *, certificate: bool = False) -> Path:
        """Write report.json and report.html, and return the page's path. The language is the document's by default."""
        return write_report(self, Path(folder), language, certificate=certificate)

    def __repr__(self) -> str:
        return f"<Report on {self.document.name}: {self.status}, {percent(self.shares.borrowed)} borrowed>"


@dataclass(frozen=True)
class Batch:
    """The results for files that were checked together, and the files that could not be checked."""

    reports: tuple[Report, ...]
    failures: tuple[Failure, ...]

    def write(self, folder: PathLike, language: ReportLanguage | None = None, *, certificate: bool = False) -> Path:
        """Write a subfolder for each report, index.html and overview.csv, and return the overview page's path."""
        writer = BatchWriter(Path(folder), language, certificates=certificate)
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
