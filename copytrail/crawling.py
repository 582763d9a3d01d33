"""A crawl of the web corpus, from its plan to its summary."""

import socket
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

from crawler.crawls.frontier import Frontier
from crawler.crawls.local_frontier import LocalFrontier, lock_job
from crawler.crawls.plan import CrawlPlan
from crawler.fetching.outcome import PageOutcome
from crawler.history.counts import Pages, counts_in, figures
from crawler.history.recording import recorded_run
from crawler.running import run_spider
from crawler.spiders.corpus import CorpusSpider
from detection.library.reindexing import upgrade
from detection.progress import ProgressCallback
from detection.settings import Configuration


@dataclass(frozen=True)
class CrawlSummary:
    """What one run of a crawl did."""

    pages: Pages
    vanished: int
    outside_domains: int
    lost: Sequence[PageOutcome]
    problems: Sequence[str]
    finish_reason: str
    left: int


def crawl(plan: CrawlPlan, configuration: Configuration, progress: ProgressCallback) -> CrawlSummary:
    """Run the corpus spider in this process, going on from where the job's last run stopped."""
    with ExitStack() as stack:
        if plan.oai or not configuration.redis_url:  # a harvest is one machine's
            # Before the run is recorded: one that gave way to another has not failed.
            stack.callback(lock_job(configuration.home, plan.job.name).release)
        run = stack.enter_context(recorded_run(configuration.home, "corpus", plan.job, progress))
        corpus = stack.enter_context(configuration.open_corpus())
        upgrade(corpus, run.progress)
        frontier = stack.enter_context(closing(_open_frontier(configuration, plan, corpus.place)))
        spider = run_spider(CorpusSpider, configuration, corpus, run.id, run.progress, plan=plan, frontier=frontier)
        if spider.harvest:
            stack.callback(spider.harvest.store.close)
        counts = counts_in(spider.crawler.stats.get_stats())
        pages, vanished = figures(counts).pages, int(counts.get("pages/vanished", 0))
        problems = spider.problems + ([pages.describe_errors()] if pages.too_many_errors else [])
        run.reason, run.documents = spider.reason, len(corpus)
        run.problem = next(iter(problems), "interrupted" if spider.reason == "interrupted" else "")
        return CrawlSummary(pages, vanished, spider.seeds.outside, spider.lost, problems, run.reason, spider.left())


def _open_frontier(configuration: Configuration, plan: CrawlPlan, index: str) -> Frontier:
    """The job's frontier, in a file or in Redis. A job that moves to another `index` fills it from the start."""
    if not (redis := configuration.redis_url):
        return LocalFrontier(configuration.home, plan.job.name, f"{plan.reach}, {index}")
    from crawler.crawls.shared_frontier import SharedFrontier  # most runs need not wait for Redis's client

    # A worker with an index of its own would tick off pages that the others' index never gets. Machines may reach one
    # cluster by different addresses, so only the index's name is compared.
    name = index.rpartition("/")[2] if "://" in index else f"{socket.gethostname()}:{index}"
    return SharedFrontier(redis, plan.job.name, f"{plan.reach}, index {name}")
