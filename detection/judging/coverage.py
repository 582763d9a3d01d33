"""How far a check looked: what it asked the engines, and which pages it got."""

from dataclasses import dataclass
from typing import Literal

from detection.structure.links import Kind

LinkState = Literal["matched", "fetched", "failed", "dead", "not_tried"]
STATES: tuple[LinkState, ...] = ("matched", "fetched", "failed", "dead", "not_tried")


@dataclass(frozen=True)
class QueryCounts:
    planned: int = 0
    answered: int = 0
    cached: int = 0
    """Of those answered, how many came from an earlier check's answers."""


@dataclass(frozen=True)
class EngineOutcome:
    """How one engine's queries ended. Each query is counted in exactly one field."""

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
class CitedLink:
    """What became of an address, a DOI or an arXiv number that the work cites."""

    kind: Kind
    link: str
    state: LinkState
    cause: str = ""
    url: str = ""
    """The address of the page that was fetched for it."""
    may_be_part: bool = False
    """That page may show only an abstract."""
    doi: Literal["", "registered", "other_title", "missing", "unverified"] = ""
    title: str = ""
    """The title that its DOI is registered for."""
    source: str = ""
    """If its page matches the work, that page's id among the report's sources."""


@dataclass(frozen=True)
class Reference:
    """An entry of the bibliography, or a note that names a source."""

    start: int
    end: int
    links: tuple[CitedLink, ...]

    @property
    def state(self) -> LinkState:
        """The state of the link that got furthest."""
        return min((link.state for link in self.links), key=STATES.index, default="not_tried")


@dataclass(frozen=True)
class Coverage:
    queries: QueryCounts = QueryCounts()
    pages: PageCounts = PageCounts()
    engines: tuple[EngineOutcome, ...] = ()
    """Empty when no query was sent."""
    probed: float | None = None
    """The share of the text that an answered query or a found source accounts for. None without a web search."""
    indexed: int | None = None
    """How many documents the index held."""
    classmates: int = 0
    """How many other works the batch and the collection held."""
    notes: tuple[str, ...] = ()
    """What is worth knowing but is no failure, such as a spent budget."""
    references: tuple[Reference, ...] | None = None
    """None unless the engine `references` was on."""

    @property
    def links(self) -> list[CitedLink]:
        return [link for reference in self.references or () for link in reference.links]

    @property
    def fetched_links(self) -> int:
        return sum(link.state in ("matched", "fetched") for link in self.links)

    @property
    def doubtful_dois(self) -> int:
        return sum(link.doi in ("missing", "other_title") for link in self.links)

    @property
    def scope(self) -> str:
        """What was searched, as a key of the report's wording."""
        if self.engines:
            return "scope_web"
        return "scope_cited" if self.fetched_links else "scope_class" if self.classmates else "scope_index"
