"""The check spider: it queries the engines for each document, and its pipelines extract the results into the index."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from crawler.engines.pace import SharedPace
from crawler.engines.searcher import EnginePool
from crawler.fetching.outcome import PageOutcome
from crawler.fetching.spider import PageSpider
from crawler.history.runs import DAY
from crawler.search.estimate import estimate
from crawler.search.plan import SearchPlan, WebSearch
from crawler.search.retrieval import SourceRetrieval
from detection.document import Document
from detection.messages import Message
from detection.progress import Progress
from detection.settings import DEADLINE

Result = TypeVar("Result")

PROGRESS_EVERY = 0.2  # seconds
OUT_OF_TIME = Message("out_of_time")
INTERRUPTED = Message("interrupted")


class CheckSpider(PageSpider):
    """Searches the web for a plan's documents. Settings: COPYTRAIL_QUERY_BUDGET, _DEADLINE and _FRESH_DAYS."""

    name = "check"
    wants_sources = True
    # This queue takes the most promising page first, whatever its host.
    custom_settings: ClassVar = {"SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue"}  # type: ignore[misc]

    def __init__(self, *context: Any, plan: SearchPlan, thread: Executor) -> None:
        super().__init__(*context)
        self.fresh_for = self.configuration.fresh_days * DAY
        self._plan, self._thread = plan, thread
        self._retrievals: dict[Document, SourceRetrieval] = {}
        self._own_pages: dict[str, PageOutcome] = {}

    async def run(self) -> None:
        plan, budget, deadline = self._plan, self.configuration.query_budget, self.configuration.deadline
        self.stop_after(DEADLINE * len(plan.documents) if deadline is None else deadline, "deadline")
        pool = EnginePool.open(
            self.configuration, self.download, self.count, self._tell, SharedPace(self.configuration)
        )
        self.spawn(self._keep_reporting())
        own_urls = {url for rules in plan.rules for url in rules.own_urls}
        for page in await asyncio.gather(*map(self.fetch_page, own_urls)):
            self._own_pages[page.url] = replace(page, source=None)
        with closing(pool.cache):
            for document, rules in zip(plan.documents, plan.rules, strict=True):
                retrieval = await self.compute(SourceRetrieval, document, plan.options, rules, pool, self, budget)
                self._retrievals[document] = retrieval
                engines, most = ", ".join(retrieval.searcher.engines), retrieval.budget
                self._tell(f"{document.name}: fragments of the text go to {engines}, in at most {most} queries")
                if document is plan.documents[0]:
                    self._tell(estimate(plan.documents, budget, retrieval.searcher.pace))
                await retrieval.run()

    async def compute(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function on the one thread that plans and matches, so that downloads never wait for it."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def results(self) -> list[WebSearch]:
        """What was found for each document, however the run ended."""
        cut_short = OUT_OF_TIME if self.reason == "deadline" else INTERRUPTED
        results = [
            retrieval.result(cut_short) if retrieval else WebSearch(problems=[cut_short])
            for retrieval in map(self._retrievals.get, self._plan.documents)
        ]
        return [replace(result, own_pages=self._own_pages, finish_reason=self.reason) for result in results]

    async def _keep_reporting(self) -> None:
        while True:
            self._tell("")
            await asyncio.sleep(PROGRESS_EVERY)

    def _tell(self, message: str) -> None:
        """Report how far the search is, with a line for the user if there is one."""
        latest = next(reversed(self._retrievals.values()), None)
        self.progress(replace(latest.progress() if latest else Progress("searching"), message=message))
