"""What an examiner and an administrator do in the service, over real HTTP."""

import csv
import io
import re

import pytest

from tests.support.coursework import archive
from tests.support.documents import docx, paragraph, run
from tests.support.service import (
    BORROWED,
    PASSWORD,
    PEERS,
    Client,
    borrowed,
    certificate,
    moodle_archive,
    parts,
    secret_in,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]


def test_a_class_from_its_archive_to_a_late_work(examiner):
    assignment = examiner.assignment("Lab 1", {"task.txt": parts("task")})
    works = {
        "Ли Вэй": ("work.docx", docx(paragraph(run(parts("task", "a", "shared"))))),
        "Second": ("work.txt", parts("task", "shared", "b")),
        "Third": ("work.txt", parts("task", "c")),
        "Torn": ("work.docx", b"PK\x03\x04 word/ torn"),
    }
    examiner.post(f"{assignment}upload", {"class.zip": moodle_archive(works), "broken.zip": b"PK"})
    rows = examiner.table(assignment)
    assert "damaged" in rows.pop("Torn")[0][1]
    assert "damaged" in rows.pop("broken.zip")[0][1]
    assert borrowed(rows) == {"Ли Вэй": 50, "Second": 50, "Third": 0}, "whoever came first, and without the template"
    assert rows["Second"][0][PEERS].startswith("Ли Вэй")
    assert examiner.get(assignment).text.count("<line ") == 1

    works["Late"] = ("work.txt", parts("task", "c", "d"))
    examiner.post(f"{assignment}upload", {"class.zip": moodle_archive(works)})
    rows = examiner.table(f"{assignment}?sort=author")
    assert list(rows) == ["broken.zip", "Late", "Second", "Third", "Torn", "Ли Вэй"]
    assert "version 2" not in examiner.get(rows["Second"][1]).text
    assert rows["Third"][0][PEERS] == "Since its check, it was matched by: Late"
    examiner.post(f"{rows['Third'][1]}check")
    assert examiner.table(assignment)["Third"][0][BORROWED] == "100.0%"
    assert rows["Ли Вэй"][1] in examiner.get("/works/", q="ВЭЙ 20").text
    assert rows["Second"][1] not in examiner.get("/works/", q="ВЭЙ 20").text


def test_files_of_nobodys_are_one_work_only_if_they_have_one_text_and_a_name_makes_a_draft(examiner):
    assignment = examiner.assignment("Lab 2")
    files = {"a.txt": parts("e"), "a.md": parts("e"), "b.txt": parts("f"), "b.md": parts("g"), "draft.txt": parts("f")}
    examiner.post(f"{assignment}upload", files)
    rows = examiner.table(assignment)
    assert borrowed(rows) == {"a.md, a.txt": 0, "b.md": 0, "b.txt": 100, "draft.txt": 100}
    for name in ("b.txt", "draft.txt"):
        examiner.post(f"{rows[name][1]}author", author="Li Wei")
        examiner.table(assignment)
    examiner.post(f"{rows['b.md'][1]}version", {"c.txt": parts("g", "h")})
    assert borrowed(examiner.table(assignment)) == {"a.md, a.txt": 0, "c.txt": 0, "Li Wei": 0, "Li Wei'": 0}
    originals = re.findall(r'href="([^"]*/files/\d+)"', examiner.get(rows["b.md"][1]).text)
    assert [examiner.get(path).text for path in originals] == [parts("g", "h"), parts("g")]


def test_a_review_reaches_everything_survives_a_new_version_and_a_link_hides_the_others(examiner, service):
    assignment = examiner.assignment("Lab 3")
    signed = "This survey of harbours was written by Zebulon Quixote during the long winter of the great frost."
    works = {
        "Author": ("work.txt", f"{parts('i')} {signed.replace('Zebulon Quixote', 'me')}\n\n{parts('j')}"),
        "Zebulon Quixote": ("quixote.txt", f"{parts('i')} {signed}\n\n{parts('k')}"),
        "Other": ("work.txt", parts("l", "j")),
    }
    examiner.post(f"{assignment}upload", {"class.zip": moodle_archive(works)})
    work = examiner.table(assignment)["Author"][1]
    first = {"kind": "passages", "number": 0}
    examiner.decide(work, first | {"dismissed": True})
    examiner.decide(work, first | {"note": "Quixote copied", "was": ""})
    (decision,) = examiner.decide(work, first | {"note": "from a second tab", "was": ""}).json()["passages"].values()
    assert (
        decision.items() >= {"dismissed": True, "note": "Quixote copied / from a second tab", "by": "examiner"}.items()
    )
    assert examiner.decide(work, first, check="an earlier one").status_code == 409
    assert [examiner.decide(work, first | {"number": number}).status_code for number in (-1, 99)] == [400, 400]

    after, before = re.fullmatch(
        r"(\S+) Before review: (\S+)", examiner.table(assignment)["Author"][0][BORROWED]
    ).groups()
    assert (before, 45 < float(after[:-1]) < 60) == ("100.0%", True)
    table = csv.DictReader(io.StringIO(examiner.get(f"{assignment}works.csv").content.decode("utf-8-sig")))
    row = next(row for row in table if row["author"] == "Author")
    assert (float(row["borrowed"]), row["reviewed_by"]) == (
        pytest.approx(float(after[:-1]) / 100, abs=1e-3),
        "examiner",
    )
    printed = certificate(examiner.get(f"{work}certificate.pdf"))
    assert f"After review {after}" in printed
    assert "Passages dismissed: 1 · examiner" in printed
    assert "from a second tab" in examiner.get(f"{work}report.html").text

    link, anybody = secret_in(examiner.post(f"{work}link")), Client(service.url)
    for shown in (anybody.get(link).text, certificate(anybody.get(f"{link}certificate.pdf"))):
        assert "Another work" in shown
        assert not re.search("quixote|zebulon|/submissions", shown, re.IGNORECASE)
    assert "Zebulon" in examiner.get(f"{work}report").text

    examiner.post(f"{work}version", {"work.txt": parts("m", "j", "i")})
    assert borrowed(examiner.table(assignment))["Author"] == 30
    assert [one["dismissed"] for one in examiner.decide(work).json()["passages"].values()] == [True]
    examiner.post(f"{work}revoke-link", link=re.search(r'name="link" value="(\d+)', examiner.get(work).text)[1])
    assert anybody.get(link).status_code == 404


