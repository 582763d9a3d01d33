"""One work: its files, its author, its links, and what can be done to it."""

from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from copytrail.web import admitting, audit, erasure, roster, submissions, uploads, versions, works
from copytrail.web.models import Link, ReceivedFile, Upload, Version, Work
from copytrail.web.views.common import (
    absolute,
    ask_first,
    show_once,
    stored_file,
    tell,
    typed,
    typed_min_words,
    typed_number,
    typed_provenance,
)
from copytrail.web.views.errors import refusing
from detection.people import authors_of
from detection.provenance import GIVEN_ID
from detection.report.wording import shown_time
from index.records import folded_name

PAGE_SIZE = 50
MOST_WORDS = 10


def seen_work(request: HttpRequest, key: str) -> Work:
    found = get_object_or_404(Work.seen_by(request.user).select_related("assignment", "job"), pk=key)
    audit.concerns(found)
    return found


def search(request: HttpRequest) -> HttpResponse:
    query, found = typed(request, "q"), Work.seen_by(request.user).select_related("assignment", "job")
    audit.concerns()
    for word in folded_name(query).split()[:MOST_WORDS]:
        found = found.filter(folded__contains=word)
    page = Paginator(found.order_by("-created"), PAGE_SIZE).get_page(typed(request, "page"))
    return render(request, "search.html", {"query": query, "page": page})


def work(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    ids = [author.id(GIVEN_ID).removeprefix(GIVEN_ID) for author in authors_of(found.provenance)]
    values = {
        "work": found,
        "row": roster.rows_of([found], request.user)[0],
        "engines": works.engines_of(found),
        "versions": found.versions.select_related("earlier", "work").prefetch_related("files").order_by("-number"),
        "other_changes": versions.other_changes,
        "author_ids": "; ".join(ids) if any(ids) else "",
        "links": found.links.filter(expires=None).select_related("by").order_by("pk"),
        "receipts": found.receipts.prefetch_related("files").order_by("-at"),
        "received_name": _received_name,
        "lapsed": [row.decision["values"] for row in found.lapsed.order_by("pk") if not row.decision["is_remainder"]],
    }
    return render(request, "work.html", values)


def original(request: HttpRequest, key: str, number: int) -> HttpResponse:
    file = get_object_or_404(seen_work(request, key).files.exclude(path=""), pk=number)
    return stored_file(file.path, file.name)


def received(request: HttpRequest, key: str, number: int) -> HttpResponse:
    file = get_object_or_404(ReceivedFile, receipt__work=(found := seen_work(request, key)), pk=number)
    return stored_file(file.path, _received_name(found, file))


def _received_name(work: Work, file: ReceivedFile) -> str:
    if not work.assignment.is_blind:
        return file.name
    return submissions.plain_name(file.name, file.receipt.files.filter(pk__lte=file.pk).count())


@require_POST
@refusing
def check_again(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    uploads.require_room(request.user)
    works.check_again(found, request.user)
    return _back(request, found)


@require_POST
def cancel(request: HttpRequest, key: str) -> HttpResponse:
    works.cancel(found := seen_work(request, key))
    return _back(request, found)


@require_POST
@refusing
def correct_author(request: HttpRequest, key: str) -> HttpResponse:
    works.correct_authors(seen_work(request, key), request.user, authors_of(typed_provenance(request)))
    return redirect("work", key)


@require_POST
@refusing
@transaction.atomic
def set_min_words(request: HttpRequest, key: str) -> HttpResponse:
    found, min_words = works.locked(seen_work(request, key)), typed_min_words(request)
    if found.min_words != min_words:
        found.min_words = min_words
        found.save()
        works.check_again(found, request.user)
    return redirect("work", key)


@require_POST
@refusing
def new_version(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    with uploads.files_of_work(request.user, request.FILES.getlist("files")) as stored:
        upload = Upload.objects.create(assignment=found.assignment, by=request.user)
        admitting.take_version(upload, works.locked(found), stored, is_addition=typed(request, "change") == "added")
    if upload.unchanged.exists():
        tell(request, "nothing_changed")
    return redirect("work", key)


@require_POST
def refile(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    if version := found.versions.filter(number=typed_number(request, "version")).first():
        versions.refile(version, request.user, typed(request, "change"))
    return redirect("assignment", found.assignment_id)


def undo_version(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    version = get_object_or_404(
        found.versions.exclude(origin=Version.SUBMITTED), number=typed_number(request, "version")
    )
    if request.method != "POST":
        return ask_first(request, "undo_version", found.name, reverse("work", args=(key,)), version=version.number)
    versions.undo(version, request.user)
    return redirect("assignment", found.assignment_id)


@require_POST
def make_link(request: HttpRequest, key: str) -> HttpResponse:
    secret = Link.issue(work=seen_work(request, key), by=request.user)
    show_once(request, "link_shown_once", absolute(request, reverse("shared", args=(secret,))))
    return redirect("work", key)


def revoke_link(request: HttpRequest, key: str) -> HttpResponse:
    links = seen_work(request, key).links.filter(pk=typed_number(request, "link"))
    if request.method == "POST":
        links.delete()
    elif link := links.first():
        return ask_first(request, "revoke_link", shown_time(link.created), reverse("work", args=(key,)), link=link.pk)
    return redirect("work", key)


def delete(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    if request.method != "POST":
        return ask_first(request, "delete_work", found.label, reverse("work", args=(key,)))
    erasure.delete_works(request.user, [found])
    tell(request, "deleted", name=found.label)
    return redirect("assignment", found.assignment_id)


def _back(request: HttpRequest, found: Work) -> HttpResponse:
    return (
        redirect("assignment", found.assignment_id)
        if typed(request, "origin") == "class"
        else redirect("work", found.pk)
    )
