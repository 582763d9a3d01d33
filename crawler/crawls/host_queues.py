"""Per-host queues: the entries that a run has taken from the frontier, and which of them may start.

Left alone, the pages of one slow site would pile up until they filled every download, and the whole crawl would go at
that site's pace. So each site gets a share, and a slow site's other entries wait here without counting.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from crawler.crawls.frontier import FrontierEntry
from crawler.fetching.addresses import site_of

# Pages under way for each download that a site allows at once. The spare ones cover extraction and the index's batches.
SHARE = 8
SLOW_SHARE = 2
# A site is slow if its last so many pages took longer than so many seconds. The default throttle passes 8 in 2.
PACE_PAGES = 8
PACE_SECONDS = 5
MOST_WAITING = 100_000  # some 40 MB. Beyond it, the crawl waits for its slow sites


@dataclass
class _Site:
    finish_times: deque[float]
    """When it was first met, and when each of its pages ended: the latest PACE_PAGES of these."""
    waiting: deque[FrontierEntry] = field(default_factory=deque)
    under_way: int = 0


class HostQueues:
    def __init__(self, size: int, downloads_per_site: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._size = size
        self._downloads_per_site = downloads_per_site
        self._clock = clock
        self._sites: dict[str, _Site] = {}

    def __bool__(self) -> bool:
        return bool(self._sites)

    def room(self, allowed: float, downloaded: int) -> int:
        """How many more entries to take, if only `allowed` more pages may start.

        `downloaded` of those under way wait for extraction or the index. If they are the most, it is this machine
        that is slow, and to reach past the waiting entries would only keep work from other workers.
        """
        sites = self._sites.values()
        overloaded = 2 * downloaded > self._under_way()
        counted = sum(len(site.waiting) for site in sites if overloaded or not self._is_slow(site))
        spare = MOST_WAITING - sum(len(site.waiting) for site in sites)
        return max(0, min(self._free(allowed) - counted, spare))

    def hold(self, entries: Iterable[FrontierEntry]) -> None:
        for entry in entries:
            if (name := site_of(entry.url)) not in self._sites:
                self._sites[name] = _Site(deque([self._clock()], PACE_PAGES))
            self._sites[name].waiting.append(entry)

    def start(self, allowed: float) -> list[FrontierEntry]:
        """The entries whose turn has come. Each is under way until `end` is called for it."""
        free = self._free(allowed)
        started: list[FrontierEntry] = []
        for site in self._sites.values():
            share = self._downloads_per_site * (SLOW_SHARE if self._is_slow(site) else SHARE)
            while site.waiting and site.under_way < share and len(started) < free:
                site.under_way += 1
                started.append(site.waiting.popleft())
        return started

    def end(self, entry: FrontierEntry) -> None:
        site = self._sites[name := site_of(entry.url)]
        site.under_way -= 1
        site.finish_times.append(self._clock())
        if not site.under_way and not site.waiting:
            del self._sites[name]

    def _free(self, allowed: float) -> int:
        return int(min(self._size - self._under_way(), allowed))

    def _under_way(self) -> int:
        return sum(site.under_way for site in self._sites.values())

    def _is_slow(self, site: _Site) -> bool:
        return self._clock() - site.finish_times[0] > PACE_SECONDS
