"""Send each query to an engine that can answer it, and keep count of those that nobody answered."""

import asyncio
import math
from collections.abc import Collection, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any, Self

from crawler.configuration import Configuration
from crawler.engines.budget import Budget
from crawler.engines.cache import CACHE_HOURS, AnswerCache
from crawler.engines.choice import choose_engines
from crawler.engines.client import Count, Download, EngineClient
from crawler.engines.engine import Engine, Hit
from crawler.engines.session import EngineSession, SentQuery
from crawler.queries.query import KEYWORD_RESULTS, QUERY_LENGTH, Query, packed, plain
from detection.judging.coverage import EngineOutcome, QueryCounts
from detection.languages import OTHER
from detection.languages.identification import identify
from detection.messages import Message, about

SHORTEST_LIMIT = 20  # characters: the control queries must fit
ATTEMPTS = 2  # of one query on one engine, so that a query which it cannot take does not close its client


@dataclass(frozen=True)
class EnginePool:
    """The engines' clients for a whole run. One that is blocked during one document stays blocked for the next."""

    clients: Sequence[EngineClient]
    cache: AnswerCache
    length: int = QUERY_LENGTH
    named: bool = True
    """The user chose the engines."""

    @classmethod
    def open(cls, configuration: Configuration, download: Download, count: Count) -> Self:
        return cls(
            [EngineClient(engine, download, count) for engine in choose_engines(configuration)],
            AnswerCache(configuration.home, configuration.number("COPYTRAIL_CACHE_HOURS", CACHE_HOURS)),
            configuration.integer("COPYTRAIL_QUERY_LENGTH", QUERY_LENGTH, SHORTEST_LIMIT),
            bool(configuration.names("COPYTRAIL_ENGINES")),
        )

    def clients_for(self, languages: Collection[str]) -> list[EngineClient]:
        """The engines that may see fragments of a text in these languages."""
        return [
            client
            for client in self.clients
            if client.engine.whole_web or any(self.suits(client.engine, language) for language in languages)
        ]

    def suits(self, engine: Engine, language: str) -> bool:
        """Whether to ask the engine in this language. One that the user named, or gave a key, is asked in any."""
        return self.named or bool(engine.key) or language in engine.languages