def test_deleting_leaves_nothing_of_a_work_or_an_assignment(examiner, service):
    assignment = examiner.assignment("Lab 4", {"task.txt": parts("form")})
    for name in ("Xanthippe", "Yolanda"):
        examiner.post(f"{assignment}upload", {"a.txt": f"{name}s wander far. {parts(name)}"}, author=name)
    work = examiner.table(assignment)["Xanthippe"][1]
    examiner.post(f"{work}version", {"b.txt": f"Xanthippes wander further. {parts('n')}"})
    examiner.table(assignment)
    assert service.holds("Xanthippe")
    examiner.post(f"{work}delete")
    assert (service.holds("Xanthippe"), examiner.get(work).status_code) == ([], 404)
    assert service.holds("Yolanda")
    examiner.post(f"{assignment}delete")
    stored = service.run("export").stdout
    assert (service.holds("Yolanda"), [name for name in ("Xanthippe", "Yolanda", "Lab 4") if name in stored]) == (
        [],
        [],
    )


def test_an_administrator_fills_the_library_and_looks_after_accounts(service, examiner):
    admin = service.admin
    files = {"old.txt": parts("old"), "torn.pdf": "%PDF-1.4 torn", "authors.csv": "file,author\nold.txt,Graduate"}
    admin.post("/admin/library", files, collection="Theses")
    admin.table("/admin/library")
    page = admin.get("/admin/library", collection="theses").text
    assert all(one in page for one in ("Graduate", "1 new", "torn.pdf: the PDF file is damaged"))
    assert str(service.home) not in page
    program = examiner.program()
    assert program.ended(program.submit(parts("old")).json()["id"])["shares"]["borrowed"] == 1
    admin.post("/admin/library/remove", document=re.search(r'name="document" value="([^"]+)', page)[1])
    assert "Graduate" not in admin.get("/admin/library", collection="theses").text
    assert "Running and recent runs" in admin.get("/admin/dashboard/").text

    leaver = service.examiner("leaver")
    assignment, token = leaver.assignment("Orphaned"), leaver.program()
    number = re.findall(r'name="examiner" value="(\d+)', admin.get("/admin/examiners").text.partition("leaver")[2])[0]
    link = secret_in(admin.post("/admin/examiners", examiner=number, action="reset"))
    assert "/login" in leaver.get("/").url
    leaver.post(leaver.get(link).url, new_password1=PASSWORD, new_password2=PASSWORD)
    assert "Orphaned" in leaver.get("/").text
    assert "has been used" in Client(service.url).get(link).text
    admin.post("/admin/examiners", examiner=number, action="disable")
    assert ("/login" in leaver.get("/").url, token.get("/api/v1/checks").status_code) == (True, 401)
    assert admin.get(assignment).status_code == 404
    admin.post("/admin/examiners", examiner=number, action="take_over")
    assert admin.get(assignment).status_code == 200


def test_a_class_of_folders_without_authors_is_a_work_for_each_and_comes_again_unchanged(examiner, tmp_path):
    assignment = examiner.assignment("Projects")
    files = {
        "ann/report.txt": parts("part 1", "part 2"),
        "ann/notes.txt": parts("part 1", "part 3"),
        "ann/data.csv": "1",
    }
    files |= {"bo/main.tex": "\\begin{document}\\input{a}\\end{document}", "bo/a.tex": parts("part 4"), "bo/a.log": ""}
    for _ in range(2):
        examiner.post(f"{assignment}upload", {"c.zip": archive(tmp_path / "c.zip", files).read_bytes()})
        assert borrowed(examiner.table(assignment)) == {
            "c.zip/ann/notes.txt, c.zip/ann/report.txt": 0,
            "c.zip/bo/main.tex": 0,
        }
