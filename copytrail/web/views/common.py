"""What several pages do alike."""

from pathlib import PurePath

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from copytrail.web.limits import MAX_AUTHORS, MAX_MIN_WORDS
from copytrail.web.templating import words
from copytrail.web.uploads import RefusalError
from detection.errors import UsageError
from detection.provenance import provenance_of
from index.records import Provenance


def absolute(request: HttpRequest, path: str) -> str:
    return settings.SITE.public_url + path if settings.SITE.public_url else request.build_absolute_uri(path)


def tell(request: HttpRequest, key: str, **arguments: object) -> None:
    """A line at the top of the next page."""
    messages.info(request, words()[key].format(**arguments))


def show_once(request: HttpRequest, key: str, secret: str, **arguments: object) -> None:
    """A token or a link on the next page, so that loading that page again makes no second one."""
    messages.info(request, f"{words()[key].format(**arguments)}\n{secret}", extra_tags="secret")


def ask_first(request: HttpRequest, what: str, name: str, back: str, **fields: object) -> HttpResponse:
    """The page that asks before something that cannot be undone. `what` is a key of the wording."""
    return render(request, "confirm.html", {"what": what, "name": name, "back": back, "fields": fields})


def stored_file(path: str, name: str) -> HttpResponse:
    """A student's file, which no browser is to open as a page."""
    opened = (settings.SITE.files / path).open("rb")
    return FileResponse(
        opened, as_attachment=True, filename=PurePath(name).name, content_type="application/octet-stream"
    )


def typed(request: HttpRequest, name: str) -> str:
    """A field on one line. No database takes a NUL."""
    return " ".join((request.POST if request.method == "POST" else request.GET).get(name, "").replace("\0", "").split())


def typed_provenance(request: HttpRequest) -> Provenance:
    try:
        given = provenance_of(
            *(typed(request, name) for name in ("author", "collection", "date", "course", "author_id"))
        )
    except UsageError as error:
        raise RefusalError("bad_field", cause=str(error)) from None
    if given.author.count(";") >= MAX_AUTHORS:
        raise RefusalError("too_many_authors", limit=MAX_AUTHORS)
    return given


def typed_min_words(request: HttpRequest) -> int | None:
    if (text := typed(request, "min_words")) and not (
        text.isdecimal() and len(text) < 5 and int(text) <= MAX_MIN_WORDS
    ):
        raise RefusalError("bad_min_words", limit=MAX_MIN_WORDS)
    return int(text) if text else None


def typed_number(request: HttpRequest, name: str) -> int:
    """0, which no row has, for anything else."""
    return int(text) if (text := typed(request, name)).isdecimal() and len(text) < 10 else 0
