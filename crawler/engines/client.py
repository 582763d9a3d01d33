"""The client of one engine: one request at a time, at its pace, backing off, and closed once it is blocked."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.http import Response
from w3lib.http import basic_auth_header

from crawler.engines.engine import Engine, Reply
from crawler.engines.pace import SharedPace
from crawler.fetching.errors import FetchError
from crawler.fetching.meta import as_engine_request
from crawler.history.causes import engine_remedy
from crawler.queries.query import Query
from detection.messages import Message

Download = Callable[[Request], Awaitable[Response]]
"""It returns a response of any status, and raises `FetchError` when there is none."""
Count = Callable[[str, float], None]
Tell = Callable[[str], object]
"""Shows the user a line at once."""

MOST_FAILURES = 3  # in a row, which close the client: fewer gives up on a hiccup, more annoys an engine that said no
MOST_REFUSALS = 10  # the same for refusals of single queries, which say less about the next one
FIRST_PAUSE = 1.0  # seconds, or the engine's delay if that is longer; doubled with each failure
TIMEOUT = 30.0  # seconds for one reply
LONGEST_WAIT = 300.0  # seconds; an engine that asks for more is blocked as far as this run goes
# Seconds between tries while all the engines behind SearXNG are out. It suspends one for 5 s after a timeout,
# for 180 s after HTTP 429 or 403, and for an hour or more after a captcha, which is not worth the wait.
SUSPENSION_PAUSES = (10.0, 50.0, 125.0, 185.0, 185.0)
SUSPENDED = Reply("blocked", cause=Message("upstream_silent"), advice="wait")


class EngineClient:
    def __init__(
        self,
        engine: Engine,
        download: Download,
        count: Count,
        tell: Tell = lambda _: None,
        pace: SharedPace | None = None,
    ) -> None:
        self.engine = engine
        self.closed = False
        self.silent = False
        """It was closed because its answers turned out to be worthless."""
        self.cause = ""
        """Why the latest request got no answer."""
        self.proven_query: Query | None = None
        """A query for which the engine has found something."""
        self.suspended: frozenset[str] = frozenset()
        """The engines behind it without which it now finds nothing."""
        self._dispensable: set[frozenset[str]] = {frozenset()}
        """The sets of them without which it has found something."""
        self._download, self._count, self._tell, self._pace = download, count, tell, pace
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._ready_at = 0.0
        self._failures = self._refusals = self._suspensions = 0

    @property
    def wait(self) -> float:
        """About how many seconds a new request would wait for its turn."""
        return max(0.0, self._ready_at - _now()) + self._waiting * self.engine.delay

    async def send(self, query: Query, page: int = 0) -> Reply | None:
        """Send a query and read its reply. None if the client was closed or suspended before its turn came."""
        self._waiting += 1
        suspensions = self._suspensions
        try:
            async with self._turn:
                if self.closed or self._suspensions > suspensions:
                    return None
                await asyncio.sleep(self._ready_at - _now())
                await self._wait_for_other_checks()
                reply = await self._exchange(query, page)
                if reply.hits:
                    self._dispensable.add(reply.unresponsive)
                    self.suspended, self._suspensions = frozenset(), 0
                elif self.suspended and self.suspended <= reply.unresponsive:
                    reply = replace(SUSPENDED, seconds=reply.seconds)
                self._ready_at = _now() + max(self.engine.delay, self._pause_after(reply))
                return reply
        finally:
            self._waiting -= 1

    def is_in_doubt(self, reply: Reply) -> bool:
        """Whether it may be empty only because no engine behind this one responded."""
        return reply.outcome == "empty" and not any(reply.unresponsive <= one for one in self._dispensable)

    def suspend(self, unresponsive: frozenset[str]) -> None:
        """Wait for some of these engines to come back."""
        self.suspended = unresponsive
        self._tell(f"{self.engine.name}: the engines behind it do not respond; waiting up to ten minutes for them")
        self._ready_at = _now() + self._pause_after(SUSPENDED)

    def close_as_silent(self) -> None:
        self.silent, self.cause = True, Message("blocked_silently")
        self._close("blocked_silently")

    def tally(self, reply: Reply) -> None:
        self.count(reply.outcome)
        self.count("seconds", reply.seconds)

    def count(self, figure: str, amount: float = 1) -> None:
        self._count(f"engine/{self.engine.name}/{figure}", amount)

    async def _wait_for_other_checks(self) -> None:
        name, delay = self.engine.name, self.engine.delay
        while self._pace and delay and (seconds := await asyncio.to_thread(self._pace.take_turn, name, delay)):
            await asyncio.sleep(seconds)

    async def _exchange(self, query: Query, page: int) -> Reply:
        request = as_engine_request(_with_login(self.engine.request(query, page)))
        request.meta["download_timeout"] = TIMEOUT
        started = _now()
        try:
            reply = self.engine.read(await self._download(request), query)
        except FetchError as loss:
            cause = Message("no_reply", cause=loss.cause.replace("_", " "), setting=self.engine.setting("URL"))
            reply = Reply("failed", cause=cause)
        return replace(reply, seconds=_now() - started)

    def _pause_after(self, reply: Reply) -> float:
        if reply.answered:
            self._failures = self._refusals = 0
            return 0.0
        self.cause = self.cause if self.closed else Message(f"engine_{reply.outcome}", cause=reply.cause)
        self.count(f"cause/{reply.code}")
        if reply.advice == "skip":
            self._refusals += 1
            pause, gives_up = 0.0, self._refusals >= MOST_REFUSALS
        elif reply.advice == "wait":
            self._suspensions += 1
            gives_up = self._suspensions > len(SUSPENSION_PAUSES)
            pause = 0.0 if gives_up else SUSPENSION_PAUSES[self._suspensions - 1]
        else:
            self._failures += 1
            pause = max(reply.retry_after, max(FIRST_PAUSE, self.engine.delay) * 2.0 ** (self._failures - 1))
            gives_up = reply.advice == "stop" or self._failures >= MOST_FAILURES or reply.retry_after > LONGEST_WAIT
        if gives_up:
            self._close(reply.code)
        return pause

    def _close(self, code: str) -> None:
        if not self.closed:
            self.closed = True
            self.count("closed")
            self.count(f"closed_by/{code}")
            name = self.engine.name
            self._tell(f"{name}: {self.cause}, so it is not asked again. To fix this, {engine_remedy(name, code)}.")


def _with_login(request: Request) -> Request:
    """The request with its address's user and password moved into a header, out of logs and result addresses."""
    parts = urlsplit(request.url)
    if parts.username is None:
        return request
    login = basic_auth_header(unquote(parts.username), unquote(parts.password or ""), encoding="utf-8")
    request.headers.setdefault("Authorization", login)
    return request.replace(url=parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl())


def _now() -> float:
    return asyncio.get_running_loop().time()
