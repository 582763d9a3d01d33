"""The step of a check that searches the web. Only calling it imports Scrapy."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from crawler.search.plan import SearchPlan, WebSearch
from detection.progress import Progress, ProgressCallback
from detection.workers import call_in_child

SearchWeb = Callable[[SearchPlan, ProgressCallback], list[WebSearch]]
"""Gives a result for each of the plan's documents, in order."""


def search_in_this_process(plan: SearchPlan, progress: ProgressCallback) -> list[WebSearch]:
    """Run the check spider here, as a command can: a process can do so only once, and on its main thread."""
    from crawler.running import run_spider
    from crawler.spiders.check import CheckSpider

    with plan.configuration.open_corpus() as corpus, ThreadPoolExecutor(1, "matching") as thread:
        spider = run_spider(CheckSpider, plan.configuration, corpus, plan.run_id, progress, plan=plan, thread=thread)
    if spider.reason == "interrupted":
        message = "Interrupted. Writing the report on what was found; press Ctrl-C again to quit without it."
        progress(Progress("searching", message=message))
    return spider.results()


def search_in_child_process(plan: SearchPlan, progress: ProgressCallback) -> list[WebSearch]:
    """Run the check spider in a process of its own, as any thread can, any number of times."""
    return call_in_child(search_in_this_process, plan, progress=progress)
