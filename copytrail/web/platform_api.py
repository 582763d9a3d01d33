"""The part of the REST API for a learning platform's plug-in. Things go by the platform's own ids.

A platform's token reaches only that platform's courses, and an examiner's token reaches nothing here. Every request
may be sent again, and then changes nothing.
"""

import json
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from ninja import Field, Form, Router, Schema, Status
from ninja.security import HttpBearer
from pydantic import AfterValidator, AwareDatetime, StringConstraints, TypeAdapter, ValidationError

from copytrail.web import audit, campus, erasure, personal_data, submissions, uploads
from copytrail.web.limits import LONGEST_ID, MAX_AUTHORS, READING_LINK_LIFE, TICKET_LIFE
from copytrail.web.models import Assignment, Authorship, ErasedSubmission, Examiner, Link, Platform, PlatformToken, Work
from copytrail.web.schemas import ERRORS, Shares
from copytrail.web.uploads import RefusalError
from copytrail.web.views.common import absolute

MOST_CHANGES = 500
SETTLING = timedelta(minutes=2)
"""A change gets its time before its transaction ends, so the latest ones are listed again by the next request."""


def _in_utc(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 3000:
        raise ValueError("the year is out of range")
    return moment.astimezone(UTC)


Id = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_ID, pattern=r"^[^\x00-\x1f]+$")]
Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


class PlatformBearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Platform | None:
        if not (found := PlatformToken.find(token)):
            return None
        platform, site = found.platform, campus.tidy(request.headers.get("Platform-Site")).rstrip("/")
        known = (platform.site or platform.registrations.values_list("issuer", flat=True).first() or site).rstrip("/")
        if site != known and (site or platform.site):
            raise RefusalError("other_site", 409, site=known)
        if site != platform.site:
            Platform.objects.filter(pk=platform.pk).update(site=site)
        return platform


class User(Schema):
    id: Id = Field(description="The same as `sub` in the platform's LTI launches.")
    name: str = ""
    number: str = Field("", description="The university's. It is used only if the administrator trusts it.")
    pseudonym: str = Field("", description="What the platform calls this author while the marking is blind.")

    def account(self, platform: Platform) -> Examiner:
        return campus.platform_account(platform, campus.User(self.id, self.name, self.number))


class Connection(Schema):
    name: str
    serial: int = Field(description="Of the latest submission. One with a higher serial was lost: send it again.")


class Settings(Schema):
    course: Id = Field(description="The same as the context's id in the platform's LTI launches.")
    course_title: str = ""
    title: str = ""
    due: Moment | None = Field(None, description="The works are checked again then.")
    blind: bool = False


class Sent(Schema):
    authors: str = Field(description="A JSON list of users, each with `id`, `name`, `number` and `pseudonym`.")
    date: Moment | None = Field(None, description="When it was handed in. By default, now.")


class Submission(Schema):
    assignment: str
    submission: str
    state: Literal["queued", "complete", "incomplete", "failed", "cancelled", "erased"]
    problems: list[dict[str, str]] = Field(description="Each in `en`, `ru` and `zh`.")
    shares: Shares | None = Field(description="After the teacher's review.")
    needs_a_look: bool = Field(description="It has flags, shared pictures or possibly related passages.")


class Taken(Submission):
    serial: int = Field(description="Keep it, to compare with the connection's.")


class Changes(Schema):
    items: list[Submission]
    next: str = Field(description="Give it as `since` in the next request.")
    more: bool = Field(description="There are more already.")


class Reader(Schema):
    user: User
    role: Literal["teacher", "reader"] = Field(description="A reader sees what a student may, and changes nothing.")
    language: str = ""


class ReportLink(Schema):
    url: str
    expires: datetime


_AUTHORS: TypeAdapter[list[User]] = TypeAdapter(Annotated[list[User], Field(min_length=1, max_length=MAX_AUTHORS)])
router = Router(auth=PlatformBearer(), tags=["platform"])
_SUBMISSION = "/assignments/{assignment}/submissions/{submission}"


@router.get("", response={200: Connection, **ERRORS})
def connection(request: HttpRequest) -> Platform:
    """Test the address and the token."""
    return request.auth


@router.put("/assignments/{assignment}", response={204: None, **ERRORS})
def put_assignment(request: HttpRequest, assignment: Id, given: Settings) -> Status:
    """Make the assignment and its course, or bring them up to date. It stays in the course in which it was made."""
    with transaction.atomic():
        known = _assignments(request).filter(external_id=assignment).first()
        course = campus.course_of(request.auth, known.course.external_id if known else given.course, given.course_title)
        found = campus.assignment_of(course, Assignment.PLUGIN, assignment, given.title)
        Assignment.objects.filter(pk=found.pk).update(due=given.due)
        submissions.set_blind(found, given.blind)
    audit.concerns(found)
    return Status(204, None)


@router.delete("/assignments/{assignment}", response={204: None, **ERRORS})
def delete_assignment(request: HttpRequest, assignment: Id) -> Status:
    """Erase it with all its works."""
    for found in _assignments(request).filter(external_id=assignment):
        audit.concerns(found)
        erasure.delete_assignment(found.owner, found)
    return Status(204, None)


