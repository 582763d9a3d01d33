"""What happens to an assignment, and to a work's check: it is queued, cancelled, or made again for other authors."""

from collections.abc import Iterable, Sequence
from functools import cache

from django.conf import settings
from django.db import transaction

from copytrail.web import persons, reports
from copytrail.web.models import Assignment, Course, Examiner, Job, Work, numbered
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
    assignment.course = course
    assignment.save()
    persons.move_to_course(assignment)
    enqueue("label", examiner, assignment=assignment)


@transaction.atomic
def correct_authors(work: Work, examiner: Examiner, authors: Sequence[Author]) -> None:
    """The works that share text with it are checked again too, since the authors decide what that counts as."""
    work = locked(work)
    before = work.provenance
    persons.correct(work, authors)
    work.save()
    if work.provenance != before:
        enqueue("label", examiner, assignment=work.assignment, arguments={"work": work.key})
        for one in (work, *reporting_on(work, examiner)):
            check_again(one, examiner)


def reporting_on(work: Work, examiner: Examiner) -> list[Work]:
    """The examiner's other works whose reports name this one."""
    return list(Work.seen_by(examiner).filter(overlaps__other=work).distinct().order_by("created"))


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
