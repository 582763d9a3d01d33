"""`copytrail crawl` and `scrapy crawl corpus`: run a crawl and print its summary."""

import argparse
from collections.abc import Iterator, Mapping

from scrapy.utils.log import configure_logging

from copytrail.cli.exit_codes import ExitCode
from copytrail.cli.terminal import ProgressBar, say
from copytrail.crawling import CrawlSummary, crawl
from copytrail.monitoring.wording import counted, listed
from crawler.crawls.plan import ARGUMENTS, CrawlPlan
from crawler.running import scrapy_settings
from detection.settings import Configuration

MOST_PROBLEMS = 10
_STOPS = {"page_limit": "Stopped at the page limit", "time_limit": "Stopped at the time limit"}


def add_crawl_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Give at least one of --topics, --urls, --sitemap and --oai."
    for name, (placeholder, meaning) in ARGUMENTS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar=placeholder, help=meaning)


def run_crawl(arguments: argparse.Namespace, configuration: Configuration) -> ExitCode:
    configure_logging(scrapy_settings(configuration))
    return crawl_and_print({name: getattr(arguments, name) for name in ARGUMENTS}, configuration)


def crawl_and_print(arguments: Mapping[str, object], configuration: Configuration) -> ExitCode:
    plan = CrawlPlan.parse(arguments)
    with ProgressBar() as progress:
        summary = crawl(plan, configuration.with_engines(plan.engines), progress)
    say(*_lines(plan.job.name, summary))
    return ExitCode.INCOMPLETE if summary.problems or summary.finish_reason == "interrupted" else ExitCode.COMPLETE


def _lines(job: str, summary: CrawlSummary) -> Iterator[str]:
    yield from (f"Incomplete: {problem}" for problem in summary.problems[:MOST_PROBLEMS])
    if len(summary.problems) > MOST_PROBLEMS:
        yield f"Incomplete: {counted(len(summary.problems) - MOST_PROBLEMS, 'more problem')}"
    pages = summary.pages
    causes = f" ({listed(pages.failed)})" if pages.failed else ""
    yield f"{job}: {pages.indexed:,} indexed, {pages.unchanged:,} unchanged, {pages.lost:,} failed{causes}"
    yield from (f"  {page.url}: {page.detail}" for page in summary.lost)
    if pages.lost > len(summary.lost):
        yield f"  and {pages.lost - len(summary.lost):,} more; -s LOG_FILE=FILE lists every one"
    if summary.vanished:
        yield f"Gone from the web and kept in the index: {counted(summary.vanished, 'page')}."
    if summary.outside_domains:
        yield f"Outside the domains, and not fetched: {counted(summary.outside_domains, 'page')}."
    if summary.finish_reason != "finished":
        stop = _STOPS.get(summary.finish_reason, "Interrupted")
        yield f"{stop}, with {counted(summary.left, 'known page')} left. Run it again to go on."
