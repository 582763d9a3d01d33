"""Send each query to an engine that can answer it, and keep count of those that nobody answered."""

import asyncio
import math
from collections.abc import Collection, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from crawler.engines.budget import Budget, Purpose
from crawler.engines.cache import AnswerCache
from crawler.engines.choice import choose_engines
from crawler.engines.client import SUSPENDED, Count, Download, EngineClient, Tell
from crawler.engines.engine import Engine, Hit
from crawler.engines.pace import SharedPace
from crawler.engines.session import EngineSession, SentQuery
from crawler.queries.query import KEYWORD_RESULTS, Query, packed, plain
from detection.judging.coverage import EngineOutcome, QueryCounts
from detection.languages import OTHER
from detection.languages.identification import identify
from detection.messages import Message, about
from detection.settings import Configuration

ATTEMPTS = 2  # of one query on one engine, so that a query which it cannot take does not close its client
STAND_IN_SECONDS = 120.0  # for the side engines once no main one is left: the check is incomplete whatever they find
STAND_IN_RESULTS = 5  # they rank well, and their pages are on one host, so each further one costs a part of a query
QUICKEST_QUERY = 0.3  # seconds, for an estimate: no engine answers sooner


@dataclass(frozen=True)
class EnginePool:
    """The engines' clients for a whole run. One that is blocked during one document stays blocked for the next."""

    clients: Sequence[EngineClient]
    cache: AnswerCache
    length: int = Configuration.query_length
    named: bool = True
    """The user chose the engines."""

    @classmethod
    def open(
        cls,
        configuration: Configuration,
        download: Download,
        count: Count,
        tell: Tell = lambda _: None,
        pace: SharedPace | None = None,
    ) -> Self:
        engines = choose_engines(configuration)
        for engine in engines:
            count(f"{'asked_for' if configuration.has_own_engines else 'configured'}/{engine.name}", 1)
        return cls(
            [EngineClient(engine, download, count, tell, pace) for engine in engines],
            AnswerCache(configuration.home, configuration.cache_hours),
            configuration.query_length,
            bool(configuration.engines),
        )

    def clients_for(self, languages: Collection[str]) -> list[EngineClient]:
        """The engines that may see fragments of a text in these languages."""
        return [
            client
            for client in self.clients
            if client.engine.searches
            and (client.engine.whole_web or any(self.suits(client.engine, language) for language in languages))
        ]

    def suits(self, engine: Engine, language: str) -> bool:
        """Whether to ask the engine in this language. One that the user named, or gave a key, is asked in any."""
        return self.named or bool(engine.key) or language in engine.languages


class Searcher:
    """Sends one document's queries: each to one main engine, and to the next if that one fails.

    The main engines are those that search the whole web. The side engines get a copy of some queries, and stand in
    for a while if all the main ones close. Without a whole-web engine, the first one named is the main engine.
    """

    def __init__(self, pool: EnginePool, languages: Collection[str], budget: float = math.inf) -> None:
        clients = pool.clients_for(languages)
        main = [client for client in clients if client.engine.whole_web] or clients[:1]
        self.budget = Budget(budget, len(main))
        self._pool = pool
        self._main = [EngineSession(client, pool.cache, self.budget) for client in main]
        self._side = [EngineSession(client, pool.cache, self.budget) for client in clients if client not in main]
        self._asked: list[SentQuery] = []
        self._standing_in_until: float | None = None

    @property
    def engines(self) -> list[str]:
        return [session.engine.name for session in self._main + self._side]

    @property
    def pace(self) -> float:
        """About how many seconds a query takes."""
        return 1 / (sum(1 / max(session.engine.delay, QUICKEST_QUERY) for session in self._main) or math.inf)

    @property
    def is_standing_in(self) -> bool:
        return self._standing_in_until is not None

    @property
    def may_ask(self) -> bool:
        """Whether there is budget for another query and, for engines that stand in, time."""
        return self.budget.room >= 1 and asyncio.get_running_loop().time() < (self._standing_in_until or math.inf)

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
        if any(asked.stood_in for asked in self._answered()):
            engines = ", ".join(session.engine.name for session in self._side if session.outcomes)
            counted = {"answered": counts.answered, "planned": counts.planned}
            return [Message("side_engines_stood_in", causes=causes, engines=engines, **counted)]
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
        notes += (Message("upstream_partial", engine=one.engine.name) for one in self._main if one.was_partial)
        if self._main and not self._main[0].engine.whole_web:
            notes.append(Message("not_whole_web", engines=", ".join(self.engines)))
        return notes

    def _answered(self) -> list[SentQuery]:
        main = {session.engine.name for session in self._main}
        return [asked for asked in self._asked if asked.answered_by & main or (asked.answered_by and asked.stood_in)]

    async def _ask(self, asked: SentQuery) -> list[Hit]:
        hits = await self._ask_main(asked)
        if self._side and not asked.answered_by and all(session.client.closed for session in self._main):
            asked.stood_in, asked.query = True, replace(asked.query, results=STAND_IN_RESULTS)
            self._standing_in_until = self._standing_in_until or asyncio.get_running_loop().time() + STAND_IN_SECONDS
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
        purpose: Purpose = "side_phrase" if query.exact else "side_words" if query.place else "side_keywords"
        if not (asked.paid or self.budget.grant(purpose)):  # still paid for, if no main engine could take it
            return []
        asked.paid = False
        reply = None
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._standing_in_until):
                reply = await session.ask(asked)
                await session.verify()
        return list(reply.hits) if reply else []


def _trouble(session: EngineSession) -> str:
    failures = session.outcomes.total() - session.outcomes["results"] - session.outcomes["empty"]
    if not (session.client.closed or failures):
        return ""
    return session.client.cause or Message("engine_failed", cause=SUSPENDED.cause)
