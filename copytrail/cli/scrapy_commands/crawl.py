"""`scrapy crawl`, with each spider run as the matching `copytrail` command runs it, and the same exit codes."""

import argparse
from functools import partial

from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES
from scrapy.utils.log import configure_logging

from copytrail.cli.check import check_and_print
from copytrail.cli.crawl import crawl_and_print
from copytrail.cli.exit_codes import ExitCode, run_command
from crawler.running import scrapy_settings
from detection.settings import Configuration

SPIDERS = {"check": check_and_print, "corpus": crawl_and_print}


class Command(crawl.Command):
    """Replaces the built-in command, which exits 0 whatever happened."""

    requires_crawler_process = False

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1 or args[0] not in SPIDERS:
            message = f"name one spider, {' or '.join(SPIDERS)}, and give its arguments as -a NAME=VALUE"
            raise UsageError(message, print_help=False)
        self.exitcode = run_command(partial(self._crawl, args[0], opts.spargs))

    def _crawl(self, spider: str, arguments: dict[str, str]) -> ExitCode:
        assert self.settings is not None
        given = (name for name in self.settings if self.settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"])
        configuration = Configuration.load({name: self.settings[name] for name in given})
        configure_logging(scrapy_settings(configuration))
        # Scrapyd adds arguments of its own, such as _job.
        values = {name.replace("-", "_"): value for name, value in arguments.items() if not name.startswith("_")}
        return SPIDERS[spider](values, configuration)
