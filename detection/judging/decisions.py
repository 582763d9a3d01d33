"""Carry an examiner's decisions over to a later check of the same work.

A decision applies only to the text that the examiner saw when making it. Whatever a new version adds still counts.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from detection.judging.attribution import Switch
from detection.judging.findings import source_id
from detection.judging.judgement import (
    DecisionKind,
    Judgement,
    ReportedPassage,
    ReportedPicture,
    ReportedSource,
    no_review,
)
from detection.judging.places import Place, Sentences
from detection.judging.splitting import part_of
from detection.matching.results import SentenceMatch
from detection.urls import work_at


@dataclass(frozen=True)
class Decision:
    """A decision, recorded without passage numbers or offsets, since those change from one check to the next."""

    kind: DecisionKind
    about: tuple[str, ...]
    """The keys of a source and its mirrors, or the reason of a switch."""
    places: tuple[Place, ...]
    values: dict[str, Any]
    """What was decided, in the form that a `Review` uses."""
    is_remainder: bool = False
    """True if part of the decision's text was found in a later check, and this record holds the rest."""
    pictures: tuple[str, ...] = ()
    """The ids of the work's pictures that it was made on."""


def decisions_in(report: Judgement) -> Iterator[Decision]:
    if not any(report.review.values()):
        return
    text, sources = Sentences(report.document.text), {source.id: source for source in report.sources}
    for number, values in report.review["passages"].items():
        passage = report.passages[number]
        places = text.places(one[:2] for one in passage.match.sentences)
        yield Decision("passages", _keys(sources[passage.source]), tuple(places), dict(values))
    for number, values in report.review["sources"].items():
        source = report.sources[number]
        places = text.places(one[:2] for one in _sentences_of(source, report))
        pictures = tuple(one.id for one in _pictures_of(source, report))
        yield Decision("sources", _keys(source), tuple(places), dict(values), pictures=pictures)
    for number, values in report.review["pictures"].items():
        picture = report.pictures[number]
        keys = tuple(key for copy in picture.copies for key in _keys(sources[copy.source]))
        yield Decision("pictures", keys, (), dict(values), pictures=(picture.id,))
    for number, values in report.review["switches"].items():
        switch, cuts = report.attribution.switches[number], report.attribution.cuts
        places = text.places((cuts[first], cuts[last]) for first, last in switch.ranges)
        yield Decision("switches", (switch.reason,), tuple(places), dict(values))
    for number, values in report.review["flags"].items():
        kind = list(report.flag_kinds)[number]
        yield Decision("flags", (kind,), tuple(text.places(_flagged(kind, report))), dict(values))


def carried_over(decisions: Sequence[Decision], report: Judgement) -> tuple[Judgement, list[Decision]]:
    """Apply the decisions to a new report. Also return those, or the parts of them, whose text it lacks.

    If the examiner saw only part of a passage, the passage is cut in two, so that the unseen part counts.
    """
    if not decisions:
        return report, []
    text = Sentences(report.document.text)
    covers = [_Cover(decision, text) for decision in decisions]
    review = no_review()
    on_passages: defaultdict[str, list[_Cover]] = defaultdict(list)
    for number, source in enumerate(report.sources):
        for cover in (one for one in covers if one.is_about(source)):
            sentences = list(_sentences_of(source, report)) if cover.decision.kind == "sources" else []
            is_a_note = not cover.decision.values.get("dismissed")
            pictures = {one.id for one in _pictures_of(source, report) if cover.decision.kind == "sources"}
            was_seen = all(cover.holds(*one[:2]) for one in sentences) and pictures <= {*cover.decision.pictures}
            if (sentences or pictures) and (is_a_note or was_seen):
                cover.used_pictures |= pictures
                cover.use((0, len(report.document.text)) if is_a_note else one[:2] for one in sentences)
                review["sources"][number] = _joined([*filter(None, [review["sources"].get(number)]), cover.values])
            else:
                on_passages[source.id].append(cover)
    report, review["passages"] = _with_passages_decided(report, on_passages)
    _decide_pictures(report, covers, review)
    for cover in covers:
        if cover.decision.kind == "switches":
            report = _with_switches_decided(report, cover, review["switches"])
        for number, kind in enumerate(report.flag_kinds if cover.decision.kind == "flags" else ()):
            if (kind,) == cover.decision.about and all(cover.holds(*span) for span in _flagged(kind, report)):
                cover.use(_flagged(kind, report))
                review["flags"][number] = cover.values
    return replace(report, review=review), [*filter(None, (cover.remainder() for cover in covers))]


