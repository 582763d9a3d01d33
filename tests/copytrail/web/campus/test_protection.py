"""Retention, one person's export and erasure, the log, and that a backup keeps them all."""

import csv
import io
import json
import re
import zipfile

import pytest

from tests.support.campus import Plugin, hand_in, shown
from tests.support.crawls import until
from tests.support.service import PASSWORD, Client, parts, postgresql, secret_in

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("campus")]


def log(admin, **filters):
    rows = csv.DictReader(io.StringIO(admin.get("/admin/log.csv", **filters).content.decode("utf-8-sig")))
    return [(row["Who"], row["Action"], row["Through"], row["Page or request"]) for row in rows][::-1]


def person(admin, name):
    (key,) = set(re.findall(r'name="person" value="(\w+)"', admin.get("/admin/people", q=name).text))
    return key


def age(campus, work, days):
    key, shift = work.split("/")[2], f"-{days} days"
    campus.sql("UPDATE web_file SET created = datetime(created, ?) WHERE work_id = ?", shift, key)
    times = "created = datetime(created, ?1), handed_in_at = datetime(handed_in_at, ?1)"
    campus.sql(f"UPDATE web_work SET {times} WHERE key = ?2", shift, key)


def wait_for_chores(campus):
    """Two whole rounds of them, each of which ends by dropping what has expired."""
    for _ in range(2):
        campus.sql("INSERT INTO web_spentnonce VALUES ('old', '2000-01-01 00:00:00')")
        until(lambda: not campus.sql("SELECT 1 FROM web_spentnonce WHERE nonce = 'old'"))


def test_works_are_erased_only_once_a_period_is_set_and_has_passed(campus, lms):
    admin, works, teachers = campus.admin, {}, {}
    for name, course, days in (("Old Timer", "brief", 31), ("New Comer", "brief", 29), ("Kept Long", "lasting", 9000)):
        hand_in(lms.launch(name, course=course), {f"{name}.txt": parts("retention", name)})
        teacher = teachers[course] = lms.launch("Keeper", "Instructor", course=course)
        age(campus, works.setdefault(name, teacher.table(teacher.landed)[name][1]), days)
    wait_for_chores(campus)
    assert all(teacher.get(work).ok for work in works.values())

    brief, lasting = (campus.sql("SELECT id FROM web_course WHERE external_id = ?", one)[0][0] for one in teachers)
    assert "To be erased at once: 1." in shown(admin.get("/admin/retention/set", course=brief, days=30))
    assert admin.post("/admin/retention/set", course=brief, days=-1).status_code == 422
    admin.post("/admin/retention/set", course=brief, days=30)
    until(lambda: not campus.holds("Old Timer") and not campus.holds(parts("Old Timer")[40:90]))
    assert log(admin, q=works["Old Timer"].split("/")[2])[-1][1:3] == ("Erased", "the retention period")
    student = lms.launch("New Comer", course="brief")
    assert "erased 30 days after" in shown(student.get(student.landed))

    admin.post("/admin/retention/set", course=lasting, days=0)
    admin.post("/admin/retention/set", of="work_days", days=5000)
    wait_for_chores(campus)
    assert [teacher.get(work).status_code for work in works.values()] == [404, 200, 200]
    admin.post("/admin/retention/set", course=lasting, days="")
    until(lambda: teacher.get(works["Kept Long"]).status_code == 404)
    admin.post("/admin/retention/set", of="work_days", days="")

    campus.sql("UPDATE web_event SET at = datetime(at, '-400 days') WHERE place LIKE '%lasting%'")
    wait_for_chores(campus)
    assert log(admin, q="lasting")
    admin.post("/admin/retention/set", of="log_days", days=365)
    until(lambda: not log(admin, q="lasting"))
    assert log(admin, q="brief")


def test_no_work_is_erased_because_an_examiner_changes_its_course(campus):
    admin, examiner = campus.admin, campus.examiner("corrector")
    assignment = examiner.assignment("Theses", course="Archve")
    work = examiner.upload(assignment, {"a.txt": parts("archived")}, author="Ar Chived")["Ar Chived"][1]
    age(campus, work, 7000)
    admin.post("/admin/retention/set", course=campus.sql("SELECT max(id) FROM web_course")[0][0], days=0)
    admin.post("/admin/retention/set", of="work_days", days=6000)
    examiner.assignment("Exercises", course="Everyday")
    replies = [
        examiner.post(f"{assignment}settings", title="Theses", course=one) for one in ("Archive", "Everyday", "")
    ]
    wait_for_chores(campus)
    admin.post("/admin/retention/set", of="work_days", days="")
    assert [one.status_code for one in (*replies, examiner.get(work))] == [200, 409, 409, 200]


