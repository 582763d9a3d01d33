"""A page on its way through the pipelines."""

from dataclasses import dataclass, field

from scrapy import Request
from scrapy.http import Response

from crawler.fetching.errors import FetchError
from index.records import Record


@dataclass(frozen=True, eq=False)
class Page:
    """It starts with a response or a loss. Extraction turns a new body into an entry or a loss."""

    request: Request
    """The last one, after any redirects."""
    response: Response | None = None
    loss: FetchError | None = None
    record: Record | None = field(default=None, repr=False)
    links: tuple[str, ...] = field(default=(), repr=False)

    @property
    def url(self) -> str:
        return self.request.url.partition("#")[0]
