"""`copytrail dashboard`: serve the monitoring page and /metrics until stopped."""

import argparse
import signal
from contextlib import suppress

from crawler.configuration import Configuration, add_settings_flag
from crawler.exit_codes import ExitCode
from crawler.monitoring.history import History
from crawler.monitoring.index_size import IndexGauge
from crawler.monitoring.server import Dashboard
from index.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: %(default)s); there is no password"
    )
    parser.add_argument("--port", type=int, default=8470, help="0 takes any free one (default: %(default)s)")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a host name that clients use; repeatable"
    )
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    if not 0 <= arguments.port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {arguments.port}")
    configuration = Configuration.from_arguments(arguments)
    history = History(configuration.home)
    measure = IndexGauge(configuration).measure
    # A history or a setting that cannot be used is one line now, not an error page later.
    history.jobs()
    measure()
    dashboard = Dashboard(arguments.host, arguments.port, history, measure, arguments.allow_host)
    with dashboard, suppress(KeyboardInterrupt):
        for number in (signal.SIGINT, signal.SIGTERM):  # as a container's first process, it would ignore SIGTERM
            signal.signal(number, signal.default_int_handler)
        print(f"The dashboard is at {dashboard.url} and the metrics at {dashboard.url}metrics", flush=True)
        dashboard.serve_forever()
    return ExitCode.COMPLETE
