"""`copytrail compare`: match files directly, with no index and no network."""

import argparse
import json
from pathlib import Path

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.flags import add_option_flags, option_values
from copytrail.cli.pairs import compare_pairs
from copytrail.cli.summary import summarise
from copytrail.cli.terminal import ProgressBar, say
from copytrail.comparing import compare_files
from copytrail.options import Options
from detection.errors import UsageError
from detection.report.serialising import as_json
from detection.report.writing import write_report
from detection.settings import Configuration


def add_compare_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("document", nargs="?", type=Path, metavar="DOCUMENT", help="the file to check")
    parser.add_argument("sources", nargs="*", type=Path, metavar="SOURCE", help="files or folders to compare it with")
    parser.add_argument("--json", action="store_true", help="print the report as JSON in place of the summary")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write report.json and report.html to this folder")
    parser.add_argument(
        "--pairs", type=Path, metavar="FILE", help="for each DOCUMENT<TAB>SOURCE line, print a report as a JSON line"
    )
    add_option_flags(parser)


def run_compare(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    if arguments.pairs and (arguments.document or arguments.out):
        raise UsageError("--pairs takes its files from the list and prints its reports: drop the other files and --out")
    if not arguments.pairs and not arguments.sources:
        raise UsageError("name a document and at least one source: copytrail compare DOCUMENT SOURCE...")
    options = Options.load(option_values(arguments), configuration)
    if arguments.pairs:
        return compare_pairs(arguments.pairs, options)
    with ProgressBar() as progress:
        report = compare_files(arguments.document, arguments.sources, options, progress)
    page = write_report(report, arguments.out, options.report_language) if arguments.out else None
    if arguments.json:
        print(json.dumps(as_json(report)))
    if not arguments.json or report.problems or page:
        say(*summarise(report, page), error=arguments.json)
    return ExitCode.INCOMPLETE if report.problems else ExitCode.COMPLETE
