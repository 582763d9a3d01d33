"""What every engine is: a way to build a request and a way to read the reply. It sends nothing itself."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple
from urllib.parse import urlencode

from lxml.etree import LxmlError
from scrapy import Request, Selector
from scrapy.http import Response, TextResponse

from crawler.fetching.headers import retry_after
from crawler.queries.query import Query
from detection.languages import LANGUAGES, OTHER
from detection.messages import Message

Outcome = Literal["results", "empty", "blocked", "unrecognised", "failed"]
Advice = Literal["retry", "wait", "skip", "stop"]


class Hit(NamedTuple):
    url: str
    title: str = ""
    snippet: str = ""
    may_be_paywalled: bool = False
    """It comes from a catalogue of papers, which lists them whether or not they can be read."""


@dataclass(frozen=True)
class Reply:
    """An engine's answer to one request, or the reason why it gave none."""

    outcome: Outcome
    hits: tuple[Hit, ...] = ()
    more: bool = False
    """There may be another page."""
    cause: str = ""
    """Why there is no answer. Never the server's own words, which could repeat a key."""
    advice: Advice = "retry"
    """Without an answer: ask again after a pause or after minutes, give up this query, or give up the engine."""
    retry_after: float = 0.0
    unresponsive: frozenset[str] = frozenset()
    """Of a metasearch engine: those behind it that had no part in this reply."""
    seconds: float = field(default=0.0, compare=False)

    @property
    def answered(self) -> bool:
        return self.outcome in ("results", "empty")

    @property
    def code(self) -> str:
        """Of its cause."""
        return self.cause.code if isinstance(self.cause, Message) else ""


EMPTY = Reply("empty")
UNRECOGNISED = Reply("unrecognised", cause=Message("strange_reply"))
CAPTCHA = Reply("blocked", cause=Message("captcha"), advice="stop")
NO_QUOTA = Reply("blocked", cause=Message("no_quota"), advice="stop")


@dataclass(frozen=True)
class Engine(ABC):
    url: str = field(repr=False)
    delay: float
    key: str = field(default="", repr=False)

    name: ClassVar[str]
    default_url: ClassVar[str] = ""
    default_delay: ClassVar[float] = 1.0
    needs: ClassVar[tuple[str, ...]] = ()
    """The fields of `EngineSettings` for which this engine has no default."""
    by_default: ClassVar[bool] = True
    languages: ClassVar[tuple[str, ...]] = tuple(LANGUAGES)
    """Those that it searches well."""
    whole_web: ClassVar[bool] = True
    keywords_only: ClassVar[bool] = False
    """Its quota is too small for chunks, unless it is the only engine."""
    may_cache: ClassVar[bool] = True
    searches: ClassVar[bool] = True
    """It is sent fragments of the text."""
    known_words: ClassVar[str] = ""
    """What it must find when the doctor tries it. By default, a common word."""

    @abstractmethod
    def request(self, query: Query, page: int) -> Request:
        """The request for one page of results, counted from 0."""

    @abstractmethod
    def parse(self, response: Response, query: Query) -> Reply:
        """Read a reply with a status of 2xx. "Empty" needs its own marker: a block must not read as no results."""

    def refusal(self, response: Response) -> Reply:
        """Read a reply with any other status."""
        status = response.status
        if status == 429:
            return Reply("blocked", cause=Message("too_many_requests"), retry_after=retry_after(response))
        if status == 402:
            return NO_QUOTA
        if status in (401, 403):
            return (
                self.refused_key()
                if self.key
                else Reply("blocked", cause=Message("http_status", status=status), advice="stop")
            )
        if status >= 500:
            return Reply("failed", cause=Message("http_status", status=status), retry_after=retry_after(response))
        return Reply("unrecognised", cause=Message("http_status", status=status))

    def read(self, response: Response, query: Query) -> Reply:
        try:
            return self.parse(response, query) if 200 <= response.status < 300 else self.refusal(response)
        except (ValueError, LookupError, TypeError, AttributeError, LxmlError):
            return UNRECOGNISED

    def refused_key(self) -> Reply:
        return Reply("blocked", cause=Message("refused_key", setting=self.setting("KEY")), advice="stop")

    @classmethod
    def setting(cls, suffix: str) -> str:
        return f"COPYTRAIL_{cls.name.upper()}_{suffix}"


def get(url: str, parameters: dict[str, str | int], headers: dict[str, str] | None = None) -> Request:
    return Request(f"{url}{'&' if '?' in url else '?'}{urlencode(parameters)}", headers=headers)


def post(url: str, body: dict[str, Any], headers: dict[str, str]) -> Request:
    return Request(url, method="POST", body=json.dumps(body), headers={"Content-Type": "application/json", **headers})


def accept_language(query: Query) -> dict[str, str]:
    """The header that every browser sends, and without which a request is taken for a robot's."""
    return {"Accept-Language": "en" if query.language in ("en", OTHER.code) else f"{query.language},en;q=0.5"}


def listing(entries: list[Any], hit: Callable[[Any], Hit], *, more: bool = False) -> Reply:
    """The reply for an API's list of results, where an empty list is the marker of "empty"."""
    return EMPTY if entries == [] else results(map(hit, entries), more=more)


def results(hits: Iterable[Hit], *, more: bool = False) -> Reply:
    usable = tuple(
        hit._replace(url=hit.url.strip(), title=_one_line(hit.title), snippet=_one_line(hit.snippet))
        for hit in hits
        if hit.url
    )
    return Reply("results", usable, more) if usable else UNRECOGNISED


def page_of(response: Response) -> Selector:
    return Selector(text=response.text if isinstance(response, TextResponse) else "", type="html")


def text_of(element: Selector, css: str) -> str:
    return element.css(css).xpath("string()").get("")


def _one_line(text: str | None) -> str:
    """The text on one line, without the half of a surrogate pair that a snippet cut short may end in."""
    return " ".join((text or "").encode(errors="ignore").decode().split())
