"""A report's page, made for its reader and in their language: for examiners, and through read-only links."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST
from markupsafe import Markup

from copytrail.web import audit, documents, reviews
from copytrail.web.limits import MAX_NOTE
from copytrail.web.models import Link, Work
from copytrail.web.templating import language
from copytrail.web.views.errors import refusing
from copytrail.web.views.works import seen_work
from detection.judging.judgement import Judgement
from detection.report.html import Served, report_page, script_policy
from detection.report.writing import slug


@refusing
def report(request: HttpRequest, key: str) -> HttpResponse:
    if not (work := seen_work(request, key)).checked_version:
        return redirect("work", key)
    check, judgement = documents.shown(work, request.user)
    server = {"address": reverse("review", args=(key,)), "token": get_token(request), "check": check}
    server |= {"draft": f"review {check} {request.user.pk}", "longestNote": MAX_NOTE, "readOnly": False}
    return served(request, judgement, server, {"work": work})


@require_POST
def review(request: HttpRequest, key: str) -> HttpResponse:
    work = seen_work(request, key)
    try:
        if not (sent := msgspec.json.decode(request.body, type=reviews.Changes)).changes:
            audit.pass_over()
        return JsonResponse(reviews.record(work, request.user, sent))
    except reviews.StaleReportError:
        return JsonResponse({"code": "checked_again"}, status=409)
    except (msgspec.DecodeError, UnicodeError, IndexError):
        return JsonResponse({"code": "bad_request"}, status=400)


@refusing
def saved_report(request: HttpRequest, key: str) -> HttpResponse:
    work = seen_work(request, key)
    page = report_page(documents.shown(work, request.user)[1], language())
    return documents.download(page.encode(), f"{slug(work.name, work.author)}.report.html")


@refusing
def certificate(request: HttpRequest, key: str) -> HttpResponse:
    work = seen_work(request, key)
    return documents.certificate(work, documents.shown(work, request.user)[1], language())


@login_not_required
@refusing
def shared(request: HttpRequest, secret: str) -> HttpResponse:
    return served(request, documents.shown(_linked(secret), None)[1], {"readOnly": True}, {"secret": secret})


@login_not_required
@refusing
def shared_certificate(request: HttpRequest, secret: str) -> HttpResponse:
    work = _linked(secret)
    return documents.certificate(work, documents.shown(work, None)[1], language())


def _linked(secret: str) -> Work:
    if not (link := Link.find(secret)) or (link.expires and link.expires < timezone.now()):
        raise Http404
    audit.concerns(link.work)
    audit.through_link(link.by if link.expires else None)
    # A platform makes its links anew at each click, so for those any unconfirmed file counts.
    documents.require_confirmed(link.work, link.work.created if link.expires else link.created)
    return link.work


def served(request: HttpRequest, shown: Judgement, server: Mapping[str, Any], values: dict[str, Any]) -> HttpResponse:
    page = report_page(
        shown, language(), Served(server, Markup(render_to_string("report_links.html", values, request)))
    )
    policy = f"{script_policy()}; connect-src 'self'; frame-ancestors 'none'"
    return HttpResponse(page, headers={"Content-Security-Policy": policy})
