"""Asking an examiner, once, whether two authors with a like name are one person."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from copytrail.web import persons, works
from copytrail.web.models import Answer, Assignment, Authorship, Examiner, Person, Question, Work
from detection.people import PERSON
from detection.urls import work_at


class Asked(NamedTuple):
    question: Question
    work: Work
    name: str
    """Of the work's author whom it is about."""
    other_work: Work | None
    """The source, if it is a work that the examiner may see."""


def open_in(assignment: Assignment, examiner: Examiner) -> list[Asked]:
    """One for each pair of authors about which nothing has been answered, with the largest share that hangs on it."""
    if assignment.is_blind:  # a question would give a name away, so it waits
        return []
    questions = Question.objects.filter(excerpt__report__work__assignment=assignment)
    people = persons.answered()
    pairs: dict[frozenset[str], Question] = {}
    for question in questions.select_related("person").order_by("-share", "pk"):
        if not people.answer_on(keys := (question.person.author_key, question.other)):
            pairs.setdefault(frozenset(keys), question)
    seen = Work.seen_by(examiner).select_related("assignment").in_bulk([work_at(one.url) for one in pairs.values()])
    found = (
        (one, Authorship.objects.filter(person=one.person, work__report__excerpts=one.excerpt_id).first())
        for one in pairs.values()
    )
    return [Asked(one, its.work, its.name, seen.get(work_at(one.url))) for one, its in found if its]


@transaction.atomic
def answer(assignment: Assignment, examiner: Examiner, number: int, is_same: bool) -> None:
    """A question that has been answered meanwhile is left as it is."""
    for question in (one.question for one in open_in(assignment, examiner) if one.question.pk == number):
        Answer.objects.create(person=question.person, other=question.other, is_same=is_same, by=examiner)
        people = persons.answered()
        settled = {
            key
            for key, person, other in Question.objects.values_list("excerpt__report", "person", "other")
            if people.answer_on((PERSON + person, other))
        }
        works.renew(Work.objects.filter(pk__in=settled))


def answers_in(assignment: Assignment) -> list[tuple[Answer, str, str]]:
    """The answers about its authors, each with the name of that author, and of the other if it is a person here."""
    known = Authorship.objects.filter(work__assignment__is_blind=False)
    here = known.filter(work__assignment=assignment).values_list("person", "name")
    names = {PERSON + person: name for person, name in here}
    answers = Answer.objects.filter(Q(person__in=here.values("person")) | Q(other__in=[*names])).exclude(by=None)
    found = []
    for one in answers.distinct().select_related("by", "person").order_by("-at"):
        ours, other = sorted((one.person.author_key, one.other), key=lambda key: key not in names)
        named = known.filter(person=other.removeprefix(PERSON)).values_list("name", flat=True)
        found.append((one, names[ours], named.first() or ""))
    return found


@transaction.atomic
def withdraw(assignment: Assignment, number: int) -> None:
    for one in (one for one, *_ in answers_in(assignment) if one.pk == number):
        both = Person.objects.filter(pk__in=(one.person_id, one.other.removeprefix(PERSON)))
        one.delete()
        works.renew(Work.objects.filter(authorships__person__in=both))
