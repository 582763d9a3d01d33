"""The `copytrail` command: choose a subcommand and run it."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from copytrail.cli.exit_codes import ExitCode, run_command
from copytrail.cli.flags import add_settings_flag
from detection.settings import Configuration
from detection.system import print_in_unicode

# Each command's module and summary. The module has `add_NAME_flags(parser)` and `run_NAME(arguments, configuration)`.
# Only the chosen one is imported, so that no command waits for another's libraries.
COMMANDS = {
    "check": ("check", "check works against the web, the index and each other"),
    "compare": ("compare", "compare a file with the sources that you name, offline"),
    "certificate": ("certificate", "write a report's one-page certificate as PDF"),
    "add": ("library", "add files, folders or dumps to the index"),
    "list": ("library", "show the stored documents, with their authors and collections"),
    "remove": ("library", "delete documents from the index"),
    "reindex": ("library", "analyse the stored texts again"),
    "model": ("model", "download the sentence model, for a second opinion on translations and rewrites"),
    "export": ("library", "write the index as JSON Lines"),
    "import": ("library", "read an export into the index"),
    "groups": ("groups", "show groups of similar documents"),
    "crawl": ("crawl", "fetch web pages or a repository into the index"),
    "serve": ("service", "run the web service, with a worker"),
    "worker": ("service", "run one more worker for the web service"),
    "token": ("service", "print a new token for the REST API"),
    "password": ("service", "print a link at which an examiner sets a new password"),
    "backup": ("service", "save the whole web service in one file"),
    "restore": ("service", "restore the web service from a backup, into a new home"),
    "doctor": ("doctor", "test the installation, and say how to fix each fault"),
    "status": ("monitoring", "show health, recent runs and the index's size"),
    "dashboard": ("monitoring", "serve the monitoring page and /metrics"),
}


def main(words: Sequence[str] | None = None) -> int:
    if words is None and sys.argv[1:2] in (["check"], ["compare"]):  # the process is the command's own, and soon ends
        # Matching makes millions of small objects and few circles, which the collector would go over again and again.
        gc.set_threshold(30_000)
        atexit.register(gc.freeze)
    print_in_unicode()
    return run_command(lambda: _run(sys.argv[1:] if words is None else words))


def _run(words: Sequence[str]) -> ExitCode:
    parser = argparse.ArgumentParser(prog="copytrail", description="Find where a text was copied from.")
    parser.add_argument("--version", action="version", version=f"copytrail {version('copytrail')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words and words[0] == name:
            module = import_module(f"copytrail.cli.{module_name}")
            getattr(module, f"add_{name}_flags")(command)
            add_settings_flag(command)
            command.set_defaults(run=getattr(module, f"run_{name}"))
    arguments = parser.parse_args(words)
    return ExitCode(arguments.run(arguments, Configuration.load(arguments.settings)))
