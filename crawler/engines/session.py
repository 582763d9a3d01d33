"""One check's session with one engine: cached answers, paging, and control queries that verify its answers."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field, replace

from crawler.engines.budget import Budget
from crawler.engines.cache import AnswerCache
from crawler.engines.client import SUSPENDED, EngineClient
from crawler.engines.controls import IMPOSSIBLE, controls, is_relevant
from crawler.engines.engine import Hit, Reply
from crawler.queries.query import Query

MOST_UNVERIFIED = 12  # fruitless answers before a control query: fewer costs controls, more wastes queries on a block


@dataclass(eq=False)
class SentQuery:
    """A query and what has become of it."""

    query: Query
    paid: bool = True
    """Its first request is paid for and not yet sent."""
    cached: bool = False
    answered_by: set[str] = field(default_factory=set)
    stood_in: bool = False
    """No main engine was left, so a side engine's answer counts."""


class EngineSession:
    def __init__(self, client: EngineClient, cache: AnswerCache, budget: Budget) -> None:
        self.client = client
        self.engine = client.engine
        self.outcomes: Counter[str] = Counter()
        self.was_partial = False
        """Some of its answers lacked an engine behind it."""
        self._cache = cache
        self._budget = budget
        self._unverified: list[tuple[SentQuery, Reply]] = []
        self._controlling = asyncio.Lock()

    def remembers(self, query: Query) -> bool:
        return self._cache.get(self.engine, query, 0) is not None

    async def ask(self, asked: SentQuery) -> Reply | None:
        """The reply, with the hits of its later pages. None if nothing was sent."""
        query = asked.query
        if reply := self._cache.get(self.engine, query, 0):
            self._accept(asked, reply, cached=True)
        elif (reply := await self.client.send(query)) is None:
            return None
        elif not reply.answered:
            return self._tally(reply)
        elif is_relevant(query, reply.hits):
            self.client.proven_query = Query(query.words, query.language, query.exact)
            self._unverified.append((asked, reply))
            self._trust()
        elif self.client.is_in_doubt(reply) and not await self._others_answer(query, reply):
            # Unless all are out, one was slow just then, and the query is worth another try at once.
            lapse = SUSPENDED if self.client.suspended else Reply("failed", cause=SUSPENDED.cause)
            return self._tally(replace(lapse, seconds=reply.seconds))
        elif self.client.silent:
            return self._tally(Reply("blocked", seconds=reply.seconds))
        else:
            self._unverified.append((asked, reply))
        return Reply(reply.outcome, await self._with_later_pages(query, reply))

    async def verify(self, *, at_end: bool = False) -> list[SentQuery]:
        """Settle the answers in doubt, if it is time. Returns the queries whose answers proved worthless."""
        async with self._controlling:
            if len(self._unverified) < (1 if at_end else MOST_UNVERIFIED):
                return []
            language = self._unverified[-1][0].query.language
            works = await self._still_searches(language)
            if at_end and self.client.suspended:
                works = await self._still_searches(language)
            if works is False:
                self.client.close_as_silent()
                worthless, self._unverified = self._unverified, []
                for _, reply in worthless:
                    self._tally(Reply("blocked", seconds=reply.seconds))
                return [asked for asked, _ in worthless]
            if works or (self.client.closed and not self.client.silent):  # one that refuses openly was not pretending
                self._trust()
            return []

    async def _others_answer(self, query: Query, reply: Reply) -> bool:
        """Whether a metasearch engine finds things without those that had no part in this empty reply."""
        async with self._controlling:
            if self.client.is_in_doubt(reply) and not self.client.suspended:
                await self._still_searches(query.language)
            return not self.client.is_in_doubt(reply)

    async def _still_searches(self, language: str) -> bool | None:
        """Whether the engine passes a control query. None if the budget is spent or that query got no answer."""
        queries = controls(language, saw_unrelated=any(reply.hits for _, reply in self._unverified))
        for query in [self.client.proven_query, *queries] if self.client.proven_query else queries:
            if (reply := await self._control(query)) is None:
                return None
            if is_relevant(query, reply.hits):
                self.client.proven_query = query
                return True
            if reply.hits:  # its snippets may just not show the words, but then it will not find nonsense
                nonsense = await self._control(IMPOSSIBLE)
                return None if nonsense is None else not nonsense.hits
        if reply and self.client.is_in_doubt(reply):
            self.client.suspend(reply.unresponsive)
            return None
        return False

    async def _control(self, query: Query) -> Reply | None:
        while not self.client.closed and self._budget.grant("control"):
            reply = await self.client.send(query)
            if reply is None or reply.answered:
                return reply
            if self._tally(reply).advice not in ("retry", "wait"):
                break
        return None

    def _trust(self) -> None:
        for asked, reply in self._unverified:
            self._cache.put(self.engine, asked.query, 0, reply)
            self._accept(asked, reply, cached=False)
        self._unverified = []

    def _accept(self, asked: SentQuery, reply: Reply, *, cached: bool) -> None:
        self._tally(reply, cached=cached)
        self.was_partial |= bool(reply.unresponsive)
        asked.cached = cached and (asked.cached or not asked.answered_by)
        asked.answered_by.add(self.engine.name)

    def _tally(self, reply: Reply, *, cached: bool = False) -> Reply:
        """Count a reply once its worth is known, for the report and the run history alike."""
        self.outcomes[reply.outcome] += 1
        if not cached:
            self.client.tally(reply)
        return reply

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
