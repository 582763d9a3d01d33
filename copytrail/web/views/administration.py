"""The administrator's pages: accounts, the library, and the dashboard."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial, wraps
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from copytrail.monitoring import server
from copytrail.monitoring.watching import snapshots
from copytrail.web import accounts, audit, erasure, uploads
from copytrail.web.models import Assignment, Examiner, LibraryUpload
from copytrail.web.queue_state import read_service
from copytrail.web.templating import language
from copytrail.web.uploads import RefusalError
from copytrail.web.views.common import absolute, ask_first, show_once, tell, typed, typed_number, typed_provenance
from copytrail.web.views.errors import View, refusing
from crawler.history.store import History
from detection.corpus.corpus import Corpus
from detection.errors import EXPECTED_ERRORS, UsageError
from detection.messages import LANGUAGES, catalogue, stored_message
from detection.people import People
from detection.urls import LIBRARY, SUBMISSIONS, file_labels, is_web_address
from index.records import DocumentMetadata

PAGE_SIZE = 50
UPLOADS_SHOWN = 5
_FINAL_ACTIONS = ("reset", "disable", "take_over")


def administrators_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied
        return refusing(view)(request, *arguments, **named)

    return guarded


@administrators_only
def examiners(request: HttpRequest) -> HttpResponse:
    """An `action` invites one, or acts on the one that it names. A GET only asks whether to."""
    action = typed(request, "action")
    if request.method == "POST" and action == "invite":
        _show_link(request, _invited(typed(request, "name")))
    elif request.method == "POST" or action in _FINAL_ACTIONS:
        # Never oneself, so that there is always an administrator.
        examiner = get_object_or_404(_listed().exclude(pk=request.user.pk), pk=typed_number(request, "examiner"))
        if request.method != "POST":
            return ask_first(request, action, examiner.label, request.path, action=action, examiner=examiner.pk)
        _act(request, action, examiner)
    else:
        return render(request, "examiners.html", {"examiners": sorted(_listed(), key=lambda one: one.label)})
    return redirect("examiners")


def _listed() -> QuerySet:
    """With those whom their groups no longer make examiners, for as long as they have assignments to take over."""
    owners = Assignment.objects.filter(door="").values("owner")
    return Examiner.objects.filter(Q(is_examiner=True) | Q(pk__in=owners))


def _invited(name: str) -> Examiner:
    if accounts.find(name):
        raise RefusalError("name_taken")
    try:
        return accounts.create(name)
    except UsageError:
        raise RefusalError("bad_name") from None


def _show_link(request: HttpRequest, examiner: Examiner) -> None:
    audit.concerns(examiner)
    show_once(request, "pass_link_on", absolute(request, accounts.password_path(examiner)), name=examiner.username)


@transaction.atomic
def _act(request: HttpRequest, action: str, examiner: Examiner) -> None:
    if action not in (*_FINAL_ACTIONS, "enable", "promote", "demote"):
        raise RefusalError("bad_request", 400)
    if action in ("reset", "promote", "demote") and not examiner.is_local:  # the provider decides these
        raise PermissionDenied
    audit.concerns(examiner, detail=action)
    if action == "reset":
        _show_link(request, examiner)
    if action == "take_over" and not examiner.is_active:
        Assignment.objects.filter(owner=examiner).update(owner=request.user)
        tell(request, "taken_over", name=examiner.label)
    if action == ("disable" if examiner.is_active else "enable"):
        accounts.set_active(examiner, not examiner.is_active)
    examiner.is_staff = {"promote": True, "demote": False}.get(action, examiner.is_staff)
    examiner.save()


@administrators_only
def library(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        uploads.take_for_library(request.user, request.FILES.getlist("files"), typed_provenance(request))
        return redirect("library")
    audit.concerns()
    filters = {name: typed(request, name) for name in ("q", "collection")}
    with _corpus() as corpus:
        ids = corpus.search(filters["q"]) if filters["q"] else corpus.chosen_ids("", filters["collection"])
        if all(filters.values()):
            ids = sorted(set(ids).intersection(corpus.chosen_ids("", filters["collection"])))
        works = set(corpus.store.below(SUBMISSIONS))  # only their examiners see these, under Find a work
        ids = [id_ for id_ in ids if id_ not in works]
        page = Paginator(ids, PAGE_SIZE).get_page(typed(request, "page"))
        documents = list(corpus.all_metadata(page.object_list))
    values = {"page": page, "documents": documents, "filters": filters, "is_page": is_web_address}
    values |= {"uploads": list(LibraryUpload.objects.order_by("-pk")[:UPLOADS_SHOWN]), "is_removable": _is_removable}
    return render(request, "library.html", values)


@administrators_only
def remove_document(request: HttpRequest) -> HttpResponse:
    """The address is only a key into the index. No file is touched, and nothing is fetched."""
    url = (request.POST if request.method == "POST" else request.GET).get("document", "").replace("\0", "")
    if not _is_removable(url):
        raise Http404
    name = file_labels([url])[url]
    if request.method != "POST":
        return ask_first(request, "remove_document", name, reverse("library"), document=url)
    with _corpus() as corpus:
        urls = [url, *_repeats(corpus, url)]
    with transaction.atomic():
        LibraryUpload.objects.filter(name=name).exclude(outcomes=None).delete()
        erasure.erase_later(request.user, [], urls)
    tell(request, "deleted", name=name)
    return redirect("library")


def _repeats(corpus: Corpus, url: str) -> list[str]:
    """The addresses at which the library has the same upload again, as one that an earlier release filled may."""
    if not (url.startswith(f"{LIBRARY}/") and (source := corpus.source(url))):
        return []

    def is_repeat(one: DocumentMetadata) -> bool:
        is_alike = one.url.startswith(f"{LIBRARY}/") and PurePath(one.url).name == PurePath(url).name
        return is_alike and People().share_an_author(one.provenance, source.provenance) is not False

    return [twin.url for twin in corpus.twins(source.analysed, is_repeat) if twin.url != url]


@contextmanager
def _corpus() -> Iterator[Corpus]:
    try:
        with settings.SITE.configuration.open_corpus() as corpus:
            yield corpus
    except EXPECTED_ERRORS as error:
        raise RefusalError("index_down", 503, cause=str(error)) from error


@administrators_only
def dashboard(request: HttpRequest, path: str = "") -> HttpResponse:
    history, snapshot = _watched()
    back = reverse("assignments"), stored_message({one: catalogue("service", one)["assignments"] for one in LANGUAGES})
    status, content_type, body = server.answer(
        f"/{path}", request.META.get("QUERY_STRING", ""), history, snapshot, language(), back
    )
    return HttpResponse(body, content_type, status, headers={"Content-Security-Policy": server.POLICY})


@cache
def _watched() -> tuple[History, Any]:
    history = History(settings.SITE.configuration.home)
    return history, snapshots(
        history, settings.SITE.configuration, partial(read_service, settings.SITE, is_serving=True)
    )


def _is_removable(url: str) -> bool:
    """A work or a template is deleted in its assignment, with all that belongs to it."""
    return bool(url) and not url.startswith((f"{SUBMISSIONS}/", "template:"))
