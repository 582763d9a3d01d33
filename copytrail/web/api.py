"""The REST API, for programs that act for an examiner. Its OpenAPI page is at /api/v1/docs."""

import json
from dataclasses import replace
from datetime import datetime
from typing import Literal

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Header, NinjaAPI, Query, Schema, Status, Swagger, UploadedFile
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer

from copytrail.web import audit, documents, erasure, platform_api, uploads, versions, works
from copytrail.web.models import ApiToken, Assignment, Examiner, IdempotencyKey, Upload, Work
from copytrail.web.queue import places
from copytrail.web.schemas import ERRORS, Shares
from copytrail.web.tasks.intake import by_name
from copytrail.web.uploads import RefusalError
from copytrail.web.views.common import typed_provenance
from copytrail.web.views.errors import not_found, refusal
from detection.judging.judgement import no_review
from detection.people import authors_of
from detection.report.serialising import as_json
from detection.report.wording import interface_language
from detection.settings import NO_ENGINE, parse_names
from index.records import Provenance, folded_name

State = Literal["queued", "running", "complete", "incomplete", "failed", "cancelled"]


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Examiner | None:
        found = ApiToken.find(token)
        return found.examiner if found and found.examiner.is_active and found.examiner.is_examiner else None


class Fields(Schema):
    author: str = Field("", description="Several are parted by semicolons.")
    author_id: str = Field("", description="An id that each author keeps for good, such as the university's number.")
    course: str = Field("", max_length=200, description="The course's title. Within one, one name is one person.")
    collection: str = Field("", max_length=200, description="The assignment's title. It is made if there is none.")
    date: str = Field("", description="YYYY-MM-DD, with or without a time. By default, now.")
    engines: str = Field("", description="Names parted by commas, or `none`. By default, the assignment's.")


class Check(Schema):
    id: str
    state: State
    name: str
    author: str | None
    course: str | None
    collection: str | None
    engines: list[str] = Field(description="Those that see fragments of the text.")
    created: datetime
    place: int | None = Field(description="About where it stands in the queue.")
    problems: list[str]
    shares: Shares | None = Field(description="After the examiner's review. The report has them as they were found.")
    possibly_related: int | None = Field(description="How many doubtful passages wait for the examiner, uncounted.")


class Checks(Schema):
    items: list[Check]
    count: int


api = NinjaAPI(
    title="copytrail", version="1", auth=Bearer(), docs=Swagger({"validatorUrl": None}), urls_namespace="api"
)
api.add_router("/platform", platform_api.router)


@api.exception_handler(RefusalError)
def _refused(request: HttpRequest, error: RefusalError) -> HttpResponse:
    return refusal(request, error)


@api.exception_handler(AuthenticationError)
def _unknown(request: HttpRequest, _: Exception) -> HttpResponse:
    response = refusal(request, RefusalError("unauthorised", 401))
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    cause = "; ".join(f"{one['loc'][-1]}: {one['msg']}" for one in error.errors)
    return refusal(request, RefusalError("bad_field", cause=cause))


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Exception) -> HttpResponse:
    return not_found(request, error)


@api.post("/checks", response={202: Check, **ERRORS})
def submit(
    request: HttpRequest,
    file: File[list[UploadedFile]],
    fields: Form[Fields],
    key: str = Header("", alias="Idempotency-Key", max_length=255),
) -> Status:
    """Check one work, of one file or several, and keep it. Sent again with the same key, it is the same check."""
    examiner, provenance, engines = request.auth, typed_provenance(request), _engines(fields.engines)
    earlier = IdempotencyKey.objects.filter(examiner=examiner, key=key)
    with uploads.files_of_work(examiner, file, provenance.moment, is_repeated=earlier.exists()) as stored:
        Examiner.objects.select_for_update().get(pk=examiner.pk)  # so that two requests do not make two of anything
        fingerprint = uploads.fingerprint(stored, provenance, engines)
        if first := earlier.first():
            if first.fingerprint != fingerprint:
                raise RefusalError("key_reused", 409)
            return Status(202, _described(request, first.work_id))
        upload = Upload.objects.create(assignment=_assignment(examiner, provenance), by=examiner)
        work = versions.create_work(upload, authors_of(provenance), stored, engines, origin=by_name(provenance))
        if key:
            IdempotencyKey.objects.create(examiner=examiner, key=key, fingerprint=fingerprint, work=work)
    return Status(202, _described(request, work.pk))


