"""`copytrail certificate`: a report's certificate as a PDF file, with the examiner's review if it has one."""

import argparse
from pathlib import Path

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import say
from copytrail.options import user_paths
from detection.errors import CopytrailError
from detection.report.ownership import is_report_file
from detection.report.writing import write_certificate
from detection.settings import Configuration


def add_certificate_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each certificate is written beside its report."
    text = "report.html, a reviewed copy that was saved from it, or a folder of reports"
    parser.add_argument("reports", nargs="+", metavar="REPORT", help=text)


def run_certificate(arguments: argparse.Namespace, _: Configuration) -> ExitCode:
    for path in user_paths(arguments.reports):
        for page in _reports_in(path) if path.is_dir() else [path]:
            say(f"Certificate: {write_certificate(page)}")
    return ExitCode.COMPLETE


def _reports_in(folder: Path) -> list[Path]:
    pages = [page for page in sorted(folder.rglob("*.html")) if is_report_file(page) and not page.match("index*.html")]
    if not pages:
        raise CopytrailError(f"{folder} holds no report: name the folder that a check wrote")
    return pages
