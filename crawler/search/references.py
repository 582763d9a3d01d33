"""Fetch what a work cites: the addresses in its bibliography and notes, and open copies of its DOIs and preprints."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

from crawler.fetching.addresses import site_of
from crawler.fetching.outcome import PageOutcome
from crawler.fetching.spider import PageSpider
from crawler.oai.full_texts import catalogued_files
from crawler.search.dois import DoiFacts, DoiServices
from crawler.search.plan import WebSearch
from crawler.search.results import MOST_LOST
from detection.document import Document
from detection.errors import UsageError
from detection.judging.cited_sources import is_another_work
from detection.judging.coverage import CitedLink, LinkState, Reference
from detection.messages import Message
from detection.progress import Progress
from detection.structure.links import Link
from detection.structure.references import NUMBER
from detection.text.characters import weighted_length
from detection.text.spans import Span, overlapping
from detection.urls import is_web_address

MOST_LINKS = 300
"""Of one work: a thesis has fewer, and more would let its author keep the checker busy."""
MOST_COPIES = 3  # of one DOI, tried until one is fetched
LONGEST_ABSTRACT_PAGE = 10_000  # characters, with the list of references that many such pages have
LITTLE_TEXT = 2000  # letters: an abstract, or a teaser above a paywall
LONGEST_ENTRY = 300  # characters
PAGE_FOOT = 20  # characters between a page's last entry and the next page
_NOT_TRIED = ("robots", "private_address", "bad_address", "stopped")
_ENDED = Message("stopped")


class _Fetched(NamedTuple):
    page: PageOutcome
    doubt: str = ""
    """Why it may not be all that was cited."""
    is_behind_page: bool = False
    """It is the paper that the cited page links to."""


class CitedPages:
    """Fetches for a whole run, so that what a class cites in common is asked for once."""

    def __init__(self, spider: PageSpider, dois: DoiServices) -> None:
        self._spider, self._dois = spider, dois
        self._arxiv = spider.configuration.arxiv_url.rstrip("/")
        if not is_web_address(self._arxiv):
            raise UsageError("COPYTRAIL_ARXIV_URL must be an address that starts with http:// or https://")
        self._pages: dict[str, asyncio.Task[_Fetched]] = {}
        self._facts: dict[str, asyncio.Task[DoiFacts]] = {}
        self._hosts: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def start(self, link: Link, entry: str, *, is_legible: bool) -> asyncio.Task[CitedLink]:
        """`entry` is the text that holds the link. It is not legible if OCR read it or a page's end may cut it."""
        if link.kind == "doi":
            return self._spider.spawn(self._follow_doi(link, entry, is_legible))
        addresses = [f"{self._arxiv}/pdf/{one}" for one in link.spellings] if link.kind == "arxiv" else link.spellings
        return self._spider.spawn(self._first_of(_untried(link), addresses))

    async def _follow_doi(self, link: Link, entry: str, is_legible: bool) -> CitedLink:
        for doi in link.spellings:
            if doi.lower() not in self._facts:
                self._facts[doi.lower()] = self._spider.spawn(self._dois.look_up(doi))
            if (facts := await self._facts[doi.lower()]).exists is not False:
                break
        else:
            if link.is_cut or not is_legible:
                return replace(_untried(link), cause=Message("doi_illegible"))
            return replace(_untried(link), state="dead", cause=Message("doi_missing"), doi="missing")

        cited = replace(_untried(link), link=doi, doi="registered" if facts.exists else "unverified")
        if record := facts.registration:
            is_sure = is_legible and not link.is_cut and doi == link.spellings[0]
            fact = "other_title" if is_sure and is_another_work(entry, record) else cited.doi
            cited = replace(cited, doi=fact, title=record.title)
        return await self._paper(cited, facts)

    async def _paper(self, cited: CitedLink, facts: DoiFacts) -> CitedLink:
        """An open copy, or else the publisher's page. That alone is a failure if a copy may be had another time."""
        copy = await self._first_of(cited, facts.open_copies[:MOST_COPIES], may_be_paywalled=True)
        if copy.state == "fetched" and not copy.may_be_part:
            return copy
        if facts.exists is None:
            return replace(copy, state="failed", cause=Message("resolver_silent", cause=facts.trouble))
        if not facts.page:
            return copy if copy.url else replace(cited, state="failed", cause=Message("no_copy"))
        page = await self._first_of(cited, [facts.page], may_be_paywalled=True)
        if page.state != "fetched":
            return copy if copy.url else page
        if self._pages[facts.page].result().is_behind_page:
            return page
        if trouble := facts.trouble or (copy.cause if copy.state == "failed" else ""):
            return replace(page, state="failed", may_be_part=True, cause=Message("copy_lost", cause=trouble))
        return replace(page, may_be_part=True, cause=Message("publishers_page"))

    async def _first_of(self, cited: CitedLink, urls: Sequence[str], *, may_be_paywalled: bool = False) -> CitedLink:
        """The link with the first of the pages that can be fetched, or else with the loss of the first."""
        losses = []
        for url in urls:
            if url not in self._pages:
                self._pages[url] = self._spider.spawn(self._text_at(url, may_be_paywalled))
            page, doubt, _ = await self._pages[url]
            if page.status != "lost":
                return replace(cited, state="fetched", url=page.final_url, may_be_part=bool(doubt), cause=doubt)
            losses.append(page)
        return replace(cited, state=_state_after(losses[0]), cause=losses[0].detail) if losses else cited

    async def _text_at(self, url: str, may_be_paywalled: bool) -> _Fetched:
        """The page, or the paper itself if the page is a catalogue's and shows only its abstract."""
        # One page of a host at a time, or a slow host's would take every place in the downloader from the search.
        async with self._hosts[site_of(url) if is_web_address(url) else ""]:
            page = await self._spider.fetch_page(url, may_be_paywalled=may_be_paywalled, is_cited=True)
            is_short = (
                len(page.source.analysed.text) < LONGEST_ABSTRACT_PAGE if page.source else page.cause == "no_text"
            )
            files = await catalogued_files(self._spider, page.final_url) if is_short else None
            for file in (files or ())[:MOST_COPIES]:
                paper = await self._spider.fetch_page(file.url, may_be_paywalled=True, is_cited=True)
                if paper.status != "lost":
                    return _Fetched(replace(paper, source=None), is_behind_page=True)
        return _Fetched(replace(page, source=None), Message("only_abstract") if files is not None else _doubt(page))


