"""Hunt for one document's sources: plan a query, search, fetch, match, and plan the next from what is unexplained."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from crawler.checks.harvest import Harvest
from crawler.engines.engine import Hit
from crawler.engines.searcher import Searcher, Switchboard
from crawler.pipelines.outcome import PageOutcome
from crawler.queries.keywords import Collection
from crawler.queries.planner import Planner
from crawler.queries.query import Query
from detection.checking import Document, Rules
from detection.corpus import Corpus
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.report.coverage import Coverage
from detection.source import Source
from detection.text.spans import Span

Result = TypeVar("Result")
Page = asyncio.Task[list[Span]]
"""A result being fetched and matched. It gives the spans of the document that the page explains."""

AHEAD = 3  # queries under way at once: more keeps the network busier, fewer lets each learn from those before
PATIENCE = 15.0  # seconds for which the next query waits on an earlier one's pages; late pages still count
MOST_BY_MEANING = 50  # results that share no wording, yet go to the sentence model: each costs it seconds


class Runner(Protocol):
    """What a hunt needs of its spider."""

    corpus: Corpus

    async def fetch_page(self, url: str, *, priority: int = 0) -> PageOutcome: ...

    async def compute(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function off the event loop, one such call at a time."""

    def spawn(self, coroutine: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]: ...


class Hunt:
    """Making one blocks, since it reads the index. It can report on itself at any moment, finished or not."""

    def __init__(
        self,
        document: Document,
        options: MatchOptions,
        rules: Rules,
        switchboard: Switchboard,
        runner: Runner,
        budget: int | None = None,
    ) -> None:
        self._document, self._rules, self._runner = document, rules, runner
        # The sentence model is too slow for every result as it comes, and its matches too weak to call off a search.
        self._matcher = Matcher(document.analysed, replace(options, semantic_model=None))
        self._by_meaning = options.semantic_model is not None
        given = [span for template in rules.templates for span in self._matches(template)]
        self.planner = planner = Planner(document, switchboard.length, given)
        self.budget = budget or planner.default_budget
        self.searcher = Searcher(switchboard, planner.languages, self.budget)
        self.harvest = Harvest(document.reading.text)
        self.finished = False
        self._out_of_budget = False
        self._pages: dict[str, Page] = {}
        self._heeded: set[Page] = set()
        self._strangers: set[str] = set()
        """Fetched pages that share nothing with the document."""

        corpus = runner.corpus
        for source in corpus.candidates(document.analysed):
            planner.explain(self._explained_by(source))
        terms = sorted({word.term for word in planner.words})
        collection = Collection(len(corpus), dict(zip(terms, corpus.document_frequencies(terms).tolist(), strict=True)))
        self._queries = planner.queries(self.budget, collection)

    async def run(self) -> None:
        """Answers are heeded in the order of their queries, so that the plan does not depend on the network's whims."""
        runner, searcher = self._runner, self.searcher
        under_way: deque[tuple[Query, asyncio.Task[list[Page]]]] = deque()
        late: list[Page] = []
        while True:
            while len(under_way) < AHEAD and searcher.budget.room >= 1 and (query := next(self._queries, None)):
                under_way.append((query, runner.spawn(self._follow(searcher.ask(query)))))
            if not under_way:
                break
            query, following = under_way.popleft()
            pages = await following
            self.planner.learn(query, len(pages))
            late = self._heed(late + pages)
        self._out_of_budget = searcher.budget.room < 1
        late += await self._follow(searcher.settle())
        await asyncio.gather(*late)
        self._heed(late)
        self.finished = True
        del self._matcher  # a batch keeps all its hunts until it reports

    def sources(self) -> Iterator[Source]:
        """The results that are worth a final match, whether or not the index's keys would lead to them."""
        fetched = self.harvest.likeliest()
        strangers = [url for url in fetched if url in self._strangers]
        for url in sorted(set(fetched) - set(strangers[MOST_BY_MEANING if self._by_meaning else 0 :])):
            if source := self._runner.corpus.source(url):
                yield source
        yield from self.harvest.snippets()

    def problems(self) -> list[str]:
        """Of a hunt that was cut short, the queries under way are no engine's fault."""
        return self.searcher.problems(self.finished) + self.harvest.problems()

    def coverage(self) -> Coverage:
        searcher = self.searcher
        probed = self.planner.probed(searcher.answered())
        notes = searcher.notes(self.finished)
        if self._out_of_budget and probed < 1 and not searcher.problems():
            notes.append(f"The budget of {self.budget} queries is spent. Raise COPYTRAIL_QUERY_BUDGET to probe more.")
        return Coverage(searcher.counts(), self.harvest.counts(), searcher.outcomes(), probed, notes=tuple(notes))

    async def _follow(self, search: Awaitable[Iterable[Hit]]) -> list[Page]:
        pages = []
        for url, promise in self.harvest.take(await search).items():
            if url not in self._pages:
                self._pages[url] = self._runner.spawn(self._visit(url, promise))
            pages.append(self._pages[url])
        if pages:
            await asyncio.wait(pages, timeout=PATIENCE)
        return pages

    def _heed(self, pages: list[Page]) -> list[Page]:
        """Tell the planner of the pages that are done, and return the others."""
        for page in pages:
            if page.done() and page not in self._heeded:
                self._heeded.add(page)
                self.planner.explain(page.result())
        return [page for page in pages if not page.done()]

    async def _visit(self, url: str, promise: int) -> list[Span]:
        page = await self._runner.fetch_page(url, priority=promise)
        self.harvest.record(page)
        return await self._runner.compute(self._explained_by, page.source) if page.source else []

    def _explained_by(self, source: Source) -> list[Span]:
        """A source that does not count, such as the document's own earlier copy, calls off no search."""
        spans = self._matches(source)
        if not spans and not self._matcher.problems(source.analysed):
            self._strangers.add(source.url)
        return spans if self._rules.standing(source.url, self._document.url) == "ordinary" else []

    def _matches(self, source: Source) -> list[Span]:
        passages = self._matcher.passages(source.analysed)
        return [Span(match.start, match.end) for passage in passages for match in passage.sentences]
