import pytest

from detection.errors import UsageError
from detection.people import People, authors_of
from detection.provenance import provenance_of
from index.records import Provenance


def of(name, ids="", collection="", course=""):
    (author,) = authors_of(Provenance(name, ids, collection, course=course))
    return author


@pytest.mark.parametrize(
    ("one", "other", "identity"),
    [
        (of("Анна Попова"), of("анна  попова"), "same"),
        (of("Li Wei", "id:7001"), of("Ли Вэй", "id:7001"), "same"),
        (of("Li Wei", "id:7001"), of("Li Wei"), "same"),
        (of("Li Wei", "id:7001", "c"), of("Li Wei", "id:7002", "c"), "different"),
        (of("liwei", "canvas:1"), of("weili", "canvas:1"), "same"),
        (of("liwei", "canvas:1"), of("Wei Li"), "unconfirmed"),
        (of("lwei", "blackboard:lwei"), of("lwei"), "same"),
        (of("Li Wei", "moodle:1", "c"), of("Li Wei (1)", "moodle:1", "c"), "same"),
        (of("Li Wei", "moodle:1", "c"), of("Wang Fang", "moodle:1", "c"), "unconfirmed"),
        (of("Li Wei", "moodle:1"), of("Wang Fang", "moodle:1"), "different"),
        (of("Li Wei", "moodle:1", "c"), of("Li Wei", "moodle:2", "c"), "different"),
        (of("Li Wei", "moodle:1", "c"), of("Li Wei", "moodle:1", "d"), "unconfirmed"),
        (of("Li Wei", "moodle:1", "c", "x"), of("Li Wei", "moodle:2", "d", "x"), "same"),
        (of("Li Wei", "moodle:1", "c", "x"), of("Li Wei", "moodle:1", "c", "y"), "unconfirmed"),
        (of("Group A", "moodle-group:1", "c", "x"), of("Group A", "moodle-group:2", "d", "x"), "unconfirmed"),
        (of("Li Wei", "person:a", "c", "x"), of("Li Wei", "person:b", "d", "x"), "unconfirmed"),
        (of("Li Wei", "person:a"), of("Li Wei"), "unconfirmed"),
        (of("Li Wei"), of("Wei, Li"), "unconfirmed"),
        (of("Попова Анна Ивановна"), of("А. И. Попова"), "unconfirmed"),
        (of("Попова Анна Ивановна"), of("Анна Попова"), "unconfirmed"),
        (of("Li Wei (1)"), of("Li Wei"), "unconfirmed"),
        (of("Li Wei (1)"), of("Li Wei (2)"), "different"),
        (of("Попова Анна"), of("Попова Мария"), "different"),
        (of("Student A"), of("Student B"), "different"),
        (of("Author 1"), of("Author 12"), "different"),
        (of("李伟"), of("李娜"), "different"),
    ],
)
def test_who_is_who(one, other, identity):
    assert People().identity(one, other) == People().identity(other, one) == identity


def test_answers_join_people_through_others_but_never_two_ids():
    a, b, c, d = (of("Li Wei", f"person:{key}") for key in "abcd")
    people = People.of([(a.key, b.key, True), (b.key, c.key, True), (c.key, d.key, False)])
    assert (people.identity(a, c), people.identity(a, d)) == ("same", "different")
    assert people.identity(of("Li Wei", "person:a id:1"), of("Li Wei", "person:b id:2")) == "different"


def test_a_work_with_one_author_in_common_is_not_a_version():
    joint, other = provenance_of("A Bell; C Dunn", "c"), provenance_of("C Dunn；E Ford", "c")
    assert (People().share_an_author(joint, other), People().are_one_work(joint, other)) == (True, False)
    assert People().are_one_work(joint, provenance_of("c dunn; a bell;", "C"))
    with pytest.raises(UsageError, match="an id for each author"):
        provenance_of("A Bell; C Dunn", author_id="1")


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("14.05.2026 9:05", "2026-05-14 09:05"),
        ("2026-05-14T01:05:09+03:00", "2026-05-13 22:05:09"),
        ("2026-05-14 9:05 PM", "2026-05-14"),
        ("2026", "2026"),
    ],
)
def test_a_time_is_kept_in_utc_if_it_can_be_read(typed, moment):
    assert provenance_of(day=typed).moment == moment
