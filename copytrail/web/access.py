"""Who may reach a view at all. A view that says nothing is for examiners, so a new one is closed to students.

Within a view, `Assignment.seen_by` and `Work.handed_in_by` say which rows the account may see.
"""

from collections.abc import Callable
from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.deprecation import MiddlewareMixin

Audience = Literal["examiners", "teachers", "everybody"]
"""Each takes in the one before. Teachers are those whom a platform vouches for, and everybody is still signed in."""


def open_to(audience: Audience, patterns: list[URLPattern]) -> list[URLPattern]:
    """The mark is on the route, since one view may serve two routes for different people."""
    for pattern in patterns:
        pattern.callback = _marked(pattern.callback, audience)
    return patterns


def _marked(view: Callable[..., HttpResponse], audience: Audience) -> Callable[..., HttpResponse]:
    def marked(*arguments: Any, **named: Any) -> HttpResponse:
        return view(*arguments, **named)

    vars(marked).update(vars(view), audience=audience)
    return marked


class Gate(MiddlewareMixin):
    """It comes after Django's own, which has sent away whoever is not signed in."""

    def process_view(self, request: HttpRequest, view: Any, *_: object) -> HttpResponse | None:
        audience, user = getattr(view, "audience", "examiners"), request.user
        if not getattr(view, "login_required", True) or audience == "everybody":
            return None
        if user.is_teaching if audience == "teachers" else user.is_examiner:
            return None
        if request.resolver_match.url_name == "assignments":  # the front page
            return redirect("my_assignments")
        raise PermissionDenied
