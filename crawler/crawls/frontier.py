"""The frontier: which pages a job has met in its present pass, and which of them are still to be fetched.

A pass visits every page within the job's reach once. It may take many runs, each going on from where the last
stopped. An entry stays open until its page is stored or lost, so a run that dies drops nothing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from crawler.fetching.addresses import site_of
from detection.errors import CopytrailError

_TURNS_A_DEPTH = 10**9


class FrontierError(CopytrailError):
    """Redis cannot be reached, or another run has the frontier."""


@dataclass(frozen=True)
class FrontierEntry:
    """An address to visit, and how many links it lies from a seed."""

    url: str
    depth: int
    origin: str
    """The address, topic or sitemap that led here. When that leaves the job's lists, its entries go with it."""


class RoundRobin:
    """Orders entries: the shallowest first, and within a depth one page of each site in turn.

    Sites are throttled one by one, so a run of pages from one site would leave the others idle.
    """

    def __init__(self) -> None:
        self._queued: Counter[tuple[int, str]] = Counter()

    def rank(self, entry: FrontierEntry) -> int:
        key = entry.depth, site_of(entry.url)
        self._queued[key] += 1
        return entry.depth * _TURNS_A_DEPTH + self._queued[key]


class Frontier(Protocol):
    """A job's queue of addresses. Any thread may call it. Calls block, and raise `FrontierError` or `StoreError`."""

    resumed: bool
    """The pass was under way before this run."""

    def add(self, entries: Sequence[FrontierEntry]) -> None:
        """Open the entries that this pass has not met, or has met only deeper."""

    def take(self, most: int) -> list[FrontierEntry]:
        """Hand out open entries that nobody holds."""

    def finish(self, entry: FrontierEntry, found: Sequence[FrontierEntry]) -> None:
        """Add what its page links to, and close the entry."""

    def mark_searched(self, topic: str) -> None:
        """Record that this pass has searched for a topic."""

    def was_searched(self, topic: str) -> bool: ...

    def left(self) -> int:
        """How many entries are open, whoever holds them."""

    def is_drained(self) -> bool:
        """Say that this run holds nothing and has nothing to add. True if nothing more can come of the pass."""

    def end_pass(self) -> None:
        """Forget the pass, unless entries are open, so that the next run begins a new one."""

    def close(self) -> None: ...
