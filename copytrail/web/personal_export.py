"""All that is held on one person as a ZIP file, with nothing in it of another student's."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q

from copytrail.web import documents
from copytrail.web.models import Answer, Assignment, Event, Examiner, File, Platform, ReceivedFile, Report, Work
from copytrail.web.personal_data import Holder, decisions_of
from copytrail.web.uploads import RefusalError
from detection.report.html import report_page

FORMAT = 1


def write(holder: Holder, file: IO[bytes], language: str) -> None:
    """Examiners' notes and files that are yet to be confirmed may be about somebody else, so they lie apart."""
    works = list(holder.works)
    answers = Answer.objects.filter(
        Q(person__in=holder.people) | Q(other__in=[one.author_key for one in holder.people])
    )
    summary = {
        "copytrail_person": FORMAT,
        "names": holder.names,
        "student_numbers": holder.numbers,
        "platform_ids": sorted({one.platform_id for one in holder.people} - {""}),
        "accounts": [*map(_account, sorted(holder.accounts, key=lambda one: one.pk))],
        "works": [_work(work, holder) for work in works],
        "answers_on_who_is_who": list(answers.values("is_same", "at")),
        "log": [
            _event(one, holder) for one in Event.objects.filter(holder.in_log).select_related("account").order_by("pk")
        ],
    }
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("person.json", _as_json(summary))
        if notes := {work.pk: some for work in works if (some := list(_notes(work)))}:
            archive.writestr("read-first/notes.json", _as_json(notes))
        for work in works:
            doubtful = work.versions.filter(is_confirmed=False).exclude(earlier=None).exists()
            folder = f"{'read-first/' if doubtful else ''}works/{work.pk}"
            for row in (*work.files.exclude(path=""), *ReceivedFile.objects.filter(receipt__work=work)):
                with suppress(FileNotFoundError):  # deleted meanwhile
                    archive.write(settings.SITE.files / row.path, f"{folder}/{_member(row)}")
            with suppress(RefusalError):  # it has no report
                archive.writestr(f"{folder}/report.html", report_page(documents.shown(work, None)[1], language))


def _account(account: Examiner) -> dict[str, Any]:
    platform = next((one.name for one in Platform.objects.all() if one.realm == account.realm), "")
    return {
        "name": account.label,
        "vouched_for_by": platform or account.realm or None,
        "id_there": account.subject or None,
        "is_examiner": account.is_examiner,
        "is_administrator": account.is_staff,
        "is_active": account.is_active,
        "created": account.date_joined,
        "last_sign_in": account.last_login,
        "tokens_made": list(account.tokens.values_list("created", flat=True)),
        "owns": [one.place for one in Assignment.objects.filter(owner=account)],
        "roles": [
            {"role": one.role, "in": one.course.title if one.course else one.assignment.place}
            for one in account.enrolments.order_by("pk")
        ],
    }


def _work(work: Work, holder: Holder) -> dict[str, Any]:
    return {
        "id": work.pk,
        "assignment": work.assignment.place,
        "as": list(work.authorships.filter(person__in=holder.people).values_list("name", flat=True)),
        "state": work.state,
        "shares": work.shares if work.state == "complete" else None,  # any others are partial, or an earlier version's
        "files": [{"file": _member(row), "sha256": row.sha256, "at": row.moment} for row in work.files.order_by("pk")],
        "receipts": [
            {
                "id": one.pk,
                "at": one.at,
                "is_draft": one.is_draft,
                "files": [{"file": _member(row), "sha256": row.sha256} for row in one.files.order_by("pk")],
            }
            for one in work.receipts.order_by("at")
        ],
    }


def _event(event: Event, holder: Holder) -> dict[str, Any]:
    """Another student who saw a group's work is not named."""
    account = event.account
    is_named = account and (account in holder.accounts or not account.person_id)
    fields = {name: getattr(event, name) for name in ("at", "action", "door", "route", "work", "place")}
    return fields | {"by": account.label if is_named else None}


def _notes(work: Work) -> Iterator[dict[str, Any]]:
    review = Report.objects.filter(work=work).values_list("review", flat=True).first() or {}
    for decision in (*decisions_of(review), *(row.decision["values"] for row in work.lapsed.all())):
        if decision.get("note"):
            yield {name: decision.get(name) for name in ("note", "by", "at")}


def _member(row: File | ReceivedFile) -> str:
    return f"{'files' if isinstance(row, File) else 'received'}/{row.pk}-{PurePosixPath(row.name).name}"


def _as_json(data: object) -> str:
    return json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
