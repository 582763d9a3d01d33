"""What became of one page."""

from dataclasses import dataclass, field
from typing import Literal

from crawler.history.counts import EXPECTED_LOSSES
from detection.source import Source

Status = Literal["indexed", "unchanged", "fresh", "queued", "lost"]


@dataclass(frozen=True)
class PageOutcome:
    url: str
    """As the spider asked for it."""
    final_url: str
    """After redirects, and without a fragment: the page's identity in the index."""
    status: Status
    """`indexed` is new or changed. `unchanged` was asked of its server, and `fresh` was not.

    `queued` is a scan that waits for OCR, which only a crawl has.
    """
    cause: str = ""
    detail: str = ""
    """Why it was lost: one word, and a sentence with the remedy if there is one."""
    source: Source | None = field(default=None, repr=False)
    links: tuple[str, ...] = field(default=(), repr=False)
    vanished: bool = False
    """It is in the index, where it stays, but is gone from the web."""

    @property
    def is_failure(self) -> bool:
        return self.status == "lost" and self.cause not in EXPECTED_LOSSES
