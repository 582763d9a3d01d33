"""Refusals and faults, as a page or, for the API, as JSON with a code."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import DisallowedHost, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from copytrail.web import limits
from copytrail.web.site import is_out_of_room
from copytrail.web.templating import words
from copytrail.web.uploads import RefusalError

View = Callable[..., HttpResponse]


def refusal(request: HttpRequest, error: RefusalError) -> HttpResponse:
    text = words()[f"error_{error.code}"].format(**error.arguments)
    if request.path.startswith("/api/"):
        response = JsonResponse({"code": error.code, "message": text}, status=error.status)
    else:
        response = render(request, "error.html", {"text": text}, status=error.status)
    if error.status == 429:
        response.headers["Retry-After"] = "900" if error.code == "locked_out" else "60"
    return response


def refusing(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
        try:
            return view(request, *arguments, **named)
        except RefusalError as error:
            return refusal(request, error)

    return answer


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFilesSent):
        return refusal(request, RefusalError("too_many_files", 413, limit=limits.MAX_UPLOADED_FILES))
    if isinstance(exception, DisallowedHost):
        return HttpResponse("Unknown host name. Put it in COPYTRAIL_PUBLIC_URL.\n", "text/plain", 400)
    return refusal(request, RefusalError("bad_request", 400))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, RefusalError("forbidden", 403))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, RefusalError("not_found", 404))


def fault(request: HttpRequest) -> HttpResponse:
    is_full = is_out_of_room(sys.exception())
    return refusal(request, RefusalError("disk_full", 507) if is_full else RefusalError("internal_error", 500))


def forgery(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(request, RefusalError("expired_form", 403))


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    return refusal(request, RefusalError("locked_out", 429))
