"""Source retrieval for one document: plan a query, search, fetch, match, and plan the next from what is left."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, TypeVar

from crawler.engines.engine import Hit
from crawler.engines.searcher import EnginePool, Searcher
from crawler.fetching.outcome import PageOutcome
from crawler.queries.keywords import DocumentFrequencies
from crawler.queries.planner import LEAST_BUDGET, Planner
from crawler.queries.query import Query
from crawler.search.matched import RememberingMatcher
from crawler.search.plan import WebSearch
from crawler.search.results import SearchResults
from detection.corpus.corpus import Corpus
from detection.document import Document
from detection.judging.coverage import Coverage
from detection.judging.rules import Rules
from detection.matching.options import MatchOptions
from detection.messages import Message
from detection.progress import Progress
from detection.provenance import is_later
from detection.source import Source
from detection.text.spans import Span

Result = TypeVar("Result")
Page = asyncio.Task[list[Span]]
"""A result being fetched and matched. It gives the spans of the document that the page explains."""

QUERIES_AHEAD = 3  # queries under way at once: more keeps the network busier, fewer lets each learn from those before
PAGE_WAIT = 15.0  # seconds for which the next query waits on an earlier one's pages; late pages still count


class Fetcher(Protocol):
    """What a retrieval needs of its spider."""

    corpus: Corpus

    async def fetch_page(self, url: str, *, priority: int = 0, may_be_paywalled: bool = False) -> PageOutcome: ...

    async def compute(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the function off the event loop, one such call at a time."""

    def spawn(self, coroutine: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]: ...


class SourceRetrieval:
    """The search for one document's sources. Making one reads the index; its result can be had at any moment."""

    def __init__(
        self,
        document: Document,
        options: MatchOptions,
        rules: Rules,
        pool: EnginePool,
        fetcher: Fetcher,
        budget: int | None = None,
    ) -> None:
        self._document, self._rules, self._fetcher = document, rules, fetcher
        # The sentence model is too slow for every result as it comes.
        self._matcher = RememberingMatcher(document.analysed, replace(options, semantic_model=None))
        self._matched = {} if options.semantic_model else self._matcher.matched
        given = [span for template in rules.templates for span in self._matches(template)]
        self.planner = planner = Planner(document, pool.length, given)
        self.budget = budget or planner.default_budget
        self.searcher = Searcher(pool, planner.languages, self.budget)
        self.results = SearchResults(document.extracted.text)
        self.finished = False
        self._out_of_budget = False
        self._pages: dict[str, Page] = {}
        self._explained_pages: set[Page] = set()
        self._unrelated: set[str] = set()
        """Fetched pages that match nothing in the document."""

        corpus = fetcher.corpus
        counts = partial(rules.surely_counts, document)
        for source in corpus.worth_matching(document.analysed, counts, by_words_only=True).sources:
            planner.explain(self._matches(source) if self._may_explain(source) else ())
        terms = sorted({word.term for word in planner.words})
        self._frequencies = DocumentFrequencies(
            len(corpus), dict(zip(terms, corpus.document_frequencies(terms).tolist(), strict=True))
        )

    async def run(self) -> None:
        """Spend the budget. The planner learns in the order of its queries, so the network's timing changes nothing."""
        fetcher, searcher = self._fetcher, self.searcher
        under_way: deque[tuple[Query, asyncio.Task[list[Page]]]] = deque()
        late: list[Page] = []
        planned_for = self.budget
        queries = self.planner.queries(planned_for, self._frequencies)
        while True:
            if searcher.is_standing_in and planned_for > LEAST_BUDGET:  # or a long text's keywords take all their time
                planned_for = LEAST_BUDGET
                queries = self.planner.queries(planned_for, self._frequencies)
            while len(under_way) < QUERIES_AHEAD and searcher.may_ask and (query := next(queries, None)):
                under_way.append((query, fetcher.spawn(self._follow(searcher.ask(query)))))
            if not under_way:
                break
            query, following = under_way.popleft()
            pages = await following
            self.planner.learn(query, len(pages))
            late = self._explain(late + pages)
        self._out_of_budget = searcher.budget.room < 1
        late += await self._follow(searcher.settle())
        await asyncio.gather(*late)
        self._explain(late)
        self.finished = True
        del self._matcher  # a batch keeps all its retrievals until the end

    def progress(self) -> Progress:
        return Progress("searching", int(self.searcher.budget.spent), self.budget, self.results.progress())

    def result(self, cut_short: str) -> WebSearch:
        """What has been found. `cut_short` is the problem to name first if the run did not finish."""
        searcher, results = self.searcher, self.results
        pages = sorted(set(results.fetched.values()) - self._unrelated)
        probed = self.planner.probed(searcher.answered())
        notes = searcher.notes(self.finished)
        if self._out_of_budget and probed < 1 and not searcher.problems():
            notes.append(Message("budget_spent", budget=self.budget))
        coverage = Coverage(searcher.counts(), results.counts(), searcher.outcomes(), probed, notes=tuple(notes))
        if not coverage.queries.planned:
            coverage = Coverage(notes=(Message("no_query_needed"),) if self.finished and probed == 1 else ())
        return WebSearch(
            pages,
            list(results.snippets()),
            coverage=coverage,
            problems=[*([] if self.finished else [cut_short]), *searcher.problems(self.finished), *results.problems()],
            matched=self._matched.copy(),
        )

    async def _follow(self, search: Awaitable[Iterable[Hit]]) -> list[Page]:
        pages = []
        for url, priority in self.results.take(await search).items():
            if url not in self._pages:
                self._pages[url] = self._fetcher.spawn(self._visit(url, priority))
            pages.append(self._pages[url])
        if pages:
            await asyncio.wait(pages, timeout=PAGE_WAIT)
        return pages

    def _explain(self, pages: list[Page]) -> list[Page]:
        """Tell the planner of the pages that are done, and return the others."""
        for page in pages:
            if page.done() and page not in self._explained_pages:
                self._explained_pages.add(page)
                self.planner.explain(page.result())
        return [page for page in pages if not page.done()]

    async def _visit(self, url: str, priority: int) -> list[Span]:
        page = await self._fetcher.fetch_page(
            url, priority=priority, may_be_paywalled=self.results.may_be_paywalled(url)
        )
        self.results.record(page)
        return await self._fetcher.compute(self._explained_by, page.source) if page.source else []

    def _explained_by(self, source: Source) -> list[Span]:
        """The spans that a fetched page explains."""
        spans = self._matches(source)
        if not spans and not self._matcher.problems(source.analysed):
            self._unrelated.add(source.url)
        return spans if self._may_explain(source) else []

    def _may_explain(self, source: Source) -> bool:
        """A source that does not count, such as an earlier draft, explains nothing.

        Nor does a classmate's work or a later text: both may have copied one page, and the report should name it.
        """
        theirs, ours = source.provenance, self._document.provenance
        is_classmate = bool(ours.collection) and theirs.collection == ours.collection
        if is_classmate or is_later(theirs.moment, ours.moment):
            return False
        return self._rules.standing(source, self._document) == "ordinary"

    def _matches(self, source: Source) -> list[Span]:
        passages = self._matcher.passages(source.analysed, source.near)
        return [Span(match.start, match.end) for passage in passages for match in passage.sentences]
