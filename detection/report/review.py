"""An examiner's decisions on a report, applied without a browser, and carried over to a later check of the work."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import msgspec

from detection.judging.attribution import Attribution, ShareCounts, Shares
from detection.judging.judgement import Judgement
from detection.report.overview import Work

FORMAT = 1
MOSTLY = 0.9
"""Of a passage's sentences, that an earlier decision must have covered to hold for it. More text needs a new one."""

Kind = Literal["passages", "sources", "switches"]
Review = Mapping[str, Mapping[int, Mapping[str, Any]]]
"""As assets/review.js keeps it: by kind and number, `dismissed`, `note` and `group`, or `leftOut`."""


@dataclass(frozen=True)
class Anchor:
    """What a decision is about, in terms that outlast the numbers and the offsets of one check."""

    names: tuple[str, ...]
    """A source's address and its mirrors', or a switch's name."""
    sentences: tuple[int, ...] = ()
    """A passage's, as hashes."""

    def covers(self, other: "Anchor") -> bool:
        known = set(self.sentences)
        is_within = sum(sentence in known for sentence in other.sentences) >= MOSTLY * len(other.sentences)
        return is_within and not set(self.names).isdisjoint(other.names)


@dataclass(frozen=True)
class ReviewBasis:
    """All of a judgement that is needed to count again after decisions. It is stored beside the report."""

    format: int
    attribution: Attribution
    anchors: dict[Kind, list[Anchor]]
    passage_sources: list[int]
    by_meaning: list[int]
    """The numbers of those passages."""
    chapters: list[int]
    """Their switches. Empty unless the work has appendices or listings too."""
    row: Work
    others_names: list[str]

    @classmethod
    def of(cls, report: Judgement, others_names: Sequence[str]) -> Self:
        numbers = {source.id: number for number, source in enumerate(report.sources)}
        sources = [Anchor((source.url, *source.mirrors)) for source in report.sources]
        passage_sources = [numbers[passage.source] for passage in report.passages]
        text = report.document.extracted.text
        passages = [
            replace(
                sources[source], sentences=tuple(_hash(text[one.start : one.end]) for one in passage.match.sentences)
            )
            for passage, source in zip(report.passages, passage_sources, strict=True)
        ]
        titles = {section.switch: f"{section.kind} {section.title}" for section in report.sections}
        names = [titles.get(number, switch.reason) for number, switch in enumerate(report.attribution.switches)]
        switches = [Anchor((f"{name} {names[:number].count(name)}",)) for number, name in enumerate(names)]
        chapters = [section.switch for section in report.sections if section.kind == "chapter"]
        return cls(
            FORMAT,
            report.attribution,
            {"passages": passages, "sources": sources, "switches": switches},
            passage_sources,
            [number for number, passage in enumerate(report.passages) if passage.match.by_meaning],
            chapters if len(chapters) < len(report.sections) else [],
            Work.checked(report.document.name, "", report),
            list(others_names),
        )

    def dumps(self) -> bytes:
        return msgspec.json.encode(self, enc_hook="".join)  # a message, as its English

    @classmethod
    def loads(cls, data: bytes) -> Self:
        return msgspec.json.decode(data, type=cls)


@dataclass(frozen=True)
class Reviewed:
    """The figures after a review. assets/ has the same sums, for a page with no server."""

    basis: ReviewBasis
    review: Review

    @cached_property
    def dismissed(self) -> set[int]:
        """The passages, whether by themselves or with their source."""
        sources = self.numbers("sources", "dismissed")
        of_sources = {number for number, source in enumerate(self.basis.passage_sources) if source in sources}
        return self.numbers("passages", "dismissed") | of_sources

    @cached_property
    def counts(self) -> ShareCounts:
        attribution = self.basis.attribution
        decided = self.review["switches"].items()
        flipped = {number for number, one in decided if one["leftOut"] != attribution.switches[number].left_out}
        return attribution.count(self.dismissed, flipped)

    @property
    def main_text(self) -> Shares | None:
        switches = self.basis.attribution.switches
        counts = self.counts.within(span for number in self.basis.chapters for span in switches[number].ranges)
        return counts.shares if counts.judged else None

    @cached_property
    def credited(self) -> Counter[int]:
        """Characters by source."""
        credited: Counter[int] = Counter()
        for passage, size in self.counts.credited.items():
            credited[self.basis.passage_sources[passage]] += size
        return credited

    @cached_property
    def overlaps(self) -> dict[str, float]:
        """For each address, the share that is borrowed or quoted from it, whichever source is credited."""
        matched: Counter[int] = Counter()
        for claim in self.basis.attribution.claims:
            if claim.passage not in self.dismissed and claim.verdict in ("borrowed", "quoted"):
                matched[self.basis.passage_sources[claim.passage]] += sum(self.counts.sizes[claim.first : claim.last])
        sources = enumerate(self.basis.anchors["sources"])
        return {url: self.counts.share(matched[number]) for number, source in sources for url in source.names}

    @property
    def row(self) -> Work:
        """The work as the overview shows it."""
        row, counts, switches = self.basis.row, self.counts, self.basis.attribution.switches
        numbers = {source.names[0]: number for number, source in enumerate(self.basis.anchors["sources"])}
        sources = [
            replace(source, share=counts.share(self.credited[numbers[source.url]]), overlap=self.overlaps[source.url])
            for source in row.sources
            if self.overlaps[source.url]
        ]
        common = counts.within(span for one in switches if one.reason == "template" for span in one.ranges)
        by_meaning = set(self.basis.by_meaning)
        return replace(
            row,
            shares=counts.shares if counts.judged else None,
            total_rate=counts.total_rate if counts.judged else None,
            main_text=self.main_text,
            by_meaning=counts.share_of(lambda claim: claim.verdict == "borrowed" and claim.passage in by_meaning),
            common_share=counts.share(sum(size for holder, size in common.held if holder.verdict == "borrowed")),
            sources=tuple(sorted(sources, key=lambda source: -source.share)),
        )

    def numbers(self, kind: Kind, field: str, value: bool = True) -> set[int]:
        return {number for number, decision in self.review[kind].items() if decision.get(field) is value}


def _hash(sentence: str) -> int:
    return zlib.crc32(" ".join(sentence.split()).encode(errors="replace"))
