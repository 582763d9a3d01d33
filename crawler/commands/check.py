"""`scrapy check` tests spider contracts, of which there are none here, so it would print "OK" about any document."""

import argparse
import shlex
import sys

from scrapy.commands import ScrapyCommand

from crawler.cli.terminal import printable
from crawler.exit_codes import ExitCode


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
        print(f"copytrail: nothing was checked. Run: scrapy crawl check {printable(arguments)}", file=sys.stderr)
        self.exitcode = ExitCode.WRONG_USAGE
