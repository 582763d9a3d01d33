"""The `copytrail/...` counters of one run, or of many added together, as named figures."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from crawler.history.phrases import listed_causes, phrase

PREFIX = "copytrail/"
REPLIES = ("results", "empty", "blocked", "unrecognised", "failed")
EXPECTED_LOSSES = frozenset(
    {"not_found", "paywall", "no_full_text", "robots", "bad_address", "off_site", "not_text", "stopped"}
)
"""Causes of a lost page that are no failure: there was no text to get, or we were not to get it."""
# Any crawl that follows links meets menus and galleries, so a page without text is no error either.
NO_ERROR = EXPECTED_LOSSES | {"no_text"}
# Some pages of the open web always fail. Under the least count, one slow site would trip the share.
MOST_ERRORS = 0.2
LEAST_ERRORS = 3

Counts = Mapping[str, float]
"""Scrapy's stats under PREFIX, without it: `pages/indexed`, `engine/searxng/blocked`."""


@dataclass(frozen=True)
class Pages:
    fetched: int
    indexed: int
    unchanged: int
    failed: Mapping[str, int]
    """By cause, the commonest first."""

    @property
    def lost(self) -> int:
        return sum(self.failed.values())

    @property
    def held(self) -> int:
        """Pages whose current text is in the index."""
        return self.indexed + self.unchanged

    @property
    def tried(self) -> int:
        return self.held + self.lost

    @property
    def errors(self) -> Mapping[str, int]:
        return {cause: count for cause, count in self.failed.items() if cause not in NO_ERROR}

    @property
    def too_many_errors(self) -> bool:
        errors = sum(self.errors.values())
        return errors > MOST_ERRORS * self.tried and (errors >= LEAST_ERRORS or not self.held)

    def describe_errors(self) -> str:
        return phrase(
            "pages_failed", count=sum(self.errors.values()), tried=self.tried, causes=listed_causes(self.errors)
        )


@dataclass(frozen=True)
class Replies:
    """How one engine answered."""

    results: int
    empty: int
    blocked: int
    unrecognised: int
    failed: int
    seconds: float
    closed: int
    """How many runs gave up on it."""
    cause: str = ""
    """The code of what closed it, or else of its commonest failure."""

    @property
    def answered(self) -> int:
        return self.results + self.empty

    @property
    def asked(self) -> int:
        return self.answered + self.blocked + self.unrecognised + self.failed

    @property
    def went_well(self) -> bool:
        """A rate limit that passed after a pause is not a block."""
        return not self.closed and self.answered * 2 > self.asked

    @property
    def latency(self) -> float:
        return self.seconds / self.asked if self.asked else 0.0


@dataclass(frozen=True)
class Figures:
    pages: Pages
    engines: Mapping[str, Replies]
    extractors: Mapping[str, int]
    """Pages by what found their text, the commonest first."""


def counts_in(stats: Mapping[str, object]) -> Counts:
    return {
        name.removeprefix(PREFIX): value
        for name, value in stats.items()
        if name.startswith(PREFIX) and isinstance(value, int | float)
    }


def figures(counts: Counts) -> Figures:
    pages = Pages(
        fetched=int(counts.get("pages/fetched", 0)),
        indexed=int(counts.get("pages/indexed", 0)),
        unchanged=int(counts.get("pages/unchanged", 0)),
        failed=_ranked(counts, "pages/failed/"),
    )
    names = sorted({name.split("/")[1] for name in counts if name.startswith("engine/")})
    engines = {name: _replies(counts, name) for name in names}
    asked = {name: replies for name, replies in engines.items() if replies.asked}
    return Figures(pages, asked, _ranked(counts, "extractor/"))


def added(all_counts: Iterable[Counts]) -> Counts:
    total: dict[str, float] = {}
    for counts in all_counts:
        for name, value in counts.items():
            total[name] = total.get(name, 0) + value
    return total


def _replies(counts: Counts, engine: str) -> Replies:
    kinds = {kind: int(counts.get(f"engine/{engine}/{kind}", 0)) for kind in REPLIES}
    seconds, closed = (counts.get(f"engine/{engine}/{name}", 0) for name in ("seconds", "closed"))
    causes = _ranked(counts, f"engine/{engine}/closed_by/") or _ranked(counts, f"engine/{engine}/cause/")
    return Replies(**kinds, seconds=seconds, closed=int(closed), cause=next(iter(causes), ""))


def _ranked(counts: Counts, prefix: str) -> dict[str, int]:
    found = {name.removeprefix(prefix): int(n) for name, n in sorted(counts.items()) if name.startswith(prefix) and n}
    return dict(Counter(found).most_common())
