"""What each viewer is shown of other students, and that deleted means gone."""

import csv
import io
import re
import subprocess

import pytest
from lxml import html

from tests.support.checks import patched
from tests.support.crawls import until
from tests.support.prose import sentences
from tests.support.service import (
    PASSWORD,
    PEERS,
    Client,
    Service,
    borrowed,
    certificate,
    moodle_archive,
    parts,
    secret_in,
    zipped,
)  # fmt: skip

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]


def test_of_a_colleagues_student_only_matched_sentences_show_and_not_the_assignments_title(service, examiner, stranger):
    theirs = sentences("p1", 12)
    assignment = stranger.assignment("Unannounced examination", course="Hidden course")
    stranger.upload(assignment, {"a.txt": "Unmatched heading\n\n" + " ".join(theirs)}, author="Colleagues Student")
    work = examiner.upload(examiner.assignment("Probe"), {"b.txt": " ".join(theirs[::2])})["b.txt"][1]
    link, key = secret_in(examiner.post(f"{work}link")), work.split("/")[2]
    report = examiner.program().get(f"/api/v1/checks/{key}/report")
    assert all(one in "".join(passage["source_text"] for passage in report.json()["passages"]) for one in theirs[::2])
    pages = (examiner.get(f"{work}report"), examiner.get(f"{work}report.html"), report, Client(service.url).get(link))
    for shown in (*(page.text for page in pages), certificate(examiner.get(f"{work}certificate.pdf"))):
        hidden = (*(one.split()[0] for one in theirs[1::2]), "Unannounced", "Hidden course", "Unmatched heading")
        assert [words for words in hidden if words in shown] == []
    assert "Colleagues Student" in pages[0].text


def test_a_link_has_no_other_students_name_or_text_and_only_marked_notes(service, examiner):
    assignment, own = examiner.assignment("Links"), "It will rain in May, and we may need a roof."
    signed = "This survey of harbours was written by {} during the long winter of the great frost."
    works = {
        "Writer": ("a.txt", f"{own} {parts('p2')} {signed.format('me')}\n\n{parts('p3')}"),
        "Will May": ("a.txt", f"{parts('p2')} {signed.format('欧阳娜娜')}"),
        "司马光": ("a.txt", parts("p3")),
    }
    work = examiner.upload(assignment, {"class.zip": moodle_archive(works)})["Writer"][1]
    examiner.decide(
        work,
        {"kind": "passages", "number": 0, "dismissed": True, "note": "liwei told me"},
        {"kind": "passages", "number": 1, "note": "Please cite this", "shared": True},
    )
    link = secret_in(examiner.post(f"{work}link"))
    page, printed = Client(service.url).get(link).text, certificate(Client(service.url).get(f"{link}certificate.pdf"))
    assert [name for name in ("Will May", "欧阳", "司马光", "liwei", "•") if name in page + printed] == []
    assert all(words in page for words in (own, "Please cite this", "Another work (1)"))
    assert "Passages dismissed: 1" in printed


def test_sources_notices_certificates_and_the_csv_name_people_in_the_readers_language(service):
    examiner = service.examiner("polyglot")
    assignment = examiner.assignment("Names")
    works = {"Anna": ("essay.txt", parts("p4", "p5")), "Boris": ("essay.txt", parts("p4", "p6"))}
    examiner.upload(assignment, {"class.zip": moodle_archive(works)})
    work = examiner.upload(assignment, {"essay.txt": parts("p4")})["essay.txt"][1]
    page = html.fromstring(examiner.get(f"{work}report").text)
    shown = " ".join(page.get_element_by_id(name).text_content() for name in ("summary", "sources"))
    for text in (shown, certificate(examiner.get(f"{work}certificate.pdf"))):
        assert ("essay.txt (Anna)" in text, re.findall("[0-9a-f]{32}/", text)) == (True, [])

    examiner.post("/language", language="ru")
    assert '<html lang="ru">' in examiner.get(f"{work}report").text
    assert "Справка" in certificate(examiner.get(f"{work}certificate.pdf"))
    anna, *_ = csv.DictReader(io.StringIO(examiner.get(f"{assignment}works.csv").content.decode("utf-8-sig")))
    assert (anna["Автор"], anna["Совпали после проверки"]) == ("Anna", "essay.txt (100,0%)")
    assert re.fullmatch(r"Boris \(\d\d,\d%\)", anna["Общий текст с"])
    assert not re.search("[a-z]{4}", anna["Состояние"] + anna["Где искали"])


