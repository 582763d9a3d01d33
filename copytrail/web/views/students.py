"""A student's pages: their assignments, handing in, their receipts, and their view of the report."""

from datetime import UTC, datetime

from django.contrib.auth.views import redirect_to_login
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from copytrail.web import audit, campus, documents, handing_in, retention, works
from copytrail.web.handing_in import Desk
from copytrail.web.models import Assignment, Enrolment, Receipt, Work
from copytrail.web.server import RECEIVED
from copytrail.web.views.common import stored_file, typed
from copytrail.web.views.errors import refusing
from copytrail.web.views.reports import served


def assignments(request: HttpRequest) -> HttpResponse:
    found = _enrolled(request).select_related("course").order_by("-created")
    return render(
        request, "my_assignments.html", {"desks": [Desk.of(request.user, one, timezone.now()) for one in found]}
    )


@refusing
def hand_in(request: HttpRequest, key: str) -> HttpResponse:
    if not (assignment := _enrolled(request).filter(key=key).first()):
        # The address is the invitation. A platform's users and assignments go only where the platform sends them.
        assignment = get_object_or_404(Assignment, key=key, door="", is_open=True)
        if request.user.is_of_platform:  # they came from a course earlier today, and need their other account here
            return redirect_to_login(request.path)
        campus.enrol_student(request.user, assignment)
    if request.method == "POST":
        at = datetime.fromtimestamp(float(request.META[f"HTTP_{RECEIVED}"]), UTC)
        files, is_draft = request.FILES.getlist("files"), typed(request, "as") == "draft"
        receipt = handing_in.hand_in(request.user, assignment, files, at, is_draft=is_draft)
        audit.concerns(receipt.work)
        return redirect("receipt", receipt.pk)
    desk = Desk.of(request.user, assignment, timezone.now())
    values = {
        "desk": desk,
        "assignment": assignment,
        "receipts": desk.work.receipts.prefetch_related("files").order_by("-at") if desk.work else [],
        "engines": works.still_offered(assignment.engines),
        "retention_days": retention.days_for(assignment),
    }
    return render(request, "hand_in.html", values)


@refusing
def report(request: HttpRequest, key: str) -> HttpResponse:
    desk = Desk.of(request.user, get_object_or_404(_enrolled(request), key=key), timezone.now())
    if not (desk.work and desk.has_report):
        raise Http404
    audit.concerns(desk.work)
    documents.require_confirmed(desk.work, desk.work.created)
    return served(request, documents.shown(desk.work, None)[1], {"readOnly": True}, {"desk": desk})


def receipt(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "receipt.html", {"receipt": _own_receipt(request, key)})


def received_file(request: HttpRequest, key: str, number: int) -> HttpResponse:
    file = get_object_or_404(_own_receipt(request, key).files, pk=number)
    return stored_file(file.path, file.name)


def _own_receipt(request: HttpRequest, key: str) -> Receipt:
    found = get_object_or_404(Receipt, work__in=Work.handed_in_by(request.user), pk=key)
    audit.concerns(found.work)
    return found


def _enrolled(request: HttpRequest) -> QuerySet:
    """With those in which they have handed in under another account."""
    roles = request.user.enrolments.filter(role=Enrolment.STUDENT).values("assignment")
    theirs = Work.handed_in_by(request.user).values("assignment")
    return Assignment.objects.filter(Q(pk__in=roles) | Q(pk__in=theirs)).exclude(key="")
