"""What an upload changes, and what it must leave alone."""

import pytest

from tests.support.service import BORROWED, DATE, PEERS, STATE, borrowed, moodle_archive, parts, zipped

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]


def said(examiner, assignment, block):
    found = examiner.settled(assignment).xpath(f"//*[@id='{block}']")
    return " ".join(found[0].text_content().split()) if found else ""


def test_the_archive_comes_again_after_a_correction_with_a_late_namesake(examiner):
    assignment, works = examiner.assignment("Again"), {"Li Wie": ("a.txt", parts("u1")), "Anna": ("a.txt", parts("u2"))}
    rows = examiner.upload(assignment, {"class.zip": moodle_archive(works)})
    examiner.post(f"{rows['Li Wie'][1]}author", author="Li Wei")
    before = examiner.table(assignment)
    assert examiner.upload(assignment, {"class (1).zip": moodle_archive(works)}) == before
    assert "Unchanged: 2" in said(examiner, assignment, "last-upload")

    members = {f"{name}_{at}_assignsubmission_file/a.txt": parts(seed) for at, name, seed in (
        (100, "Li Wie", "u1"), (101, "Anna", "u2"), (102, "Anna", "u2"))}  # fmt: skip
    rows = examiner.upload(assignment, {"class (2).zip": zipped(members)})
    assert borrowed(rows) == {"Li Wei": 0, "Anna": 0, "Anna (102)": 100}
    assert "New: 1 Unchanged: 2" in said(examiner, assignment, "last-upload")
    assert said(examiner, assignment, "questions") == "", "two numbers in one assignment are two people"


def test_plain_files_that_come_twice_are_one_work_each_and_a_copy_is_another(examiner):
    assignment, files = examiner.assignment("Twice"), {"a.txt": parts("u3"), "b.txt": parts("u4"), "torn.zip": b"PK"}
    rows = examiner.upload(assignment, files)
    examiner.post(f"{rows['a.txt'][1]}author", author="Named Since")
    before = examiner.table(assignment)
    assert examiner.upload(assignment, files) == before
    assert examiner.upload(assignment, {"all.zip": zipped({"class/a.txt": parts("u3")})}) == before
    assert examiner.upload(assignment, {"c.txt": parts("u3")})["c.txt"][0][BORROWED] == "100.0%"


def test_a_plain_file_under_an_earlier_name_is_kept_apart_until_it_is_called_a_version(examiner):
    assignment = examiner.assignment("Plain")
    examiner.upload(assignment, {"essay.txt": parts("u5"), "other.txt": parts("u6")})
    rows = examiner.upload(assignment, {"essay.txt": parts("u5", "u7")})
    assert sorted(borrowed(rows).values()) == [0, 0, 50]
    assert "kept apart" in said(examiner, assignment, "questions")
    examiner.press(assignment, "Make it the new version")
    rows = examiner.table(assignment)
    assert (borrowed(rows), "version 2" in rows["essay.txt"][0][DATE]) == ({"essay.txt": 0, "other.txt": 0}, True)
    assert examiner.upload(assignment, {"essay.txt": parts("u5", "u7")}) == rows


@pytest.fixture
def copier(examiner, request):
    """An assignment in which all of one student's essay is borrowed, and the seed of that text."""
    assignment, seed = examiner.assignment("Essay", course=request.node.name), request.node.name
    works = {"Source": ("essay.txt", parts(seed, f"{seed} 2")), "Copier": ("essay.txt", parts(seed))}
    assert borrowed(examiner.upload(assignment, {"class.zip": moodle_archive(works)}))["Copier"] == 100
    return assignment, seed