@router.post(_SUBMISSION, response={202: Taken, **ERRORS})
def send_submission(request: HttpRequest, assignment: Id, submission: Id, given: Form[Sent]) -> Status:
    """Send all its files, under any field names. Other files than last time are a new version."""
    found, at = get_object_or_404(_assignments(request), external_id=assignment), given.date or timezone.now()
    users = _users_in(given.authors)
    files = [file for _, some in request.FILES.lists() for file in some]
    with uploads.files_of_submission(files, at) as (stored, _):
        found = submissions.locked(found)
        authors = {one.account(request.auth): campus.tidy(one.pseudonym.replace(";", ",")) for one in users}
        work = submissions.take(found, submission, authors, stored, at)
        (platform := Platform.objects.filter(pk=request.auth.pk)).update(serial=F("serial") + 1)
        serial = platform.get().serial
    audit.concerns(work)
    return Status(202, _described(work) | {"serial": serial})


@router.delete(_SUBMISSION, response={204: None, **ERRORS})
def delete_submission(request: HttpRequest, assignment: Id, submission: Id) -> Status:
    """Erase the work with all its versions."""
    for work in _works(request).filter(assignment__external_id=assignment, submission=submission):
        erasure.delete_works(work.assignment.owner, [work])
    return Status(204, None)


@router.post(f"{_SUBMISSION}/link", response={200: ReportLink, **ERRORS})
def report_link(request: HttpRequest, assignment: Id, submission: Id, given: Reader) -> dict[str, object]:
    """A short-lived address of the report, for one user whom the platform has let see it. Ask for it at the click."""
    work = get_object_or_404(_works(request), assignment__external_id=assignment, submission=submission)
    audit.concerns(work, detail=given.role)
    campus.require_active(account := given.user.account(request.auth))
    if given.role == "teacher":
        campus.enrol_teacher(account, work.assignment)
        path = campus.ticket_path(account, reverse("report", args=(work.pk,)), given.language)
        return {"url": absolute(request, path), "expires": timezone.now() + TICKET_LIFE}
    expires = timezone.now() + READING_LINK_LIFE
    path = reverse("shared", args=(Link.issue(work=work, by=account, expires=expires),))
    return {"url": absolute(request, path), "expires": expires}


@router.get("/changes", response={200: Changes, **ERRORS})
def changes(request: HttpRequest, since: Moment | None = None) -> dict[str, object]:
    """The submissions that have changed, as they are now. One may be listed again."""
    settled = timezone.now() - SETTLING
    erased = ErasedSubmission.objects.filter(assignment__in=_assignments(request)).select_related("assignment")
    recent = (rows.filter(changed__gte=since) if since else rows for rows in (_works(request), erased))
    found = [row for rows in recent for row in rows.order_by("changed")[: MOST_CHANGES + 1]]
    found.sort(key=lambda row: row.changed)
    rest = found[MOST_CHANGES].changed if len(found) > MOST_CHANGES else None
    if rest and rest == found[0].changed:  # a whole page has one time, and asking from that time would never end
        found = [row for rows in (_works(request), erased) for row in rows.filter(changed=rest)]
        rest += timedelta(microseconds=1)
    items = [_described(row) for row in found if not rest or row.changed < rest]
    return {"items": items, "next": (rest or settled).isoformat(), "more": bool(rest)}


@router.delete("/users/{user}", response={204: None, **ERRORS})
def delete_user(request: HttpRequest, user: Id, assignment: Id | None = None) -> Status:
    """Erase a user's works in this platform's courses, or in one assignment. A group's work only loses their name."""
    with transaction.atomic():
        for account in Examiner.objects.filter(realm=request.auth.realm, subject=user):
            theirs = Authorship.objects.filter(person__account=account, work__assignment__course__platform=request.auth)
            if assignment:
                here = _assignments(request).filter(external_id=assignment)
                personal_data.erase_authorships(theirs.filter(work__assignment__in=here))
                personal_data.erase_if_unused(account)
            else:
                personal_data.erase_authorships(theirs)
                personal_data.erase_account(account)
    return Status(204, None)


def _users_in(text: str) -> list[User]:
    try:
        return _AUTHORS.validate_python(json.loads(text))
    except ValidationError as error:
        raise RefusalError("bad_field", cause=f"authors: {error.errors()[0]['msg']}") from None
    except (ValueError, RecursionError):
        raise RefusalError("bad_field", cause="authors: it is not JSON") from None


def _assignments(request: HttpRequest) -> QuerySet:
    return Assignment.objects.filter(course__platform=request.auth, door=Assignment.PLUGIN)


def _works(request: HttpRequest) -> QuerySet:
    return Work.objects.filter(assignment__in=_assignments(request)).exclude(submission="").select_related("assignment")


def _described(row: Work | ErasedSubmission) -> dict[str, Any]:
    ids = {"assignment": row.assignment.external_id, "submission": row.submission}
    if isinstance(row, ErasedSubmission):
        return ids | {"state": "erased", "problems": [], "shares": None, "needs_a_look": False}
    is_checked = row.state in ("complete", "incomplete")
    figures = {
        "shares": row.shares if is_checked else None,
        "needs_a_look": is_checked and bool(row.flags or row.pictures or row.possibly_related),
    }
    return ids | {"state": row.state, "problems": row.problems} | figures
