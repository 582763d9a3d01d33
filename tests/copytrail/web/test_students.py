"""Who a student is, and who had a text first."""

import re

import pytest

from tests.support.service import OWN, PEERS, borrowed, moodle_archive, parts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]


def handed_in(examiner, title, name, content, course="", number=100):
    """A new assignment with one work from Moodle, and that work's borrowed and own shares."""
    assignment = examiner.assignment(title, course=course)
    examiner.upload(assignment, {"class.zip": moodle_archive({name: ("a.txt", content)}, number)})
    return assignment, shares(examiner, assignment)


def shares(examiner, assignment):
    ((cells, _),) = examiner.table(assignment).values()
    return float(cells[2].strip("≥%")), float(cells[OWN].strip("%"))


def submitted(program, content, **fields):
    found = program.ended(program.submit(content, **fields).json()["id"])["shares"]
    return found["borrowed"], found["own"]


@pytest.mark.parametrize("course", ["", "Groups"])
def test_a_groups_name_is_not_a_person(examiner, course):
    handed_in(examiner, "2025", "Group A", parts(f"s1 {course}"), course)
    assert handed_in(examiner, "2026", "Group A", parts(f"s1 {course}"), course)[1] == (100, 0)


def test_a_name_proves_who_it_is_within_a_course_and_elsewhere_one_answer_settles_it(examiner):
    handed_in(examiner, "Essay 1", "Mira Holt", parts("s2"), "Optics 2026")
    assert handed_in(examiner, "Essay 2", "Mira Holt", parts("s2"), "optics 2026", 200)[1] == (0, 100)

    later, found = handed_in(examiner, "Essay 1", "Holt Mira", parts("s2"), "Optics 2027", 300)
    assert found == (100, 0)
    assert "Possibly the same person" in examiner.get(f"{examiner.table(later)['Holt Mira'][1]}report").text
    assert len(examiner.settled(later).find_class("question")) == 1, "asked once, though two works hold the text"
    examiner.press(later, "The same person")
    assert (shares(examiner, later), examiner.settled(later).find_class("question")) == ((0, 100), [])
    examiner.press(later, "Undo")
    assert shares(examiner, later) == (100, 0)
    examiner.press(later, "Two people")
    assert (shares(examiner, later), examiner.settled(later).find_class("question")) == ((100, 0), [])


def test_an_answer_holds_for_the_students_later_works(examiner):
    handed_in(examiner, "Old", "Nils Berg", parts("s3", "s4"), "Acoustics 2026")
    first, _ = handed_in(examiner, "One", "Nils Berg", parts("s3"), "Acoustics 2027")
    examiner.press(first, "The same person")
    assert handed_in(examiner, "Two", "Nils Berg", parts("s4"), "Acoustics 2027", 200)[1] == (0, 100)


def test_assignments_that_are_put_into_one_course_afterwards_know_their_students(examiner):
    first, _ = handed_in(examiner, "One", "Olga Lind", parts("s5"))
    second, found = handed_in(examiner, "Two", "Olga Lind", parts("s5"), number=200)
    assert found == (100, 0)
    for assignment in (first, second):
        examiner.post(f"{assignment}settings", title="Either", course="Heat 2027")
    examiner.post(f"{second}check")
    assert shares(examiner, second) == (0, 100)


@pytest.mark.parametrize("collection", ["", "Thesis"])
def test_another_examiners_student_of_the_same_name_is_not_the_same_person(examiner, stranger, collection):
    work = {"content": parts(f"s6 {collection}"), "author": f"Paul Webb {collection}", "collection": collection}
    submitted(examiner.program(), **work)
    assert submitted(stranger.program(), **work) == (1, 0)


def test_an_id_proves_who_it_is_anywhere_and_two_ids_are_two_people(examiner, stranger):
    ours, theirs = examiner.program(), stranger.program()
    submitted(ours, parts("s7", "s8"), author="Rita Moss; Sam Cole", author_id="70001; 70002", collection="Joint")
    assert submitted(theirs, parts("s7"), author="Рита Мосс", author_id="70001", collection="Other") == (0, 1)
    assert submitted(ours, parts("s8"), author="Sam Cole", author_id="70003", collection="Joint") == (1, 0)
    assert ours.submit("a", author="A; B", author_id="1").json()["code"] == "bad_field"


def test_what_was_copied_from_an_undated_book_never_becomes_own(service, examiner):
    service.admin.post("/admin/library", {"book.txt": parts("s9")})
    service.admin.settled("/admin/library")
    for number in (100, 200):
        assert handed_in(examiner, "Essay", "Tom Reed", parts("s9"), "Books", number)[1] == (100, 0)


def test_a_text_keeps_the_date_of_its_first_version_and_the_table_shows_who_was_first(examiner):
    assignment, program = examiner.assignment("Dates"), examiner.program()
    examiner.upload(assignment, {"a.txt": parts("s10", "s11", "s12")}, author="Her", date="2026-05-01 10:22")
    examiner.upload(assignment, {"a.txt": parts("s13")}, author="Him", date="2026-04-01 09:00")
    examiner.upload(assignment, {"a.txt": parts("s10", "s11", "s12")}, author="Him", date="2026-05-01 10:23")
    rows = examiner.upload(assignment, {"a.txt": parts("s10", "s11", "s12", "s14")}, author="Her")
    assert rows["Her"][0][PEERS].endswith("had it later, since 2026-05-01 10:23")
    (him,) = [
        one
        for one in program.get(f"/api/v1/checks/{rows['Her'][1].split('/')[2]}/report").json()["sources"]
        if one["share"]
    ]
    assert (him["author"], him["is_later"]) == ("Him", True)

    examiner.post(f"{rows['Him'][1]}check")
    assert re.fullmatch(r"Her 100.0% had it first, since 2026-05-01 10:22", examiner.table(assignment)["Him"][0][PEERS])


def test_a_program_reaches_ones_own_assignment_and_an_ambiguous_title_is_refused(service):
    mine, colleague = service.examiner("owner"), service.examiner("sharer")
    own, shared = mine.assignment("Report"), colleague.assignment("Report")
    number = re.search(r'value="(\d+)"> owner', colleague.get(f"{shared}settings").text)[1]
    colleague.post(f"{shared}settings", title="Report", colleagues=number)
    program = mine.program()
    program.submit(parts("s15"), collection="Report")
    assert (list(mine.table(own)), colleague.table(shared)) == (["essay.txt"], {})

    second = mine.assignment("Report", course="Waves")
    refused = program.submit(parts("s16"), collection="Report")
    assert (refused.status_code, refused.json()["code"]) == (409, "ambiguous_collection")
    assert program.submit(parts("s16"), collection="Report", course="waves").json()["course"] == "Waves"
    assert borrowed(mine.table(second)) == {"essay.txt": 0}
