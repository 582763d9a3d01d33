"""The operator's commands: `status` and `dashboard`."""

import argparse
import json
from contextlib import suppress
from functools import partial

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import say
from copytrail.monitoring.health import failures
from copytrail.monitoring.server import Dashboard
from copytrail.monitoring.status import as_json, as_lines
from copytrail.monitoring.watching import snapshots
from copytrail.web.queue_state import read_service
from copytrail.web.site import Site
from crawler.history.store import History
from detection.errors import UsageError
from detection.settings import Configuration


def add_status_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit code is 1 when a health rule fails."
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--runs", type=int, default=10, metavar="N", help="how many ended runs to show (default: 10)")
    parser.add_argument("--forget", metavar="JOB", help="stop watching a crawl job that is no longer scheduled")


def run_status(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    if arguments.runs < 0:
        raise UsageError(f"--runs must be 0 or more, not {arguments.runs}")
    history = History(configuration.home)
    if arguments.forget is not None:
        history.forget(arguments.forget)
        say(f"No longer watching {arguments.forget}, unless it runs again.", error=True)
        return ExitCode.COMPLETE
    snapshot = snapshots(history, configuration, partial(read_service, Site(configuration)))()
    if arguments.json:
        print(json.dumps(as_json(snapshot, arguments.runs), indent=2))
    else:
        say(*as_lines(snapshot, arguments.runs))
    return ExitCode.FAILED if failures(snapshot) else ExitCode.COMPLETE


def add_dashboard_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: %(default)s); there is no password"
    )
    parser.add_argument("--port", type=int, default=8470, help="the port, or 0 for any free one (default: %(default)s)")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="also answer to this name (may be repeated)"
    )


def run_dashboard(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    if not 0 <= arguments.port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {arguments.port}")
    history = History(configuration.home)
    snapshot = snapshots(history, configuration, partial(read_service, Site(configuration)))
    snapshot()  # a history or a setting that cannot be used is one line now, not an error page later
    dashboard = Dashboard(arguments.host, arguments.port, history, snapshot, arguments.allow_host)
    with dashboard, suppress(KeyboardInterrupt):
        say(f"The dashboard is at {dashboard.url} and the metrics at {dashboard.url}metrics")
        dashboard.serve_forever()
    return ExitCode.COMPLETE
