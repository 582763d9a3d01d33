"""The report that the command writes, served with its review: to examiners, and through read-only links."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST
from markupsafe import Markup

from copytrail.web import documents, reviews
from copytrail.web.models import Link, Work
from copytrail.web.views.errors import refusing
from copytrail.web.views.works import seen_work
from detection.report.reviewed_page import as_served
from detection.report.writing import slug


def report(request: HttpRequest, key: str) -> HttpResponse:
    if not (work := seen_work(request, key)).check_key:
        return redirect("work", key)
    server = {"address": reverse("review", args=(key,)), "token": get_token(request), "check": work.check_key}
    return _served(request, documents.reviewed_page(work), server | {"readOnly": False}, {"work": work, "secret": ""})


@require_POST
def review(request: HttpRequest, key: str) -> HttpResponse:
    work = seen_work(request, key)
    try:
        return JsonResponse(reviews.record(work, request.user, msgspec.json.decode(request.body, type=reviews.Changes)))
    except reviews.StaleReportError:
        return JsonResponse({"code": "checked_again"}, status=409)
    except (msgspec.DecodeError, UnicodeError, IndexError):
        return JsonResponse({"code": "bad_request"}, status=400)


@refusing
def saved_report(request: HttpRequest, key: str) -> HttpResponse:
    work = seen_work(request, key)
    return documents.download(documents.reviewed_page(work).encode(), f"{slug(work.name, work.author)}.report.html")


@refusing
def certificate(request: HttpRequest, key: str) -> HttpResponse:
    return documents.certificate(seen_work(request, key))


@login_not_required
@refusing
def shared(request: HttpRequest, secret: str) -> HttpResponse:
    page = documents.reviewed_page(_linked(secret), anonymous=True)
    return _served(request, page, {"readOnly": True}, {"secret": secret})


@login_not_required
@refusing
def shared_certificate(request: HttpRequest, secret: str) -> HttpResponse:
    return documents.certificate(_linked(secret), anonymous=True)


def _linked(secret: str) -> Work:
    if not (link := Link.find(secret)):
        raise Http404
    return link.work


def _served(request: HttpRequest, page: str, server: Mapping[str, Any], values: Mapping[str, Any]) -> HttpResponse:
    page, policy = as_served(page, server, Markup(render_to_string("report_links.html", dict(values), request)))
    return HttpResponse(page, headers={"Content-Security-Policy": policy})
