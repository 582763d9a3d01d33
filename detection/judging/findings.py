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
    """A source's id. The same address gets the same id in every report."""
    return hashlib.sha256(url.encode(errors="surrogatepass")).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class Finding:
    """One source, what it counts as, and the passages that the work shares with it."""

    source: Source
    standing: Standing
    passages: tuple[Passage, ...]
    mirrors: tuple[str, ...] = ()
    since: str = ""
    """When the source first had most of the matched text. Empty if that is unknown."""
    work_since: str = ""
    """When the work's author first had that text. Empty if that is unknown."""
    before_own: frozenset[int] = frozenset()
    """The offsets of the matched sentences that this source may have had before the author's own earlier work did."""

    @cached_property
    def id(self) -> str:
        return source_id(self.source.url)

    @cached_property
    def sentences(self) -> list[SentenceMatch]:
        """Its sentence matches, in the document's order. They never overlap in the document."""
        return sorted(sentence for passage in self.passages for sentence in passage.sentences)

    @cached_property
    def explained(self) -> float:
        """The matched characters, each weighed by its sentence's similarity."""
        return round(sum((one.end - one.start) * one.similarity for one in self.sentences), 3)

    @cached_property
    def rank(self) -> tuple[bool, bool, str, float, tuple[str, ...]]:
        """A sort key, best first: a page before a snippet, then the earliest source, then the one that matches most."""
        later = is_later(self.since, self.work_since)
        return self.source.snippet_only, later, self.since or _UNDATED, -self.explained, self.source.tie_breaker


class Holder(NamedTuple):
    """A source with its copy of one of the work's pictures."""

    source: Source
    picture: Fingerprint


@dataclass(frozen=True)
class BeyondText:
    """What the sources have that is not text: pictures and file properties."""

    holders: Sequence[Sequence[Holder]] = ()
    """For each of the work's pictures, the sources that have it."""
    properties: Mapping[str, Properties] = field(default_factory=dict)
    """Each source file's properties, by address."""


NOTHING_BEYOND_TEXT = BeyondText()


def by_work(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Group the findings, so that the files and versions of one work are together."""
    works: dict[str, list[Finding]] = {}
    for finding in findings:
        works.setdefault(work_key(finding.source.provenance) or finding.source.url, []).append(finding)
    return list(works.values())
