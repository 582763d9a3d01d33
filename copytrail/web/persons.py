"""Which person each author of a work is, and what examiners have answered about those who may be one."""

import secrets
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

from django.db.models import Q, QuerySet

from copytrail.web.models import Answer, Assignment, Authorship, Examiner, Person, Work
from detection.people import BLACKBOARD, CANVAS, MOODLE, MOODLE_GROUP, Author, People, bare_name
from detection.provenance import GIVEN_ID
from index.records import folded_name


def answered() -> People:
    answers = Answer.objects.select_related("person")
    return People.of((answer.person.author_key, answer.other, answer.is_same) for answer in answers)


def find(author: Author, assignment: Assignment, but: Q | None = None) -> Person | None:
    """The person whom an id proves the author to be, or else the name, in authorships other than those of `but`."""
    for field, id_ in _stable_ids(author).items():
        if id_ and (person := Person.objects.filter(**{field: id_}).first()):
            return person
    spelling = _spelling(author.name)
    namesakes = _within_reach(author, assignment).filter(Q(spelling=spelling) | Q(platform_spelling=spelling))
    namesakes = list(namesakes.exclude(but or Q(pk=None)).select_related("person", "work").order_by("pk"))
    apart = {one.person_id for one in namesakes if _are_apart(author, one, assignment)}
    fitting = [one.person for one in namesakes if one.person_id not in apart and _is_called(one, author.name)]
    # A platform's name may be any of the namesakes'. Whoever types one has typed a number for the others.
    rivals = [one.person for one in namesakes] if _is_from_platform(author) else fitting
    firsts = answered().first_keys if len(set(rivals)) > 1 else {}
    is_unique = len({firsts.get(one.author_key, one.author_key) for one in rivals}) == 1
    return fitting[0] if fitting and is_unique else None


def of_account(account: Examiner) -> Person:
    """The person whom an account stands for. It is made when they first hand something in."""
    account = Examiner.objects.select_for_update().get(pk=account.pk)
    if not account.person:
        account.person = Person.objects.create()
        account.save(update_fields=["person"])
        namesakes = Examiner.objects.filter(realm=account.realm, name=account.name).exclude(name="")
        for other in namesakes.exclude(person=None).exclude(pk__in=account.with_same_number()):
            account.person.answers.create(other=other.person.author_key, is_same=False)
    given_id = GIVEN_ID + account.number if Examiner.proving([account.number]) else ""
    if account.number and account.person.given_id != given_id:
        account.person.given_id = given_id
        account.person.save()
    return account.person


def set_accounts(work: Work, pseudonyms: Mapping[Examiner, str]) -> None:
    """Make these accounts' people the authors of a submission. A pseudonym may be empty, and then one is made up.

    While the marking is blind, the pseudonym is the only name that the work has, in the database and in the index.
    """
    before = dict(work.authorships.values_list("person", "pseudonym"))
    numbered = {one.person_id: one.name for one in work.authorships.all() if one.name != bare_name(one.name)}
    work.authorships.all().delete()
    classmates = Authorship.objects.filter(work__assignment=work.assignment)
    for account, given in pseudonyms.items():
        person = of_account(account)
        pseudonym = given or before.get(person.pk) or f"№ {secrets.randbelow(9 * 10**6) + 10**6}"
        name = pseudonym if work.assignment.is_blind else account.name or (account.is_local and account.username)
        name = name or pseudonym
        if bare_name(numbered.get(person.pk, "")) == name:
            name = numbered[person.pk]
        taken = set(classmates.filter(spelling=_spelling(name)).exclude(person=person).values_list("name", flat=True))
        name = next(one for one in chain([name], (f"{bare_name(name)} ({n})" for n in count(2))) if one not in taken)
        work.authorships.create(person=person, name=name, spelling=_spelling(name), pseudonym=pseudonym)
    name_after_authors(work)
    forget_unnamed(before)


def name_after_authors(work: Work) -> None:
    work.author = "; ".join(work.authorships.order_by("pk").values_list("name", flat=True))


def set_authors(work: Work, authors: Sequence[Author]) -> None:
    """Those of a new work."""
    for author in authors:
        person, name = _noting_ids(find(author, work.assignment) or Person(), author), author.name
        namesakes = Authorship.objects.filter(work__assignment=work.assignment, name=name).exclude(person=person)
        if namesakes.exists() and (number := author.id(MOODLE, MOODLE_GROUP, CANVAS)):
            name = f"{name} ({number.partition(':')[2]})"
        work.authorships.create(
            person=person,
            name=name,
            spelling=_spelling(name),
            platform_spelling=_spelling(name) if _is_from_platform(author) else "",
            platform_number=author.id(MOODLE, MOODLE_GROUP),
        )
    name_after_authors(work)


def replace_authors(work: Work, authors: Sequence[Author]) -> None:
    before = list(work.authorships.values_list("person", flat=True))
    work.authorships.all().delete()
    set_authors(work, authors)
    forget_unnamed(before)


