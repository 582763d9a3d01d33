"""Grow the web corpus: take leads from the frontier, fetch each into the index, and give back what it links to."""

import asyncio
import logging
import math
import socket
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.linkextractors import IGNORED_EXTENSIONS
from tqdm import tqdm

from crawler.cli.terminal import printable
from crawler.crawls.addresses import web_address
from crawler.crawls.frontier import Frontier, Lead
from crawler.crawls.hand import Hand
from crawler.crawls.local_frontier import LocalFrontier, lock_job
from crawler.crawls.plan import Plan
from crawler.crawls.seeds import Seeds
from crawler.crawls.summary import MOST_NAMED, Summary
from crawler.exit_codes import ExitCode
from crawler.monitoring.figures import NO_ERROR, counts_in, figures
from crawler.pipelines.outcome import PageOutcome
from crawler.spiders.pages import PageSpider
from detection.readers import SUFFIXES

logger = logging.getLogger(__name__)

# Leads in hand for each download at once: the spare ones cover extraction and the index's batches.
IN_HAND = 2
POLL_SECONDS = 0.25  # how soon a run with room notices leads that were added by its seeds or by another worker
_NOT_TEXT = {f".{extension}" for extension in (*IGNORED_EXTENSIONS, "gz", "js")} - set(SUFFIXES)


class CorpusSpider(PageSpider):
    """Takes `crawler.crawls.plan.ARGUMENTS`. With COPYTRAIL_REDIS_URL it is one of many workers."""

    name = "corpus"
    wants_links = True
    fresh_for = 0  # the frontier already keeps a pass from asking twice, and a new pass is there to find changes

    frontier: Frontier
    seeds: Seeds

    def __init__(self, **arguments: object) -> None:
        super().__init__()
        # Scrapyd adds arguments of its own, such as _job.
        self.plan = Plan.parse({name: value for name, value in arguments.items() if not name.startswith("_")})
        self.job = self.plan.job
        self._resources = ExitStack()
        self._lost: list[PageOutcome] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if not spider._redis:
            # Before the run is recorded: one that gave way to another has not failed.
            spider._resources.callback(lock_job(spider.configuration.home, spider.job.name).release)
        crawler.signals.connect(spider._release, signals.spider_closed)
        return spider

    async def begin(self) -> None:
        self.seeds = Seeds(self, self.plan)
        self._resources.callback(self.seeds.close)
        self.frontier = await self.in_thread(self._open_frontier)
        self._resources.callback(self.frontier.close)
        self.crawler.stats.set_value("copytrail/frontier/resumed", int(self.frontier.resumed))
        self._progress = self._resources.enter_context(tqdm(unit=" pages", disable=None, leave=False))

    async def run(self) -> None:
        if self.plan.max_time:
            asyncio.get_running_loop().call_later(self.plan.max_time, self.stop, "time_limit")
        size = IN_HAND * self.settings.getint("CONCURRENT_REQUESTS")
        hand = Hand(size, self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        allowed = self.plan.max_pages or math.inf
        sowing = self.spawn(self.seeds.sow(self.frontier))
        visits: dict[asyncio.Task[None], Lead] = {}
        while allowed or visits:
            # Read before taking: if all was over then and there is nothing to take, this run can add no more.
            quiet = sowing.done() and not hand
            taken = await self._take(hand.room(allowed, self._downloaded()))
            hand.hold(taken)
            for lead in hand.start(allowed):
                allowed -= 1
                visits[self.spawn(self._visit(lead))] = lead
            if visits:
                pause = 0 if taken else POLL_SECONDS  # all that was taken may be a slow site's, with more behind it
                for visit in (await asyncio.wait(visits, timeout=pause, return_when=asyncio.FIRST_COMPLETED))[0]:
                    hand.end(visits.pop(visit))
            elif quiet and await self.in_thread(self.frontier.rest):
                break
            else:
                await asyncio.sleep(POLL_SECONDS)
        if not allowed and (not sowing.done() or await self.in_thread(self.frontier.left) > 0):
            self.stop("page_limit")
        elif not self.seeds.topics_remain:
            await self.in_thread(self.frontier.end_pass)

    def may_redirect_to(self, url: str) -> bool:
        return self.plan.domains.admit(url)

    async def finish(self) -> None:
        self._progress.close()
        stats = self.crawler.stats
        pages = figures(counts_in(stats.get_stats())).pages
        problems = self.seeds.problems + ([pages.tell_errors()] if pages.too_many_errors else [])
        if problems:
            self.exit_code = ExitCode.INCOMPLETE
            stats.set_value("copytrail/problem", problems[0])
        vanished = stats.get_value("copytrail/pages/vanished", 0)
        left = await self.in_thread(self.frontier.left)
        summary = Summary(self.job.name, pages, vanished, self.seeds.outside, self._lost, problems, self.stopped, left)
        for line in map(printable, summary.lines()):
            print(line)
            logger.info("%s", line)

    @property
    def _redis(self) -> str:
        return self.configuration.text("COPYTRAIL_REDIS_URL")

    def _open_frontier(self) -> Frontier:
        if self._redis:
            from crawler.crawls.shared_frontier import SharedFrontier  # most runs need not wait for Redis's client

            # A worker with an index of its own would tick off pages that the others' index never gets. Machines may
            # reach one cluster by different addresses, so only the index's name is compared.
            place = self.corpus.place
            index = place.rpartition("/")[2] if "://" in place else f"{socket.gethostname()}:{place}"
            return SharedFrontier(self._redis, self.job.name, f"{self.plan.reach}, index {index}")
        # With the index in the reach, a job that moves to another index fills it from the start.
        return LocalFrontier(self.configuration.home, self.job.name, f"{self.plan.reach}, {self.corpus.place}")

    def _downloaded(self) -> int:
        """How many pages are in the pipelines."""
        slot = self.crawler.engine.scraper.slot
        return len(slot.active) if slot else 0

    async def _take(self, most: int) -> list[Lead]:
        """Up to `most` leads whose origin is still among the seeds. The others are closed unvisited."""
        wanted: list[Lead] = []
        while not wanted and most and (leads := await self.in_thread(self.frontier.take, most)):
            for lead in leads:
                if lead.origin in self.seeds.origins:
                    wanted.append(lead)
                else:
                    await self.in_thread(self.frontier.finish, lead, ())
        return wanted

    async def _visit(self, lead: Lead) -> None:
        page = await self.fetch_page(lead.url)
        if page.status != "lost":
            logger.info("Stored (%s): %s", page.status, page.final_url)
        else:  # dead links must not crowd out the errors that someone can mend
            self._lost = sorted([*self._lost, page], key=lambda lost: lost.cause in NO_ERROR)[:MOST_NAMED]
        if page.vanished:
            self.crawler.stats.inc_value("copytrail/pages/vanished")
        await self.in_thread(lambda: self.frontier.finish(lead, self._leads_from(lead, page)))
        self._progress.update()

    def _leads_from(self, lead: Lead, page: PageOutcome) -> list[Lead]:
        if lead.depth >= self.plan.depth:
            return []
        return [
            Lead(link, lead.depth + 1, lead.origin)
            for link in filter(None, map(web_address, page.links))
            if self.plan.domains.follow(page.final_url, link)
            and PurePosixPath(urlsplit(link).path).suffix.lower() not in _NOT_TEXT
        ]

    def _release(self) -> None:
        self._resources.close()
