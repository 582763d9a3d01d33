"""`copytrail doctor`: test the installation."""

import argparse

from scrapy.utils.log import configure_logging

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import say
from copytrail.diagnosing import diagnose
from copytrail.monitoring.wording import counted
from crawler.running import scrapy_settings
from detection.settings import Configuration


def add_doctor_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit code is 1 when something is wrong."
    text = "also test the search engines, or only those named, by searching for one common word"
    parser.add_argument("--engines", nargs="?", const=True, metavar="A,B", help=text)


def run_doctor(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    configure_logging(scrapy_settings(configuration))
    if isinstance(arguments.engines, str):
        configuration = configuration.with_engines(arguments.engines)
    wrong = 0
    for part, state, detail in diagnose(configuration, with_engines=arguments.engines is not None):
        wrong += state == "wrong"
        say(f"{state.upper() if state == 'wrong' else state:5}  {part:12}  {detail}")
    say(f"{counted(wrong, 'thing')} to fix." if wrong else "All is well.")
    return ExitCode.FAILED if wrong else ExitCode.COMPLETE
