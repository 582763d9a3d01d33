"""What a crawl says when it ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crawler.monitoring.figures import Pages
from crawler.monitoring.wording import counted, listed
from crawler.pipelines.outcome import PageOutcome

MOST_NAMED = 10  # problems, and lost pages; the log has them all
_STOPS = {"page_limit": "Stopped at the page limit", "time_limit": "Stopped at the time limit"}


@dataclass(frozen=True)
class Summary:
    job: str
    pages: Pages
    vanished: int
    outside: int
    lost: Sequence[PageOutcome]
    problems: Sequence[str]
    stopped: str | None
    left: int

    def lines(self) -> Iterator[str]:
        yield from (f"Incomplete: {problem}" for problem in self.problems[:MOST_NAMED])
        if len(self.problems) > MOST_NAMED:
            yield f"Incomplete: {counted(len(self.problems) - MOST_NAMED, 'more problem')}"
        pages = self.pages
        causes = f" ({listed(pages.failed)})" if pages.failed else ""
        yield f"{self.job}: {pages.indexed:,} indexed, {pages.unchanged:,} unchanged, {pages.lost:,} failed{causes}"
        yield from (f"  {page.url}: {page.detail}" for page in self.lost)
        if pages.lost > len(self.lost):
            yield f"  and {pages.lost - len(self.lost):,} more; -s LOG_FILE=FILE lists every one"
        if self.vanished:
            yield f"Gone from the web and kept in the index: {counted(self.vanished, 'page')}."
        if self.outside:
            yield f"Outside the domains, and not fetched: {counted(self.outside, 'page')}."
        if self.stopped:
            stop = _STOPS.get(self.stopped, "Interrupted")
            yield f"{stop}, with {counted(self.left, 'known page')} left. Run it again to go on."
