"""`scrapy check`, which only points to `scrapy crawl check`. The built-in one would say "OK" of any document."""

import argparse
import shlex

from scrapy.commands import ScrapyCommand

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import say


class Command(ScrapyCommand):
    requires_project = True
    requires_crawler_process = False

    def short_desc(self) -> str:
        return "Not used here: check a document with `scrapy crawl check -a doc=FILE`"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-a", dest="arguments", action="append", default=[], help=argparse.SUPPRESS)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        arguments = " ".join(f"-a {shlex.quote(argument)}" for argument in opts.arguments or ["doc=FILE"])
        say(f"copytrail: nothing was checked. Run: scrapy crawl check {arguments}", error=True)
        self.exitcode = ExitCode.WRONG_USAGE