class _Cover:
    """Tracks which letters of the new text a decision was made on, and to which of them it has been applied so far."""

    def __init__(self, decision: Decision, text: Sentences) -> None:
        self.decision, self.values, self._text = decision, decision.values, text
        self._found = [text.find(place) for place in decision.places]
        self._seen, self._used = bytearray(text.letter_count), bytearray(text.letter_count)
        self.used_pictures: set[str] = set()
        for letters in filter(None, self._found):
            _mark(self._seen, letters)

    def is_about(self, source: ReportedSource) -> bool:
        return not set(self.decision.about).isdisjoint(_keys(source))

    def holds(self, start: int, end: int) -> bool:
        return 0 not in self._seen[self._text.letters(start, end)]

    def touches(self, start: int, end: int) -> bool:
        return 1 in self._seen[self._text.letters(start, end)]

    def use(self, spans: Iterable[Sequence[int]]) -> None:
        for start, end in set(map(tuple, spans)):
            _mark(self._used, self._text.letters(start, end))

    def remainder(self) -> Decision | None:
        """The part of the decision that found no text here, or None.

        A dismissal is kept, since a later version may bring its text back. A plain note is dropped once it has been
        placed.
        """
        pairs = zip(self.decision.places, self._found, strict=True)
        left = tuple(place for place, letters in pairs if not (letters and 1 in self._used[letters]))
        pictures = tuple(one for one in self.decision.pictures if one not in self.used_pictures)
        is_used = 1 in self._used or bool(self.used_pictures)
        if is_used and not ((left or pictures) and any(map(self.values.get, ("dismissed", "confirmed", "leftOut")))):
            return None
        values = {name: value for name, value in self.values.items() if name != "group"}
        is_remainder = self.decision.is_remainder or is_used
        return replace(self.decision, places=left, values=values, is_remainder=is_remainder, pictures=pictures)


def _decide_pictures(report: Judgement, covers: Sequence[_Cover], review: dict[DecisionKind, dict[int, Any]]) -> None:
    """Add the decisions on pictures to `review`. A picture counts again if a source that is new has it."""
    numbers = {source.id: number for number, source in enumerate(report.sources)}
    for number, picture in enumerate(report.pictures):
        its = [one for one in covers if picture.id in one.decision.pictures and picture.id not in one.used_pictures]
        holders = (numbers[copy.source] for copy in picture.copies)
        upheld = [report.sources[at] for at in holders if not review["sources"].get(at, {}).get("dismissed")]
        if its and all(any(cover.is_about(source) for cover in its) for source in upheld):
            review["pictures"][number] = _joined([cover.values for cover in its])
            for cover in its:
                cover.used_pictures.add(picture.id)


def _with_passages_decided(
    report: Judgement, covers: Mapping[str, Sequence[_Cover]]
) -> tuple[Judgement, dict[int, dict[str, Any]]]:
    parts: list[tuple[int, ReportedPassage, Sequence[_Cover]]] = []
    for number, passage in enumerate(report.passages):
        its = covers.get(passage.source, ())
        holding = {one: [cover for cover in its if cover.holds(*one[:2])] for one in passage.match.sentences}
        for holders, run in groupby(passage.match.sentences, holding.__getitem__):
            sentences = list(run)
            parts.append((number, _part(passage, sentences, report), holders))
            for cover in holders:
                cover.use(one[:2] for one in sentences)
    parts.sort(key=lambda part: part[1].match.start)

    decided: dict[int, dict[str, Any]] = {}
    leaders: dict[object, int] = {}
    for number, (*_, deciding) in enumerate(parts):
        if deciding:
            decided[number] = _joined([cover.values for cover in deciding])
            # Passages that were dismissed together, or with their source, come back together.
            first = deciding[0]
            if (group := first if first.decision.kind == "sources" else first.values.get("group")) is not None:
                decided[number]["group"] = leaders.setdefault(group, number)
    return _renumbered(report, [part[:2] for part in parts]), decided


