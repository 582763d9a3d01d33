"""Comparing authors, collections and dates, and reading them as people write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from detection.errors import UsageError
from index.records import Provenance, folded_name

LONGEST_NAME = 300
PER_ASSIGNMENT = "moodle:"
"""Moodle numbers its participants afresh for each assignment."""
SELF_DECLARED = "page:"
"""The `author_id` of a name that a page gives itself. It is shown, but anybody can type one, so it excuses nothing."""

_NUMBER = re.compile(r" \(\d+\)$")
_DATES = (
    re.compile(r"(?P<year>\d{4})(?:[-/.年](?P<month>\d\d?)(?:[-/.月](?P<day>\d\d?)日?|月)?)?(?:[ T]\d\d?:\d\d.*)?"),
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})(?: \d\d?:\d\d.*)?"),
)


def provenance_of(author: object = None, collection: object = None, day: object = None) -> Provenance:
    """What a user typed, checked and tidied."""
    names = [" ".join(str(name or "").encode(errors="replace").decode().split()) for name in (author, collection)]
    if max(map(len, names)) > LONGEST_NAME:
        raise UsageError(f"an author's or a collection's name may have {LONGEST_NAME} characters")
    return Provenance(author=names[0], collection=names[1], date=_iso_date(str(day).strip()) if day else "")


def joined_authors(names: Iterable[str]) -> str:
    """The names in a page's or a catalogue's metadata, as one. Some give a profile's address in place of a name."""
    tidy = (" ".join(name.encode(errors="replace").decode().split()) for name in names if "://" not in name)
    return "; ".join(dict.fromkeys(filter(None, tidy)))[:LONGEST_NAME]


def first_date(texts: Iterable[str]) -> str:
    """The first of them that is a date, as YYYY-MM-DD or as much of that as it gives."""
    for text in texts:
        with suppress(UsageError):
            if (day := _iso_date(text.strip())) >= "1000":  # programs write the year 1 for "unknown"
                return day
    return ""


def vouched_author(provenance: Provenance) -> str:
    return "" if provenance.author_id == SELF_DECLARED else provenance.author


def filled(given: Provenance, known: Provenance) -> Provenance:
    """What is given, and in its gaps what is known otherwise."""
    named = given if given.author and (given.author_id or given.author != known.author) else known
    return replace(named, collection=given.collection or known.collection, date=given.date or known.date)


def with_number(provenance: Provenance) -> Provenance:
    """A platform's user under a name that tells them from a namesake."""
    return replace(provenance, author=f"{bare_name(provenance.author)} ({provenance.author_id.partition(':')[2]})")


def bare_name(author: str) -> str:
    return _NUMBER.sub("", author)


def are_namesakes(one: Provenance, other: Provenance) -> bool:
    return folded_name(bare_name(one.author)) == folded_name(bare_name(other.author)) != ""


def same_author(one: Provenance, other: Provenance) -> bool | None:
    """None if either author is unknown."""
    if not (vouched_author(one) and vouched_author(other)):
        return None
    if one.author_id and one.author_id.partition(":")[0] == other.author_id.partition(":")[0]:
        if one.author_id == other.author_id:
            return are_namesakes(one, other)
        if not one.author_id.startswith(PER_ASSIGNMENT) or (one.collection and same_collection(one, other)):
            return False
    return folded_name(one.author) == folded_name(other.author)


def same_collection(one: Provenance, other: Provenance) -> bool:
    return folded_name(one.collection) == folded_name(other.collection)


def same_assignment(one: Provenance, other: Provenance) -> bool:
    """Whether two texts of one author are versions of one work."""
    numbers = {each.author_id for each in (one, other) if each.author_id.startswith(PER_ASSIGNMENT)}
    return same_collection(one, other) and len(numbers) < 2


def may_be_one_work(one: Provenance, other: Provenance) -> bool:
    """Whether nothing that is known of the two sets them apart."""
    collections_differ = one.collection and other.collection and not same_collection(one, other)
    return same_author(one, other) is not False and not collections_differ


def is_later(one: Provenance, other: Provenance) -> bool:
    """Whether the dates show it. A year alone is not later than a day in that year."""
    known = min(len(one.date), len(other.date))
    return one.date[:known] > other.date[:known]


def _iso_date(text: str) -> str:
    if found := next(filter(None, (form.fullmatch(text) for form in _DATES)), None):
        parts = [int(part) for part in found.group("year", "month", "day") if part]
        try:
            return "-".join(date(*(*parts, 1, 1)[:3]).isoformat().split("-")[: len(parts)])
        except ValueError:
            pass
    raise UsageError(f"{text[:40]!r} is not a date: write YYYY-MM-DD, or the year alone")
