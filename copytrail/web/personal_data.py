"""All that is held on one person: finding it, and erasing it. `personal_export` writes it out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from django.db import transaction
from django.db.models import Q, QuerySet

from copytrail.web import accounts, audit, erasure, persons, reports, works
from copytrail.web.history import UNKNOWN
from copytrail.web.models import Assignment, Authorship, Examiner, LapsedDecision, Link, Person, Report, Work
from copytrail.web.models.accounts import NOT_LOCAL
from copytrail.web.uploads import RefusalError
from detection.people import PERSON
from detection.provenance import GIVEN_ID
from index.records import folded_name

MOST_FOUND = 50


@dataclass(frozen=True)
class Holder:
    """One human being's records. A student number or an examiner's answer joins them, and a name never does."""

    accounts: frozenset[Examiner]
    people: frozenset[Person]

    @classmethod
    def of(cls, start: Examiner | Person) -> Self:
        found = (
            cls(frozenset([start]), frozenset())
            if isinstance(start, Examiner)
            else cls(frozenset(), frozenset([start]))
        )
        firsts = persons.answered().first_keys
        while True:
            numbers = Examiner.proving(found.numbers)
            groups = {firsts.get(one.author_key) for one in found.people}
            same = [key.removeprefix(PERSON) for key, first in firsts.items() if first in groups]
            is_theirs = Q(account__in=found.accounts) | Q(given_id__in=[GIVEN_ID + one for one in numbers])
            more = cls(
                found.accounts.union(Examiner.objects.filter(Q(number__in=numbers) | Q(person__in=found.people))),
                found.people.union(Person.objects.filter(is_theirs | Q(pk__in=same))),
            )
            if more == found:
                return found
            found = more

    @property
    def key(self) -> str:
        """What `by_key` finds it by."""
        return str(min(one.pk for one in self.accounts)) if self.accounts else min(one.pk for one in self.people)

    @property
    def names(self) -> list[str]:
        """Never a pseudonym, which this would uncover."""
        written = Authorship.objects.filter(person__in=self.people, work__submission="").values_list("name", flat=True)
        return sorted({*(one.label for one in self.accounts), *written})

    @property
    def numbers(self) -> list[str]:
        given = {one.given_id.removeprefix(GIVEN_ID) for one in self.people}
        return sorted({*given, *(one.number for one in self.accounts)} - {""})

    @property
    def works(self) -> QuerySet:
        theirs = Authorship.objects.filter(person__in=self.people).values("work")
        return Work.objects.filter(pk__in=theirs).select_related("assignment__course").order_by("created")

    @property
    def in_log(self) -> Q:
        """The lines on what they did, and on what was done to their works and accounts."""
        return Q(work__in=self.works.values("pk")) | Q(account__in=self.accounts) | Q(about__in=self.accounts)


def by_key(key: str) -> Holder | None:
    is_account = key.isdecimal() and len(key) < 10
    start = _people_accounts().filter(pk=key).first() if is_account else Person.objects.filter(pk=key).first()
    return Holder.of(start) if start else None


def search(query: str) -> list[Holder]:
    """By every word of a name or a user name, by a student number, or by the whole of a realm's id for a user."""
    if not (words := folded_name(query).split()):
        return []

    def fits(*texts: str) -> bool:
        return all(word in folded_name(" ".join(texts)) for word in words)

    rows = _people_accounts().values_list("pk", "name", "username", "number")
    numbers = [pk for pk, name, username, number in rows if fits(name, username.partition(NOT_LOCAL)[0], number)]
    numbers += _people_accounts().filter(subject=query).values_list("pk", flat=True)  # a platform may give no names
    written = Authorship.objects.filter(work__submission="").values_list("person", "name", "person__given_id")
    keys = list(dict.fromkeys(key for key, *texts in written if fits(*texts)))
    starts = [*Examiner.objects.filter(pk__in=numbers[:MOST_FOUND]), *Person.objects.filter(pk__in=keys[:MOST_FOUND])]
    return list(dict.fromkeys(map(Holder.of, starts)))[:MOST_FOUND]


def _people_accounts() -> QuerySet:
    """Without the courses' keepers and the accounts that were erased."""
    return Examiner.objects.exclude(username__startswith=NOT_LOCAL, realm="")


@transaction.atomic
def erase(holder: Holder, administrator: Examiner) -> None:
    if administrator in holder.accounts:
        raise RefusalError("erasing_oneself", 409)
    if Assignment.objects.filter(owner__in=holder.accounts).exists():
        raise RefusalError("owns_assignments", 409)
    erase_authorships(Authorship.objects.filter(person__in=holder.people))
    for account in holder.accounts:
        erase_account(account)


def erase_authorships(authorships: QuerySet) -> None:
    """Erase their works. One that has other authors too stays theirs, and loses only this name."""
    leaving = list(authorships.values_list("pk", flat=True))
    for work in Work.objects.filter(pk__in=authorships.values("work")).select_related("assignment__owner"):
        if not work.authorships.exclude(pk__in=leaving).exists():
            erasure.delete_works(work.assignment.owner, [work])
            continue
        work = works.locked(work)
        people = list(work.authorships.values_list("person", flat=True))
        work.authorships.filter(pk__in=leaving).delete()
        persons.name_after_authors(work)
        reports.discard(work)
        work.save()
        if not work.submission:
            work.versions.update(origin=UNKNOWN)  # it may be the authors' names
        works.relabel(work, work.assignment.owner)
        erasure.finish_erasing([file.url for file in work.files.all()])  # other reports name its authors
        persons.forget_unnamed(people)


def unused(candidates: QuerySet) -> QuerySet:
    """Those of these accounts to which nothing belongs. A disabled one is not among them, or its user could come back.

    Somebody whom the groups no longer make an examiner may still own assignments, and return to them.
    """
    bare = candidates.filter(is_examiner=False, has_reviewed=False, is_active=True, person=None).exclude(realm="")
    return bare.exclude(pk__in=Assignment.objects.values("owner"))


def erase_if_unused(account: Examiner) -> None:
    """For one that only its works were the reason for."""
    for found in unused(Examiner.objects.filter(pk=account.pk, enrolments=None)):
        erase_account(found)


@transaction.atomic
def erase_account(account: Examiner) -> None:
    """An empty row stays, so that the log still shows that one and the same somebody did these things."""
    if account.has_reviewed:
        _unsign_decisions(account.label, f"#{account.pk}")
    accounts.set_active(account, False)
    for rows in (account.enrolments, account.tickets, Link.objects.filter(by=account).exclude(expires=None)):
        rows.all().delete()
    Assignment.colleagues.through.objects.filter(examiner=account).delete()
    Examiner.without_password(pk=account.pk, is_active=False).save()
    audit.record_erased([account])
    erasure.finish_erasing([])


def _unsign_decisions(name: str, instead: str) -> None:
    """The decisions stay, since they are about students."""
    for key, review in Report.objects.values_list("work", "review"):
        if signed := [one for one in decisions_of(review) if one.get("by") == name]:
            for decision in signed:
                decision["by"] = instead
            Report.objects.filter(work=key).update(review=review)
    for row in LapsedDecision.objects.filter(decision__values__by=name):
        row.decision["values"]["by"] = instead
        row.save()


def decisions_of(review: dict[str, Any]) -> Iterator[dict[str, Any]]:
    return (one for decisions in review.values() for one in decisions.values())
