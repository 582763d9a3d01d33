"""How far a check looked: what it asked the engines, and which pages it got."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QueryCounts:
    planned: int = 0
    answered: int = 0
    cached: int = 0
    """Of those answered, how many came from an earlier check's answers."""


@dataclass(frozen=True)
class EngineOutcome:
    """How one engine's queries ended. Each query is counted under one head."""

    name: str
    results: int = 0
    empty: int = 0
    blocked: int = 0
    unrecognised: int = 0
    failed: int = 0
    note: str = ""


@dataclass(frozen=True)
class FailedPage:
    url: str
    cause: str


@dataclass(frozen=True)
class PageCounts:
    found: int = 0
    fetched: int = 0
    """Pages whose text the check had, downloaded now or fresh in the index."""
    failed: tuple[FailedPage, ...] = ()


@dataclass(frozen=True)
class Coverage:
    queries: QueryCounts = QueryCounts()
    pages: PageCounts = PageCounts()
    engines: tuple[EngineOutcome, ...] = ()
    """Empty when the check used the index alone."""
    probed: float | None = None
    """The share of the text that an answered query or a found source accounts for. None without a web search."""
    indexed: int | None = None
    """How many documents the index held."""
    classmates: int = 0
    """How many other works the batch and the collection held."""
    notes: tuple[str, ...] = ()
    """What is worth knowing but is no failure, such as a spent budget."""
