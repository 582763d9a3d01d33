"""The corpus spider: it fetches the frontier's entries into the index, queues their links, and then harvests.

Meanwhile it reads the scans that it has met, one at a time.
"""

import asyncio
import logging
import math
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from crawler.crawls.addresses import web_address
from crawler.crawls.frontier import Frontier, FrontierEntry
from crawler.crawls.host_queues import HostQueues
from crawler.crawls.plan import CrawlPlan
from crawler.crawls.scans import ScanReader
from crawler.crawls.seeds import Seeds
from crawler.fetching.outcome import PageOutcome
from crawler.fetching.private_api import pages_in_pipelines
from crawler.fetching.scan_queue import ScanQueue
from crawler.fetching.spider import PageSpider
from crawler.history.counts import NO_ERROR
from crawler.oai.harvest import Harvest
from detection.progress import Progress
from detection.readers import PAGE_SUFFIXES

logger = logging.getLogger(__name__)

MOST_NAMED = 10  # lost pages that the summary names; the log has them all
# Entries taken for each download at once: the spare ones cover extraction and the index's batches.
TAKEN_AHEAD = 2
POLL_SECONDS = 0.25  # how soon a run with room notices entries that were added by its seeds or by another worker
_NOT_TEXT = {f".{extension}" for extension in (*IGNORED_EXTENSIONS, "gz", "js")} - PAGE_SUFFIXES


class CorpusSpider(PageSpider):
    """Grows the web corpus. It asks the server even about a fresh page, since a new pass is there to find changes."""

    name = "corpus"
    wants_links = True
    longest_wait = 600.0

    def __init__(self, *context: Any, plan: CrawlPlan, frontier: Frontier) -> None:
        super().__init__(*context)
        self.plan, self.frontier, self.seeds = plan, frontier, Seeds(self, plan)
        self.lost: list[PageOutcome] = []
        self.scans: ScanQueue = ScanQueue(self.configuration.home / "crawls" / f"{plan.job.name}.scans.sqlite")
        self._scan_reader = ScanReader(self, self.scans, self._note)
        self.harvest = Harvest(self, plan, self._scan_reader.fetch, self._take_turn, self._note) if plan.oai else None
        self._visited = 0
        self._allowed = plan.max_pages or math.inf

    @property
    def problems(self) -> list[str]:
        return self.seeds.problems + (self.harvest.problems if self.harvest else []) + self._scan_reader.problems

    def left(self) -> int:
        """How many known pages, records and scans await another run. A record is due for as long as its scan waits."""
        due = self.harvest.store.count_due() if self.harvest else 0
        return self.frontier.left() + max(due, self._scan_reader.left)

    async def run(self) -> None:
        self.count("frontier/resumed", int(self.frontier.resumed))
        self.stop_after(self.plan.max_time, "time_limit")
        reading = self.spawn(self._scan_reader.run())
        is_finished = await self._follow_frontier()
        if self.harvest and is_finished:
            await self.harvest.run()
            is_finished = self.harvest.is_finished
        self._scan_reader.expects_more = False
        await reading  # at the page limit too, which has counted these pages already
        if not is_finished:
            self.stop("page_limit")

    async def on_closed(self, reason: str) -> None:
        await super().on_closed(reason)
        self._scan_reader.close()

    async def _follow_frontier(self) -> bool:
        """Returns False if the page limit has left some unvisited."""
        size = TAKEN_AHEAD * self.settings.getint("CONCURRENT_REQUESTS")
        queues = HostQueues(size, self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        seeding = self.spawn(self.seeds.enqueue(self.frontier))
        visits: dict[asyncio.Task[None], FrontierEntry] = {}
        while self._allowed or visits:
            # Read before taking: if all was over then and there is nothing to take, this run can add no more.
            quiet = seeding.done() and not queues
            taken = await self._take(queues.room(self._allowed, pages_in_pipelines(self.crawler)))
            queues.hold(taken)
            for entry in queues.start(self._allowed):
                self._allowed -= 1
                visits[self.spawn(self._visit(entry))] = entry
            if visits:
                pause = 0 if taken else POLL_SECONDS  # all that was taken may be a slow site's, with more behind it
                for visit in (await asyncio.wait(visits, timeout=pause, return_when=asyncio.FIRST_COMPLETED))[0]:
                    queues.end(visits.pop(visit))
            elif quiet and await self.in_thread(self.frontier.is_drained):
                break
            else:
                self.count("frontier/waits", quiet)  # on other workers, which is not to be frozen
                await asyncio.sleep(POLL_SECONDS)
        if not self._allowed and (not seeding.done() or await self.in_thread(self.frontier.left) > 0):
            seeding.cancel()
            return False
        if not self.seeds.topics_remain:
            await self.in_thread(self.frontier.end_pass)
        return True

    def may_redirect_to(self, url: str) -> bool:
        return self.plan.domains.admit(url)

    async def _take(self, most: int) -> list[FrontierEntry]:
        """Up to `most` entries whose origin is still among the seeds. The others are closed unvisited."""
        wanted: list[FrontierEntry] = []
        while not wanted and most and (entries := await self.in_thread(self.frontier.take, most)):
            for entry in entries:
                if entry.origin in self.seeds.origins:
                    wanted.append(entry)
                else:
                    await self.in_thread(self.frontier.finish, entry, ())
        return wanted

    async def _visit(self, entry: FrontierEntry) -> None:
        page = await self._scan_reader.fetch(entry.url, None)
        await self.in_thread(lambda: self.frontier.finish(entry, self._entries_from(entry, page)))
        self._note(page)

    def _take_turn(self) -> bool:
        self._allowed -= 1
        return self._allowed >= 0

    def _note(self, page: PageOutcome) -> None:
        if page.status == "queued":
            logger.info("Queued for OCR: %s", page.final_url)
            return
        if page.status != "lost":
            logger.info("Stored (%s): %s", page.status, page.final_url)
        else:  # dead links must not crowd out the errors that someone can mend
            self.lost = sorted([*self.lost, page], key=lambda lost: lost.cause in NO_ERROR)[:MOST_NAMED]
        if page.vanished:
            self.count("pages/vanished")
        self._visited += 1
        self.progress(Progress("crawling", self._visited))

    def _entries_from(self, entry: FrontierEntry, page: PageOutcome) -> list[FrontierEntry]:
        if entry.depth >= self.plan.depth:
            return []
        return [
            FrontierEntry(link, entry.depth + 1, entry.origin)
            for link in filter(None, map(web_address, page.links))
            if self.plan.domains.follow(page.final_url, link)
            and PurePosixPath(urlsplit(link).path).suffix.lower() not in _NOT_TEXT
        ]
