"""The judgement on a document: plain data that can be stored, and the one place where its figures are summed.

docs/report-format.md describes each field as report.json holds it.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal, NamedTuple, Self

from detection.document import Document
from detection.judging.attribution import Attribution, ShareCounts, Shares
from detection.judging.cohort import CommonText
from detection.judging.coverage import Coverage
from detection.matching.results import Passage
from detection.messages import Message
from detection.pictures.fingerprints import MOST_PICTURES
from detection.programs.lines import CodeLine
from detection.provenance import is_later
from detection.structure.citations import Citation
from detection.structure.sections import Kind
from detection.text.extracted import Attachment
from detection.text.spans import Flag, Program, Span
from detection.urls import file_labels, has_web_scheme
from detection.verdicts import Region, Standing, Status, Verdict
from index.records import Provenance

MOST_DOUBTS = 3
"""The notices name at most this many sources for each kind of doubt."""
NOTABLE_OVERLAP = 0.05
FEWEST_FOLDED = 3

Doubt = Literal["", "unknown_author", "same_name_inside", "possibly_same_person", "namesake"]
CitedSource = Literal["same", "holds_it", "holds_part", "other", "unknown"]
PictureReason = Literal["template", "title_page", "common", "own", "excluded_source"]
DecisionKind = Literal["passages", "sources", "switches", "flags", "pictures"]
Review = Mapping[DecisionKind, Mapping[int, Mapping[str, Any]]]
"""An examiner's decisions, by kind and then by the number of the thing decided, as report/assets/review.js keeps them.

A decision on a switch has `leftOut`. Any other has `dismissed`, `note`, `shared` and `group`, and one on a possibly
related passage may have `confirmed`. In the service each also has `by` and `at`.
Flags are withdrawn a kind at a time, and the kinds are numbered as in `Judgement.flag_kinds`.
"""


def no_review() -> dict[DecisionKind, dict[int, Any]]:
    return {"passages": {}, "sources": {}, "switches": {}, "flags": {}, "pictures": {}}


class JudgedFile(NamedTuple):
    name: str
    url: str
    sha256: str
    checked: bool
    """False for a file that only repeats the text in another format, or is an earlier attempt."""


@dataclass(frozen=True)
class JudgedDocument:
    """What a report shows of the work itself."""

    name: str
    url: str
    language: str
    title: str
    named_author: str
    provenance: Provenance
    files: tuple[JudgedFile, ...]
    text: str
    page_starts: tuple[int, ...]
    unreadable_pages: tuple[int, ...]
    recognised: tuple[Span, ...]
    headings: tuple[Span, ...]
    hidden: tuple[Span, ...]
    programs: tuple[Program, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    picture_count: int = 0
    """How many of its pictures were compared."""
    has_more_pictures: bool = False
    """True if a file reached the limit on pictures, so that any later ones were not compared."""

    @classmethod
    def of(cls, work: Document) -> Self:
        files = tuple(JudgedFile(one.name, one.url, one.sha256, one in work.checked_files) for one in work.files)
        read = ("text", "page_starts", "unreadable_pages", "recognised", "headings", "hidden", "attachments")
        about = work.name, work.url, work.language, work.title, work.outline.named_author, work.provenance, files
        return cls(
            *about,
            **{name: getattr(work.extracted, name) for name in read},
            programs=work.analysed.programs,
            picture_count=len(work.extracted.pictures),
            has_more_pictures=any(len(file.extracted.pictures) >= MOST_PICTURES for file in work.checked_files),
        )

    @property
    def checked_files(self) -> list[JudgedFile]:
        return [file for file in self.files if file.checked]


class Hint(NamedTuple):
    """Something that the properties of the work's file and of a source's have in common."""

    kind: Literal["creator", "editor", "their_creator_our_editor", "their_editor_our_creator", "created", "revisions"]
    value: str


@dataclass(frozen=True)
class ReportedSource:
    id: str
    url: str
    title: str
    fetched_at: str | None
    share: float
    """The share of the document that is credited to this source. No character is credited to two."""
    overlap: float
    """The share of the document that it matches, including text that is credited to other sources."""
    standing: Standing
    snippet_only: bool
    mirrors: tuple[str, ...]
    similar_to: str | None
    """The id of a higher-ranked source with nearly the same content."""
    provenance: Provenance
    """Its date is that of the first version which held most of the matched text."""
    work_since: str = ""
    """When the work's author first had that text."""
    page_starts: tuple[int, ...] = ()
    doubt: Doubt = ""
    authors_in_common: tuple[str, ...] = ()
    concealed: Literal["", "withheld", "erased"] = ""
    """Why its name and text are missing: the viewer may not see them, or it was deleted after the check."""
    hints: tuple[Hint, ...] = ()

    @property
    def is_later(self) -> bool:
        return is_later(self.provenance.moment, self.work_since)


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
    """True if citations cover most of it."""
    citations: tuple[Citation, ...]
    common: CommonText | None
    """The longest piece of it that most of the class shares."""
    more_holders: bool
    """The index may hold this text in more documents than the report lists."""
    shared_words: tuple[Span, ...] = ()
    source_shared_words: tuple[Span, ...] = ()
    """The words that the other side has too, perhaps in another form or place."""
    cited_source: CitedSource | None = None
    """Whether the source that it cites is the source that it matches. None unless the references were fetched."""
    line: CodeLine | None = None
    source_line: CodeLine | None = None
    """Where the passage begins on each side, if that is in a program's file."""


