"""Works whose authors are proved: those that students hand in themselves, and those that a platform sends."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import PurePosixPath

from django.db import transaction

from copytrail.web import persons, versions, works
from copytrail.web.models import Assignment, Examiner, Upload, Version, Work
from copytrail.web.queue import enqueue
from copytrail.web.tasks.intake import StoredFile, suffix_for


def locked(assignment: Assignment) -> Assignment:
    """As it is now. While it is held, its settings stay, and a double click makes no twins."""
    return Assignment.objects.select_for_update().get(pk=assignment.pk)


def take(
    assignment: Assignment,
    submission: str,
    authors: Mapping[Examiner, str],
    files: Sequence[StoredFile],
    at: datetime,
    *,
    is_draft: bool = False,
) -> Work:
    """Make the work, or its next version. The same files again make none. The assignment must be `locked`.

    `authors` has each one's pseudonym, or nothing.
    """
    if assignment.is_blind:
        files = [file._replace(name=plain_name(file.name, number)) for number, file in enumerate(files, 1)]
    found = assignment.works.filter(submission=submission).first()
    work = works.locked(found) if found else assignment.works.create(submission=submission)
    before = work.provenance
    persons.set_accounts(work, authors)
    work.handed_in_at = None if is_draft else at
    work.save()
    assignment.erased.filter(submission=submission).delete()
    latest = work.versions.filter(origin=Version.SUBMITTED).order_by("number").last()
    if not latest or latest.marks != sorted(file.mark for file in files):
        upload = Upload.objects.create(assignment=assignment, by=assignment.owner, created=at)
        versions.add(work, upload, files, (), origin=Version.SUBMITTED)
        upload.delete()  # the class's page would offer to undo it
        if assignment.rechecked_for and at <= assignment.rechecked_for:  # it was in time, and a platform sent it later
            Assignment.objects.filter(pk=assignment.pk).update(rechecked_for=None)
    if found and work.provenance != before:
        works.relabel(work, assignment.owner)
    return Work.objects.get(pk=work.pk)


def plain_name(name: str, number: int) -> str:
    """A file's name under blind marking. Students put their own names into them."""
    return f"file-{number}{suffix_for(PurePosixPath(name).name)}"


@transaction.atomic
def set_blind(assignment: Assignment, is_blind: bool) -> None:
    """Give its submissions their authors' names or their pseudonyms, and make again every report that shows them."""
    assignment.is_blind = is_blind
    if not Assignment.objects.filter(pk=assignment.pk).exclude(is_blind=is_blind).update(is_blind=is_blind):
        return
    handed_in = assignment.works.exclude(submission="")
    for work in map(works.locked, handed_in.order_by("created")):
        authorships = work.authorships.exclude(person__account=None).select_related("person__account").order_by("pk")
        persons.set_accounts(work, {one.person.account: one.pseudonym for one in authorships})
        work.save()
    if handed_in.exists():
        enqueue("label", assignment.owner, assignment=assignment)
        works.renew(handed_in)
        works.renew(Work.objects.filter(overlaps__other__in=handed_in).exclude(pk__in=handed_in))