class ReferenceRetrieval:
    """The fetching of one document's references. Its result can be had at any moment."""

    def __init__(self, document: Document) -> None:
        self._document, self._entries = document, document.outline.references
        self._tasks: dict[tuple[Span, Link], asyncio.Task[CitedLink]] = {}
        links = [(entry, link) for entry, links in self._entries for link in links]
        self.chosen, self._beyond_limit = links[:MOST_LINKS], set(links[MOST_LINKS:])

    async def run(self, pages: CitedPages) -> None:
        extracted = self._document.extracted
        for entry, link in self.chosen:
            turns_page = any(entry.start < start <= entry.end + PAGE_FOOT for start in extracted.page_starts)
            is_legible = not (turns_page or overlapping(entry, extracted.recognised))
            self._tasks[entry, link] = pages.start(link, self._around(entry), is_legible=is_legible)
        await asyncio.gather(*self._tasks.values())

    @property
    def is_under_way(self) -> bool:
        return self._done < len(self.chosen)

    def progress(self) -> Progress:
        return Progress("searching", self._done, len(self.chosen), "cited sources")

    def added_to(self, search: WebSearch, cut_short: str) -> WebSearch:
        """The search with what the references gave. `cut_short` is the problem to name if they were not finished."""
        references = tuple(
            Reference(*entry, tuple(self._outcome(entry, link) for link in links)) for entry, links in self._entries
        )
        coverage = replace(search.coverage, references=references)
        problems, notes = [cut_short] * self.is_under_way, list(coverage.notes)
        links = coverage.links
        if failed := [link for link in links if link.state == "failed"]:
            lost = Message(
                "links_failed", lost=len(failed), count=len(links), link=failed[0].link, cause=failed[0].cause
            )
            # Every old bibliography has some such links, so beside a search of the web they leave a check complete.
            (problems if len(failed) > MOST_LOST * len(links) and not coverage.engines else notes).append(lost)
        elif links and not coverage.fetched_links and not self.is_under_way:
            (notes if coverage.engines else problems).append(Message("no_link_fetched", count=len(links)))
        if self._beyond_limit:
            notes.append(Message("links_beyond_limit", most=MOST_LINKS, count=len(links)))
        return replace(
            search,
            pages=sorted({*search.pages, *(link.url for link in links if link.url)}),
            coverage=replace(coverage, notes=tuple(notes)),
            problems=list(dict.fromkeys([*search.problems, *problems])),
        )

    @property
    def _done(self) -> int:
        return sum(task.done() and not task.cancelled() for task in self._tasks.values())

    def _outcome(self, entry: Span, link: Link) -> CitedLink:
        if (entry, link) in self._beyond_limit:
            return replace(_untried(link), cause=Message("too_many_links", most=MOST_LINKS))
        task = self._tasks.get((entry, link))
        return task.result() if task and task.done() and not task.cancelled() else _untried(link)

    def _around(self, entry: Span) -> str:
        """The entry's text. A page's end may have parted it from its beginning, so then the text before it too."""
        extracted = self._document.extracted
        may_be_parted = extracted.page_starts and not NUMBER.match(extracted.text, entry.start)
        return extracted.text[max(entry.start - LONGEST_ENTRY, 0) if may_be_parted else entry.start : entry.end]


def _doubt(page: PageOutcome) -> str:
    if page.source and urlsplit(page.url).path.strip("/") and not urlsplit(page.final_url).path.strip("/"):
        return Message("led_home")
    return Message("little_text") if page.source and weighted_length(page.source.analysed.text) < LITTLE_TEXT else ""


def _untried(link: Link) -> CitedLink:
    return CitedLink(link.kind, link.spellings[0], "not_tried", cause=_ENDED)


def _state_after(loss: PageOutcome) -> LinkState:
    """Only a server's own word makes a link dead: a host that is not found may be our network's fault."""
    return "dead" if loss.cause == "not_found" else "not_tried" if loss.cause in _NOT_TRIED else "failed"
