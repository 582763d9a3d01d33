"""An examiner's assignments, and the class of each."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from copytrail.web import (
    admitting,
    audit,
    erasure,
    hand_in_rules,
    questions,
    retention,
    roster,
    spreadsheet,
    submissions,
    uploads,
    versions,
    works,
)
from copytrail.web.documents import download
from copytrail.web.limits import LONGEST_TITLE
from copytrail.web.models import Assignment, Examiner, Upload, Version, new_key
from copytrail.web.queue import is_unattended
from copytrail.web.tasks.intake import NewWork, by_name
from copytrail.web.uploads import RefusalError
from copytrail.web.views.common import absolute, ask_first, tell, typed, typed_min_words, typed_number, typed_provenance
from copytrail.web.views.errors import refusing
from detection.messages import LANGUAGES
from detection.report.writing import slug


def assignments(request: HttpRequest) -> HttpResponse:
    counted = Assignment.seen_by(request.user).annotate(
        size=Count("works"),
        waiting=Count("works", filter=Q(works__state="queued")),
        troubled=Count("works", filter=Q(works__state__in=("failed", "incomplete"))),
    )
    return render(
        request, "assignments.html", {"assignments": counted.select_related("owner", "course").order_by("-created")}
    )


@refusing
def edit(request: HttpRequest, number: int | None = None) -> HttpResponse:
    """Make an assignment, or change one."""
    assignment, offered = _seen(request, number) if number is not None else None, works.offered_engines()
    if request.method == "POST":
        title, chosen = typed(request, "title")[:LONGEST_TITLE], typed(request, "language")
        if not title and not (assignment and (assignment.door or not assignment.title)):
            raise RefusalError("no_title")
        engines = [name for name in offered if name in request.POST.getlist("engines")]
        with transaction.atomic():
            course = typed(request, "course")[:LONGEST_TITLE]
            if assignment is None:
                assignment = works.new_assignment(
                    request.user, title, engines, works.course_called(course, request.user)
                )
                audit.concerns(assignment)
            assignment = submissions.locked(assignment)
            if not assignment.door:  # a platform names its own
                _take_names(request, assignment, title, course)
            if assignment.door != Assignment.PLUGIN and "drafts" in request.POST:
                _take_rules(request, assignment)
            assignment.engines, assignment.language = engines, chosen if chosen in LANGUAGES else ""
            before, assignment.min_words = assignment.min_words, typed_min_words(request) or 0
            assignment.save()
            if assignment.min_words != before:
                works.renew(assignment.works.filter(min_words=None).exclude(checked_version=None, state="cancelled"))
            if assignment.owner == request.user:
                assignment.colleagues.set(
                    one for one in _others(request) if str(one.pk) in request.POST.getlist("colleagues")
                )
            for template in request.FILES.getlist("templates"):
                uploads.take_template(assignment, request.user, template)
        if assignment.works.exists():
            tell(request, "settings_changed")
        return redirect("assignment", assignment.pk)
    values = {
        "assignment": assignment,
        "rules": assignment or Assignment(),
        "offered": offered,
        "ticked": assignment.engines if assignment else works.preset_engines(),
        "report_language": assignment.language if assignment else "",
        "courses": works.courses_of(request.user),
        "others": _others(request) if request.user.is_examiner else [],
        "colleagues": list(assignment.colleagues.all()) if assignment else [],
    }
    return render(request, "settings.html", values)


def _take_names(request: HttpRequest, assignment: Assignment, title: str, course: str) -> None:
    if course != (assignment.course.title if assignment.course else ""):
        retention.prepare_move(assignment, wanted := works.course_called(course, request.user))
        works.move_to_course(assignment, request.user, wanted)
    assignment.title = title if assignment.collection else ""


def _take_rules(request: HttpRequest, assignment: Assignment) -> None:
    """Blindness is chosen before any work comes. After that it can only be lifted, by `reveal`."""
    rules = hand_in_rules.from_form(request.POST) | {"is_open": bool(typed(request, "is_open"))}
    if assignment.works.exists():
        del rules["is_blind"]
    for name, value in rules.items():
        setattr(assignment, name, value)
    assignment.key = assignment.key or (new_key() if assignment.is_open else "")


def reveal(request: HttpRequest, number: int) -> HttpResponse:
    if (found := _seen(request, number)).door == Assignment.PLUGIN:  # the platform decides
        raise PermissionDenied
    if request.method != "POST":
        return ask_first(request, "reveal", found.title, reverse("assignment", args=(number,)))
    submissions.set_blind(found, False)
    return redirect("assignment", number)


def assignment(request: HttpRequest, number: int) -> HttpResponse:
    found = _seen(request, number)
    is_busy = found.jobs.exists()  # before the rows, or a job that ends in between would wait on the page for ever
    arriving = list(found.jobs.filter(kind="unpack"))
    rows = roster.rows_of(list(found.works.select_related("job").order_by("folded", "created")), request.user)
    order = typed(request, "sort")
    name = order.removeprefix("-") if order.removeprefix("-") in roster.ORDERS else "borrowed"
    unconfirmed = Version.objects.filter(work__assignment=found, is_confirmed=False).exclude(earlier=None)
    values = {
        "assignment": found,
        "engines": works.still_offered(found.engines),
        "rows": sorted(rows, key=roster.ORDERS[name], reverse=order.startswith("-")),
        "order": name,
        "is_reversed": order.startswith("-"),
        "groups": roster.groups_of(rows),
        "arriving": arriving,
        "upload": found.uploads.order_by("created").last(),
        "questions": questions.open_in(found, request.user),
        "answers": questions.answers_in(found),
        "unconfirmed": list(unconfirmed.select_related("work", "earlier").order_by("pk")),
        "other_changes": versions.other_changes,
        "hand_in_url": absolute(request, reverse("hand_in", args=(found.key,)))
        if found.is_open and not found.door
        else "",
        "retention_days": retention.days_for(found),
        "unread": found.count_unread(),
        "is_busy": is_busy,
        "is_unattended": is_busy and is_unattended(),
    }
    return render(request, "assignment.html", values)


@require_POST
@refusing
def upload(request: HttpRequest, number: int) -> HttpResponse:
    """`engines` is what the page promised. A colleague may have added one since it was loaded."""
    found = _seen(request, number)
    if {*works.still_offered(found.engines)} - {*request.POST.getlist("engines")}:
        raise RefusalError("engines_changed", 409)
    files, author = request.FILES.getlist("files"), typed_provenance(request)
    if author.author:
        with uploads.files_of_work(request.user, files, author.moment) as stored:
            made = Upload.objects.create(assignment=found, by=request.user)
            admitting.admit(made, [NewWork(author, stored, by_name(author))])
    else:
        uploads.take_class(found, request.user, files)
    return redirect("assignment", number)


@require_POST
@refusing
def check_all(request: HttpRequest, number: int) -> HttpResponse:
    chosen = list(_seen(request, number).works.exclude(state="queued").order_by("created"))
    uploads.require_room(request.user, len(chosen))
    with transaction.atomic():
        for work in chosen:
            works.check_again(work, request.user)
    return redirect("assignment", number)


@require_POST
def cancel_all(request: HttpRequest, number: int) -> HttpResponse:
    for work in _seen(request, number).works.filter(state="queued"):
        works.cancel(work)
    return redirect("assignment", number)


@transaction.atomic
def undo_upload(request: HttpRequest, number: int) -> HttpResponse:
    """Take away the versions that it made, where none has followed them."""
    upload = get_object_or_404(_seen(request, number).uploads, pk=typed_number(request, "upload"))
    made = list(upload.versions.filter(number=F("work__version")).select_related("work").order_by("work__folded"))
    if request.method != "POST":
        names = "; ".join(version.work.label for version in made)
        return ask_first(request, "undo_upload", names, reverse("assignment", args=(number,)), upload=upload.pk)
    for version in made:
        versions.undo(version, request.user)
    if not upload.versions.exists():
        upload.delete()
    return redirect("assignment", number)


@require_POST
def answer(request: HttpRequest, number: int) -> HttpResponse:
    is_same = typed(request, "answer") == "same"
    questions.answer(_seen(request, number), request.user, typed_number(request, "question"), is_same)
    return redirect("assignment", number)


@require_POST
def withdraw_answer(request: HttpRequest, number: int) -> HttpResponse:
    questions.withdraw(_seen(request, number), typed_number(request, "answer"))
    return redirect("assignment", number)


def table(request: HttpRequest, number: int) -> HttpResponse:
    found = _seen(request, number)
    text = spreadsheet.as_csv(found, request.user, lambda work: absolute(request, reverse("report", args=(work.pk,))))
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    return download(text.encode("utf-8-sig", errors="replace"), f"{slug('works', found.title)}.csv")


@transaction.atomic
def remove_template(request: HttpRequest, number: int) -> HttpResponse:
    found = _seen(request, number)
    template = get_object_or_404(found.templates, pk=typed_number(request, "template"))
    if request.method != "POST":
        back = reverse("settings", args=(number,))
        return ask_first(request, "remove_template", template.name, back, template=template.pk)
    template.delete()
    if template.url and not found.templates.filter(url=template.url).exists():
        erasure.erase_later(request.user, [], [template.url])
    return redirect("settings", number)


def delete(request: HttpRequest, number: int) -> HttpResponse:
    if not (found := _seen(request, number)).may_be_deleted_by(request.user):
        raise PermissionDenied
    if request.method != "POST":
        return ask_first(request, "delete_assignment", found.title, reverse("assignment", args=(number,)))
    erasure.delete_assignment(request.user, found)
    tell(request, "deleted", name=found.title)
    return redirect("assignments")


def _seen(request: HttpRequest, number: int) -> Assignment:
    audit.concerns(found := get_object_or_404(Assignment.seen_by(request.user), pk=number))
    return found


def _others(request: HttpRequest) -> list[Examiner]:
    others = Examiner.objects.filter(is_active=True, is_examiner=True).exclude(pk=request.user.pk)
    return sorted(others, key=lambda one: one.label)
