"""`copytrail status`: running and recent runs, engine health and the index's size."""

import argparse
import json
import sys

from crawler.cli.terminal import printable
from crawler.configuration import Configuration, add_settings_flag
from crawler.exit_codes import ExitCode
from crawler.monitoring.health import failures
from crawler.monitoring.history import History
from crawler.monitoring.index_size import IndexGauge
from crawler.monitoring.snapshot import take_snapshot
from crawler.monitoring.status import as_json, as_lines
from index.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit code is 1 when a health rule fails."
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--runs", type=int, default=10, metavar="N", help="how many ended runs to show (default: 10)")
    parser.add_argument("--forget", metavar="JOB", help="stop watching a crawl job that is no longer scheduled")
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    if arguments.runs < 0:
        raise UsageError(f"--runs must be 0 or more, not {arguments.runs}")
    configuration = Configuration.from_arguments(arguments)
    history = History(configuration.home)
    if arguments.forget is not None:
        history.forget(arguments.forget)
        print(f"No longer watching {printable(arguments.forget)}, unless it runs again.", file=sys.stderr)
        return ExitCode.COMPLETE
    snapshot = take_snapshot(history, IndexGauge(configuration).measure())
    if arguments.json:
        print(json.dumps(as_json(snapshot, arguments.runs), indent=2))
    else:
        print("\n".join(map(printable, as_lines(snapshot, arguments.runs))))
    return ExitCode.FAILED if failures(snapshot) else ExitCode.COMPLETE