def test_an_appendix_is_joined_to_the_essay_and_the_upload_can_be_undone(examiner, copier):
    assignment, seed = copier
    appendix = {"appendix.txt": parts(f"{seed} appendix")}
    rows = examiner.upload(assignment, appendix, author="copier")
    assert (borrowed(rows)["Copier"], len(rows)) == (50, 2)
    assert "appendix.txt was added to the work of Copier" in said(examiner, assignment, "questions")
    examiner.press(assignment, "Undo the upload")
    assert borrowed(examiner.table(assignment))["Copier"] == 100

    examiner.upload(assignment, appendix, author="Copier")
    examiner.press(assignment, "That is right")
    assert said(examiner, assignment, "questions") == ""
    works = {"Source": ("essay.txt", parts(seed, f"{seed} 2")), "Copier": ("essay.txt", parts(seed, f"{seed} 3"))}
    rows = examiner.upload(assignment, {"class.zip": moodle_archive(works)})
    assert (borrowed(rows)["Copier"], "appendix.txt" in rows["Copier"][0][0]) == (30, True), "Moodle never had it"


@pytest.mark.parametrize("name", ["essay.txt", "mine.txt"])
def test_two_students_who_were_typed_with_one_name_are_parted_in_one_step(examiner, copier, name):
    assignment, seed = copier
    second = {name: parts(f"{seed} honest")}
    examiner.upload(assignment, second, author="Copier")
    assert "That work was 100.0% borrowed" in said(examiner, assignment, "questions")
    examiner.press(assignment, "It is another student's")
    rows = examiner.table(assignment)
    assert borrowed(rows) == {"Source": 50, "Copier": 100, "Copier (2)": 0}
    assert examiner.upload(assignment, second, author="Copier") == rows


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_file_that_is_named_like_a_classmates_replaces_nothing(examiner, copier, is_packed):
    assignment, seed = copier
    forged = {"Copier_101_assignsubmission_file_essay.txt": parts(f"{seed} forged")}
    rows = examiner.upload(
        assignment, {"mail.zip": zipped(forged | {"x.txt": parts(f"{seed} x")})} if is_packed else forged
    )
    assert borrowed(rows)["Copier"] == 50
    assert "was added to the work of Copier" in said(examiner, assignment, "questions")


@pytest.mark.parametrize("way", ["archive", "typed", "details"])
def test_the_latest_file_is_judged_even_if_it_came_before(examiner, copier, way):
    assignment, seed = copier
    work = examiner.table(assignment)["Copier"][1]
    for content, share in ((parts(f"{seed} clean"), 0), (parts(seed), 100)):
        if way == "archive":
            examiner.post(f"{assignment}upload", {"c.zip": moodle_archive({"Copier": ("essay.txt", content)}, 101)})
        elif way == "typed":
            examiner.post(f"{assignment}upload", {"essay.txt": content}, author="Copier")
        else:
            examiner.post(f"{work}version", {"essay.txt": content})
        assert borrowed(examiner.table(assignment))["Copier"] == share


def test_a_late_copy_is_announced_though_its_author_shared_a_sentence_before(examiner):
    assignment, first = examiner.assignment("Late"), parts("u8", "u9")
    works = {"First": ("a.txt", first), "Second": ("a.txt", f"{first.split('. ')[0]}. {parts('u10')}")}
    assert "matched by" not in examiner.upload(assignment, {"c.zip": moodle_archive(works)})["First"][0][PEERS]
    rows = examiner.upload(assignment, {"c.zip": moodle_archive(works | {"Second": ("a.txt", first)})})
    assert "Since its check, it was matched by: Second" in rows["First"][0][PEERS]
    assert "Second (100.0%)" in examiner.get(f"{assignment}works.csv").text.splitlines()[1].rsplit(",", 4)[1]


def test_groups_drafts_links_and_blank_pages_of_the_platforms(examiner):
    assignment = examiner.assignment("Platforms")
    moodle = {
        "Group A-Anna Popova_1_assignsubmission_file/a.txt": parts("u11"),
        "Group A-Li Wei_2_assignsubmission_file/a.txt": parts("u11"),
        "Group A-Li Wei_2_assignsubmission_onlinetext/onlinetext.html": "<html><body></body></html>",
        "Group A-Anna Popova_1_assignsubmission_onlinetext/onlinetext.html": "<html><body></body></html>",
    }
    canvas = {
        "anon_aB3dE_9001_draft.txt": parts("u12"),
        "LATE_anon_aB3dE_9002_final.txt": parts("u12", "u13"),
        "2pac_4711_9003_note.txt": "I will send it tomorrow.",
        "o_neil_4712_link.html": "<p>This submission was a url. You will be redirected to it now.</p>",
    }
    rows = examiner.upload(assignment, {"moodle.zip": zipped(moodle), "canvas.zip": zipped(canvas)})
    for name in ("2pac", "o_neil"):
        state = rows.pop(name)[0][STATE]
        assert ("Too little to judge" in state, "Complete" in state) == (True, False)
    assert borrowed(rows) == {"Anna Popova; Li Wei": 0, "anon_aB3dE": 0}