def test_an_idle_account_is_erased_unless_it_owns_assignments(campus):
    assignment = campus.signed_on("On Leave", groups=["lecturers"]).assignment("Left for a while")
    for name in ("On Leave", "Idle Visitor"):
        campus.signed_on(name)
        campus.sql("UPDATE web_examiner SET last_login = ?1, date_joined = ?1 WHERE name = ?2", "2000-01-01", name)
    campus.admin.post("/admin/retention/set", of="work_days", days=6000)
    wait_for_chores(campus)
    campus.admin.post("/admin/retention/set", of="work_days", days="")
    assert campus.sql("SELECT 1 FROM web_examiner WHERE name = 'Idle Visitor'") == []
    assert campus.signed_on("On Leave", groups=["lecturers"]).get(assignment).ok


def test_a_person_is_exported_without_others_and_erased_without_a_trace(campus, lms, plugin):
    admin, name = campus.admin, "Erasmus Gone"
    student = lms.launch("e1", course="erasure", name=name)
    hand_in(student, {"Erasmus.txt": (own := parts("only his", "lent"))})
    hand_in(lms.launch("Classmate Staying", course="erasure"), {"a.txt": parts("lent", "only hers")})
    plugin.put("group", course="erasure")
    plugin.send("group", "1", {"a.txt": parts("joint")}, {"id": "e1", "name": name}, "Partner Staying")
    plugin.send("group", "2", {"a.txt": parts("joint", "more")}, "Other Group")
    plugin.settled("group")
    teacher = lms.launch("Rev Iewer", "Instructor", course="erasure")
    teacher.table(teacher.landed)
    teacher.post(f"{teacher.landed}check")
    rows = teacher.table(teacher.landed)
    for _, work in rows.values():
        teacher.decide(work, {"kind": "sources", "number": 0, "note": "Ask about this"})

    with zipfile.ZipFile(
        io.BytesIO(admin.post("/admin/people/export", person=person(admin, "gone eras")).content)
    ) as export:
        files = {one: export.read(one).decode() for one in export.namelist()}
    summary = json.loads(files["person.json"])
    assert ([len(one["receipts"]) for one in summary["works"]], summary["names"]) == ([1, 0], [name])
    assert ("Rev Iewer", "saw") in {(one["by"], one["action"]) for one in summary["log"]}
    assert list(files.values()).count(own) == 2
    assert [one for one, text in files.items() if "Ask about this" in text] == ["read-first/notes.json"]
    assert [one for one, text in files.items() if "Classmate" in text or parts("only hers")[40:90] in text] == []

    admin.press("/admin/people?q=Erasmus", "Erase the person")
    assert student.get(student.landed).url.startswith(f"{campus.url}/login")
    plugin.settled("group")
    until(lambda: not campus.holds("Erasmus") and not campus.holds(parts("only his")[40:90]))
    assert list(teacher.table(teacher.landed)) == ["Classmate Staying"]
    assert set(teacher.table(plugin.teacher("group", "1").landed)) == {"Partner Staying", "Other Group"}

    admin.post("/admin/people/erase", person=person(admin, "Rev Iewer"))
    until(lambda: not campus.holds("Rev Iewer"))
    successor = lms.launch("Successor", "Instructor", course="erasure")
    assert "Ask about this" in successor.get(f"{rows['Classmate Staying'][1]}report").text


def test_a_nameless_user_is_found_by_their_id_and_a_failed_check_is_exported_without_shares(campus, plugin):
    plugin.put("nameless")
    for files in ({"a.txt": parts("nameless")}, {"a.docx": b"PK\3\4 cut short"}):
        plugin.send("nameless", "1", files, {"id": "user-4711"})
        plugin.settled("nameless")
    export = campus.admin.post("/admin/people/export", person=person(campus.admin, "user-4711"))
    with zipfile.ZipFile(io.BytesIO(export.content)) as archive:
        (work,) = json.loads(archive.read("person.json"))["works"]
    assert (work["state"], work["shares"]) == ("failed", None)


def test_an_uploaded_works_author_is_found_and_an_owner_is_not_erased(campus):
    admin, examiner = campus.admin, campus.examiner("uploader")
    examiner.upload(assignment := examiner.assignment("Uploaded"), {"a.txt": parts("typed")}, author="Typed Byhand")
    assert [
        admin.post("/admin/people/erase", person=person(admin, one)).status_code for one in ("uploader", "Byhand")
    ] == [409, 200]
    assert (examiner.table(assignment), campus.holds("Byhand")) == ({}, [])


