"""The administrator's pages for learning platforms."""

from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from copytrail.web import audit, campus
from copytrail.web.lti import registering
from copytrail.web.models import Examiner, Invitation, Person, Platform, PlatformToken
from copytrail.web.uploads import RefusalError
from copytrail.web.views.administration import administrators_only
from copytrail.web.views.common import absolute, ask_first, show_once, tell, typed, typed_number

_BY_HAND = ("issuer", "client_id", "authorization_url", "keys_url")


@administrators_only
def platforms(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return redirect("platform", Platform.objects.create(name=_name(request)).pk)
    return render(
        request, "platforms.html", {"platforms": Platform.objects.annotate(size=Count("courses")).order_by("pk")}
    )


@administrators_only
def platform(request: HttpRequest, number: int) -> HttpResponse:
    found, action = get_object_or_404(Platform, pk=number), typed(request, "action")
    if request.method == "POST":
        if action not in _ACTIONS:
            raise RefusalError("bad_request", 400)
        with transaction.atomic():
            _ACTIONS[action](request, found)
        audit.concerns(detail=f"{number} {action}")
        return redirect("platform", number)
    if action in ("revoke_token", "remove_registration"):
        return ask_first(request, action, found.name, request.path, action=action, row=typed_number(request, "row"))
    return render(
        request, "platform.html", {"platform": found, "addresses": registering.addresses(partial(absolute, request))}
    )


def _name(request: HttpRequest) -> str:
    if not (name := campus.tidy(typed(request, "name"))):
        raise RefusalError("no_platform_name")
    return name


def _save(request: HttpRequest, found: Platform) -> None:
    found.name, found.site = _name(request), typed(request, "site").rstrip("/")
    found.trusts_numbers = bool(typed(request, "trusts_numbers"))
    found.save(update_fields=["name", "site", "trusts_numbers"])
    Examiner.objects.filter(pk__in=found.courses.values("keeper")).update(name=found.name)
    if not found.trusts_numbers:
        accounts = Examiner.objects.filter(realm=found.realm).exclude(number="")
        Person.objects.filter(account__in=accounts).update(given_id="")
        accounts.update(number="")
    tell(request, "saved_briefly")


def _make_token(request: HttpRequest, found: Platform) -> None:
    show_once(request, "token_shown_once", PlatformToken.issue(platform=found))


def _invite(request: HttpRequest, found: Platform) -> None:
    found.invitations.all().delete()
    show_once(
        request,
        "invitation_shown_once",
        absolute(request, reverse("lti_register", args=(Invitation.issue(platform=found),))),
    )


def _register(request: HttpRequest, found: Platform) -> None:
    given = {name: typed(request, name) for name in _BY_HAND}
    registering.store(found, **given, deployments=typed(request, "deployments").split())


def _set_deployments(request: HttpRequest, found: Platform) -> None:
    rows = found.registrations.filter(pk=typed_number(request, "row"))
    rows.update(deployments=typed(request, "deployments").split(), refused_deployment="")


_ACTIONS: dict[str, Callable[[HttpRequest, Platform], object]] = {
    "save": _save,
    "make_token": _make_token,
    "revoke_token": lambda request, found: found.tokens.filter(pk=typed_number(request, "row")).delete(),
    "invite": _invite,
    "register": _register,
    "set_deployments": _set_deployments,
    "remove_registration": lambda request, found: found.registrations.filter(pk=typed_number(request, "row")).delete(),
}
