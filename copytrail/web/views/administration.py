"""The administrator's pages: accounts, the library, and the dashboard."""

from functools import cache, wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from copytrail.monitoring import server
from copytrail.monitoring.index_size import snapshots
from copytrail.web import accounts, erasure, uploads
from copytrail.web.models import INDEX_FOLDER, Assignment, Examiner, LibraryUpload
from copytrail.web.templating import words
from copytrail.web.uploads import RefusalError
from copytrail.web.views.common import absolute, tell, typed, typed_number, typed_provenance
from copytrail.web.views.errors import View, refusing
from crawler.history.store import History
from detection.errors import EXPECTED_ERRORS, UsageError
from detection.urls import is_web_address

PAGE_SIZE = 50
UPLOADS_SHOWN = 5


def administrators_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied
        return refusing(view)(request, *arguments, **named)

    return guarded


@administrators_only
def examiners(request: HttpRequest) -> HttpResponse:
    """A POST invites one, or acts on the one that it names."""
    linked = _act(request) if request.method == "POST" else None
    if request.method == "POST" and not linked:
        return redirect("examiners")
    secret = absolute(request, accounts.password_path(linked)) if linked else ""
    return render(
        request,
        "examiners.html",
        {"examiners": Examiner.objects.order_by("username"), "linked": linked, "secret": secret},
    )


def _act(request: HttpRequest) -> Examiner | None:
    """Returns the examiner who is to get a link for a new password, if one is."""
    action = typed(request, "action")
    if action == "invite":
        if accounts.find(typed(request, "name")):
            raise RefusalError("name_taken")
        try:
            return accounts.create(typed(request, "name"))
        except UsageError:
            raise RefusalError("bad_name") from None
    # Never oneself, so that there is always an administrator.
    examiner = get_object_or_404(Examiner.objects.exclude(pk=request.user.pk), pk=typed_number(request, "examiner"))
    if action == "reset":
        return examiner
    if action == "take_over" and not examiner.is_active:
        Assignment.objects.filter(owner=examiner).update(owner=request.user)
        tell(request, "taken_over", name=examiner.username)
    examiner.is_active = {"disable": False, "enable": True}.get(action, examiner.is_active)
    examiner.is_staff = {"promote": True, "demote": False}.get(action, examiner.is_staff)
    examiner.save()
    return None


@administrators_only
def library(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        uploads.take_for_library(request.user, request.FILES.getlist("files"), typed_provenance(request))
        return redirect("library")
    author, collection = typed(request, "author"), typed(request, "collection")
    try:
        with settings.SITE.configuration.open_corpus() as corpus:
            page = Paginator(corpus.chosen_ids(author, collection), PAGE_SIZE).get_page(typed(request, "page"))
            documents = list(corpus.all_metadata(page.object_list))
    except EXPECTED_ERRORS as error:
        raise RefusalError("index_down", 503, cause=str(error)) from error
    recent = list(LibraryUpload.objects.order_by("-pk")[:UPLOADS_SHOWN])
    values = {"page": page, "documents": documents, "filters": {"author": author, "collection": collection}}
    values |= {"uploads": recent, "is_page": is_web_address, "is_removable": _is_removable}
    return render(request, "library.html", values)


@administrators_only
@require_POST
@transaction.atomic
def remove_document(request: HttpRequest) -> HttpResponse:
    """The address is only a key into the index. No file is touched, and nothing is fetched."""
    if not _is_removable(url := request.POST.get("document", "").replace("\0", "")):
        raise Http404
    erasure.erase_later(request.user, [], [url])
    tell(request, "deleted", name=url)
    return redirect("library")


@administrators_only
def dashboard(request: HttpRequest, path: str = "") -> HttpResponse:
    history, snapshot = _watched()
    back = reverse("assignments"), words()["assignments"]
    status, content_type, body = server.answer(
        f"/{path}", request.META.get("QUERY_STRING", ""), history, snapshot, back
    )
    return HttpResponse(body, content_type, status, headers={"Content-Security-Policy": server.POLICY})


@cache
def _watched() -> tuple[History, Any]:
    history = History(settings.SITE.configuration.home)
    return history, snapshots(history, settings.SITE.configuration)


def _is_removable(url: str) -> bool:
    """A work or a template is deleted in its assignment, with all that belongs to it."""
    return bool(url) and not url.startswith((f"{INDEX_FOLDER}/", "template:"))
