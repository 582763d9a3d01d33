"""Where a crawl starts. Every run reads its lists and sitemaps anew, so that new entries join a pass under way."""

import random
from collections.abc import Iterable
from contextlib import closing

from scrapy import Request

from crawler.crawls.addresses import web_address
from crawler.crawls.frontier import Frontier, FrontierEntry
from crawler.crawls.lists import AddressList, read_addresses, read_topics
from crawler.crawls.plan import CrawlPlan
from crawler.crawls.sitemaps import SitemapEntries, SitemapError, read_sitemap
from crawler.engines.choice import choose_engines
from crawler.engines.pace import SharedPace
from crawler.engines.searcher import EnginePool, Searcher
from crawler.fetching.errors import FetchError, status_error
from crawler.fetching.headers import header
from crawler.fetching.spider import PageSpider
from detection.errors import CopytrailError, UsageError
from detection.languages import LANGUAGES

DEEPEST_SITEMAP = 3  # robots.txt, an index, an index again, a sitemap; it also ends indexes that never do
ENTRIES_AT_ONCE = 2000  # in one write to the frontier, during which no page can be taken from it


class Seeds:
    def __init__(self, spider: PageSpider, plan: CrawlPlan) -> None:
        self._spider = spider
        self._plan = plan
        self._listed = read_addresses(plan.urls) if plan.urls else AddressList((), ())
        self._topics = read_topics(plan.topics) if plan.topics else ()
        if self._topics and not any(engine.searches for engine in choose_engines(spider.configuration)):
            raise UsageError("topics need a search engine, and none is chosen: name one in engines")
        self.origins = frozenset((*self._listed.addresses, *self._topics, plan.sitemap))
        self.problems = list(self._listed.problems)
        self.outside = 0
        """Addresses passed over because they are not in the crawl's domains."""
        self.topics_remain = False
        """The engines answered for a while and then stopped, so another run would get further."""

    async def enqueue(self, frontier: Frontier) -> None:
        await self._add(frontier, (FrontierEntry(url, 0, url) for url in self._listed.addresses))
        if self._plan.sitemap:
            await self._walk(frontier, self._plan.sitemap)
        if self._topics:
            spider = self._spider
            pool = EnginePool.open(
                spider.configuration, spider.download, spider.count, pace=SharedPace(spider.configuration)
            )
            with closing(pool.cache):
                await self._search(frontier, Searcher(pool, LANGUAGES))

    async def _add(self, frontier: Frontier, entries: Iterable[FrontierEntry]) -> None:
        batch = []
        for entry in entries:
            if self._plan.domains.admit(entry.url):
                batch.append(entry)
            else:
                self.outside += 1
            if len(batch) == ENTRIES_AT_ONCE:
                await self._spider.in_thread(frontier.add, batch)
                batch = []
        await self._spider.in_thread(frontier.add, batch)

    async def _walk(self, frontier: Frontier, root: str) -> None:
        pending, met = [(root, 0)], {root}
        while pending:
            url, level = pending.pop()
            try:
                entries = await self._read(url, level)
            except (FetchError, SitemapError) as error:
                problem = f"the sitemap {url} cannot be read: {error}"
                if url == root and not (self._listed.addresses or self._topics):
                    raise CopytrailError(problem) from error
                self.problems.append(problem)
                continue
            await self._add(frontier, (FrontierEntry(page, 0, root) for page in entries.pages))
            pending += [(child, level + 1) for child in _shuffled(entries.sitemaps) if child not in met]
            met.update(entries.sitemaps)

    async def _read(self, url: str, level: int) -> SitemapEntries:
        if level > DEEPEST_SITEMAP:
            raise SitemapError(f"it lies under more than {DEEPEST_SITEMAP} indexes; give its own address")
        response = await self._spider.download(Request(url, headers={"Accept": "application/xml,*/*;q=0.8"}))
        if not 200 <= response.status < 300:
            raise status_error(response)
        return await self._spider.in_thread(read_sitemap, response.url, response.body, header(response, "Content-Type"))

    async def _search(self, frontier: Frontier, searcher: Searcher) -> None:
        answered = unanswered = 0
        for topic in _shuffled(self._topics):
            if await self._spider.in_thread(frontier.was_searched, topic):
                continue
            found = filter(None, map(web_address, await searcher.addresses(topic)))
            await self._add(frontier, (FrontierEntry(url, 0, topic) for url in found))
            counts = searcher.counts()
            if counts.planned - counts.answered == unanswered:
                await self._spider.in_thread(frontier.mark_searched, topic)
                answered += 1
            unanswered = counts.planned - counts.answered
        self.topics_remain = bool(answered and unanswered)
        self.problems += searcher.problems()


def _shuffled(entries: tuple[str, ...]) -> list[str]:
    """The entries in random order. In a fixed one, a limit would always cut off the same, and workers would collide."""
    return random.sample(entries, len(entries))
