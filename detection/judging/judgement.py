"""The judgement on a document. docs/report-format.md describes each field as report.json holds it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from detection.document import Document
from detection.judging.attribution import Attribution, Shares
from detection.judging.coverage import Coverage
from detection.matching.results import Passage
from detection.text.analysed import AnalysedText
from detection.text.spans import Flag
from detection.verdicts import Region, Standing, Status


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
    texts: tuple[AnalysedText, AnalysedText] = field(compare=False, repr=False)
    """The document and the source, for the page to mark the words that they share."""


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
        """All the text is bibliography, contents or template."""
        return self.attribution.count().judged == 0

    def reasons_against(self, source: ReportedSource) -> list[str]:
        """Why a source's matches are not borrowing: the user's rule, or that all lie in parts that are left out."""
        if source.standing != "ordinary":
            return [source.standing]
        reasons = dict.fromkeys(passage.reason for passage in self.passages if passage.source == source.id)
        return [] if None in reasons else list(filter(None, reasons))

    def borrowed_through(self, chosen: Callable[[Passage], bool]) -> float:
        """The part of the borrowed share that is credited to the chosen passages."""
        counts = self.attribution.count()
        return counts.share(
            sum(
                size
                for holder, size in zip(counts.holders, self.attribution.sizes, strict=True)
                if holder and holder.verdict == "borrowed" and chosen(self.passages[holder.passage].match)
            )
        )

    @property
    def borrowed_by_meaning(self) -> float:
        return self.borrowed_through(lambda passage: passage.by_meaning)
