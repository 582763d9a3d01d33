"""What was found in one source."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from detection.matching.results import Passage, SentenceMatch
from detection.people import work_key
from detection.pictures.fingerprints import Fingerprint
from detection.provenance import is_later
from detection.source import Source
from detection.text.extracted import Properties
from detection.verdicts import Standing

_UNDATED = "~"  # sorts after every date


def source_id(url: str) -> str:
    """It is the same for one address in every report."""
    return hashlib.sha256(url.encode(errors="surrogatepass")).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class Finding:
    source: Source
    standing: Standing
    passages: tuple[Passage, ...]
    mirrors: tuple[str, ...] = ()
    since: str = ""
    work_since: str = ""
    """When the source, and when the work's author, first had most of the matched text. Empty if that is unknown."""
    before_own: frozenset[int] = frozenset()
    """Where those of its sentences begin that it may have had before the author's own work did."""

    @cached_property
    def id(self) -> str:
        return source_id(self.source.url)

    @cached_property
    def sentences(self) -> list[SentenceMatch]:
        """In the document's order, and never overlapping there."""
        return sorted(sentence for passage in self.passages for sentence in passage.sentences)

    @cached_property
    def explained(self) -> float:
        """The matched characters, each weighed by its sentence's similarity."""
        return round(sum((one.end - one.start) * one.similarity for one in self.sentences), 3)

    @cached_property
    def rank(self) -> tuple[bool, bool, str, float, tuple[str, ...]]:
        """Sorts the better source first: a page before a snippet, then the earliest, then the fullest."""
        later = is_later(self.since, self.work_since)
        return self.source.snippet_only, later, self.since or _UNDATED, -self.explained, self.source.tie_breaker


class Holder(NamedTuple):
    """A source with its copy of one of the work's pictures."""

    source: Source
    picture: Fingerprint


@dataclass(frozen=True)
class BeyondText:
    """What was found in all the sources besides their text."""

    holders: Sequence[Sequence[Holder]] = ()
    """Of each of the work's pictures."""
    properties: Mapping[str, Properties] = field(default_factory=dict)
    """By address."""


NOTHING_BEYOND_TEXT = BeyondText()


def by_work(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings, with the files and versions of one work together."""
    works: dict[str, list[Finding]] = {}
    for finding in findings:
        works.setdefault(work_key(finding.source.provenance) or finding.source.url, []).append(finding)
    return list(works.values())