@pytest.mark.parametrize("door", ["page", "program", "command"])
def test_a_deleted_work_is_gone_from_every_report_and_shows_as_erased(service, examiner, door):
    assignment, name = examiner.assignment(f"Deleting by {door}"), f"Zenobia{door}"
    shared = parts(door).replace(" ", " {} ", 1)
    examiner.upload(assignment, {"a.txt": shared.format(f"{name}self")}, author=name)
    examiner.upload(assignment, {"torn.docx": b"PK\x03\x04 word/ torn"}, author=f"{name}; Partner")
    rows = examiner.upload(assignment, {"a.txt": shared.format("somebody")}, author="Copier")
    assert "web_excerpt" in map(str, service.holds(f"{name}self"))
    for gone in (rows[name][1], rows[f"{name}; Partner"][1]):
        if door == "page":
            examiner.post(f"{gone}delete")
        elif door == "program":
            examiner.program().request("DELETE", f"/api/v1/checks/{gone.split('/')[2]}")
    if door == "command":
        assert service.run("remove", "--author", name).returncode == 0
    assert service.holds(name) == []
    assert "Erased source (1)" in examiner.get(f"{rows['Copier'][1]}report").text
    assert borrowed(examiner.table(assignment)) == {"Copier": 100}
    examiner.post(f"{assignment}check")
    assert borrowed(examiner.table(assignment)) == {"Copier": 0}


def test_the_library_keeps_one_copy_finds_any_part_of_a_name_and_erases_it_from_reports(service, examiner):
    admin, thesis = service.admin, f"{parts('p7')} The lamps of Quirinalia were lit by hand until the last war."
    admin.post("/admin/library", {"Lamps.txt": thesis, "authors.csv": "file,author\nLamps.txt,Ульяна Квиринова"})
    admin.settled("/admin/library")
    torn = {f"torn{number}.pdf": "%PDF-1.4 torn" for number in range(25)}
    admin.post("/admin/library", {"again.zip": zipped({"old/Lamps (1).txt": thesis} | torn)})
    assert len(admin.settled("/admin/library").xpath("//small[contains(., 'torn')][@class='problem']")) >= 25
    for words in ("квирин", "amps.t", "ульяна lamp"):
        assert len(html.fromstring(admin.get("/admin/library", q=words).text).xpath("//input[@name='document']")) == 1
    assignment = examiner.assignment("Lamps")
    rows = examiner.upload(assignment, {"a.txt": thesis.replace("Quirinalia", "the town")})
    assert "web_excerpt" in map(str, service.holds("Quirinalia"))
    admin.press("/admin/library?q=квирин", "Delete")
    assert (service.holds("Quirinalia"), service.holds("Квиринова")) == ([], [])
    assert "Erased source" in examiner.get(f"{rows['a.txt'][1]}report").text
    assert rows["a.txt"][0][PEERS] == ""


