"""A page on its way through the pipelines."""

from dataclasses import dataclass, field

from scrapy import Request
from scrapy.http import Response

from crawler.middlewares.losses import PageLost
from detection.corpus import Entry


@dataclass(frozen=True, eq=False)
class Page:
    """It starts with a response or a loss. Extraction turns a new body into an entry or a loss."""

    request: Request
    """The last one, after any redirects."""
    response: Response | None = None
    loss: PageLost | None = None
    entry: Entry | None = field(default=None, repr=False)
    links: tuple[str, ...] = field(default=(), repr=False)

    @property
    def url(self) -> str:
        return self.request.url.partition("#")[0]


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="replace")
