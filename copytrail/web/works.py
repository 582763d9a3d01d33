"""What happens to an assignment, and to a work's check: it is queued, cancelled, or made again for other authors."""

from collections.abc import Iterable, Sequence
from functools import cache

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from copytrail.web import persons, reports
from copytrail.web.models import Assignment, Course, Examiner, Job, Overlap, Work, numbered
from copytrail.web.queue import enqueue
from detection.people import Author
from index.records import folded_name


@cache
def offered_engines() -> list[str]:
    """Those that the operator's settings allow."""
    from crawler.engines.choice import choose_engines

    return [engine.name for engine in choose_engines(settings.SITE.configuration)]


def preset_engines() -> list[str]:
    """Those of a new assignment. No text leaves the machine by default, unless the operator has named the engines."""
    return offered_engines() if settings.SITE.configuration.engines else []


def still_offered(chosen: Iterable[str]) -> list[str]:
    return [name for name in chosen if name in offered_engines()]


def engines_of(work: Work) -> list[str]:
    return still_offered(work.assignment.engines if work.engines is None else work.engines)


def courses_of(examiner: Examiner) -> list[Course]:
    """Those of the assignments that they see, their own first."""
    seen = Assignment.seen_by(examiner).exclude(course=None).select_related("course").order_by("-created")
    return list(dict.fromkeys(one.course for one in sorted(seen, key=lambda one: one.owner_id != examiner.pk)))


def course_called(title: str, examiner: Examiner) -> Course | None:
    """Two examiners' courses are one only through an assignment that they share."""
    known = (course for course in courses_of(examiner) if folded_name(course.title) == folded_name(title))
    return (next(known, None) or Course.objects.create(title=title)) if title else None


@transaction.atomic
def new_assignment(owner: Examiner, title: str, engines: Sequence[str], course: Course | None) -> Assignment:
    assignment = Assignment.objects.create(owner=owner, title=title, engines=[*engines], course=course)
    assignment.collection = numbered(title, assignment.pk) if title else ""
    assignment.save()
    return assignment


@transaction.atomic
def move_to_course(assignment: Assignment, examiner: Examiner, course: Course | None) -> None:
    """Works that share text with a namesake's in another assignment are checked again: a course says who is who."""
    assignment.course = course
    assignment.save()
    persons.move_to_course(assignment)
    enqueue("label", examiner, assignment=assignment)
    across = Overlap.objects.filter(work__assignment=assignment) ^ Overlap.objects.filter(other__assignment=assignment)
    namesakes = across.filter(work__authorships__spelling=F("other__authorships__spelling"))
    renew(Work.objects.filter(pk__in=namesakes.values("work")))


@transaction.atomic
def correct_authors(work: Work, examiner: Examiner, authors: Sequence[Author], *, are_new: bool = False) -> None:
    """With `are_new`, they are not the old authors under other names. A submission's authors are proved, and stay."""
    if (work := locked(work)).submission:
        return
    before = work.provenance
    (persons.replace_authors if are_new else persons.correct)(work, authors)
    work.save()
    if work.provenance != before:
        relabel(work, examiner)


def relabel(work: Work, examiner: Examiner) -> None:
    """After a change of its authors or dates. These decide what shared text counts as, in other reports too."""
    enqueue("label", examiner, assignment=work.assignment, arguments={"work": work.key})
    check_again(work, examiner)
    renew(Work.objects.filter(overlaps__other=work))


def renew(chosen: QuerySet) -> None:
    """Check works again whose reports a change elsewhere has made wrong. Each waits its own examiner's turn."""
    for work in chosen.distinct().select_related("assignment__owner").order_by("created"):
        check_again(work, work.assignment.owner)


@transaction.atomic
def check_again(work: Work, examiner: Examiner) -> None:
    """Its report stays until there is a new one."""
    work = locked(work)
    Job.objects.filter(work=work).delete()
    work.state, work.problems = "queued", []
    work.save()
    enqueue("read", examiner, assignment=work.assignment, work=work, searches_web=bool(engines_of(work)))


@transaction.atomic
def cancel(work: Work) -> None:
    if (work := locked(work)).state == "queued":
        Job.objects.filter(work=work).delete()
        work.state = "cancelled"
        if work.checked_version == work.version:
            reports.take_state(work, reports.stored(work))
        work.save()


def locked(work: Work) -> Work:
    """The work as it is now. Its job is locked first, as a worker that stores a result locks it."""
    Job.objects.select_for_update().filter(work=work).first()
    return Work.objects.select_for_update().get(pk=work.pk)