def test_what_a_killed_upload_or_backup_left_is_erased(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with Service(tmp_path / "home", WORKERS=1) as service:
        service.env["TMPDIR"] = str(temporary)
        admin = service.serve().administrator()
        work = admin.upload(assignment := admin.assignment("Kills"), {"a.txt": f"Vesuvians. {parts('p8')}"})["a.txt"][1]
        dying = patched(
            "import os, detection.library.export_files as it",
            "it.export_documents = lambda *_: os.kill(os.getpid(), 9)",
        )
        assert subprocess.run([*dying, "backup", tmp_path / "all.zip"], env=service.env).returncode == -9
        assert len(list(service.home.glob("copytrail-scratch-*"))) == 2
        admin.post(f"{work}delete")
        assert [path.name for path in tmp_path.iterdir() if path.is_file()] == []
        assert len(list(service.home.glob("copytrail-scratch-*"))) == 1, "the server's own"

        members = {f"{number}.txt": f"Vesuvians. {parts(number)}" * 50 for number in range(1500)}
        admin.post(f"{assignment}upload", {"class.zip": zipped(members)})
        until(lambda: list(temporary.glob("copytrail-scratch-*/*.txt")))
        service.kill()
        service.serve("--no-worker")
        admin.post(f"{assignment}delete")
        assert subprocess.run(["grep", "-rl", "Vesuvians", tmp_path], capture_output=True).stdout == b""


def test_tokens_end_with_a_reset_and_do_not_come_back_with_the_account(service):
    owner, admin = service.examiner("Tokenholder"), service.admin
    for labels in (["Disable", "Enable"], ["Reset the password"]):
        assert "Sign out" in owner.post("/login", username="tokenHOLDER", password=PASSWORD).text
        token = owner.program()
        assert token.get("/api/v1/checks").status_code == 200
        for label in labels:
            page = admin.press("/admin/examiners", label, "Tokenholder")
        assert (token.get("/api/v1/checks").status_code, "/login" in owner.get("/").url) == (401, True)
    assert 'value="Tokenholder"' in Client(service.url).get(link := secret_in(page)).text
    assert link not in admin.get(page.url).text
    assert "Set the password" in Client(service.url).get(link).text, "loading the page again made no other link"


def test_pages_name_an_assignment_and_its_course_by_their_titles_alone(examiner):
    assignment = examiner.assignment("Lenses", course="Оптика 2027")
    rows = examiner.upload(assignment, {"a.txt": parts("lens", "lens a"), "b.txt": parts("lens", "lens b")})
    work = rows["a.txt"][1]
    assert "Оптика 2027 · Lenses Date" in certificate(examiner.get(f"{work}certificate.pdf"))
    assert examiner.page_data(work)["sources"][0]["byline"].startswith("Оптика 2027 · Lenses · ")
    assert ",Оптика 2027," in examiner.get(f"{assignment}works.csv").text


def test_a_link_does_not_show_files_that_may_be_a_namesakes(service, examiner):
    assignment = examiner.assignment("Paused")
    work = examiner.upload(assignment, {"a.txt": parts("first li")}, author="Li Na")["Li Na"][1]
    link = secret_in(examiner.post(f"{work}link"))
    examiner.upload(assignment, {"a.txt": parts("second li")}, author="Li Na")
    assert [Client(service.url).get(link + page).status_code for page in ("", "certificate.pdf")] == [409, 409]
    assert "yet to confirm" in examiner.get(f"{assignment}works.csv").text
    examiner.press(assignment, "It is another student's")
    assert examiner.settled(assignment).xpath("//*[@id='questions']") == []
    assert sentences("first li", 1)[0] in Client(service.url).get(link).text


def test_the_library_page_lists_no_students_work(service, examiner):
    examiner.upload(examiner.assignment("Unshared"), {"a.txt": parts("unlisted")}, author="Quentina Unlisted")
    assert [one for one in ("", "quentina") if "Unlisted" in service.admin.get("/admin/library", q=one).text] == []


def test_a_class_is_told_of_a_work_that_was_cancelled_before_it_was_read(tmp_path):
    with Service(tmp_path).serve("--no-worker") as service:
        admin = service.administrator()
        assignment, essay = admin.assignment("Cancelled"), {"a.txt": parts("unread")}
        admin.post(f"{assignment}upload", essay, author="Vic")
        admin.post(f"{assignment}cancel")
        service.start("worker")
        work = admin.upload(assignment, essay, author="Copier")["Copier"][1]
        assert all("Cancelled before they were read: 1" in admin.get(one).text for one in (assignment, f"{work}report"))
        assert "matched by: Vic" in admin.upload(assignment, essay, author="Vic")["Copier"][0][PEERS]
