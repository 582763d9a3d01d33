"""What an upload changes: each work in it is new, unchanged, a new version, or a file added to a work.

Only a platform's download says for certain whose work a file is, and that it is all of that work. Where only a name
links files to an earlier work, nothing of that work is dropped unless its file has the same name, and the examiner is
asked.
"""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from copytrail.web import versions, works
from copytrail.web.history import recognise
from copytrail.web.models import Assignment, Upload, Version, Work
from copytrail.web.tasks.intake import BY_NAME, NewWork, StoredFile
from detection.library.platforms import is_anonymous
from detection.people import MOODLE, MOODLE_GROUP, authors_of
from index.records import folded_name


@transaction.atomic
def admit(upload: Upload, found: Sequence[NewWork]) -> None:
    Assignment.objects.select_for_update().get(pk=upload.assignment_id)  # so that a double click makes no twins
    for new, (work, known, possibly) in zip(found, recognise(found, upload.assignment), strict=True):
        if work is None:
            versions.create_work(
                upload, authors_of(new.provenance), new.files, origin=new.origin, **_asking_about(possibly)
            )
            continue
        is_unchanged = _is_unchanged(new, work, known)
        if known or is_unchanged:
            _take_authors(new, work, known, upload)
        if is_unchanged:
            upload.unchanged.add(work)
            versions.correct_dates(work, new.files, upload.by)
            if work.state == "cancelled":
                works.check_again(work, upload.by)
        elif known and new.is_whole:
            added = work.versions.filter(change="added").exclude(origin=new.origin).values_list("number", flat=True)
            kept = [file for file in work.current_files if file.version in added]
            versions.add(work, upload, new.files, kept, origin=new.origin)
        else:
            names = {file.name for file in new.files}
            # A student can give any file a classmate's name from a platform, so such a file replaces nothing.
            may_replace = new.is_whole or not new.has_platform_key
            kept = [file for file in work.current_files if not (may_replace and file.name in names)]
            versions.add(work, upload, new.files, kept, origin=new.origin, **_asking_about(work))


def take_version(upload: Upload, work: Work, files: Sequence[StoredFile], *, is_addition: bool) -> None:
    """Files that an examiner has put into one work."""
    current, marks = work.current_files, {file.mark for file in files}
    held = {versions.as_stored(file).mark for file in current}
    if marks == held or (is_addition and marks <= held):
        upload.unchanged.add(work)
    else:
        versions.add(work, upload, files, current if is_addition else ())


def _take_authors(new: NewWork, work: Work, known: Version | None, upload: Upload) -> None:
    """Learn what an upload says anew of the authors of a work that has come before. An examiner's correction stays."""
    authors, olds = authors_of(new.provenance), list(work.authorships.order_by("pk"))
    origin = known.origin if known else ""
    if not authors or is_anonymous(new.provenance.author) or (new.has_platform_key and not new.is_whole):
        return
    came_so = work.versions.filter(origin=origin) if known else work.versions.filter(origin__startswith=BY_NAME)
    are_as_they_came = (came_so.filter(origin__contains=folded_name(one.name)).exists() for one in olds)
    if not olds or is_anonymous(work.author):
        works.correct_authors(work, upload.by, authors, are_new=True)
    elif origin == new.origin:
        numbers = {one.platform_number for one in olds}
        late = [one for one in authors if one.id(MOODLE) not in numbers]
        if late and origin.startswith(MOODLE_GROUP) and all(one.id(MOODLE) for one in late):
            works.correct_authors(work, upload.by, [*authors_of(work.provenance), *late])
    elif new.is_of_class and len(authors) == len(olds) and all(are_as_they_came):
        works.correct_authors(work, upload.by, authors)
    elif not new.has_platform_key:
        return
    came_so.update(origin=new.origin)


def _is_unchanged(new: NewWork, work: Work, known: Version | None) -> bool:
    """A class that comes again as it was changes nothing, even in a work that has had a version by hand since."""
    marks = {file.mark for file in new.files}
    if known and new.is_of_class and marks == set(known.marks):
        return True
    if known and new.is_whole and all(file.handed_in for file in new.files):  # an older download from Blackboard
        attempts = work.files.filter(sha256__in=known.marks).values_list("handed_in", flat=True)
        if max(file.handed_in for file in new.files) < max(attempts, default=""):
            return True
    held = {versions.as_stored(file).mark for file in work.current_files}
    return marks == held if known and new.is_whole else marks <= held


def _asking_about(work: Work | None) -> dict[str, Any]:
    if work is None:
        return {}
    return {"earlier": work, "is_confirmed": False, "borrowed_before": work.shares and work.shares["borrowed"]}
