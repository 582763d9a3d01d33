"""`copytrail crawl`: the corpus spider, from any folder."""

import argparse

from crawler.configuration import Configuration, add_settings_flag
from crawler.crawls.plan import ARGUMENTS
from crawler.exit_codes import ExitCode


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Give at least one of --topics, --urls and --sitemap."
    for name, (placeholder, meaning) in ARGUMENTS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar=placeholder, help=meaning)
    add_settings_flag(parser)


def run(arguments: argparse.Namespace) -> ExitCode:
    # Imported here, so that --help does not wait for Scrapy.
    from crawler.running import run_spider
    from crawler.spiders.corpus import CorpusSpider

    given = {name: getattr(arguments, name) for name in ARGUMENTS}
    return run_spider(CorpusSpider, Configuration.from_arguments(arguments), **given)
