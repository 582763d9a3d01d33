"""Erasing what has been kept for as long as an administrator allows. Without a period, nothing is ever erased."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from copytrail.web import audit, erasure, personal_data
from copytrail.web.models import Assignment, Course, Enrolment, Event, Examiner, Policy, Work
from copytrail.web.uploads import RefusalError

AT_ONCE = 50
"""Works in one transaction. SQLite lets nobody else write meanwhile."""


def days_for(assignment: Assignment) -> int:
    """0 if its works are kept for good."""
    return _days_in(assignment.course)


def prepare_move(assignment: Assignment, course: Course | None) -> None:
    """An examiner who changes an assignment's course has not asked for anything to be erased.

    To correct a course's title is to move into a new course, so that one takes over the period.
    """
    if course and assignment.course and course.retention_days is None and not course.assignments.exists():
        course.retention_days = assignment.course.retention_days
        course.save(update_fields=["retention_days"])
    if (days := _days_in(course)) != days_for(assignment) and (lost := older_than(assignment.works, days).count()):
        raise RefusalError("move_would_erase", 409, days=days, count=lost)


def following_policy() -> QuerySet:
    return Work.objects.filter(assignment__course__retention_days=None)


def older_than(works: QuerySet, days: int | None) -> QuerySet:
    """Those that have received nothing for so long. A date that was typed or sent never makes one older."""
    if not days:
        return works.none()
    since = _ago(days)
    return works.filter(created__lt=since).exclude(files__created__gte=since).exclude(handed_in_at__gte=since)


def events_older_than(days: int | None) -> QuerySet:
    return Event.objects.filter(at__lt=_ago(days)) if days else Event.objects.none()


def enforce() -> None:
    with audit.acting_as("retention"):
        while _erase_some():
            pass
        policy = Policy.current()
        if policy.work_days:
            since = _ago(policy.work_days)
            idle = Examiner.objects.filter(Q(last_login__lt=since) | Q(last_login=None), date_joined__lt=since)
            for account in personal_data.unused(idle):
                personal_data.erase_account(account)
    events_older_than(policy.log_days).delete()


@transaction.atomic
def _erase_some() -> bool:
    """The periods are read anew each time, so one that was set by mistake stops erasing as soon as it is changed."""
    periods = set(Course.objects.filter(retention_days__gt=0).values_list("retention_days", flat=True))
    groups = [older_than(Work.objects.filter(assignment__course__retention_days=days), days) for days in periods]
    groups.append(older_than(following_policy(), Policy.current().work_days))
    if not (works := next(filter(None, (list(one.select_related("assignment")[:AT_ONCE]) for one in groups)), None)):
        return False
    authors = list(Examiner.objects.filter(person__authorships__work__in=works).distinct())
    for work in works:
        theirs = Enrolment.objects.filter(account__person__authorships__work=work, role=Enrolment.STUDENT)
        theirs.filter(assignment=work.assignment).delete()
    erasure.delete_works(works[0].assignment.owner, works)
    for account in authors:
        personal_data.erase_if_unused(account)
    return True


def _days_in(course: Course | None) -> int:
    own = course.retention_days if course else None
    return (Policy.current().work_days or 0) if own is None else own


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)