@dataclass(frozen=True)
class PictureCopy:
    """One of the work's pictures, as a source has it."""

    source: str
    page: int | None
    is_later: bool
    preview: bytes = b""


@dataclass(frozen=True)
class ReportedPicture:
    preview: bytes
    offset: int
    page: int | None
    file: str
    copies: tuple[PictureCopy, ...]
    """The sources' copies, the earliest first. Empty for a picture that does not count."""
    reason: PictureReason | None = None

    @property
    def id(self) -> str:
        """The same picture gets the same id in every check."""
        return hashlib.sha256(self.preview).hexdigest()[:12]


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
    """The result of a check. The fields are what was found, and properties such as `shares` also apply the `review`."""

    problems: tuple[str, ...]
    """Why more may be borrowed than was found. Any of them makes the check incomplete."""
    remarks: tuple[str, ...]
    """The notices that name no source."""
    document: JudgedDocument
    method: str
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
    seeks_translations: bool = False
    min_words: int = 0
    review: Review = field(default_factory=no_review)
    pictures: tuple[ReportedPicture, ...] = ()
    """The work's pictures that sources have too. They change no share."""
    passed_over_pictures: tuple[ReportedPicture, ...] = ()

    @property
    def status(self) -> Literal["complete", "incomplete"]:
        return "incomplete" if self.problems else "complete"

    @property
    def nothing_judged(self) -> bool:
        """All the text is left out."""
        return self.counts.judged == 0

    @cached_property
    def counts(self) -> ShareCounts:
        switches = self.attribution.switches
        flipped = {at for at, one in self.review["switches"].items() if one["leftOut"] != switches[at].left_out}
        return self._confirmed.count(self.dismissed, flipped)

    @cached_property
    def _confirmed(self) -> Attribution:
        confirmed = self.decided("passages", "confirmed")
        return self.attribution.confirming(confirmed) if confirmed else self.attribution

    @cached_property
    def as_found(self) -> ShareCounts:
        return self.attribution.count() if any(self.review.values()) else self.counts

    @cached_property
    def dismissed(self) -> set[int]:
        """The numbers of the passages that are dismissed, by themselves or with their source."""
        sources = {self.sources[number].id for number in self.decided("sources", "dismissed")}
        of_sources = {number for number, passage in enumerate(self.passages) if passage.source in sources}
        return self.decided("passages", "dismissed") | of_sources

    @property
    def upheld_pictures(self) -> list[ReportedPicture]:
        """The shared pictures, without those that were dismissed or whose sources all were."""
        sources = {self.sources[number].id for number in self.decided("sources", "dismissed")}
        kept = (one for at, one in enumerate(self.pictures) if at not in self.decided("pictures", "dismissed"))
        return [one for one in kept if any(copy.source not in sources for copy in one.copies)]

    @cached_property
    def possibly_related(self) -> set[int]:
        """The numbers of the doubtful passages in judged text that the examiner has neither confirmed nor dismissed."""
        return {one.passage for one in self.counts.holders if one and one.verdict == "possibly_related"}

    @cached_property
    def pictures_by_source(self) -> Counter[str]:
        return Counter(copy.source for picture in self.pictures for copy in picture.copies)

    def decided(self, kind: DecisionKind, name: str, value: bool = True) -> set[int]:
        return {number for number, decision in self.review[kind].items() if decision.get(name) is value}

    @property
    def reviewers(self) -> list[str]:
        return sorted({one["by"] for decisions in self.review.values() for one in decisions.values() if "by" in one})

    @property
    def shares(self) -> Shares:
        return self.counts.shares

    @property
    def total_rate(self) -> float:
        return self.counts.total_rate

    @cached_property
    def credited(self) -> dict[str, float]:
        """For each source's id, the share that is credited to it."""
        letters: Counter[str] = Counter()
        for passage, size in self.counts.credited.items():
            letters[self.passages[passage].source] += size
        return {source.id: self.counts.share(letters[source.id]) for source in self.sources}

    @cached_property
    def overlaps(self) -> dict[str, float]:
        """For each source's id, the share that it would have as borrowed or quoted if it were the only source."""
        letters: Counter[str] = Counter()
        for claim in self._confirmed.claims:
            if claim.passage not in self.dismissed and claim.verdict in ("borrowed", "quoted"):
                letters[self.passages[claim.passage].source] += sum(self.counts.sizes[claim.first : claim.last])
        return {source.id: self.counts.share(letters[source.id]) for source in self.sources}

    @property
    def notices(self) -> tuple[str, ...]:
        """What a reader must know besides the problems. They are worded late, so that they name no concealed source."""
        undone = [Message(f"undid_{kind}") for kind in self.upheld_flags]
        tricks = [Message("tricks_undone", tricks=Message("several", problems=undone))] if undone else []
        return *self._doubts(), *tricks, *self.remarks

    @cached_property
    def flag_kinds(self) -> Counter[str]:
        """How many places each kind of flag has. The kinds are in the order of their first places."""
        return Counter(flag.kind for flag in self.flags)

    @property
    def upheld_flags(self) -> dict[str, int]:
        """`flag_kinds` without the withdrawn ones. If the review has cleared all the borrowed text, it is empty."""
        is_cleared = self.as_found.shares.borrowed and not self.shares.borrowed
        withdrawn = range(len(self.flag_kinds)) if is_cleared else self.decided("flags", "dismissed")
        return {kind: count for at, (kind, count) in enumerate(self.flag_kinds.items()) if at not in withdrawn}

    def _doubts(self) -> Iterator[str]:
        if not any(source.doubt for source in self.sources):
            return
        labels = file_labels([self.document.url, *(source.url for source in self.sources)])
        labels |= {
            one.url: PurePath(labels[one.url]).name
            for one in self.sources
            if one.provenance.author and not has_web_scheme(one.url)
        }

        def having(*doubts: Doubt) -> list[ReportedSource]:
            return [source for source in self.sources if source.doubt in doubts][:MOST_DOUBTS]

        for doubt in ("possibly_same_person", "namesake"):
            for source in having(doubt):
                yield Message(doubt, source=labels[source.url], author=source.provenance.author)
        if unknown := having("unknown_author", "same_name_inside"):
            names = ((labels[one.url], one.provenance.author) for one in unknown)
            yield Message("unknown_author", sources=[f"{file} ({by})" if by else file for file, by in names])
        for source in having("same_name_inside"):
            yield Message("same_name_inside", source=labels[source.url], author=self.document.named_author)

    @property
    def main_text(self) -> Shares | None:
        """The shares without appendices and programs. None if there are none, or if there is nothing else."""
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

    @cached_property
    def idle_sources(self) -> set[str]:
        """The ids of the sources that a list folds away, since they have no share and match little.

        It is empty if there are too few of them to be worth folding.
        """
        idle = {one.id for one in self.sources if not (one.share or one.doubt) and one.overlap < NOTABLE_OVERLAP}
        idle -= self.pictures_by_source.keys()
        return idle if len(idle) >= FEWEST_FOLDED else set()

    def reasons_against(self, source: ReportedSource) -> list[str]:
        """Why this source does not count, if it does not: its standing, or the reasons why its matches are left out."""
        if source.standing != "ordinary":
            return [source.standing]
        confirmed = self.decided("passages", "confirmed")
        its = ((number, passage) for number, passage in enumerate(self.passages) if passage.source == source.id)
        reasons = dict.fromkeys(None if number in confirmed else passage.reason for number, passage in its)
        return [] if None in reasons or source.id in self.pictures_by_source else list(filter(None, reasons))

    def borrowed_through(self, chosen: Callable[[Passage], bool]) -> float:
        """The part of the borrowed share that is credited to the chosen passages."""
        return self.counts.share_of(
            lambda claim: claim.verdict == "borrowed" and chosen(self.passages[claim.passage].match)
        )

    @property
    def translation_search(self) -> str:
        """How far translations were searched for, as a key of the report's wording."""
        if not (self.seeks_translations or self.semantic_model):
            return "translations_none"
        if not (coverage := self.coverage):
            return "translations_in_given"
        if coverage.pages.fetched or coverage.fetched_links:
            return "translations_in_pages"
        return "translations_in_class" if coverage.classmates else "translations_in_index"

    @property
    def borrowed_by_meaning(self) -> float:
        return self.borrowed_through(lambda passage: passage.by_meaning)
