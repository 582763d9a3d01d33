"""What the pages' templates can use. Their wording is in detection/wordings/service/, beside the report's."""

from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from jinja2 import Environment, StrictUndefined

from copytrail.web import limits
from detection.messages import catalogue
from detection.provenance import to_the_minute
from detection.readers.limits import MEGABYTE
from detection.report.layout import showable
from detection.report.percent import percent
from detection.report.wording import shown_time
from detection.text.characters import shortened


def language() -> str:
    """The request's, by copytrail's code for it."""
    return get_language().partition("-")[0]


def words() -> dict[str, str]:
    return catalogue("report", language()) | catalogue("service", language())


def environment(**options: Any) -> Environment:
    options["undefined"] = StrictUndefined
    made = Environment(**options, trim_blocks=True, lstrip_blocks=True)
    made.globals.update(
        static=static,
        url=lambda name, *arguments: reverse(name, args=arguments),
        languages=settings.LANGUAGES,
        most_drafts=limits.MAX_DRAFTS,
        most_files=limits.MAX_UPLOADED_FILES,
        most_megabytes=limits.MAX_REQUEST_BYTES // MEGABYTE,
    )
    made.filters.update(
        showable=showable,
        short=lambda text, length: showable(shortened(text, length)),
        moment=shown_time,
        to_the_second=lambda moment: f"{moment:%Y-%m-%d %H:%M:%S} UTC",
        to_the_minute=to_the_minute,
        said=lambda wordings: showable(wordings.get(language(), wordings["en"])),
    )
    return made


def context(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    return {
        "words": (wording := words()),
        "language": get_language(),
        "percent": partial(percent, decimal_mark=wording["decimal_mark"]),
        "user": user if user and user.is_authenticated else None,
        "is_teaching": bool(user and user.is_authenticated and user.is_teaching),
        "messages": get_messages(request),
    }
