"""The pages that the engines named for one document: which were fetched, and what is left of those that were not."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from crawler.engines.controls import stems
from crawler.engines.engine import Hit
from crawler.fetching.outcome import PageOutcome
from detection.analysis.analyser import analyse
from detection.judging.coverage import FailedPage, PageCounts
from detection.messages import Message
from detection.source import Source

MOST_LOST = 0.2  # of the result pages; beyond it, too much is unseen to call the check complete


class SearchResults:
    def __init__(self, text: str) -> None:
        self.fetched: dict[str, str] = {}
        """The address under which the index holds each fetched result."""
        self._hits: dict[str, list[Hit]] = {}
        self._priority: dict[str, int] = {}
        self._lost: list[PageOutcome] = []
        self._pairs = _pairs(text)

    def take(self, hits: Iterable[Hit]) -> dict[str, int]:
        """Each result's address and priority, the best first. Priority is the wording that its snippet shares."""
        urls = {}
        for hit in hits:
            url = hit.url.partition("#")[0]
            self._hits.setdefault(url, []).append(hit)
            urls[url] = self._priority[url] = max(self._priority.get(url, 0), len(_pairs(hit.snippet) & self._pairs))
        return dict(sorted(urls.items(), key=lambda item: -item[1]))

    def may_be_paywalled(self, url: str) -> bool:
        return any(hit.may_be_paywalled for hit in self._hits[url])

    def record(self, page: PageOutcome) -> None:
        if page.status == "lost":
            self._lost.append(page)
        else:
            self.fetched[page.url] = page.final_url

    def snippets(self) -> Iterator[Source]:
        """What the engines showed of the pages that were not fetched."""
        for url in sorted(self._hits.keys() - self.fetched.keys()):
            shown = dict.fromkeys(hit.snippet for hit in self._hits[url] if _pairs(hit.snippet) & self._pairs)
            if shown:
                yield Source(url, analyse("\n\n".join(shown)), self._hits[url][0].title, snippet_only=True)

    def progress(self) -> str:
        return f"{len(self.fetched) + len(self._lost)}/{len(self._hits)} pages"

    def counts(self) -> PageCounts:
        failed = sorted((page.url, page.detail or page.cause) for page in self._lost)
        return PageCounts(len(self._hits), len(self.fetched), tuple(FailedPage(*page) for page in failed))

    def problems(self) -> list[str]:
        """Why the lost pages make the check incomplete. A dead link, a paywall or robots.txt is no failure."""
        failures = [page for page in self._lost if page.is_failure]
        if len(failures) <= MOST_LOST * len(self._hits):
            return []
        causes = [page.cause for page in failures]
        typical = max(sorted(failures, key=lambda page: page.url), key=lambda page: causes.count(page.cause))
        return [Message("pages_lost", lost=len(failures), found=len(self._hits), url=typical.url, cause=typical.detail)]


def _pairs(text: str) -> set[tuple[str, str]]:
    words = stems(text)
    return set(pairwise(words))
