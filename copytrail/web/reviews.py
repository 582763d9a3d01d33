"""The changes that a report's page sends as the examiner decides."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.utils import timezone

from copytrail.web import reports
from copytrail.web.limits import MAX_NOTE
from copytrail.web.models import Examiner, Report, Work
from detection.judging.judgement import DecisionKind, Review
from detection.report.wording import shown_time

Number = Annotated[int, msgspec.Meta(ge=0)]


class Change(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    """What assets/server.js sends: only the fields that were changed."""

    kind: DecisionKind
    number: Number
    dismissed: bool | msgspec.UnsetType = msgspec.UNSET
    confirmed: bool | msgspec.UnsetType = msgspec.UNSET
    left_out: bool | msgspec.UnsetType = msgspec.UNSET
    group: Number | msgspec.UnsetType | None = msgspec.UNSET
    note: Annotated[str, msgspec.Meta(max_length=MAX_NOTE)] | msgspec.UnsetType = msgspec.UNSET
    shared: bool | msgspec.UnsetType = msgspec.UNSET
    """Whether read-only links show the note."""
    was: str = ""
    """The note that the page had before this one was typed."""


class Changes(msgspec.Struct):
    check: str
    changes: list[Change]


class StaleReportError(Exception):
    """The page is of an earlier check, whose numbers mean other passages."""


@transaction.atomic
def record(work: Work, examiner: Examiner, sent: Changes) -> Review:
    """Apply a page's changes, and return the whole review. Raises `StaleReportError` or IndexError."""
    work = Work.objects.select_for_update().get(pk=work.pk)
    if not (rows := Report.objects.filter(work=work, key=sent.check)).exists():
        raise StaleReportError
    judgement = reports.stored(work)
    review = {kind: dict(decisions) for kind, decisions in judgement.review.items()}
    subjects: dict[str, Any] = {
        "passages": judgement.passages,
        "sources": judgement.sources,
        "switches": judgement.attribution.switches,
        "pictures": judgement.pictures,
        "flags": list(judgement.flag_kinds),
    }
    for change in sent.changes:
        subject = subjects[change.kind][change.number]
        values = _changed(review[change.kind].pop(change.number, {}), change)
        if change.kind == "switches":
            says_something = values.get("leftOut", subject.left_out) != subject.left_out
        else:
            values = {"dismissed": False, "note": ""} | values
            says_something = any(map(values.get, ("dismissed", "confirmed", "note", "shared")))
        if says_something:
            review[change.kind][change.number] = values | {"by": examiner.label, "at": shown_time(timezone.now())}
    if sent.changes:
        rows.update(review=review)
        Examiner.objects.filter(pk=examiner.pk, has_reviewed=False).update(has_reviewed=True)
        reports.store_figures(work, replace(judgement, review=review))
    return review


def _changed(before: Any, change: Change) -> dict[str, Any]:
    given = {"dismissed": change.dismissed, "leftOut": change.left_out, "group": change.group, "shared": change.shared}
    given["confirmed"] = change.confirmed
    values: dict[str, Any] = dict(before) | {name: value for name, value in given.items() if value is not msgspec.UNSET}
    if isinstance(note := change.note, str):
        note, current = note.replace("\0", ""), values.get("note", "")
        is_anothers = current != change.was and current not in note
        values["note"] = " / ".join(filter(None, (current, note))) if is_anothers else note
    return {name: value for name, value in values.items() if value is not None}
