"""One check's session with one engine: cached answers, paging, and control queries that verify its answers."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from crawler.engines.budget import Budget
from crawler.engines.cache import AnswerCache
from crawler.engines.client import EngineClient
from crawler.engines.controls import IMPOSSIBLE, controls, is_relevant
from crawler.engines.engine import Hit, Reply
from crawler.queries.query import Query

MOST_UNVERIFIED = (
    12  # fruitless answers in a row before a control query: fewer costs controls, more wastes queries on a block
)


@dataclass(eq=False)
class SentQuery:
    """A query and what has become of it."""

    query: Query
    paid: bool = True
    """Its first request is paid for and not yet sent."""
    cached: bool = False
    answered_by: set[str] = field(default_factory=set)


class EngineSession:
    def __init__(self, client: EngineClient, cache: AnswerCache, budget: Budget) -> None:
        self.client = client
        self.engine = client.engine
        self.outcomes: Counter[str] = Counter()
        self._cache = cache
        self._budget = budget
        self._unverified: list[tuple[SentQuery, Reply]] = []
        self._controlling = asyncio.Lock()

    def remembers(self, query: Query) -> bool:
        return self._cache.get(self.engine, query, 0) is not None

    async def ask(self, asked: SentQuery) -> Reply | None:
        """The reply, with the hits of its later pages. None if the client was closed before anything was sent."""
        query = asked.query
        if reply := self._cache.get(self.engine, query, 0):
            self._accept(asked, reply, cached=True)
        elif (reply := await self.client.send(query)) is None:
            return None
        elif not reply.answered:
            self.outcomes[reply.outcome] += 1
            return reply
        elif is_relevant(query, reply.hits):
            self.client.proven_query = Query(query.words, query.language, query.exact)
            self._unverified.append((asked, reply))
            self._trust()
        elif self.client.silent:
            self.outcomes["blocked"] += 1
            return Reply("blocked")
        else:
            self._unverified.append((asked, reply))
        return Reply(reply.outcome, await self._with_later_pages(query, reply))

    async def verify(self, *, at_end: bool = False) -> list[SentQuery]:
        """Settle the answers in doubt, if it is time. Returns the queries whose answers proved worthless."""
        async with self._controlling:
            if len(self._unverified) < (1 if at_end else MOST_UNVERIFIED):
                return []
            works = await self._still_searches()
            if works is False:
                self.client.close_as_silent()
                self.outcomes["blocked"] += len(self._unverified)
                worthless, self._unverified = [asked for asked, _ in self._unverified], []
                return worthless
            if works or (self.client.closed and not self.client.silent):  # one that refuses openly was not pretending
                self._trust()
            return []

    async def _still_searches(self) -> bool | None:
        """Whether the engine passes a control query. None if the budget is spent or that query got no answer."""
        saw_unrelated = any(reply.hits for _, reply in self._unverified)
        queries = controls(self._unverified[-1][0].query.language, saw_unrelated=saw_unrelated)
        for query in [self.client.proven_query, *queries] if self.client.proven_query else queries:
            if (reply := await self._control(query)) is None:
                return None
            if is_relevant(query, reply.hits):
                self.client.proven_query = query
                return True
            if reply.hits:  # its snippets may just not show the words, but then it will not find nonsense
                nonsense = await self._control(IMPOSSIBLE)
                return None if nonsense is None else not nonsense.hits
        return False

    async def _control(self, query: Query) -> Reply | None:
        while not self.client.closed and self._budget.grant("control"):
            reply = await self.client.send(query)
            if reply is None or reply.answered:
                return reply
            if reply.advice != "retry":
                break
        return None

    def _trust(self) -> None:
        for asked, reply in self._unverified:
            self._cache.put(self.engine, asked.query, 0, reply)
            self._accept(asked, reply, cached=False)
        self._unverified = []

    def _accept(self, asked: SentQuery, reply: Reply, *, cached: bool) -> None:
        self.outcomes[reply.outcome] += 1
        asked.cached = cached and (asked.cached or not asked.answered_by)
        asked.answered_by.add(self.engine.name)

    async def _with_later_pages(self, query: Query, reply: Reply) -> tuple[Hit, ...]:
        hits = {hit.url: hit for hit in reply.hits}
        page = 1
        while (
            reply.more and len(hits) < query.results and is_relevant(query, reply.hits) and self._budget.grant("page")
        ):
            cached = self._cache.get(self.engine, query, page)
            later = cached or await self.client.send(query, page)
            if later is None or not later.answered:
                break
            if not cached:
                self._cache.put(self.engine, query, page, later)
            if not (new := {hit.url: hit for hit in later.hits if hit.url not in hits}):
                break
            hits, reply, page = hits | new, later, page + 1
        return tuple(hits.values())[: query.results]