class Searcher:
    """Sends one document's queries: each to one main engine, and to the next if that one fails.

    The main engines are those that search the whole web. The side engines get a copy of some queries, and cannot
    answer in their place. Without a whole-web engine, the first one named is the main engine.
    """

    def __init__(self, pool: EnginePool, languages: Collection[str], budget: float = math.inf) -> None:
        clients = pool.clients_for(languages)
        main = [client for client in clients if client.engine.whole_web] or clients[:1]
        self.budget = Budget(budget, len(main))
        self._pool = pool
        self._main = [EngineSession(client, pool.cache, self.budget) for client in main]
        self._side = [EngineSession(client, pool.cache, self.budget) for client in clients if client not in main]
        self._asked: list[SentQuery] = []

    @property
    def engines(self) -> list[str]:
        return [session.engine.name for session in self._main + self._side]

    async def addresses(self, topic: str) -> list[str]:
        """The results for a topic. One that is longer than a query may be goes as several queries."""
        language = next((span.language for span in identify(topic)), OTHER.code)
        lines = packed(plain(topic).split(), self._pool.length)
        hits = [hit for words in lines for hit in await self.ask(Query(words, language, False, KEYWORD_RESULTS))]
        return list(dict.fromkeys(hit.url for hit in hits + await self.settle()))

    def ask(self, query: Query) -> Coroutine[Any, Any, list[Hit]]:
        """Search for a query. It is counted at once, so that the budget's room is right before the search begins."""
        if not 0 < len(query.text) <= self._pool.length:
            raise ValueError(f"a query of {len(query.text)} characters must not be sent")
        self.budget.pay_for_query()
        self._asked.append(asked := SentQuery(query))
        return self._ask(asked)

    async def settle(self) -> list[Hit]:
        """Verify the answers that are still in doubt. Returns what other engines found in place of worthless ones."""
        hits: list[Hit] = []
        for _ in self._main:  # queries passed on from one engine may raise new doubts about another
            for session in self._main:
                hits += await self._verify(session, at_end=True)
        for session in self._side:
            await session.verify(at_end=True)
        return hits

    def answered(self) -> list[Query]:
        return [asked.query for asked in self._answered()]

    def counts(self) -> QueryCounts:
        answered = self._answered()
        return QueryCounts(len(self._asked), len(answered), sum(asked.cached for asked in answered))

    def outcomes(self) -> tuple[EngineOutcome, ...]:
        return tuple(
            EngineOutcome(session.engine.name, **session.outcomes, note=_trouble(session))
            for session in self._main + self._side
        )

    def problems(self, finished: bool = True) -> list[str]:
        """Why queries got no answer. Those under way when a search was cut short are no engine's fault."""
        counts = self.counts()
        causes = [about(main.engine.name, _trouble(main)) for main in self._main if _trouble(main)]
        if counts.answered == counts.planned or not (causes or finished):
            return []
        code = "queries_unanswered" if causes else "queries_unverified"
        return [Message(code, causes=causes, answered=counts.answered, planned=counts.planned)]

    def notes(self, finished: bool = True) -> list[str]:
        """What went wrong, or was left out, without costing a query its answer."""
        troubled = self._side if self.problems(finished) else self._main + self._side
        notes: list[str] = [
            Message(
                "main_trouble" if session in self._main else "side_trouble",
                engine=session.engine.name,
                cause=_trouble(session),
            )
            for session in troubled
            if _trouble(session)
        ]
        if self._main and not self._main[0].engine.whole_web:
            notes.append(Message("not_whole_web", engines=", ".join(self.engines)))
        return notes

    def _answered(self) -> list[SentQuery]:
        main = {session.engine.name for session in self._main}
        return [asked for asked in self._asked if asked.answered_by & main]

    async def _ask(self, asked: SentQuery) -> list[Hit]:
        hits = await self._ask_main(asked)
        sides = [self._ask_side(session, asked) for session in self._side]
        return hits + [hit for found in await asyncio.gather(*sides) for hit in found]

    async def _ask_main(self, asked: SentQuery) -> list[Hit]:
        attempts = dict.fromkeys(self._main, 0)
        while session := self._choose(asked.query, [main for main in attempts if attempts[main] < ATTEMPTS]):
            if not (asked.paid or self.budget.grant("repeat")):
                break
            asked.paid = False
            reply = await session.ask(asked)
            if reply is None:
                asked.paid = True
            elif reply.answered:
                return [*reply.hits, *await self._verify(session)]
            elif reply.outcome != "blocked":  # a rate limit is not the query's fault, and closes the client by itself
                attempts[session] += 1 if reply.advice == "retry" else ATTEMPTS
        return []

    @staticmethod
    def _choose(query: Query, sessions: list[EngineSession]) -> EngineSession | None:
        """The engine that has the answer already; or else, of those that suit the language, the one free soonest."""
        return next((session for session in sessions if session.remembers(query)), None) or min(
            (session for session in sessions if not session.client.closed),
            key=lambda session: (query.language not in session.engine.languages, session.client.wait),
            default=None,
        )

    async def _verify(self, session: EngineSession, *, at_end: bool = False) -> list[Hit]:
        return [hit for asked in await session.verify(at_end=at_end) for hit in await self._ask_main(asked)]

    async def _ask_side(self, session: EngineSession, asked: SentQuery) -> list[Hit]:
        engine, query = session.engine, asked.query
        suits = self._pool.suits(engine, query.language)
        if session.client.closed or not suits or (engine.keywords_only and query.place):
            return []
        if not (asked.paid or self.budget.grant("side")):  # still paid for, if no main engine could take it
            return []
        asked.paid = False
        reply = await session.ask(asked)
        await session.verify()
        return list(reply.hits) if reply else []


def _trouble(session: EngineSession) -> str:
    failures = session.outcomes.total() - session.outcomes["results"] - session.outcomes["empty"]
    return session.client.cause if session.client.closed or failures else ""
