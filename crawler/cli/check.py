"""`copytrail check`: the check spider, from any folder."""

import argparse

from crawler.cli import judging
from crawler.configuration import Configuration, add_settings_flag
from crawler.engines.choice import ENGINES
from crawler.exit_codes import ExitCode
from crawler.running import run_spider
from crawler.spiders.check import CheckSpider


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a document, or several, or folders: then they are compared too")
    add("--out", metavar="DIR", help="where to write the report (default: a new folder under reports/)")
    add("--engines", metavar="A,B", help=f"any of {', '.join(ENGINES)}; or none, to keep the text on this machine")
    add("--keep", action="store_true", help="add the documents to the library afterwards")
    add_settings_flag(parser)
    judging.configure(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    return run_spider(
        CheckSpider,
        Configuration.from_arguments(arguments),
        doc=arguments.paths,
        out=arguments.out,
        engines=arguments.engines,
        keep=arguments.keep,
        **judging.spider_arguments(arguments),
    )