def test_a_report_stays_until_its_successor_exists(examiner, copier):
    assignment, _ = copier
    work, program = examiner.table(assignment)["Copier"][1], examiner.program()
    examiner.post(f"{assignment}check")
    examiner.post(f"{assignment}cancel")
    assert borrowed(examiner.table(assignment)) == {"Source": 50, "Copier": 100}

    examiner.post(f"{work}version", {"essay.docx": b"PK\x03\x04 word/ torn"})
    cells, _ = examiner.table(assignment)["Copier"]
    assert ("Not checked" in cells[STATE], cells[BORROWED]) == (True, "100.0% in the earlier report, of version 1")
    report = program.get(f"/api/v1/checks/{work.split('/')[2]}/report").json()
    assert (report["status"], report["shares"]["borrowed"]) == ("incomplete", 1)
    assert "This report is of version 1" in examiner.get(f"{work}report").text
    examiner.press(work, "Undo")
    assert borrowed(examiner.table(assignment))["Copier"] == 100


@pytest.mark.parametrize(
    ("before", "after", "names"),
    [
        (
            ("Bob Roy_1_assignsubmission_file/a.txt", "Cy Day_2_assignsubmission_file/a.txt"),
            ("Bob Royce_1_assignsubmission_file/a.txt", "Cy Day_2_assignsubmission_file/a.txt"),
            {"Bob Royce", "Cy Day"},
        ),
        (
            ("Participant_1_assignsubmission_file/a.txt", "Participant_2_assignsubmission_file/a.txt"),
            ("Ann Lee_1_assignsubmission_file/a.txt", "Cy Day_2_assignsubmission_file/a.txt"),
            {"Ann Lee", "Cy Day"},
        ),
        (
            ("anon_aB3dE_9001_a.txt", "anon_zZ9yX_9002_a.txt"),
            ("leeann_5711_9001_a.txt", "daycy_5712_9002_a.txt"),
            {"leeann", "daycy"},
        ),
        (
            ("lab/a.txt", "lab/b.txt"),
            ("lab-final/a.txt", "lab-final/b.txt"),
            {"class.zip/lab/a.txt", "class.zip/lab/b.txt"},
        ),
    ],
)
def test_a_class_that_comes_again_under_other_names_is_the_same_works(examiner, before, after, names):
    assignment, texts = examiner.assignment("Renamed"), [parts(f"{before} {name}") for name in after]
    for members in (before, after, after):
        rows = examiner.upload(assignment, {"class.zip": zipped(dict(zip(members, texts, strict=True)))})
    assert (borrowed(rows), said(examiner, assignment, "questions")) == (dict.fromkeys(names, 0), "")


def test_a_list_of_authors_that_comes_late_or_corrected_names_and_dates_the_works(examiner):
    assignment, files = examiner.assignment("List"), {"a.txt": parts("v1", "v2"), "b.txt": parts("v1", "v3")}
    examiner.upload(assignment, files)
    table = "file,author,author_id,date\na.txt,{},v-1001,2026-05-02\nb.txt,Cy Day,v-1002,2026-05-0{}"
    rows = examiner.upload(assignment, files | {"authors.csv": table.format("Ann Lea", 1)})
    assert (borrowed(rows), "first" in rows["Ann Lea"][0][PEERS]) == ({"Ann Lea": 50, "Cy Day": 50}, True)
    rows = examiner.upload(assignment, files | {"authors.csv": table.format("Ann Lee", 3)})
    assert (borrowed(rows), "later" in rows["Ann Lee"][0][PEERS]) == ({"Ann Lee": 50, "Cy Day": 50}, True)