@api.get("/checks", response={200: Checks, **ERRORS})
def list_checks(
    request: HttpRequest,
    limit: int = Query(50, ge=1, le=500),
    offset: int = Query(0, ge=0, le=10**9),
    collection: str = "",
) -> dict[str, object]:
    """The oldest first, so that a new one does not move the pages."""
    found = Work.seen_by(request.auth).select_related("assignment__course", "job").order_by("created", "pk")
    found = found.filter(assignment__title=collection.replace("\0", "")) if collection else found
    audit.concerns()
    waiting = places({request.auth.pk})
    return {"items": [_as_check(work, waiting) for work in found[offset : offset + limit]], "count": found.count()}


@api.get("/checks/{id}", response={200: Check, **ERRORS})
def poll(request: HttpRequest, id: str) -> dict[str, object]:
    return _described(request, id)


@api.get("/checks/{id}/report", response={200: dict, **ERRORS})
def report(request: HttpRequest, id: str) -> HttpResponse:
    """report.json, once the state is `complete` or `incomplete`."""
    _, judgement = documents.shown(_seen(request, id), request.auth, as_indexed=True)
    as_found = as_json(replace(judgement, review=no_review()))
    return HttpResponse(json.dumps(as_found, ensure_ascii=False), "application/json")


@api.get("/checks/{id}/certificate", response={200: None, **ERRORS})
def certificate(request: HttpRequest, id: str) -> HttpResponse:
    """One page of PDF, with the shares before and after the review."""
    _, judgement = documents.shown(work := _seen(request, id), request.auth)
    language = work.assignment.language or interface_language(judgement.document.language)
    return documents.certificate(work, judgement, language)


@api.delete("/checks/{id}", response={204: None, **ERRORS})
def delete(request: HttpRequest, id: str) -> Status:
    """Cancel the check, and erase the work's files, its report, and its text in the index and in other reports."""
    erasure.delete_works(request.auth, [_seen(request, id)])
    return Status(204, None)


def _seen(request: HttpRequest, key: str) -> Work:
    found = Work.seen_by(request.auth).select_related("assignment__course", "job")
    audit.concerns(work := get_object_or_404(found, pk=key.replace("\0", "")))
    return work


def _described(request: HttpRequest, key: str) -> dict[str, object]:
    work = _seen(request, key)
    return _as_check(work, places({work.job.examiner_id}) if hasattr(work, "job") else {})


def _as_check(work: Work, waiting: dict[str, int]) -> dict[str, object]:
    is_checked = work.state in ("complete", "incomplete")
    return {
        "id": work.pk,
        "state": work.progress,
        "name": work.name,
        "author": work.author or None,
        "course": work.assignment.course and work.assignment.course.title,
        "collection": work.assignment.title or None,
        "engines": works.engines_of(work),
        "created": work.created,
        "place": waiting.get(work.pk),
        "problems": [one["en"] for one in work.problems],
        "shares": work.shares if is_checked else None,
        "possibly_related": work.possibly_related if is_checked else None,
    }


def _engines(text: str) -> list[str] | None:
    names = [*parse_names(text)]
    if names != [NO_ENGINE] and not set(names) <= set(works.offered_engines()):
        raise RefusalError(
            "bad_field", cause=f"engines: choose from {', '.join([*works.offered_engines(), NO_ENGINE])}"
        )
    return [name for name in names if name != NO_ENGINE] if names else None


def _assignment(examiner: Examiner, given: Provenance) -> Assignment:
    """The examiner's own of that title, or else a colleague's that is shared with them, or else a new one."""
    title, course = given.collection, folded_name(given.course)
    seen = Assignment.seen_by(examiner).select_related("course")
    titled = [one for one in seen if folded_name(one.title) == folded_name(title)]
    if course or not title:
        titled = [one for one in titled if folded_name(one.course.title if one.course else "") == course]
    fitting = [one for one in titled if one.owner_id == examiner.pk] or (titled if title else [])
    if len(fitting) > 1:
        raise RefusalError("ambiguous_collection", 409, title=title, count=len(fitting))
    if fitting:
        return fitting[0]
    return works.new_assignment(examiner, title, works.preset_engines(), works.course_called(given.course, examiner))
