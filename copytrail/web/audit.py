"""The log of who saw, changed or erased what.

Every granted request that may change something is logged, whatever its route. One that only reads is logged if its
view has said, by `concerns`, that it shows people's data.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db import DatabaseError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from copytrail.web.middleware import Handler
from copytrail.web.models import Assignment, Event, Examiner, Platform, Work, numbered

logger = logging.getLogger(__name__)

ONE_VISIT = timedelta(minutes=10)
"""A page that refreshes itself, or a review that is saved at every key, gets one line in this time."""


@dataclass
class _Visit:
    door: str = "command"
    request: HttpRequest | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    """What the view has said of it."""
    is_logged: bool = True


_visit: ContextVar[_Visit | None] = ContextVar("visit", default=None)


def concerns(subject: Work | Assignment | Examiner | None = None, *, detail: str = "") -> None:
    """Say that this request shows or changes people's data, and whose if it is one thing's."""
    if visit := _visit.get():
        visit.fields |= {"work": "", **_described(subject)} | ({"detail": detail} if detail else {})


def through_link(reader: Examiner | None) -> None:
    """Whoever has the link may be signed in as somebody else, or as nobody."""
    if visit := _visit.get():
        visit.door, visit.fields["account"] = "link", reader


def pass_over() -> None:
    """For a POST that neither shows nor changes anything."""
    if visit := _visit.get():
        visit.is_logged = False


@contextmanager
def acting_as(door: str, request: HttpRequest | None = None) -> Iterator[_Visit]:
    token = _visit.set(visit := _Visit(door, request))
    try:
        yield visit
    finally:
        _visit.reset(token)


def record_erased(subjects: Iterable[Work | Examiner]) -> None:
    """In the transaction that erases them, so that nothing goes without its line."""
    _record_each("erased", subjects)


def record_exported(subjects: Iterable[Work | Examiner]) -> None:
    _record_each("exported", subjects)
    pass_over()


def record_registration(platform: Platform) -> None:
    Event.objects.create(platform=platform, door="link", action="changed", route="lti_register")


def _record_each(action: str, subjects: Iterable[Work | Examiner]) -> None:
    origin = _origin(_visit.get() or _Visit())
    Event.objects.bulk_create(Event(action=action, **origin, **_described(one)) for one in subjects)


def logging_requests(get_response: Handler) -> Handler:
    def logged(request: HttpRequest) -> HttpResponse:
        with acting_as("api" if request.path.startswith("/api/") else "page", request) as visit:
            response = get_response(request)
        only_reads = request.method in ("GET", "HEAD", "OPTIONS")
        if visit.is_logged and response.status_code < 400 and (visit.fields or not only_reads):
            try:
                _record(visit, "saw" if only_reads else "changed")
            except DatabaseError as error:  # the request has been carried out, and its answer must say so
                logger.error("A request is missing from the log: %s", str(error).strip().partition("\n")[0])
        return response

    return logged


@receiver(user_logged_in)
def _record_sign_in(request: HttpRequest, user: Examiner, **_: object) -> None:
    Event.objects.create(account=user, door="page", action="signed_in", route=request.resolver_match.url_name)
    pass_over()


def _record(visit: _Visit, action: str) -> None:
    fields = _origin(visit) | visit.fields | {"action": action}
    fields["route"] = " ".join(filter(None, (fields["route"], fields.pop("detail", ""))))
    if not (fields["account"] or fields["platform"] or visit.fields) or fields["route"] == "language":
        return
    repeats = action == "saw" or fields["route"] == "review"
    if not (repeats and Event.objects.filter(at__gt=timezone.now() - ONE_VISIT, **fields).exists()):
        Event.objects.create(**fields)


def _origin(visit: _Visit) -> dict[str, Any]:
    request = visit.request
    actor = request and getattr(request, "auth" if visit.door == "api" else "user", None)
    return {
        "door": visit.door,
        "account": actor if isinstance(actor, Examiner) else None,
        "platform": actor if isinstance(actor, Platform) else None,
        "route": (request and request.resolver_match and request.resolver_match.url_name) or "",
    }


def _described(subject: Work | Assignment | Examiner | None) -> dict[str, Any]:
    if isinstance(subject, Work):
        return {"work": subject.pk, **_described(subject.assignment)}
    if isinstance(subject, Assignment):
        return {"place": numbered(subject.place, subject.pk)}
    return {"about": subject} if subject else {}
