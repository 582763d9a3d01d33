"""Recognise the works of an upload among those that the assignment has had."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from copytrail.web import persons
from copytrail.web.models import Assignment, Version, Work
from copytrail.web.tasks.intake import BY_PATH, NewWork
from detection.library.platforms import is_anonymous
from detection.people import MOODLE, MOODLE_GROUP, authors_of

UNKNOWN = "unknown"
"""The origin of a work from an earlier release, which did not record one."""


class Recognised(NamedTuple):
    work: Work | None = None
    """The work that it is proved to be, or that has its authors."""
    version: Version | None = None
    """That work's latest version which came in the same way. Without one, only the authors' names link the two."""
    possibly: Work | None = None
    """The work that it may be, though nothing proves it."""


def recognise(found: Sequence[NewWork], assignment: Assignment) -> list[Recognised]:
    history = _History(assignment)
    known = [history.known(new) for new in found]
    works = [one.work if one else _by_authors(new, assignment) for new, one in zip(found, known, strict=True)]
    present = {work.pk for work in works if work}
    twins = {at: history.twin(new, present) for at, new in enumerate(found) if not works[at]}
    # One file that is byte for byte an earlier work is a copy. When half of an upload is, the class has come again.
    returning = len(present)
    is_class_again = returning >= 2 and 2 * returning >= len(found)

    def recognised(at: int, new: NewWork) -> Recognised:
        if works[at]:
            return Recognised(works[at], known[at])
        if (twin := twins[at]) and _is_proved(new, twin, is_class_again):
            return Recognised(twin.work, twin)
        return Recognised(possibly=twin.work if twin and _may_be(new, twin) else history.at_same_key(new))

    return [recognised(at, new) for at, new in enumerate(found)]


class _History:
    """An assignment's versions, the latest first, by what their uploads knew the works by."""

    def __init__(self, assignment: Assignment) -> None:
        self._by_origin: defaultdict[str, list[Version]] = defaultdict(list)
        self._by_mark: defaultdict[str, list[Version]] = defaultdict(list)
        self._by_number: dict[str, Version] = {}
        self._taken: set[str] = set()
        for version in Version.objects.filter(work__assignment=assignment).select_related("work").order_by("-pk"):
            self._by_origin[version.origin].append(version)
            self._by_number.setdefault(_moodle_number(version.origin), version)
            for mark in version.marks:
                self._by_mark[mark].append(version)

    def known(self, new: NewWork) -> Version | None:
        """The latest version that came in the same way, for a work that has come before.

        A platform's key is enough. A name or a path must be borne out by a file, and outlasts a correction then.
        """
        if new.has_platform_key:
            return next(iter(self._by_origin[new.origin]), None)
        sharing = (version for file in new.files for version in self._by_mark[file.mark])
        alike = [one for one in sharing if _is_alike(one.origin, new.origin) and one.work_id not in self._taken]
        if not (first := min(alike, key=lambda one: one.origin != new.origin, default=None)):
            return None
        self._taken.add(first.work_id)
        return next(one for one in self._by_origin[first.origin] if one.work_id == first.work_id)

    def twin(self, new: NewWork, present: set[str]) -> Version | None:
        """A version with the very same files, of a work that is not `present` in the upload. It is present then."""
        marks, number = sorted(file.mark for file in new.files), _moodle_number(new.origin)
        same = [one for one in self._by_mark[marks[0]] if one.marks == marks and one.work_id not in present]
        best = min(same, key=lambda one: (_moodle_number(one.origin) != number, one.pk), default=None)
        if best and all(file.sha256 for file in new.files):
            present.add(best.work_id)
            return best
        return None

    def at_same_key(self, new: NewWork) -> Work | None:
        """One with other files, under this path or under this number of Moodle's with another name."""
        if number := _moodle_number(new.origin):
            return self._by_number[number].work if number in self._by_number else None
        return next((one.work for one in self._by_origin[new.origin] if new.origin.startswith(BY_PATH)), None)


def _is_proved(new: NewWork, twin: Version, is_class_again: bool) -> bool:
    """Whether the same files are the same work, under a name or in a folder that has changed."""
    if (number := _moodle_number(new.origin)) and number == _moodle_number(twin.origin):
        return True
    if new.has_platform_key and is_anonymous(twin.work.author) != is_anonymous(new.provenance.author):
        return is_class_again or _has_same_names(new, twin)
    if twin.origin == UNKNOWN:
        return is_class_again
    if (new.provenance.author and twin.work.author) or not _has_same_names(new, twin):
        return False
    gains_an_author = new.provenance.author and "/" not in twin.origin  # a folder may be another student's
    return is_class_again or bool(gains_an_author)


def _may_be(new: NewWork, twin: Version) -> bool:
    """Two students whom a platform or an examiner has named are two. A list of authors may have been corrected."""
    are_named = new.provenance.author and twin.work.author and (new.has_platform_key or not new.is_of_class)
    return twin.origin == UNKNOWN or (not are_named and _has_same_names(new, twin))


def _has_same_names(new: NewWork, twin: Version) -> bool:
    names = {file.sha256: _own_name(file.name) for file in twin.files.all()}
    return all(names.get(file.sha256) == _own_name(file.name) for file in new.files)


def _own_name(name: str) -> str:
    """Without its folders, and without the student's name that Canvas puts before a file's number."""
    return re.sub(r"^.*_(?=\d{3,}_)", "", PurePosixPath(name).name)


def _moodle_number(origin: str) -> str:
    number = origin.partition(" ")[0].partition(":")[2]
    return number if origin.startswith((MOODLE, MOODLE_GROUP)) and number.isdigit() and int(number) else ""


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
