"""A crawl on a made-up clock: each site answers one page at a time, at its own pace."""

from collections import Counter, deque
from math import inf

from hypothesis import given
from hypothesis import strategies as st

from crawler.crawls import host_queues
from crawler.crawls.frontier import FrontierEntry
from crawler.crawls.host_queues import HostQueues
from crawler.fetching.addresses import site_of

SIZE = 128
TICKS = 4  # in a second


class Crawl:
    def __init__(self, seconds_a_page, pages, allowed=inf, overloaded=False):
        self.paces, self.allowed, self.overloaded = seconds_a_page, allowed, overloaded
        self.frontier = deque(
            FrontierEntry(f"http://{site}/{n}", 0, "") for n in range(pages) for site in seconds_a_page
        )
        self.downloads = {site: deque() for site in seconds_a_page}
        self.done = []
        self.tick = 0
        self.queues = HostQueues(SIZE, 2, lambda: self.tick / TICKS)

    def run(self, seconds):
        for self.tick in range(seconds * TICKS):
            room = self.queues.room(self.allowed, self.under_way() * self.overloaded)
            self.queues.hold([self.frontier.popleft() for _ in range(min(room, len(self.frontier)))])
            for entry in self.queues.start(self.allowed):
                self.allowed -= 1
                self.downloads[site_of(entry.url)].append(entry)
            assert self.under_way() <= SIZE
            for site, queue in self.downloads.items():
                if queue and (self.tick + 1) % (self.paces[site] * TICKS) == 0:
                    self.done.append(queue.popleft())
                    self.queues.end(self.done[-1])
        return Counter(site_of(entry.url) for entry in self.done)

    def under_way(self):
        return sum(map(len, self.downloads.values()))


def test_a_slow_site_sets_only_its_own_pace():
    assert Crawl({"slow": 10, "quick": 0.25}, 5000).run(200) == {"slow": 20, "quick": 800}


def test_a_page_limit_is_not_spent_on_leads_that_only_wait():
    done = Crawl({"slow": 10, "quick": 0.25}, 5000, allowed=500).run(400)
    assert done.total() == 500
    assert done["quick"] > 450


def test_a_worker_leaves_the_rest_of_the_frontier_to_others_unless_it_is_idle():
    for crawl in (Crawl({"quick": 0.25}, 5000), Crawl({"a": 2, "b": 2}, 2500, overloaded=True)):
        crawl.run(60)
        assert 5000 - len(crawl.frontier) - len(crawl.done) <= SIZE


def test_waiting_leads_are_bounded(monkeypatch):
    monkeypatch.setattr(host_queues, "MOST_WAITING", 300)
    crawl = Crawl({"slow": 10}, 5000)
    crawl.run(60)
    assert 5000 - len(crawl.frontier) - len(crawl.done) - crawl.under_way() == 300


@given(st.lists(st.sampled_from([0.25, 1, 3]), min_size=1, max_size=12), st.integers(1, 20), st.booleans())
def test_every_lead_has_one_turn(paces, pages, overloaded):
    crawl = Crawl({f"site{number}": pace for number, pace in enumerate(paces)}, pages, overloaded=overloaded)
    entries = list(crawl.frontier)
    crawl.run(6 * pages)
    assert Counter(crawl.done) == Counter(entries)
    assert not crawl.queues