def _part(passage: ReportedPassage, sentences: Sequence[SentenceMatch], report: Judgement) -> ReportedPassage:
    if len(sentences) == len(passage.match.sentences):
        return passage
    match, before = part_of(passage.match, sentences), passage.match.source_start
    source_pages = next(source.page_starts for source in report.sources if source.id == passage.source)
    return replace(
        passage,
        match=match,
        source_text=passage.source_text[match.source_start - before : match.source_end - before],
        page=bisect_right(report.document.page_starts, match.start) or None,
        source_page=bisect_right(source_pages, match.source_start) or None,
    )


def _renumbered(report: Judgement, parts: Sequence[tuple[int, ReportedPassage]]) -> Judgement:
    """The report with its passages replaced by `parts`. Each part is paired with its old passage's number."""
    heirs = defaultdict(list)
    for number, (whole, part) in enumerate(parts):
        heirs[whole].append((part.match.start, number))
    cuts = report.attribution.cuts
    claims = [
        claim._replace(passage=max(heir for heir in heirs[claim.passage] if heir[0] <= cuts[claim.first])[1])
        for claim in report.attribution.claims
    ]
    counts = (attribution := replace(report.attribution, claims=claims)).count()
    passages = (replace(part, share=counts.share(counts.credited[number])) for number, (_, part) in enumerate(parts))
    return replace(report, passages=tuple(passages), attribution=attribution)


def _with_switches_decided(report: Judgement, cover: _Cover, decided: dict[int, Any]) -> Judgement:
    """Add the decision to `decided`, for each switch that it still fits.

    If a section that was left out has changed since, only its old text stays out, under a new switch.
    """
    attribution, is_left_out = report.attribution, cover.values["leftOut"]
    cuts = attribution.cuts
    for number, switch in enumerate(attribution.switches):
        spans = [(cuts[first], cuts[last]) for first, last in switch.ranges]
        is_same = (switch.reason,) == cover.decision.about and any(cover.touches(*span) for span in spans)
        if is_same and (not is_left_out or all(cover.holds(*span) for span in spans)):
            cover.use(spans)
            if switch.left_out != is_left_out:
                decided[number] = cover.values
    counted = replace(report, review={**no_review(), "switches": decided}).counts.sizes
    rest = [piece for piece, size in enumerate(counted) if size and cover.holds(cuts[piece], cuts[piece + 1])]
    if not (is_left_out and rest):
        return report
    cover.use((cuts[piece], cuts[piece + 1]) for piece in rest)
    decided[len(attribution.switches)] = cover.values
    switch = Switch(tuple((piece, piece + 1) for piece in rest), "earlier_review", False)
    return replace(report, attribution=replace(attribution, switches=[*attribution.switches, switch]))


def _joined(decisions: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Merge several decisions on the same text into one, in the name of the latest reviewer."""
    noted = [one for one in decisions if one.get("note")]
    latest = max(decisions, key=lambda one: one.get("at", ""))
    return {name: value for name, value in latest.items() if name != "group"} | {
        **({"confirmed": True} if any(one.get("confirmed") for one in decisions) else {}),
        "dismissed": any(one.get("dismissed") for one in decisions),
        "note": " / ".join(dict.fromkeys(one["note"] for one in noted)),
        "shared": bool(noted) and all(one.get("shared") for one in noted),
    }


def _keys(source: ReportedSource) -> tuple[str, ...]:
    """The keys by which a decision knows a source and its mirrors. All versions of a work in the service share one."""
    own = source.provenance.work or work_at(source.url) or source.id
    return own, *(work_at(url) or source_id(url) for url in source.mirrors)


def _flagged(kind: str, report: Judgement) -> list[tuple[int, int]]:
    """The places of this kind of flag, slightly widened: an invisible mark has no letters to be found again by."""
    return [(max(one.start - 3, 0), one.end + 3) for one in report.flags if one.kind == kind]


def _sentences_of(source: ReportedSource, report: Judgement) -> Iterator[SentenceMatch]:
    return (one for passage in report.passages if passage.source == source.id for one in passage.match.sentences)


def _pictures_of(source: ReportedSource, report: Judgement) -> Iterator[ReportedPicture]:
    return (one for one in report.pictures if any(copy.source == source.id for copy in one.copies))


def _mark(flags: bytearray, letters: slice) -> None:
    flags[letters] = b"\1" * len(flags[letters])
