"""The judgement on a document. docs/report-format.md describes each field as report.json holds it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from detection.document import Document
from detection.judging.attribution import Attribution, ShareCounts, Shares
from detection.judging.cohort import CommonText
from detection.judging.coverage import Coverage
from detection.matching.results import Passage
from detection.structure.citations import Citation
from detection.structure.sections import Kind
from detection.text.analysed import AnalysedText
from detection.text.spans import Flag, Span
from detection.verdicts import Region, Standing, Status, Verdict
from index.records import Provenance


@dataclass(frozen=True)
class ReportedSource:
    id: str
    url: str
    title: str
    fetched_at: str | None
    share: float
    """The share of the document that is credited to this source. No character is credited to two."""
    overlap: float
    """The share that it matches, whichever source is credited."""
    standing: Standing
    snippet_only: bool
    mirrors: tuple[str, ...]
    similar_to: str | None
    """The id of a higher-ranked source with nearly the same content."""
    provenance: Provenance
    is_later: bool
    """Its date is after the document's."""


@dataclass(frozen=True)
class ReportedPassage:
    source: str
    match: Passage
    status: Status
    reason: str | None
    share: float
    source_text: str
    page: int | None
    source_page: int | None
    cited: bool
    """A citation vouches for most of it."""
    citations: tuple[Citation, ...]
    common: CommonText | None
    """The longest piece of it that most of the class shares."""
    more_holders: bool
    """The index may hold this text in more documents than the report lists."""
    source_pages: tuple[int, ...] = field(compare=False, repr=False)
    texts: tuple[AnalysedText, AnalysedText] = field(compare=False, repr=False)
    """The document and the source, for the page to mark the words that they share."""


@dataclass(frozen=True)
class ReportedSection:
    title: str
    kind: Kind
    spans: tuple[Span, ...]
    characters: int
    shares: Shares
    left_out: bool
    switch: int
    """Its place among the attribution's switches."""


@dataclass(frozen=True)
class Comparison:
    """The customary matching-block ratios against one file."""

    url: str
    one_sided: float
    two_sided: float


@dataclass(frozen=True)
class Judgement:
    problems: tuple[str, ...]
    """Why more may be borrowed than was found. Any of them makes the check incomplete."""
    notices: tuple[str, ...]
    """What else a reader must know before the shares."""
    document: Document
    method: str
    shares: Shares
    total_rate: float
    sources: tuple[ReportedSource, ...]
    """Ranked by share."""
    passages: tuple[ReportedPassage, ...]
    """In the document's order."""
    exclusions: tuple[Region, ...]
    """The parts of the document that the shares leave out."""
    sections: tuple[ReportedSection, ...]
    common: tuple[CommonText, ...]
    flags: tuple[Flag, ...]
    attribution: Attribution
    """What the shares were counted from, so that the page can count again after a dismissal."""
    coverage: Coverage | None = None
    comparisons: tuple[Comparison, ...] = ()
    semantic_model: str | None = None

    @property
    def status(self) -> Literal["complete", "incomplete"]:
        return "incomplete" if self.problems else "complete"

    @property
    def nothing_judged(self) -> bool:
        """All the text is left out."""
        return self.counts.judged == 0

    @cached_property
    def counts(self) -> ShareCounts:
        return self.attribution.count()

    @property
    def main_text(self) -> Shares | None:
        """The shares without appendices and listings. None if there are none, or if there is nothing else."""
        chapters = [section for section in self.sections if section.kind == "chapter"]
        counts = self.counts.within(span for one in chapters for span in self.attribution.switches[one.switch].ranges)
        return counts.shares if counts.judged and len(chapters) < len(self.sections) else None

    @property
    def common_share(self) -> float:
        """The part of the borrowed share that most of the class has too."""
        common = self.counts.within(
            span for one in self.attribution.switches if one.reason == "template" for span in one.ranges
        )
        return self.counts.share(sum(size for holder, size in common.held if holder.verdict == "borrowed"))

    def cited_share(self, verdict: Verdict, *, cited: bool) -> float:
        return self.counts.share_of(lambda claim: (claim.verdict, claim.cited) == (verdict, cited))

    def reasons_against(self, source: ReportedSource) -> list[str]:
        """Why a source's matches are not borrowing: the user's rule, or that all lie in parts that are left out."""
        if source.standing != "ordinary":
            return [source.standing]
        reasons = dict.fromkeys(passage.reason for passage in self.passages if passage.source == source.id)
        return [] if None in reasons else list(filter(None, reasons))

    def borrowed_through(self, chosen: Callable[[Passage], bool]) -> float:
        """The part of the borrowed share that is credited to the chosen passages."""
        return self.counts.share_of(
            lambda claim: claim.verdict == "borrowed" and chosen(self.passages[claim.passage].match)
        )

    @property
    def translation_search(self) -> str:
        """How far translations were searched for, as a key of the report's wording."""
        if not self.semantic_model:
            return "translations_none"
        return "translations_in_index" if self.coverage else "translations_in_given"

    @property
    def borrowed_by_meaning(self) -> float:
        return self.borrowed_through(lambda passage: passage.by_meaning)
