"""What became of one page. It loads without Scrapy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from detection.source import Source

Status = Literal["indexed", "unchanged", "fresh", "lost"]

EXCUSED = frozenset({"not_found", "robots", "bad_address", "off_site", "not_text", "stopped"})
"""Causes that are listed but are no failure: there was no text to get, or we were not to get it."""


@dataclass(frozen=True)
class PageOutcome:
    url: str
    """As the spider asked for it."""
    final_url: str
    """After redirects, and without a fragment: the page's identity in the index."""
    status: Status
    """`indexed` is new or changed. `unchanged` was asked of its server, and `fresh` was not."""
    cause: str = ""
    detail: str = ""
    """Why it was lost: one word, and a sentence with the remedy if there is one."""
    source: "Source | None" = field(default=None, repr=False)
    links: tuple[str, ...] = field(default=(), repr=False)
    context: Mapping[str, Any] = field(default_factory=dict)
    vanished: bool = False
    """It is in the index, where it stays, but is gone from the web."""

    @property
    def is_failure(self) -> bool:
        return self.status == "lost" and self.cause not in EXCUSED
