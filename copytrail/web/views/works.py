"""One work: its files, its author, its links, and what can be done to it."""

from pathlib import PurePath

from django.conf import settings
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from copytrail.web import erasure, roster, uploads, works
from copytrail.web.models import Link, Work
from copytrail.web.views.common import absolute, tell, typed, typed_number, typed_provenance
from copytrail.web.views.errors import refusing
from index.records import folded_name

PAGE_SIZE = 50
MOST_WORDS = 10


def seen_work(request: HttpRequest, key: str) -> Work:
    return get_object_or_404(Work.seen_by(request.user).select_related("assignment", "job"), pk=key)


def search(request: HttpRequest) -> HttpResponse:
    query, found = typed(request, "q"), Work.seen_by(request.user).select_related("assignment", "job")
    for word in folded_name(query).split()[:MOST_WORDS]:
        found = found.filter(folded__contains=word)
    page = Paginator(found.order_by("-created"), PAGE_SIZE).get_page(typed(request, "page"))
    return render(request, "search.html", {"query": query, "page": page})


def work(request: HttpRequest, key: str, link: str = "") -> HttpResponse:
    found = seen_work(request, key)
    values = {
        "work": found,
        "row": roster.rows_of([found], request.user)[0],
        "engines": works.engines_of(found),
        "files": found.files.order_by("-version", "pk"),
        "links": found.links.select_related("by").order_by("pk"),
        "lapsed": found.decisions.filter(number=None).count() if found.check_key else 0,
        "secret": link,
    }
    return render(request, "work.html", values)


def original(request: HttpRequest, key: str, number: int) -> HttpResponse:
    file = get_object_or_404(seen_work(request, key).files.exclude(path=""), pk=number)
    opened = (settings.SITE.files / file.path).open("rb")
    return FileResponse(
        opened, as_attachment=True, filename=PurePath(file.name).name, content_type="application/octet-stream"
    )


@require_POST
@refusing
def check_again(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    uploads.require_room(request.user)
    works.check_again(found, request.user)
    return _back(request, found)


@require_POST
def cancel(request: HttpRequest, key: str) -> HttpResponse:
    works.cancel(found := seen_work(request, key), request.user)
    return _back(request, found)


@require_POST
@refusing
def correct_author(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    if (author := typed_provenance(request).author) != found.author:
        works.correct_author(found, request.user, author)
    return redirect("work", key)


@require_POST
@refusing
def new_version(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    with uploads.files_of_work(request.user, request.FILES.getlist("files")) as stored:
        works.add_version(found, request.user, stored)
    return redirect("work", key)


@require_POST
def make_link(request: HttpRequest, key: str) -> HttpResponse:
    secret = Link.issue(work=seen_work(request, key), by=request.user)
    return work(request, key, absolute(request, reverse("shared", args=(secret,))))


@require_POST
def revoke_link(request: HttpRequest, key: str) -> HttpResponse:
    seen_work(request, key).links.filter(pk=typed_number(request, "link")).delete()
    return redirect("work", key)


def delete(request: HttpRequest, key: str) -> HttpResponse:
    found = seen_work(request, key)
    if request.method != "POST":
        values = {"name": found.label, "what": "delete_work", "back": reverse("work", args=(key,))}
        return render(request, "confirm.html", values)
    erasure.delete_works(request.user, [found])
    tell(request, "deleted", name=found.label)
    return redirect("assignment", found.assignment_id)


def _back(request: HttpRequest, found: Work) -> HttpResponse:
    return (
        redirect("assignment", found.assignment_id)
        if typed(request, "origin") == "class"
        else redirect("work", found.pk)
    )
