"""Authors, courses, collections and dates, read as people write them. `people` says who is who."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime

from detection.errors import UsageError
from index.records import Provenance, folded_name, parted_names

LONGEST_NAME = 300
SELF_DECLARED = "page:"
"""The `author_id` of a name that a page gives itself. It is shown, but anybody can type one, so it excuses nothing."""
GIVEN_ID = "id:"
"""How an id begins that a user gave, such as a university's number for a student."""

_TIME = r"(?:[ T](?P<time>\d\d?:\d\d.*))?"
_DATES = (
    re.compile(r"(?P<year>\d{4})(?:[-/.年](?P<month>\d\d?)(?:[-/.月](?P<day>\d\d?)日?|月)?)?" + _TIME),
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})" + _TIME),
)
_DATE_LANGUAGES = ["en", "ru", "be", "uk", "de", "zh"]


def provenance_of(
    author: object = None,
    collection: object = None,
    day: object = None,
    course: object = None,
    author_id: object = None,
) -> Provenance:
    """What a user typed, checked and tidied. Several authors, and their ids, are parted by semicolons."""
    authors, ids, *places = (_on_one_line(text) for text in (author, author_id, collection, course))
    numbers = [number.strip() for number in re.split("[;；]", ids)] if ids else []
    names = parted_names(authors) or [*filter(None, numbers)]
    if max(map(len, (*names, *numbers, *places))) > LONGEST_NAME:
        raise UsageError(f"an author's, a course's or a collection's name may have at most {LONGEST_NAME} characters")
    if numbers and len(numbers) != len(names):
        raise UsageError("give an id for each author, in the same order and separated by semicolons")
    when, time = _date_and_time(str(day).strip()) if day else ("", "")
    ids = "; ".join(number and GIVEN_ID + folded_name(number).replace(" ", "") for number in numbers)
    return Provenance("; ".join(names), ids, places[0], when, course=places[1], time=time)


def joined_authors(names: Iterable[str]) -> str:
    """The names in a page's or a catalogue's metadata, as one. Some give a profile's address in place of a name."""
    tidy = (_on_one_line(name) for name in names if "://" not in name)
    return "; ".join(dict.fromkeys(filter(None, tidy)))[:LONGEST_NAME]


def first_date(texts: Iterable[str]) -> str:
    """The first of them that is a date, as YYYY-MM-DD or as much of that as it gives."""
    for text in texts:
        if (found := _iso_date(text.strip())) and found[0] >= "1000":  # programs write the year 1 for "unknown"
            return found[0]
    return ""


def filled(given: Provenance, known: Provenance) -> Provenance:
    """What is given, and in its gaps what is known otherwise. A name that is given again keeps its given id."""
    keeps_id = not given.author_id and given.author == known.author and known.author_id.startswith(GIVEN_ID)
    named, dated = given if given.author and not keeps_id else known, given if given.date else known
    return replace(
        named,
        collection=given.collection or known.collection,
        course=given.course or known.course,
        date=dated.date,
        time=dated.time,
        work=named.work if named.author else given.work or known.work,
    )


def is_later(moment: str, other: str) -> bool:
    """Whether the two moments show it. A year alone is not later than a day in that year, nor is anything unknown."""
    known = min(len(moment), len(other))
    return moment[:known] > other[:known]


def to_the_minute(moment: str) -> str:
    return moment[: len("YYYY-MM-DD HH:MM")]


def _on_one_line(text: object) -> str:
    return " ".join(re.sub(r"[\x00-\x1f]", " ", str(text or "")).encode(errors="replace").decode().split())


def _date_and_time(text: str) -> tuple[str, str]:
    """A time with a zone is given in UTC. One that cannot be read is left out, since the day is still right."""
    day, time = _iso_date(text) or _spelled_date(text)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(f"{day} {'0' * (time[1:2] == ':')}{time}")
        if time:
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
            return moment.date().isoformat(), moment.time().isoformat("seconds" if moment.second else "minutes")
    return day, ""


def _iso_date(text: str) -> tuple[str, str] | None:
    """The date, and the time as it was written."""
    if found := next(filter(None, (form.fullmatch(text) for form in _DATES)), None):
        parts = [int(part) for part in found.group("year", "month", "day") if part]
        with suppress(ValueError):
            return "-".join(date(*(*parts, 1, 1)[:3]).isoformat().split("-")[: len(parts)]), found["time"] or ""
    return None


def _spelled_date(text: str) -> tuple[str, str]:
    """A whole date in another spelling, such as 14/06/2025 or 14 Jun 2025, if it can be read in only one way."""
    import dateparser  # slow to load, and seldom needed

    strict = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    year_is_last = re.match(r"\D*\d\d?\D.*\d{4}", text)  # with 6/14/25, any of the three might be the year
    readings = {
        dateparser.parse(text[:LONGEST_NAME], languages=_DATE_LANGUAGES, settings=strict | {"DATE_ORDER": order})
        for order in (("DMY", "MDY") if year_is_last else ())
    }
    moments = [moment for moment in readings if moment]
    if len(moments) != 1:
        fault = "does not show which number is the month" if moments else "is not a date"
        raise UsageError(f"{text[:40]!r} {fault}: write YYYY-MM-DD, or the year alone")
    return moments[0].date().isoformat(), moments[0].timetz().isoformat() if ":" in text else ""