def correct(work: Work, authors: Sequence[Author]) -> None:
    """Give a work the authors that an examiner has typed.

    A name that is nobody else's is a new spelling of the person's, unless it shows that a typed name was the wrong
    student's, or a group has been given its members.
    """
    olds = list(work.authorships.select_related("person").order_by("pk"))
    work.authorships.all().delete()
    by_name = {one.name: one for one in olds}
    renamed = [one for one in olds if one.name not in {author.name for author in authors}]
    for author in authors:
        old = by_name.get(author.name) or (renamed.pop(0) if len(olds) == len(authors) and renamed else None)
        if old is None or (old.name != author.name and old.platform_number.startswith(MOODLE_GROUP)):
            set_authors(work, [author])
            continue
        known = author._replace(ids=(*author.ids, *filter(None, [old.platform_number])))
        is_as_before = (old.name, old.person.given_id) == (author.name, author.id(GIVEN_ID))
        found = old.person if is_as_before else find(known, work.assignment)
        if found and found != old.person and not author.ids and _has_work(found, work.assignment):
            found = Person()  # a slip or a namesake must not turn a copy into a draft, so the class's table asks
        is_respelt = bool(old.platform_spelling) or not old.person.authorships.exists()
        if found is None and is_respelt and old.person.given_id in ("", author.id(GIVEN_ID)):
            found = old.person
        old.pk, old.person = None, _noting_ids(found or Person(), author)
        old.name, old.spelling = author.name, _spelling(author.name)
        old.save()
    work.author = "; ".join(author.name for author in authors)
    forget_unnamed(one.person_id for one in olds)


def move_to_course(assignment: Assignment) -> None:
    """Ask again who the authors are, now that the assignment is in another course or in none."""
    here = Q(work__assignment=assignment)
    authorships = list(Authorship.objects.filter(here).select_related("person").order_by("pk"))
    namesakes = Counter(spelling for spelling, _ in {(one.spelling, one.person_id) for one in authorships})
    for old, one in {one.person: one for one in authorships}.items():
        if old.given_id or old.platform_id or hasattr(old, "account"):
            continue
        author = Author(one.name, tuple(filter(None, [one.platform_number])))
        found = find(author, assignment, here) if namesakes[one.spelling] == 1 else None
        is_elsewhere = old.authorships.exclude(here).exists()
        if (new := found or (Person.objects.create() if is_elsewhere else old)) != old:
            old.authorships.filter(here).update(person=new)
            if not is_elsewhere:
                old.answers.update(person=new)
                Answer.objects.filter(other=old.author_key).update(other=new.author_key)
                old.delete()


def forget_unnamed(keys: Iterable[str]) -> None:
    """Delete those of these people who no longer have a work, with all that was answered about them."""
    unnamed = Person.objects.filter(pk__in=set(keys), authorships=None)
    Answer.objects.filter(other__in=[person.author_key for person in unnamed]).delete()
    unnamed.delete()


def _within_reach(author: Author, assignment: Assignment) -> QuerySet:
    """The authorships in which the author's name would mean the same person.

    They are those of the course. Outside any course, a name that an examiner types is their word for it in all such
    assignments of theirs. A group's name holds for one assignment, since groups are formed anew.
    """
    reach = Q(work__assignment=assignment)
    if assignment.course_id and not author.id(MOODLE_GROUP):
        reach |= Q(work__assignment__course=assignment.course_id) & ~Q(platform_number__startswith=MOODLE_GROUP)
    elif not _is_from_platform(author):
        reach |= Q(work__assignment__course=None, work__assignment__owner=assignment.owner_id, platform_spelling="")
    return Authorship.objects.filter(reach)


def _are_apart(author: Author, other: Authorship, assignment: Assignment) -> bool:
    """Two different ids are two people, whatever their names."""
    pairs = [(id_, getattr(other.person, field)) for field, id_ in _stable_ids(author).items()]
    if other.work.assignment_id == assignment.pk:
        pairs.append((author.id(MOODLE, MOODLE_GROUP), other.platform_number))
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)


def _has_work(person: Person, assignment: Assignment) -> bool:
    return person.authorships.filter(work__assignment=assignment).exists()


def _is_called(authorship: Authorship, name: str) -> bool:
    return folded_name(name) in (folded_name(authorship.name), authorship.platform_spelling)


def _noting_ids(person: Person, author: Author) -> Person:
    for field, id_ in _stable_ids(author).items():
        setattr(person, field, getattr(person, field) or id_)
    person.save()
    return person


def _stable_ids(author: Author) -> dict[str, str]:
    return {"given_id": author.id(GIVEN_ID), "platform_id": author.id(CANVAS, BLACKBOARD)}


def _is_from_platform(author: Author) -> bool:
    return bool(author.id(MOODLE, MOODLE_GROUP, CANVAS, BLACKBOARD))


def _spelling(name: str) -> str:
    return folded_name(bare_name(name))
