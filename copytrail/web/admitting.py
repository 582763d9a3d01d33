"""What an upload changes: each work in it is new, unchanged, a new version, or a file added to a work.

Only a platform's download says for certain whose work a file is, and that it is all of that work. Where only a name
links files to an earlier work, nothing of that work is dropped unless its file has the same name, and the examiner is
asked.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction

from copytrail.web import persons, versions
from copytrail.web.models import Assignment, Upload, Version, Work
from copytrail.web.tasks.intake import BY_NAME, BY_PATH, NewWork, StoredFile
from detection.people import authors_of


@transaction.atomic
def admit(upload: Upload, found: Sequence[NewWork]) -> None:
    Assignment.objects.select_for_update().get(pk=upload.assignment_id)  # so that a double click makes no twins
    history = _History(upload.assignment)
    for new in found:
        authors = authors_of(new.provenance)
        known = history.known(new)
        work = known.work if known else _by_authors(new, upload.assignment)
        if work is None:
            namesake = history.possibly_same(new)
            versions.create_work(upload, authors, new.files, origin=new.origin, **_asking_about(namesake))
        elif _is_unchanged(new, work, known):
            upload.unchanged.add(work)
        elif known and new.is_whole:
            added = work.versions.filter(change="added").exclude(origin=new.origin).values_list("number", flat=True)
            kept = [file for file in work.current_files if file.version in added]
            versions.add(work, upload, new.files, kept, origin=new.origin)
        else:
            names = {file.name for file in new.files}
            # A student can give any file a classmate's name from a platform, so such a file replaces nothing.
            may_replace = new.origin.startswith((BY_NAME, BY_PATH)) or new.is_whole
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


class _History:
    """The versions that an assignment had before an upload, by what their uploads knew the works by."""

    def __init__(self, assignment: Assignment) -> None:
        self._by_origin: defaultdict[str, list[Version]] = defaultdict(list)
        self._by_mark: defaultdict[str, list[Version]] = defaultdict(list)
        self._taken: set[str] = set()
        for version in Version.objects.filter(work__assignment=assignment).select_related("work").order_by("-pk"):
            self._by_origin[version.origin].append(version)
            for mark in version.marks:
                self._by_mark[mark].append(version)

    def known(self, new: NewWork) -> Version | None:
        """The latest version that came in the same way, for a work that has come before.

        A platform's key is enough. A name or a path must be borne out by a file, and outlasts a correction then.
        """
        if not new.origin.startswith((BY_NAME, BY_PATH)):
            return next(iter(self._by_origin[new.origin]), None)
        sharing = (version for file in new.files for version in self._by_mark[file.mark])
        alike = [one for one in sharing if _is_alike(one.origin, new.origin) and one.work_id not in self._taken]
        if not (first := min(alike, key=lambda one: one.origin != new.origin, default=None)):
            return None
        self._taken.add(first.work_id)
        return next(one for one in self._by_origin[first.origin] if one.work_id == first.work_id)

    def possibly_same(self, new: NewWork) -> Work | None:
        """The work that a new one may be a version of, though nothing proves it.

        A file of nobody's under an earlier one's name may also be another student's `essay.docx`. And the same files
        as a work of `unknown` origin, which an earlier release stored, may be a copy of it.
        """
        same_path = self._by_origin[new.origin] if new.origin.startswith(BY_PATH) else []
        same_files = (one for one in self._by_mark[new.files[0].mark] if one.origin == "unknown")
        return next((one.work for one in (*same_path, *same_files)), None)


def _is_alike(origin: str, other: str) -> bool:
    """A file is the same one when it comes again with or without the folder around it."""
    if not (origin.startswith(BY_PATH) and other.startswith(BY_PATH)):
        return origin == other
    shorter, longer = sorted((PurePosixPath(one.removeprefix(BY_PATH)).parts for one in (origin, other)), key=len)
    return longer[len(longer) - len(shorter) :] == shorter


def _by_authors(new: NewWork, assignment: Assignment) -> Work | None:
    found = [persons.find(author, assignment) for author in authors_of(new.provenance)]
    if not (found and all(found)):
        return None
    theirs = assignment.works.filter(authorships__person=found[0]).order_by("-created")
    return next((work for work in theirs if {one.person for one in work.authorships.all()} == set(found)), None)


def _is_unchanged(new: NewWork, work: Work, known: Version | None) -> bool:
    """A class that comes again as it was changes nothing, even in a work that has had a version by hand since."""
    marks = {file.mark for file in new.files}
    if known and new.is_of_class and marks == set(known.marks):
        return True
    held = {versions.as_stored(file).mark for file in work.current_files}
    return marks == held if known and new.is_whole else marks <= held


def _asking_about(work: Work | None) -> dict[str, Any]:
    if work is None:
        return {}
    return {"earlier": work, "is_confirmed": False, "borrowed_before": work.shares and work.shares["borrowed"]}
