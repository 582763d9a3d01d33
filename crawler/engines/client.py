"""The client of one engine: one request at a time, at its pace, backing off, and closed once it is blocked."""

import asyncio
from collections.abc import Awaitable, Callable
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.http import Response
from w3lib.http import basic_auth_header

from crawler.engines.engine import Engine, Reply
from crawler.fetching.errors import FetchError
from crawler.fetching.meta import as_engine_request
from crawler.queries.query import Query
from detection.messages import Message

Download = Callable[[Request], Awaitable[Response]]
"""It returns a response of any status, and raises `FetchError` when there is none."""
Count = Callable[[str, float], None]

MOST_FAILURES = (
    3  # failures in a row that close the client: fewer gives up on a hiccup, more annoys an engine that said no
)
MOST_REFUSALS = 10  # the same for refusals of single queries, which say less about the next one
FIRST_PAUSE = 1.0  # seconds, or the engine's delay if that is longer; doubled with each failure
TIMEOUT = 30.0  # seconds for one reply
LONGEST_WAIT = 120.0  # seconds; an engine that asks for more is blocked as far as this run goes


class EngineClient:
    def __init__(self, engine: Engine, download: Download, count: Count) -> None:
        self.engine = engine
        self.closed = False
        self.silent = False
        """It was closed because its answers turned out to be worthless."""
        self.cause = ""
        """Why the latest request got no answer."""
        self.proven_query: Query | None = None
        """A query for which the engine has found something."""
        self._download = download
        self._count = count
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._ready_at = 0.0
        self._failures = 0
        self._refusals = 0

    @property
    def wait(self) -> float:
        """About how many seconds a new request would wait for its turn."""
        return max(0.0, self._ready_at - _now()) + self._waiting * self.engine.delay

    async def send(self, query: Query, page: int = 0) -> Reply | None:
        """Send a query and read its reply. None if the client was closed before the request's turn came."""
        self._waiting += 1
        try:
            async with self._turn:
                if self.closed:
                    return None
                await asyncio.sleep(self._ready_at - _now())
                reply = await self._exchange(query, page)
                self._ready_at = _now() + max(self.engine.delay, self._pause_after(reply))
                if self.closed and not self.silent:
                    self.count("closed")
                return reply
        finally:
            self._waiting -= 1

    def close_as_silent(self) -> None:
        self.closed = self.silent = True
        self.cause = Message("blocked_silently")
        self.count("blocked")
        self.count("closed")

    def count(self, figure: str, amount: float = 1) -> None:
        self._count(f"engine/{self.engine.name}/{figure}", amount)

    async def _exchange(self, query: Query, page: int) -> Reply:
        request = as_engine_request(_with_login(self.engine.request(query, page)))
        request.meta["download_timeout"] = TIMEOUT
        started = _now()
        try:
            reply = self.engine.read(await self._download(request), query)
        except FetchError as loss:
            cause = Message("no_reply", cause=loss.cause.replace("_", " "), setting=self.engine.setting("URL"))
            reply = Reply("failed", cause=cause)
        self.count(reply.outcome)
        self.count("seconds", _now() - started)
        return reply

    def _pause_after(self, reply: Reply) -> float:
        if reply.answered:
            self._failures = self._refusals = 0
            return 0.0
        self.cause = self.cause if self.closed else Message(f"engine_{reply.outcome}", cause=reply.cause)
        if reply.advice == "skip":
            self._refusals += 1
            self.closed |= self._refusals >= MOST_REFUSALS
            return 0.0
        self._failures += 1
        self.closed |= reply.advice == "stop" or self._failures >= MOST_FAILURES or reply.retry_after > LONGEST_WAIT
        return max(reply.retry_after, max(FIRST_PAUSE, self.engine.delay) * 2.0 ** (self._failures - 1))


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
