"""A work's decisions in the database, and the figures that follow from them."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from copytrail.web.limits import MAX_NOTE
from copytrail.web.models import INDEX_FOLDER, Decision, Examiner, Overlap, Work
from copytrail.web.tasks.checking import BASIS
from detection.report.review import Anchor, Kind, Review, ReviewBasis, Reviewed
from detection.report.wording import shown_time

MOST_OVERLAPS = 20
"""Of one work, the largest. A text that the whole class shares would make their number a square."""

Number = Annotated[int, msgspec.Meta(ge=0)]
Note = Annotated[str, msgspec.Meta(max_length=4 * MAX_NOTE)]


class Change(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    """What assets/server.js sends: only the fields that were changed."""

    kind: Kind
    number: Number
    dismissed: bool | msgspec.UnsetType = msgspec.UNSET
    left_out: bool | msgspec.UnsetType = msgspec.UNSET
    group: Number | msgspec.UnsetType | None = msgspec.UNSET
    note: Note | msgspec.UnsetType = msgspec.UNSET
    was: Note = ""
    """The note that the page had before this one was typed."""


class Changes(msgspec.Struct):
    check: str
    changes: list[Change]


class StaleReportError(Exception):
    """The page is of an earlier check, whose numbers mean other passages."""


def report_file(work: Work, name: str) -> Path:
    return settings.SITE.files / work.reports / work.check_key / name


def reviewed(work: Work, basis: ReviewBasis | None = None) -> Reviewed:
    basis = basis or _basis(work)
    review: dict[str, dict[int, dict[str, Any]]] = {kind: {} for kind in basis.anchors}
    for decision in work.decisions.exclude(number=None).select_related("by").order_by("number"):
        if _says_something(decision, basis):
            signed = {"by": decision.by.username, "at": shown_time(decision.at)}
            defaults = {} if decision.kind == "switches" else {"dismissed": False, "note": ""}
            review[decision.kind][decision.number] = defaults | decision.values | signed
    return Reviewed(basis, review)


@transaction.atomic
def record(work: Work, examiner: Examiner, sent: Changes) -> Review:
    """Apply a page's changes, and return the whole review. Raises `StaleReportError` or IndexError."""
    work = Work.objects.select_for_update().get(pk=work.pk)
    if not work.check_key or work.check_key != sent.check:
        raise StaleReportError
    basis = _basis(work)
    for change in sent.changes:
        anchor = asdict(basis.anchors[change.kind][change.number])
        known = work.decisions.filter(kind=change.kind, number=change.number).first()
        decision = known or Decision(work=work, kind=change.kind, number=change.number, anchor=anchor)
        decision.values, decision.by, decision.at = _changed(decision.values, change), examiner, timezone.now()
        decision.save()
    after = reviewed(work, basis)
    if sent.changes:
        _store_figures(work, after)
    return after.review


def carry_over(work: Work, basis: ReviewBasis) -> None:
    """Give a new check the decisions on the same sources, sentences and sections, and store its figures."""
    olds = list(work.decisions.order_by("-at"))
    anchors = {old: msgspec.convert(old.anchor, Anchor) for old in olds}
    heirs = [
        (old, number, anchor)
        for kind, found in basis.anchors.items()
        for number, anchor in enumerate(found)
        if (old := next((one for one in olds if one.kind == kind and anchors[one].covers(anchor)), None))
    ]
    renumbered = {old.number: number for old, number, _ in heirs if old.kind == "passages"}
    work.decisions.filter(pk__in=[old.pk for old, *_ in heirs]).delete()
    work.decisions.update(number=None)
    for old, number, anchor in heirs:
        values = {name: value for name, value in old.values.items() if name != "group"}
        if old.number is not None and old.values.get("group", -1) in renumbered:
            values["group"] = renumbered[old.values["group"]]
        work.decisions.create(kind=old.kind, number=number, anchor=asdict(anchor), values=values, by=old.by, at=old.at)
    work.borrowed_as_found = basis.row.shares and basis.row.shares.borrowed
    work.flags = sum(count for _, count in basis.row.flags)
    _store_figures(work, reviewed(work, basis))


def _basis(work: Work) -> ReviewBasis:
    return ReviewBasis.loads(report_file(work, BASIS).read_bytes())


def _says_something(decision: Decision, basis: ReviewBasis) -> bool:
    if decision.kind == "switches":
        found = basis.attribution.switches[decision.number].left_out
        return decision.values.get("leftOut", found) != found
    return bool(decision.values.get("dismissed") or decision.values.get("note"))


def _changed(values: dict[str, Any], change: Change) -> dict[str, Any]:
    given = {"dismissed": change.dismissed, "leftOut": change.left_out, "group": change.group}
    values = values | {name: value for name, value in given.items() if value is not msgspec.UNSET}
    if isinstance(note := change.note, str):
        note, current = note.replace("\0", ""), values.get("note", "")
        is_anothers = current != change.was and current not in note
        values["note"] = (" / ".join(filter(None, (current, note))) if is_anothers else note)[:MAX_NOTE]
    return {name: value for name, value in values.items() if value is not None}


def _store_figures(work: Work, after: Reviewed) -> None:
    work.shares = asdict(after.counts.shares) if after.counts.judged else None
    work.save()
    as_found, shares = _by_work(Reviewed(after.basis, {kind: {} for kind in after.review})), _by_work(after)
    largest = sorted((key for key in as_found if as_found[key] and key != work.key), key=lambda key: -as_found[key])
    others: Sequence[str] = Work.objects.filter(pk__in=largest[:MOST_OVERLAPS]).values_list("pk", flat=True)
    work.overlaps.all().delete()
    Overlap.objects.bulk_create(Overlap(work=work, other_id=key, share=shares[key]) for key in others)


def _by_work(figures: Reviewed) -> dict[str, float]:
    shares: dict[str, float] = {}
    for url, share in figures.overlaps.items():
        if url.startswith(f"{INDEX_FOLDER}/"):
            key = url.split("/")[2]
            shares[key] = max(shares.get(key, 0), share)
    return shares
