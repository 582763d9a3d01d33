"""One run of a job's harvest: it lists what has changed, and meanwhile fetches the records that are due.

The records have a queue of their own, and not the frontier, which forgets everything at the end of a pass.
"""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable

from crawler.crawls.plan import CrawlPlan
from crawler.fetching.errors import FetchError
from crawler.fetching.outcome import PageOutcome
from crawler.fetching.spider import PageSpider
from crawler.history.runs import DAY
from crawler.oai.full_texts import full_texts, is_no_full_text
from crawler.oai.listing import Lister
from crawler.oai.protocol import OaiError, OaiRecord
from crawler.oai.store import DueRecord, HarvestStore
from detection.corpus.pages import CatalogueEntry
from detection.errors import CopytrailError
from detection.provenance import LONGEST_NAME
from index.records import Provenance

RECORDS_AT_ONCE = 8  # the host's own limit holds too; the spare ones cover extraction
POLL_SECONDS = 0.25
LASTING = frozenset(("not_found", "denied", "wall", "robots", "no_full_text", "off_site", "not_text", "no_text"))
LASTING |= {"scan", "password", "damaged", "unsupported", "broken_text", "bad_address"}
"""Causes that the next run would meet again. Any other is tried again then."""
RETRY_LASTING = 30 * DAY  # an embargo may end without a change to the record
SAMPLED = 50


class Harvest:
    """`take_turn` says whether the run's limit allows another record, and `note` is told of each page."""

    def __init__(
        self,
        spider: PageSpider,
        plan: CrawlPlan,
        fetch_page: Callable[[str, CatalogueEntry], Awaitable[PageOutcome]],
        take_turn: Callable[[], bool],
        note: Callable[[PageOutcome], None],
    ) -> None:
        assert plan.oai
        self._spider, self._plan, self._url, self._take_turn, self._note = spider, plan, plan.oai, take_turn, note
        self._fetch_page = fetch_page
        self._sets = plan.sets or ("",)
        name = f"{plan.job.name}.{hashlib.sha256(plan.oai.encode()).hexdigest()[:8]}.oai.sqlite"
        self.store = HarvestStore(spider.configuration.home / "crawls" / name, self._sets)
        self._lister = Lister(spider, plan.oai, self.store)
        self._collection = ""
        self.problems: list[str] = []
        self.is_finished = False

    async def run(self) -> None:
        spider, store = self._spider, self.store
        try:
            name = (await self._lister.ask("Identify")).repository_name
        except (FetchError, OaiError) as error:
            problem = f"the repository {self._url} cannot be read: {error}"
            if not (self._plan.urls or self._plan.topics or self._plan.sitemap):
                raise CopytrailError(problem) from error
            self.problems.append(problem)
            self.is_finished = True
            return
        self._collection = (name or self._url)[:LONGEST_NAME]
        sample = await spider.in_thread(store.some_stored, SAMPLED)
        if sample and not any(await spider.in_thread(spider.corpus.look_up, sample)):  # the job has a new index
            await spider.in_thread(store.fetch_all_again)
        listing = spider.spawn(self._list())
        settled = await self._fetch_due(listing)
        if settled is not None:
            spider.count("pages/unchanged", await spider.in_thread(store.count_current) - settled)
            self.is_finished = True

    async def _list(self) -> None:
        for name in self._sets:
            try:
                await self._lister.read_list(name)
            except (FetchError, OaiError) as error:
                self.problems.append(f"the repository {self._url} cannot be read to the end: {error}")

    async def _fetch_due(self, listing: asyncio.Task[None]) -> int | None:
        """Returns how many texts this run has made current, or None if its limit was reached."""
        began, settled, has_turns = time.time(), 0, True
        visits: dict[asyncio.Task[int], str] = {}
        while has_turns or visits:
            is_listed = listing.done()
            for due in await self._spider.in_thread(self.store.due, began, RECORDS_AT_ONCE) if has_turns else ():
                if due.record.identifier not in visits.values() and len(visits) < RECORDS_AT_ONCE:
                    if not (has_turns := due.record.is_deleted or self._take_turn()):
                        break
                    visits[self._spider.spawn(self._visit(due))] = due.record.identifier
            if visits:
                done, _ = await asyncio.wait(visits, timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                settled += sum(visit.result() for visit in done)
                visits = {visit: name for visit, name in visits.items() if visit not in done}
            elif is_listed and has_turns:
                return settled
            else:
                await asyncio.sleep(POLL_SECONDS)
        return None

    async def _visit(self, due: DueRecord) -> int:
        """A record is done when each of its files is in the index. Until then it is due again."""
        spider, record = self._spider, due.record
        pages = [] if record.is_deleted else await self._fetch(record)
        urls = list(dict.fromkeys(page.final_url for page in pages if page.status not in ("lost", "queued")))
        causes = {page.cause or page.status for page in pages if page.status in ("lost", "queued")}
        missing = {url for url in due.urls if url not in urls}
        if causes <= {"no_full_text", "not_found"}:
            spider.count("pages/vanished", await spider.in_thread(self._disown, record, missing))
            missing = set()
        again = time.time() + (RETRY_LASTING if causes <= LASTING else 0) if causes else None
        await spider.in_thread(self.store.settle, record, [*urls, *sorted(missing)], again)
        for page in pages:
            self._note(page)
        return 0 if causes else len(urls)

    def _disown(self, record: OaiRecord, urls: set[str]) -> int:
        """A text that the repository has withdrawn or replaced stays in the index as evidence, as any page does.

        But a work that the record only cites, or its abstract page, was never its text and must not bear its name.
        Returns how many are newly marked as gone.
        """
        corpus, vanished = self._spider.corpus, 0
        for url in urls:
            if self.store.is_anothers(url, record) or not (stored := corpus.metadata(url)):
                continue
            if stored.title == record.title and is_no_full_text(url, record):
                corpus.remove([url])
            else:
                vanished += corpus.mark_vanished(url)
        return vanished

    async def _fetch(self, record: OaiRecord) -> list[PageOutcome]:
        spider = self._spider
        texts, loss = await full_texts(spider, record, self._plan.domains)
        work = f"oai:{hashlib.sha256(f'{self._url} {record.identifier}'.encode()).hexdigest()[:32]}"
        provenance = Provenance(record.author, "", self._collection, record.date, work=work if len(texts) > 1 else "")
        pages = [
            await self._fetch_page(url, CatalogueEntry(record.title, provenance, "full_text" if is_page else "file"))
            for url, is_page in texts
        ]
        if loss:
            spider.count(f"pages/failed/{loss.cause}")
            url = next(iter(record.identifiers + record.relations), record.identifier)
            pages.append(PageOutcome(url, url, "lost", loss.cause, str(loss)))
        return pages
