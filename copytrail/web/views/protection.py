"""The administrator's pages for data protection: retention periods, one person's data, and the log."""

from contextlib import ExitStack
from tempfile import TemporaryFile

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from copytrail.web import audit, personal_data, personal_export, retention
from copytrail.web.documents import download
from copytrail.web.limits import LONGEST_RETENTION
from copytrail.web.models import Course, Event, Platform, Policy, Work
from copytrail.web.templating import language, words
from copytrail.web.uploads import RefusalError
from copytrail.web.views.administration import PAGE_SIZE, administrators_only
from copytrail.web.views.common import ask_first, tell, typed, typed_number
from detection.messages import catalogue
from detection.report import overview
from index.records import folded_name

MOST_EXPORTED = 100_000
"""Lines of the log in one file, the latest."""
_COLUMNS = ("at", "who", "action", "door", "route", "work", "place", "about")


@administrators_only
def periods(request: HttpRequest) -> HttpResponse:
    query = typed(request, "q")
    courses = Course.objects.select_related("platform").annotate(size=Count("assignments__works")).order_by("-pk")
    found = [course for course in courses if folded_name(query) in folded_name(course.title)]
    page = Paginator(found, PAGE_SIZE).get_page(typed(request, "page"))
    return render(request, "periods.html", {"policy": Policy.current(), "page": page, "query": query})


@administrators_only
def set_period(request: HttpRequest) -> HttpResponse:
    """Of a `course`, or else of what `of` names. A GET says how much it would erase at once."""
    text, of, policy = typed(request, "days"), typed(request, "of"), Policy.current()
    if text and not (text.isdecimal() and len(text) < 6 and int(text) <= LONGEST_RETENTION):
        raise RefusalError("bad_period", limit=LONGEST_RETENTION)
    days = int(text) if text else None
    if of in ("work_days", "log_days"):
        row, field, name = policy, of, words()[of]
        lost = (
            retention.events_older_than(days)
            if of == "log_days"
            else retention.older_than(retention.following_policy(), days)
        )
    else:
        row = get_object_or_404(Course, pk=typed_number(request, "course"))
        field, name = "retention_days", row.title
        lost = retention.older_than(
            Work.objects.filter(assignment__course=row), policy.work_days if days is None else days
        )
    if request.method != "POST":
        effect = words()["period_effect"].format(name=name, days=text or "—", count=lost.count())
        return ask_first(request, "set_period", effect, reverse("periods"), days=text, of=of, course=row.pk)
    setattr(row, field, days)
    row.save(update_fields=None if row is policy else [field])
    audit.concerns(detail=f"{of if row is policy else f'course {row.pk}'} {text or '-'}")
    tell(request, "saved_briefly")
    return redirect("periods")


@administrators_only
def people(request: HttpRequest) -> HttpResponse:
    if query := typed(request, "q"):
        audit.concerns()
    realms = {one.realm: one.name for one in Platform.objects.all()}
    return render(request, "people.html", {"query": query, "holders": personal_data.search(query), "realms": realms})


@administrators_only
@require_POST
def export_person(request: HttpRequest) -> HttpResponse:
    holder = _holder(request)
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR))
        personal_export.write(holder, file, language())
        audit.record_exported([*holder.accounts, *holder.works])
        on_failure.pop_all()
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="person.zip")


@administrators_only
def erase_person(request: HttpRequest) -> HttpResponse:
    holder = _holder(request)
    if request.method != "POST":
        name = f"{'; '.join(holder.names)} · {words()['works']}: {holder.works.count()}"
        return ask_first(request, "erase_person", name, reverse("people"), person=holder.key)
    personal_data.erase(holder, request.user)
    tell(request, "person_erased")
    return redirect("people")


@administrators_only
def log(request: HttpRequest) -> HttpResponse:
    filters = {name: typed(request, name) for name in ("q", "person", "action")}
    page = Paginator(_events(request), PAGE_SIZE).get_page(typed(request, "page"))
    return render(request, "log.html", {"page": page, "lines": [*map(_line, page)], "filters": filters})


@administrators_only
def log_table(request: HttpRequest) -> HttpResponse:
    heads = {name: words()[f"log_{name}"] for name in _COLUMNS}
    text = overview.as_csv(heads, map(_line, _events(request)[:MOST_EXPORTED]))
    return download(text.encode("utf-8-sig", errors="replace"), "log.csv")


def _holder(request: HttpRequest) -> personal_data.Holder:
    if not (holder := personal_data.by_key(typed(request, "person"))):
        raise Http404
    return holder


def _events(request: HttpRequest) -> QuerySet:
    audit.concerns()
    events = Event.objects.select_related("account", "platform", "about").order_by("-pk")
    if query := typed(request, "q"):
        events = events.filter(Q(work__startswith=query) | Q(place__icontains=query))
    if action := typed(request, "action"):
        events = events.filter(action=action)
    return events.filter(_holder(request).in_log) if typed(request, "person") else events


def _line(event: Event) -> dict[str, str]:
    wording = catalogue("service", language())
    return {
        "at": f"{event.at:%Y-%m-%d %H:%M:%S}",
        "who": event.account.label if event.account else event.platform.name if event.platform else "",
        "action": wording[f"action_{event.action}"],
        "door": wording[f"door_{event.door}"],
        "route": event.route,
        "work": event.work,
        "place": event.place,
        "about": event.about.label if event.about else "",
    }
