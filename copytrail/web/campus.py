"""Accounts, courses, assignments and roles as somebody else vouches for them.

The plug-in, LTI and single sign-on all come here, so they agree on who a person is and what a role allows.
"""

from typing import Any, NamedTuple

from django.contrib.auth import login
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from copytrail.web import works
from copytrail.web.limits import LONGEST_TITLE, VOUCHED_FOR
from copytrail.web.models import Assignment, Course, Enrolment, Examiner, Platform, Ticket
from copytrail.web.uploads import RefusalError
from index.records import folded_name

BACKEND = "django.contrib.auth.backends.ModelBackend"


class User(NamedTuple):
    """Somebody as a realm describes them."""

    subject: str
    name: str = ""
    number: str = ""


def tidy(text: object) -> str:
    """A name or a title from outside, on one line and of a length that the database takes."""
    line = " ".join(str(text or "").replace("\0", "").encode(errors="replace").decode().split())
    return line[:LONGEST_TITLE]


@transaction.atomic
def account_of(realm: str, user: User) -> Examiner:
    """The one with this subject, which is made if there is none. A name or a number never finds an account."""
    blank = Examiner.without_password()
    defaults = {"username": blank.username, "password": blank.password}
    account, _ = Examiner.objects.get_or_create(realm=realm, subject=user.subject, defaults=defaults)
    name = tidy(user.name.replace(";", ",").replace("；", ",")) or account.name  # a semicolon parts authors
    number = folded_name(tidy(user.number)).replace(" ", "").replace(";", "")
    if (name, number) != (account.name, account.number):
        account.name, account.number = name, number
        account.save(update_fields=["name", "number"])
    return account


def platform_account(platform: Platform, user: User) -> Examiner:
    return account_of(platform.realm, user if platform.trusts_numbers else user._replace(number=""))


@transaction.atomic
def course_of(platform: Platform, external_id: str, title: str) -> Course:
    """It stays locked until the transaction ends, so two first launches make one assignment."""
    title = tidy(title) or tidy(external_id)
    courses = Course.objects.select_for_update()
    course, _ = courses.get_or_create(platform=platform, external_id=external_id, defaults={"title": title})
    if not course.keeper_id:
        course.keeper = Examiner.without_password(name=platform.name, is_active=False)
        course.keeper.save()
    course.title = title
    course.save()
    return course


def assignment_of(course: Course, door: str, external_id: str, title: str, **if_new: Any) -> Assignment:
    """The course must be locked. An empty title leaves the one that it has."""
    if not (assignment := course.assignments.filter(door=door, external_id=external_id).first()):
        assignment = works.new_assignment(course.keeper, tidy(title) or course.title, works.preset_engines(), course)
        Assignment.objects.filter(pk=assignment.pk).update(door=door, external_id=external_id, **if_new)
    elif tidy(title) not in ("", assignment.title):
        Assignment.objects.filter(pk=assignment.pk).update(title=tidy(title))
    return Assignment.objects.get(pk=assignment.pk)


def enrol_teacher(account: Examiner, where: Course | Assignment) -> None:
    place = {"course" if isinstance(where, Course) else "assignment": where}
    account.enrolments.update_or_create(
        **place, defaults={"role": Enrolment.TEACHER, "until": timezone.now() + VOUCHED_FOR}
    )


def enrol_student(account: Examiner, assignment: Assignment) -> None:
    """Whoever comes as a student no longer teaches there."""
    account.enrolments.filter(Q(assignment=assignment) | Q(course=assignment.course_id or 0)).exclude(
        role=Enrolment.STUDENT
    ).delete()
    account.enrolments.get_or_create(assignment=assignment, defaults={"role": Enrolment.STUDENT})


def ticket_path(account: Examiner, path: str, locale: str = "", cookie: str = "") -> str:
    """Where a browser is signed in to the account, and sent on to `path`."""
    require_active(account)
    return reverse(
        "enter", args=(Ticket.issue(account=account, path=path, language=language_of(locale), cookie=cookie),)
    )


def language_of(locale: str) -> str:
    """Django's code for a platform's, such as `ru-RU` or `zh_cn`. Empty for a language that the service lacks."""
    return {"en": "en", "ru": "ru", "zh": "zh-hans"}.get(locale.lower().replace("_", "-").partition("-")[0], "")


def require_active(account: Examiner) -> None:
    if not account.is_active:
        raise RefusalError("account_disabled", 403)


def sign_in(request: HttpRequest, account: Examiner) -> None:
    require_active(account)
    login(request, account, BACKEND)


@receiver(user_logged_in)
def _shorten_session(request: HttpRequest, user: Examiner, **_: object) -> None:
    """Roles are read only at a sign-in, so one must not last for weeks."""
    if not user.is_local:
        request.session.set_expiry(timezone.now() + VOUCHED_FOR)
