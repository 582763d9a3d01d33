"""An assignment's rules for handing in, as a form sends them and as an LTI link carries them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils import timezone

from copytrail.web.limits import MAX_DRAFTS
from copytrail.web.uploads import RefusalError

SWITCHES = ("accepts_late", "shows_report", "is_blind")
NAMES = ("due", "drafts", *SWITCHES)


def from_form(given: Mapping[str, str]) -> dict[str, Any]:
    """Fields of an `Assignment`. `due` is by the browser's clock, which is `minutes_east` of UTC."""
    drafts = given.get("drafts") or "0"
    if not (drafts.isdecimal() and len(drafts) < 4 and int(drafts) <= MAX_DRAFTS):
        raise RefusalError("bad_drafts", limit=MAX_DRAFTS)
    due = None
    if given.get("due"):
        try:
            due = datetime.fromisoformat(given["due"])
            due = (
                due if due.tzinfo else due.replace(tzinfo=UTC) - timedelta(minutes=int(given.get("minutes_east") or 0))
            )
            due = due.astimezone(UTC)
        except (ValueError, OverflowError):
            raise RefusalError("bad_due") from None
    return {"due": due, "drafts": int(drafts)} | {name: given.get(name, "0") not in ("", "0") for name in SWITCHES}


def for_link(rules: Mapping[str, Any]) -> dict[str, str]:
    texts = {name: str(int(rules[name])) for name in ("drafts", *SWITCHES)}
    return texts | ({"due": f"{rules['due']:%Y-%m-%dT%H:%M}"} if rules["due"] else {})


def from_link(given: Mapping[str, str]) -> dict[str, Any]:
    """Only those that it has. A due date that has passed is last year's, in a course that was copied."""
    rules = {}
    for name in filter(given.get, NAMES):
        with suppress(RefusalError):  # a teacher can edit them in the platform, and a slip must not lock the class out
            rules[name] = from_form({name: given[name]})[name]
    return {name: value for name, value in rules.items() if name != "due" or value > timezone.now()}
