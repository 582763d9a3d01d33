"""One check's dealings with one engine: cached answers, paging, and the proof that its answers are real."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from crawler.engines.budget import Budget
from crawler.engines.cache import AnswerCache
from crawler.engines.controls import IMPOSSIBLE, bears_on, controls
from crawler.engines.engine import Hit, Reply
from crawler.engines.line import Line
from crawler.queries.query import Query

DOUBTS = 12  # fruitless answers in a row before a control query: fewer costs controls, more wastes queries on a block


@dataclass(eq=False)
class Asked:
    """A query and what has become of it."""

    query: Query
    paid: bool = True
    """Its first request is paid for and not yet sent."""
    cached: bool = False
    answered_by: set[str] = field(default_factory=set)


class Inquiry:
    def __init__(self, line: Line, cache: AnswerCache, budget: Budget) -> None:
        self.line = line
        self.engine = line.engine
        self.outcomes: Counter[str] = Counter()
        self._cache = cache
        self._budget = budget
        self._doubts: list[tuple[Asked, Reply]] = []
        self._controlling = asyncio.Lock()

    def remembers(self, query: Query) -> bool:
        return self._cache.get(self.engine, query, 0) is not None

    async def ask(self, asked: Asked) -> Reply | None:
        """The reply, with the hits of its later pages. None if the line was closed before anything was sent."""
        query = asked.query
        if reply := self._cache.get(self.engine, query, 0):
            self._accept(asked, reply, cached=True)
        elif (reply := await self.line.send(query)) is None:
            return None
        elif not reply.answered:
            self.outcomes[reply.outcome] += 1
            return reply
        elif bears_on(query, reply.hits):
            self.line.proof = Query(query.words, query.language, query.exact)
            self._doubts.append((asked, reply))
            self._trust()
        elif self.line.silent:
            self.outcomes["blocked"] += 1
            return Reply("blocked")
        else:
            self._doubts.append((asked, reply))
        return Reply(reply.outcome, await self._with_later_pages(query, reply))

    async def verify(self, *, at_end: bool = False) -> list[Asked]:
        """Settle the answers in doubt, if it is time. Returns the queries whose answers proved worthless."""
        async with self._controlling:
            if len(self._doubts) < (1 if at_end else DOUBTS):
                return []
            works = await self._still_searches()
            if works is False:
                self.line.close_as_silent()
                self.outcomes["blocked"] += len(self._doubts)
                worthless, self._doubts = [asked for asked, _ in self._doubts], []
                return worthless
            if works or (self.line.closed and not self.line.silent):  # one that refuses openly was not pretending
                self._trust()
            return []

    async def _still_searches(self) -> bool | None:
        """None if there is no telling: the budget is spent, or the control query itself got no answer."""
        saw_unrelated = any(reply.hits for _, reply in self._doubts)
        queries = controls(self._doubts[-1][0].query.language, saw_unrelated=saw_unrelated)
        for query in [self.line.proof, *queries] if self.line.proof else queries:
            if (reply := await self._control(query)) is None:
                return None
            if bears_on(query, reply.hits):
                self.line.proof = query
                return True
            if reply.hits:  # its snippets may just not show the words, but then it will not find nonsense
                nonsense = await self._control(IMPOSSIBLE)
                return None if nonsense is None else not nonsense.hits
        return False

    async def _control(self, query: Query) -> Reply | None:
        while not self.line.closed and self._budget.grant("control"):
            reply = await self.line.send(query)
            if reply is None or reply.answered:
                return reply
            if reply.advice != "retry":
                break
        return None

    def _trust(self) -> None:
        for asked, reply in self._doubts:
            self._cache.put(self.engine, asked.query, 0, reply)
            self._accept(asked, reply, cached=False)
        self._doubts = []

    def _accept(self, asked: Asked, reply: Reply, *, cached: bool) -> None:
        self.outcomes[reply.outcome] += 1
        asked.cached = cached and (asked.cached or not asked.answered_by)
        asked.answered_by.add(self.engine.name)

    async def _with_later_pages(self, query: Query, reply: Reply) -> tuple[Hit, ...]:
        hits = {hit.url: hit for hit in reply.hits}
        page = 1
        while reply.more and len(hits) < query.results and bears_on(query, reply.hits) and self._budget.grant("page"):
            cached = self._cache.get(self.engine, query, page)
            later = cached or await self.line.send(query, page)
            if later is None or not later.answered:
                break
            if not cached:
                self._cache.put(self.engine, query, page, later)
            if not (new := {hit.url: hit for hit in later.hits if hit.url not in hits}):
                break
            hits, reply, page = hits | new, later, page + 1
        return tuple(hits.values())[: query.results]
