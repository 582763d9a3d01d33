"""Choose a command, run it, and turn what it raises into one line and an exit code.

A command is a module of this package with `configure(parser)` and `run(arguments) -> ExitCode`.
Only the chosen one is imported, so that `compare` does not wait for Scrapy to load.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from crawler.cli.terminal import printable
from crawler.exit_codes import ExitCode
from index.errors import CopytrailError, UsageError

# name: (module, summary)
COMMANDS = {
    "check": ("check", "check documents against the web and the index"),
    "compare": ("compare", "match files directly: no index, no network"),
    "add": ("add", "put files or folders into the library"),
    "remove": ("remove", "delete documents from the index"),
    "reindex": ("reindex", "rebuild all that is derived from the stored text"),
    "export": ("export", "write the index as JSON Lines"),
    "import": ("restore", "read an export into the index"),
    "groups": ("groups", "show groups of similar documents"),
    "crawl": ("crawl", "grow the web corpus"),
    "status": ("status", "show runs, engine health and the index's size"),
    "dashboard": ("dashboard", "serve the monitoring page and /metrics"),
}
INTERRUPTED = 130  # what shells report for Ctrl-C


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="copytrail", description="Find where a text was copied from.")
    parser.add_argument("--version", action="version", version=f"copytrail {version('copytrail')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words and words[0] == name:
            module = import_module(f"crawler.cli.{module_name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(words)


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal or a pipe may not take every script
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        return int(arguments.run(arguments))
    except BrokenPipeError:
        # The reader has gone, as in `| head`. Python flushes once more on exit, so give it somewhere to write.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitCode.FAILED
    except (CopytrailError, OSError) as error:
        print(f"copytrail: {printable(str(error))}", file=sys.stderr)
        return ExitCode.WRONG_USAGE if isinstance(error, UsageError) else ExitCode.FAILED
    except KeyboardInterrupt:
        print("copytrail: interrupted", file=sys.stderr)
        return INTERRUPTED
