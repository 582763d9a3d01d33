"""The check spider: it queries the engines for each document, and its pipelines extract the results into the index."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

from crawler.engines.pace import SharedPace
from crawler.engines.searcher import EnginePool
from crawler.fetching.outcome import PageOutcome
from crawler.fetching.spider import PageSpider
from crawler.history.runs import DAY
from crawler.search.dois import DoiServices
from crawler.search.estimate import estimate
from crawler.search.plan import SearchPlan, WebSearch
from crawler.search.references import CitedPages, ReferenceRetrieval
from crawler.search.retrieval import SourceRetrieval
from detection.document import Document
from detection.judging.rules import Rules
from detection.messages import Message
from detection.progress import Progress
from detection.settings import DEADLINE

Result = TypeVar("Result")
Step = Callable[[], Awaitable[None]]

PROGRESS_EVERY = 0.2  # seconds
OUT_OF_TIME = Message("out_of_time")
INTERRUPTED = Message("interrupted")
LINKS_GO_TO = {"address": "web addresses", "doi": "DOIs for the resolver and OpenAlex", "arxiv": "numbers for arXiv"}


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
        self._references: dict[Document, ReferenceRetrieval] = {}
        self._searches = True
        """Some engine takes queries."""
        self._own_pages: dict[str, PageOutcome] = {}

    async def run(self) -> None:
        plan, deadline, pace = self._plan, self.configuration.deadline, SharedPace(self.configuration)
        self.stop_after(DEADLINE * len(plan.documents) if deadline is None else deadline, "deadline")
        pool = EnginePool.open(self.configuration, self.download, self.count, self._tell, pace)
        self._searches = any(client.engine.searches for client in pool.clients)
        resolver = next((client for client in pool.clients if not client.engine.searches), None)
        cited_pages = resolver and CitedPages(self, DoiServices(self, resolver, self._tell, pace))
        self.spawn(self._keep_reporting())
        own_urls = {url for rules in plan.rules for url in rules.own_urls}
        for page in await asyncio.gather(*map(self.fetch_page, own_urls)):
            self._own_pages[page.url] = replace(page, source=None)
        with closing(pool.cache):
            for document, rules in zip(plan.documents, plan.rules, strict=True):
                steps = [await self._prepare_references(document, cited_pages)] if cited_pages else []
                steps += [await self._prepare_search(document, rules, pool)] if self._searches else []
                await asyncio.gather(*(step() for step in steps))

    async def _prepare_references(self, document: Document, pages: CitedPages) -> Step:
        self._references[document] = references = await self.compute(ReferenceRetrieval, document)
        kinds = Counter(link.kind for _, link in references.chosen)
        if told := ", ".join(f"{LINKS_GO_TO[kind]}: {count}" for kind, count in kinds.items()):
            self._tell(f"{document.name}: the engine references follows what it cites ({told})")
        return partial(references.run, pages)

    async def _prepare_search(self, document: Document, rules: Rules, pool: EnginePool) -> Step:
        plan, budget = self._plan, self.configuration.query_budget
        retrieval = await self.compute(SourceRetrieval, document, plan.options, rules, pool, self, budget)
        self._retrievals[document] = retrieval
        engines, most = ", ".join(retrieval.searcher.engines), retrieval.budget
        self._tell(f"{document.name}: fragments of the text go to {engines}, in at most {most} queries")
        if document is plan.documents[0]:
            self._tell(estimate(plan.documents, budget, retrieval.searcher.pace))
        return retrieval.run

    async def compute(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function on the one thread that plans and matches, so that downloads never wait for it."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def results(self) -> list[WebSearch]:
        """What was found for each document, however the run ended."""
        return [
            replace(self._result(document), own_pages=self._own_pages, finish_reason=self.reason)
            for document in self._plan.documents
        ]

    def _result(self, document: Document) -> WebSearch:
        cut_short = OUT_OF_TIME if self.reason == "deadline" else INTERRUPTED
        retrieval, cited = self._retrievals.get(document), self._references.get(document)
        if retrieval:
            found = retrieval.result(cut_short)
        else:
            found = WebSearch(problems=[cut_short] if self._searches or not cited else [])
        return cited.added_to(found, cut_short) if cited else found

    async def _keep_reporting(self) -> None:
        while True:
            self._tell("")
            await asyncio.sleep(PROGRESS_EVERY)

    def _tell(self, message: str) -> None:
        """Report how far the search is, with a line for the user if there is one."""
        latest = next(reversed(self._retrievals.values()), None)
        cited = next(reversed(self._references.values()), None)
        if cited and cited.is_under_way and not (latest and not latest.finished):
            progress = cited.progress()
        else:
            progress = latest.progress() if latest else Progress("searching")
        self.progress(replace(progress, message=message))