def test_the_log_says_who_saw_changed_and_erased_a_work(campus, plugin):
    plugin.put("logged", course="logged")
    plugin.send("logged", "Lo Gged", {"a.txt": parts("the first book", "logged")})
    plugin.settled("logged")
    teacher = plugin.teacher("logged", "Lo Gged", "Watch Ed")
    for _ in range(2):
        teacher.decide(teacher.work)
        teacher.get(f"{teacher.work}report.html")
    teacher.decide(teacher.work, {"kind": "sources", "number": 0, "dismissed": True})
    Client(campus.url).get(secret_in(teacher.post(f"{teacher.work}link")))
    Client(campus.url).get(plugin.link("logged", "Lo Gged", "Lo Gged", "reader").json()["url"])
    campus.admin.get(teacher.work)  # refused, so it was not seen
    teacher.post(f"{teacher.work}delete")
    assert log(campus.admin, q=teacher.work.split("/")[2]) == [
        ("The platform", "Changed", "the API", "send_submission"),
        ("The platform", "Changed", "the API", "report_link teacher"),
        ("Watch Ed", "Saw", "a page", "report"),
        ("Watch Ed", "Saw", "a page", "saved_report"),
        ("Watch Ed", "Changed", "a page", "review"),
        ("Watch Ed", "Changed", "a page", "make_link"),
        ("Watch Ed", "Saw", "a page", "work"),
        ("", "Saw", "a link", "shared"),
        ("The platform", "Changed", "the API", "report_link reader"),
        ("Lo Gged", "Saw", "a link", "shared"),
        ("Watch Ed", "Erased", "a page", "delete_work"),
        ("Watch Ed", "Changed", "a page", "delete_work"),
    ]
    assert log(campus.admin, person=person(campus.admin, "Watch Ed"))[0] == ("Watch Ed", "Signed in", "a page", "enter")


def test_a_backup_keeps_platforms_receipts_periods_and_the_log_on_postgresql(
    campus, lms, plugin, tmp_path, monkeypatch
):
    receipt = hand_in(student := lms.launch("Back Up", course="saved"), {"a.txt": (text := parts("saved"))})
    teacher = lms.launch("Saver", "Instructor", course="saved")
    rows, receipt = teacher.table(teacher.landed), student.get(receipt.url)  # as it is once the files are read
    campus.admin.post("/admin/retention/set", course=campus.sql("SELECT max(id) FROM web_course")[0][0], days=77)
    keys, lines = teacher.get("/lti/keys").json(), log(campus.admin, q="Course saved")
    plugin.put("saved")
    kept = plugin.send("saved", "1", {"a.txt": parts("before the backup")}).json()["serial"]
    assert campus.run("backup", tmp_path / "backup.zip").returncode == 0
    assert plugin.send("saved", "1", {"a.txt": parts("after the backup")}).json()["serial"] > kept
    with (
        postgresql() as database,
        type(campus)(tmp_path / "home", command=campus.command, DATABASE_URL=database, WORKERS=1) as restored,
    ):
        assert restored.run("restore", tmp_path / "backup.zip").returncode == 0
        restored.admin = admin = Client(restored.serve().url)
        admin.post("/login", username="admin", password=PASSWORD)
        assert (admin.get("/lti/keys").json(), log(admin, q="Course saved")) == (keys, lines)
        assert Client(restored.url, plugin.token).get("/api/v1/platform").json() == {
            "name": "The platform",
            "serial": kept,
        }
        monkeypatch.setattr(lms, "service", restored)
        monkeypatch.setattr(lms, "tool", json.loads(json.dumps(lms.tool).replace(campus.url, restored.url)))
        student, teacher = lms.launch("Back Up", course="saved"), lms.launch("Saver", "Instructor", course="saved")
        assert teacher.table(teacher.landed) == rows
        assert shown(again := student.get(receipt.url.removeprefix(campus.url))) == shown(receipt)
        assert student.get(re.search(r'"(/my/receipts/\w+/files/\d+)"', again.text)[1]).text == text
        assert "erased 77 days" in shown(student.get(student.landed))

        # What locks rows or looks into JSON is written otherwise for this database.
        assert hand_in(student, {"a.txt": parts("restored")}).ok
        (there := Plugin(restored, lms.page)).put("restored", blind=True)
        there.send("restored", "1", {"a.txt": parts("restored")}, "Back Up", "Second")
        there.put("restored", due="2020-01-01T00:00Z")
        assert there.settled("restored")["1"]["state"] == "complete"
        assert admin.post("/admin/people/export", person=person(admin, "Back Up")).ok
        assert admin.post("/admin/people/erase", person=person(admin, "Back Up")).ok
        assert teacher.table(teacher.landed) == {}