def test_one_file_that_is_an_earlier_work_byte_for_byte_is_a_copy_and_is_asked_about(examiner):
    assignment = examiner.assignment("Folders")
    examiner.upload(assignment, {"a.zip": zipped({"lee/essay.txt": parts("v4"), "day/essay.txt": parts("v5")})})
    rows = examiner.upload(assignment, {"b.zip": zipped({"roy/essay.txt": parts("v4")})})
    assert (sorted(borrowed(rows).values()), "kept apart" in said(examiner, assignment, "questions")) == (
        [0, 0, 100],
        True,
    )


def test_teams_with_hyphens_are_not_members_of_one_team_and_a_late_member_joins_hers(examiner):
    assignment = examiner.assignment("Teams")
    teams = {name: ("a.txt", parts("v6")) for name in ("Team-Red", "Team-Blue", "Team-Green Owls")}
    assert borrowed(examiner.upload(assignment, {"c.zip": moodle_archive(teams)})) == dict.fromkeys(teams, 100)
    assignment, group = examiner.assignment("Groups"), {"Group A-Ann Lee": ("a.txt", parts("v7"))}
    examiner.upload(assignment, {"c.zip": moodle_archive(group)})
    rows = examiner.upload(assignment, {"c.zip": moodle_archive(group | {"Group A-Ed Poe": ("a.txt", parts("v7"))})})
    assert borrowed(rows) == {"Ann Lee; Ed Poe": 0}


def test_an_older_download_from_blackboard_changes_nothing(examiner):
    assignment = examiner.assignment("Attempts")
    late, early = ({f"Essay_vlee_attempt_2026-05-{day}-10-22-31_a.txt": parts(f"v8 {day}")} for day in (16, 10))
    rows = examiner.upload(assignment, {"c.zip": zipped(late)})
    assert examiner.upload(assignment, {"c.zip": zipped(early)}) == rows


def test_a_correction_to_a_classmates_name_is_asked_about_and_clears_nobody(examiner):
    assignment = examiner.assignment("Slip")
    examiner.upload(assignment, {"a.txt": parts("v9")}, author="Cyrus Fox")
    work = examiner.upload(assignment, {"b.txt": parts("v9")}, author="Diana Ray")["Diana Ray"][1]
    examiner.post(f"{work}author", author="Cyrus Fox")
    assert 100 in borrowed(examiner.table(assignment)).values()
    assert "Is Cyrus Fox the same person as Cyrus Fox" in said(examiner, assignment, "questions")


def test_undoing_a_mistaken_version_clears_the_other_student_and_keeps_a_dismissal(examiner, copier):
    assignment, seed = copier
    rows = examiner.upload(assignment, {"own.txt": parts(f"{seed} own")}, author="Honest")
    examiner.decide(rows["Source"][1], {"kind": "sources", "number": 0, "dismissed": True})
    examiner.post(f"{rows['Copier'][1]}version", {"essay.txt": parts(seed, f"{seed} 2", f"{seed} own")})
    examiner.table(assignment)
    examiner.post(f"{assignment}check")
    assert borrowed(examiner.table(assignment)) == {"Source": 50, "Copier": 100, "Honest": 100}
    examiner.press(rows["Copier"][1], "Undo")
    assert borrowed(examiner.table(assignment)) == {"Source": 0, "Copier": 100, "Honest": 0}


def test_an_open_page_still_saves_after_a_check_that_found_the_same(examiner, copier):
    assignment, _ = copier
    work = examiner.table(assignment)["Copier"][1]
    check = examiner.page_data(work, "server")["check"]
    examiner.post(f"{assignment}check")
    examiner.table(assignment)
    assert examiner.decide(work, {"kind": "sources", "number": 0, "dismissed": True}, check=check).status_code == 200
    assert borrowed(examiner.table(assignment))["Copier"] == 0
