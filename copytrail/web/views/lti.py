"""The addresses that a learning platform sends a browser to. A signed token or a secret stands in for the login."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.views.decorators.csrf import csrf_exempt

from copytrail.web import audit, campus, hand_in_rules
from copytrail.web.limits import INVITATION_LIFE
from copytrail.web.lti import deep_linking, launching, registering
from copytrail.web.middleware import FRAMED_POLICY
from copytrail.web.models import Assignment, Invitation
from copytrail.web.templating import words
from copytrail.web.uploads import RefusalError
from copytrail.web.views.common import absolute, typed

_LOGIN = ("iss", "client_id", "login_hint", "lti_message_hint", "target_link_uri")


def from_platform(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """It may be shown in the platform's frame, its refusals too, and so it never acts on a session."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def answer(request: HttpRequest, **named: Any) -> HttpResponse:
        audit.pass_over()
        try:
            response = view(request, **named)
        except RefusalError as error:
            text = words()[f"error_{error.code}"].format(**error.arguments)
            response = render(request, "framed.html", {"step": "refused", "text": text}, status=error.status)
        response.headers["Content-Security-Policy"] = FRAMED_POLICY
        # The platform may wait for a message from a window that it opened.
        response.headers["Cross-Origin-Opener-Policy"] = "unsafe-none"
        return response

    return answer


@from_platform
def login(request: HttpRequest) -> HttpResponse:
    """A browser may keep no cookies in a frame, so from there the launch begins again in a window of its own."""
    parameters = request.POST if request.method == "POST" else request.GET
    given = {name: parameters.get(name, "").replace("\0", "") for name in _LOGIN}
    is_choosing = given["target_link_uri"].partition("?")[0].endswith(reverse("lti_choose"))
    address, cookie = launching.begin(given, absolute(request, reverse("lti_choose" if is_choosing else "lti_launch")))
    if is_choosing:
        return redirect(address)
    if request.headers.get("Sec-Fetch-Dest") != "document" and "window" not in parameters:
        return render(request, "framed.html", {"step": "open", "query": urlencode(given | {"window": 1})})
    response = redirect(address)
    is_secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(cookie, "1", launching.STATE_LIFE, secure=is_secure, httponly=True, samesite="Lax")
    return response


@from_platform
def launch(request: HttpRequest) -> HttpResponse:
    """A post from another site brings no cookie, so it is the ticket's address that signs the browser in."""
    if error := typed(request, "error"):
        raise RefusalError("launch_refused", 403, cause=(typed(request, "error_description") or error)[:200])
    found = launching.verified(request.POST.get("id_token", ""), request.POST.get("state", ""))
    translation.activate(campus.language_of(found.locale) or translation.get_language())
    if found.kind == launching.DEEP_LINK:
        values = {"step": "choose", "sealed": deep_linking.sealed(found), "rules": Assignment()}
        return render(request, "framed.html", values)
    account, page = launching.enter(found)
    response = redirect(campus.ticket_path(account, page, found.locale, found.cookie))
    response.status_code = 303
    return response


@from_platform
def chosen(request: HttpRequest) -> HttpResponse:
    if not (title := campus.tidy(request.POST.get("title"))):
        raise RefusalError("no_title")
    parameters = hand_in_rules.for_link(hand_in_rules.from_form(request.POST))
    link = title, absolute(request, reverse("lti_launch")), parameters
    address, token = deep_linking.answer(request.POST.get("sealed", ""), *link)
    return render(request, "framed.html", {"step": "return", "address": address, "token": token})


@from_platform
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(deep_linking.public_keys())


@from_platform
def register(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = Invitation.find(secret)
    if not invitation or invitation.created < timezone.now() - INVITATION_LIFE:
        raise RefusalError("invitation_spent", 404)
    if not (configuration := typed(request, "openid_configuration")):
        raise RefusalError("paste_into_platform", 400)
    ours = registering.addresses(partial(absolute, request))
    registering.register(invitation, configuration, typed(request, "registration_token"), ours)
    audit.record_registration(invitation.platform)
    return render(request, "framed.html", {"step": "registered"})
