"""A work's versions: making one, undoing it, and filing its files in another way."""

from collections.abc import Sequence
from itertools import count
from typing import Any, Literal, get_args

from django.db import transaction

from copytrail.web import erasure, persons, reports, works
from copytrail.web.models import Examiner, File, Upload, Version, Work
from copytrail.web.tasks.intake import ATTACHMENTS, StoredFile
from detection.messages import every_wording, stored_message
from detection.people import Author, authors_of, bare_name
from detection.programs.languages import language_of_file

Change = Literal["replaced", "added", "new"]
MOST_NAMED = 5
"""Of its files in a work's name. Documents come before programs."""


def create_work(
    upload: Upload,
    authors: Sequence[Author],
    files: Sequence[StoredFile],
    engines: Sequence[str] | None = None,
    **version: Any,
) -> Work:
    work = Work(assignment=upload.assignment, engines=engines)
    work.save()
    persons.set_authors(work, authors)
    work.save()
    add(work, upload, files, (), **version)
    return work


def add(work: Work, upload: Upload, files: Sequence[StoredFile], kept: Sequence[File], **version: Any) -> None:
    """Make a version of these `files` and of the `kept` ones, and have it checked. `version` has its other fields.

    A file that the work has already stays the file that it was, and so keeps its date.
    """
    work = works.locked(work)
    current = work.current_files
    work.version = work.versions_made = work.versions_made + 1
    rows = {row.pk: row for row in kept}
    for file in files:
        same = (row for row in current if (row.name, row.sha256) == (file.name, file.sha256) and row.path)
        row = next(same, None) or _new_file(work, file, upload)
        rows[row.pk] = row
    change = "new" if not current else "added" if all(row.pk in rows for row in current) else "replaced"
    marks = sorted(file.mark for file in files)
    made = work.versions.create(number=work.version, upload=upload, change=change, marks=marks, **version)
    made.files.set(rows)
    _describe(work)
    works.check_again(work, upload.by)


@transaction.atomic
def undo(version: Version, examiner: Examiner, *, keep_originals: bool = False) -> None:
    """Take a work's current version away. If it was the only one, the work goes too."""
    work = works.locked(version.work)
    if version.number != work.version:
        return
    works.renew(Work.objects.filter(overlaps__other=work))
    if not (before := work.versions.filter(number__lt=version.number).order_by("number").last()):
        erasure.delete_works(examiner, [work], keep_originals=keep_originals)
        return
    if work.checked_version == version.number:
        reports.discard(work)
    work.versions.filter(number=version.number).delete()
    erasure.delete_files(examiner, work.files.filter(version=version.number), keep_originals=keep_originals)
    work.version = before.number
    _describe(work)
    works.check_again(work, examiner)


def other_changes(version: Version) -> list[Change]:
    """The other ways in which its files could belong to the earlier work."""
    is_movable = version.earlier_id and version.upload_id and version.number == version.work.version
    return [one for one in get_args(Change) if one != version.change] if is_movable else []


@transaction.atomic
def refile(version: Version, examiner: Examiner, change: str) -> None:
    """Settle how the files that an upload brought belong to the earlier work."""
    Version.objects.filter(pk=version.pk).update(is_confirmed=True)
    if change not in other_changes(version):
        return
    earlier, upload = version.earlier, version.upload
    rows = [row for row in version.files.order_by("pk") if row.version == version.number]
    files = [*map(as_stored, rows)]
    fields = {"origin": version.origin, "earlier": earlier, "borrowed_before": version.borrowed_before}
    undo(version, examiner, keep_originals=True)
    earlier.refresh_from_db()
    if change == "new":
        authors = [_namesake(author, earlier) for author in authors_of(earlier.provenance)]
        made = create_work(upload, authors, files, **fields)
        for ours, theirs in zip(*(one.authorships.order_by("pk") for one in (made, earlier)), strict=True):
            ours.person.answers.create(other=theirs.person.author_key, is_same=False, by=examiner)
    else:
        add(earlier, upload, files, earlier.current_files if change == "added" else (), **fields)


def correct_dates(work: Work, files: Sequence[StoredFile], examiner: Examiner) -> None:
    """Take the dates that are now given for files which the work has already."""
    dated = (work.files.filter(sha256=one.sha256).exclude(moment=one.moment) for one in files)
    pairs = zip(dated, files, strict=True)
    if sum(rows.update(moment=one.moment) for rows, one in pairs if one.moment and not one.handed_in):
        _describe(work := works.locked(work))
        works.relabel(work, examiner)


def as_stored(row: File) -> StoredFile:
    problem = stored_message(row.problem) if row.problem else ""
    return StoredFile(row.name, row.path, row.sha256, problem, row.moment, row.handed_in)


def _namesake(author: Author, beside: Work) -> Author:
    """Another person of that name, under the first number that no author in the assignment's reach has."""
    names = (f"{bare_name(author.name)} ({number})" for number in count(2))
    return Author(next(name for name in names if not persons.find(Author(name), beside.assignment)))


def _new_file(work: Work, file: StoredFile, upload: Upload) -> File:
    uploaded = f"{upload.created:%Y-%m-%d %H:%M:%S.%f}"
    return work.files.create(
        version=work.version,
        name=file.name,
        path=file.path,
        sha256=file.sha256,
        problem=every_wording(file.problem) if file.problem else None,
        moment=file.moment or uploaded,
        handed_in=file.handed_in or uploaded,
    )


def _describe(work: Work) -> None:
    current = work.current_files
    names = [file.name for file in current if not file.path.endswith(ATTACHMENTS)]
    names.sort(key=lambda name: bool(language_of_file(name)))
    work.name = ", ".join(names[:MOST_NAMED]) + (f" (+{len(names) - MOST_NAMED})" if len(names) > MOST_NAMED else "")
    work.moment = max(file.moment for file in current)
    work.first_moment = min(work.files.values_list("moment", flat=True))
    work.save()
