"""What a check asks of the web search, and what it gets back. These load without Scrapy, and can be pickled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from crawler.fetching.outcome import PageOutcome
from crawler.search.matched import Matched
from detection.document import Document
from detection.judging.coverage import Coverage
from detection.judging.rules import Rules
from detection.matching.options import MatchOptions
from detection.settings import Configuration
from detection.source import Source


@dataclass(frozen=True)
class SearchPlan:
    """The documents of one check. They share the engines, so one that blocks stays closed for them all."""

    documents: Sequence[Document]
    options: MatchOptions
    rules: Sequence[Rules]
    """For each document."""
    configuration: Configuration
    run_id: int | None


@dataclass(frozen=True)
class WebSearch:
    """What the web gave for one document. The default value is that of a check without engines."""

    pages: Sequence[str] = ()
    """The addresses of the results that are now in the index and worth a final match."""
    snippets: Sequence[Source] = ()
    """What the engines showed of the results that could not be fetched."""
    own_pages: Mapping[str, PageOutcome] = field(default_factory=dict)
    """What became of each address of the author's own work."""
    coverage: Coverage = field(default_factory=Coverage)
    problems: Sequence[str] = ()
    finish_reason: str = "finished"
    matched: Matched = field(default_factory=dict)
