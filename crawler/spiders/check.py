"""`scrapy crawl check -a doc=FILE`: find where a document was copied from, and write its report.

file → read → analyse → plan queries → search → fetch → extract → index
                 │            ↑ what is still unexplained            │
                 └──────→ find candidates → align → judge → report ←─┘
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar, TypeVar, cast

from crawler.checks.arguments import CheckArguments
from crawler.checks.hunt import Hunt
from crawler.checks.progress import run_with_progress, tell
from crawler.checks.publishing import publish
from crawler.checks.works import load_submissions, make_output_folder
from crawler.cli import judging
from crawler.engines.searcher import Switchboard
from crawler.exit_codes import ExitCode
from crawler.spiders.pages import PageSpider
from detection.checking import Document, build_report
from detection.corpus import prepare
from detection.matching.sentence_model import sentence_model
from detection.report.model import Coverage, Report
from detection.source import Source

Result = TypeVar("Result")

DEADLINE = 3600  # seconds for each document: the largest default budget at DuckDuckGo's pace, with time to fetch
EMPTY_INDEX = (
    "The index is empty and no engine was used, so this says nothing about originality. "
    "Fill the index with `copytrail add`, or name an engine."
)
CUT_SHORT = {
    "deadline": "Time ran out before the search was finished. Run the check again, or raise COPYTRAIL_DEADLINE.",
    "interrupted": "The check was interrupted before the search was finished. Run it again to finish it.",
}


class CheckSpider(PageSpider):
    name = "check"
    wants_sources = True
    # This queue takes the most promising page first, whatever its host.
    custom_settings: ClassVar = {"SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue"}  # type: ignore[misc]

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self.arguments = CheckArguments.read(arguments)
        self.hunts: dict[Document, Hunt] = {}
        self.own_pages: list[Source] = []
        self.notes: list[str] = []
        self._worker = ThreadPoolExecutor(1, "matching")

    async def begin(self) -> None:
        """Read and analyse. Every mistake of the user's shows here, before anything is sent."""
        arguments, configuration = self.arguments, self.configuration
        self.switchboard = Switchboard.open(
            configuration, arguments.engines, self.download, cast(Any, self.crawler.stats.inc_value)
        )
        self.budget = configuration.integer("COPYTRAIL_QUERY_BUDGET", None, minimum=1)
        self.deadline = configuration.number("COPYTRAIL_DEADLINE", None)
        self.judging = await self.compute(
            judging.from_values, arguments.judging, configuration.text("COPYTRAIL_SEMANTIC")
        )
        self.rules = self.judging.rules
        self.submissions = await self.compute(load_submissions, arguments.paths)
        self.documents = [work.document for work in self.submissions if work.document]
        if model := self.judging.options.semantic_model:
            await self.compute(sentence_model, model)
        self.folder = make_output_folder(arguments.out, arguments.paths)

    async def run(self) -> None:
        """Plan, search, fetch, extract and index."""
        if not self.switchboard.lines:
            await self.compute(self.look_up_own_pages)
            if len(self.documents) == 1 and not await self.compute(len, self.corpus):
                self.notes.append(EMPTY_INDEX)
            return
        self.stop_after(DEADLINE * len(self.documents) if self.deadline is None else self.deadline)
        await asyncio.gather(*map(self.fetch_own_page, self.rules.own_urls))
        for document in self.documents:
            self.hunts[document] = hunt = await self.compute(
                Hunt, document, self.judging.options, self.rules, self.switchboard, self, self.budget
            )
            await run_with_progress(hunt, document.name)

    async def finish(self) -> None:
        """Match, judge and report: also after the deadline or Ctrl-C, on what there is."""
        self.switchboard.cache.close()
        if self.stopped == "interrupted":
            tell("Interrupted. Writing the report on what was found; press Ctrl-C again to quit without it.")
        problems = await self.compute(publish, self.submissions, self.report_on, self.folder, self.judging.language)
        self.exit_code = ExitCode.INCOMPLETE if problems else ExitCode.COMPLETE
        if problems:
            self.crawler.stats.set_value("copytrail/problem", problems[0])
        if self.arguments.keep:
            await self.compute(self.corpus.add, (prepare(work.url, work.reading) for work in self.documents))
            tell(f"Works kept in the library: {len(self.documents)}")

    def report_on(self, document: Document) -> Report:
        hunt = self.hunts.get(document)
        problems = [*(hunt.problems() if hunt else ()), *self.corpus.problems()]
        if self.switchboard.lines and not (hunt and hunt.finished):
            problems.insert(0, CUT_SHORT.get(self.stopped or "", CUT_SHORT["interrupted"]))
        coverage = hunt.coverage() if hunt else Coverage()
        classmates = [other.as_source() for other in self.documents if other is not document]
        return build_report(
            replace(document),  # a copy, so that a batch does not hold on to every work's matcher
            chain(
                classmates, self.own_pages, hunt.sources() if hunt else (), self.corpus.candidates(document.analysed)
            ),
            options=self.judging.options,
            rules=self.rules,
            problems=problems,
            coverage=replace(coverage, indexed=len(self.corpus), notes=(*coverage.notes, *self.notes)),
        )

    async def fetch_own_page(self, url: str) -> None:
        page = await self.fetch_page(url)
        self.take_own_page(url, page.source, page.detail)

    def look_up_own_pages(self) -> None:
        for url in self.rules.own_urls:
            self.take_own_page(url, self.corpus.source(url), "with no engine, nothing is downloaded")

    def take_own_page(self, url: str, source: Source | None, cause: str) -> None:
        if source:
            self.own_pages.append(source)
            self.rules = replace(self.rules, own_urls=(*self.rules.own_urls, source.url))  # where it redirects to
        else:
            self.notes.append(f"The author's own work at {url} was not fetched, and may show as borrowed: {cause}")

    async def compute(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """One thread does all the analysing and matching, so that downloads never wait for it."""
        return await asyncio.get_running_loop().run_in_executor(self._worker, function, *arguments)
