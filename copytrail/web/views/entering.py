"""Signing in on somebody else's word: a platform's ticket, or the OpenID provider's answer."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from copytrail.web import audit, campus
from copytrail.web.limits import TICKET_LIFE
from copytrail.web.models import Examiner, Ticket
from copytrail.web.sso import openid, roles
from copytrail.web.uploads import RefusalError
from copytrail.web.views.common import absolute, tell
from copytrail.web.views.errors import refusing


@login_not_required
@require_GET
@refusing
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    ticket = Ticket.find(secret)
    is_fresh = ticket and ticket.created > timezone.now() - TICKET_LIFE
    if not (ticket and is_fresh and Ticket.objects.filter(pk=ticket.pk).delete()[0]):
        raise RefusalError("ticket_spent", 403)
    if ticket.cookie and ticket.cookie not in request.COOKIES:
        raise RefusalError("other_browser", 403)
    campus.sign_in(request, ticket.account)
    response = redirect(ticket.path)
    if ticket.cookie:
        response.delete_cookie(ticket.cookie)
    if ticket.language and settings.LANGUAGE_COOKIE_NAME not in request.COOKIES:
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, ticket.language, samesite="Lax")
    return response


@login_not_required
@require_GET
@refusing
def to_provider(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("next", "")
    is_here = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    request.session["sso"] = {"next": wanted if is_here else "/"}
    return openid.begin(request, _return_url(request))


@require_GET
@refusing
def link_to_provider(request: HttpRequest) -> HttpResponse:
    """For a local account. Its user proves both identities, and the provider is asked not to go by an open session."""
    if request.user.realm:
        raise Http404
    request.session["sso"] = {"link": request.user.pk}
    return openid.begin(request, _return_url(request), prompt="login")


@login_not_required
@require_GET
@refusing
def from_provider(request: HttpRequest) -> HttpResponse:
    _require_provider()
    vouched, purpose = openid.finish(request), request.session.pop("sso", {})
    if "link" not in purpose:
        campus.sign_in(request, roles.admit(vouched.realm, vouched.user, vouched.groups.__contains__))
        return redirect(purpose.get("next", "/"))
    if purpose["link"] != request.user.pk:
        raise Http404
    try:
        with transaction.atomic():
            Examiner.objects.filter(pk=request.user.pk).update(realm=vouched.realm, subject=vouched.user.subject)
    except IntegrityError:
        raise RefusalError("linked_already", 409) from None
    audit.concerns(request.user, detail="link")
    tell(request, "linked")
    return redirect("account")


def _require_provider() -> None:
    if not settings.SITE.configuration.oidc_issuer:
        raise Http404


def _return_url(request: HttpRequest) -> str:
    _require_provider()
    return absolute(request, reverse("from_provider"))
