"""Students who hand in themselves: receipts, drafts, deadlines, and what they and a blind marker see."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.campus import hand_in, shown
from tests.support.crawls import until
from tests.support.service import DATE, STATE, borrowed, certificate, parts, zipped

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("campus")]


def due_in(**time):
    return f"{datetime.now(UTC) + timedelta(**time):%Y-%m-%dT%H:%M:%S}"


def set_rules(teacher, **rules):
    teacher.post(f"{teacher.landed}settings", **{"is_open": "on", "drafts": 0} | rules).raise_for_status()


def test_the_receipt_has_the_hash_and_the_time_and_the_very_file_is_kept(lms):
    teacher, student = lms.launch("T", "Instructor", link="receipt"), lms.launch("Rae Ceipt", link="receipt")
    archive = zipped({"part one/a.txt": parts("receipt a"), "part two/b.txt": parts("receipt b"), "x.bin": b"\0\1"})
    began = datetime.now(UTC)
    student.session.headers["X-Received-At"] = "0"
    student.forgery_token()
    with ThreadPoolExecutor() as pool:  # a double click
        receipts = list(pool.map(lambda _: hand_in(student, {"работа.zip": archive}), range(2)))
    assert receipts[0].url == receipts[1].url
    assert f"работа.zip {len(archive)} bytes{hashlib.sha256(archive).hexdigest()}" in shown(receipts[0])
    assert began <= datetime.fromisoformat(re.search(r'datetime="(.*?)"', receipts[0].text)[1]) <= datetime.now(UTC)
    cells, work = teacher.table(teacher.landed)["Rae Ceipt"]
    assert cells[STATE] == "Complete"
    assert teacher.get(re.search(r'"(/works/\w+/received/\d+)"', teacher.get(work).text)[1]).content == archive
    assert student.get(re.search(r'"(/my/receipts/\w+/files/\d+)"', receipts[0].text)[1]).content == archive
    assert student.get(f"{student.landed}report").status_code == 404
    assert "Undo the upload" not in teacher.get(teacher.landed).text


@pytest.mark.parametrize(("name", "content"), [("blank.txt", b" "), ("cut.zip", b"PK\3\4"), ("tool.exe", b"MZ\0\0")])
def test_a_file_that_cannot_be_read_gets_its_receipt_and_never_reads_as_checked(lms, name, content):
    student = lms.launch(f"Sender of {name}", link="unreadable")
    assert hashlib.sha256(content).hexdigest() in (receipt := hand_in(student, {name: content})).text
    until(lambda: "could not be checked" in student.get(student.landed).text)
    assert ["could not be checked" in student.get(path).text for path in (receipt.url, "/my/")] == [True] * 2
    hand_in(student, {"a.txt": parts(name)})
    assert "could not be checked" not in student.get(receipt.url).text


def test_a_student_who_may_not_see_the_report_is_told_what_could_not_be_read(lms):
    student = lms.launch("Part Ly", link="partly")
    receipt = hand_in(student, {"essay.txt": parts("partly"), "appendix.docx": b"PK\3\4 cut short"})
    pages = student.landed, receipt.url, "/my/"
    until(lambda: "a part of them could not be read" in student.get(student.landed).text)
    assert ["appendix.docx was handed in too" in student.get(path).text for path in pages] == [True] * 3
    assert student.get(f"{student.landed}report").status_code == 404
    hand_in(student, {"essay.txt": parts("partly")})
    until(lambda: "in a few minutes" not in student.get(student.landed).text)
    assert "could not be read" not in student.get(student.landed).text


def test_nothing_and_empty_files_are_refused_and_replace_no_work(lms):
    student = lms.launch("Em Pty", link="empty")
    hand_in(student, {"essay.txt": parts("not empty"), "__init__.py": b""}).raise_for_status()
    assert [hand_in(student, files).status_code for files in ({}, {"unsaved.docx": b""})] == [422] * 2
    assert "unsaved" not in student.get(student.landed).text


def test_an_archive_without_documents_shows_neither_its_name_nor_the_servers_folder(campus, lms):
    teacher = lms.launch("T", "Instructor", link="hollow", custom={"is_blind": "1"})
    for litter in "ab":  # so that the file's number in its receipt is not that of its row
        hand_in(lms.launch("Hollow", link="hollow"), {"Hollow.zip": zipped({".DS_Store": litter})})
    ((cells, work),) = teacher.table(teacher.landed).values()
    assert cells[STATE].startswith("Not checked No text to check")
    page = teacher.get(work).text
    assert [text for text in ("Hollow", str(campus.home)) if text in page] == []
    assert set(re.findall(r"file-\d+", page)) == {"file-1"}


def test_a_student_who_came_from_a_platform_is_asked_to_sign_in_at_an_examiners_address(campus, lms):
    examiner = campus.examiner("outsider")
    page = examiner.get(examiner.assignment("By address", is_open="on", drafts=0)).text
    address, student = re.search(r"/my/\w{32}/", page)[0], lms.launch("Two Doors", link="two doors")
    assert student.get(address).url == f"{campus.url}/login?next={address}"
    assert campus.signed_on("Two Doors", f"/sso/?next={address}", student).response.url == campus.url + address


def test_drafts_are_counted_and_their_report_has_nothing_of_another_student(lms):
    teacher = lms.launch("T", "Instructor", link="drafts", custom={"drafts": "2"})
    first, second = (lms.launch(name, link="drafts") for name in ("Zelda Original", "Cory Copier"))
    hand_in(first, {"zelda-essay.txt": "Zelda's private opening remark.\n\n" + parts("drafted", "kept private")})
    draft = {"as": "draft"}
    hand_in(second, {"blank.txt": b" "}, **draft)
    assert "2 left" in second.settled(second.landed).text_content()
    for seed in ("first try", "second try"):
        assert "only a draft" in shown(hand_in(second, {"mine.txt": parts("drafted", seed)}, **draft))
    assert hand_in(second, {"mine.txt": parts("third try")}, **draft).status_code == 409
    assert teacher.table(teacher.landed)["Cory Copier"][0][STATE] == "Complete Draft"
    report = second.get(f"{second.landed}report").text
    assert "Another work (1)" in report
    assert [text for text in ("Zelda", "zelda", parts("kept private")[50:100]) if text in report] == []

    hand_in(second, {"mine.txt": parts("drafted", "second try")})
    rows = teacher.table(teacher.landed)
    assert (rows["Cory Copier"][0][STATE], borrowed(rows)["Cory Copier"]) == ("Complete", 50)
    assert second.get(f"{second.landed}report").status_code == 404


def test_a_work_is_dated_by_its_handing_in_and_no_examiner_can_undo_that(campus, lms):
    teacher = lms.launch("T", "Instructor", link="dated", custom={"drafts": "2"})
    student = lms.launch("Da Ted", link="dated")
    for seed in ("dated early", "dated"):
        hand_in(student, {"a.txt": parts(seed)}, **{"as": "draft"})
    cells, work = teacher.table(teacher.landed)["Da Ted"]
    assert cells[DATE].startswith("—")
    hand_in(student, {"a.txt": parts("dated")})
    campus.sql("UPDATE web_work SET handed_in_at = '2999-01-02 03:04:05' WHERE author = 'Da Ted'")
    assert teacher.table(teacher.landed)["Da Ted"][0][DATE].startswith("2999-01-02 03:04")
    assert "2999-01-02" in teacher.get(f"{teacher.landed}works.csv").text

    assert "undo-version" not in teacher.get(work).text
    assert teacher.post(f"{work}undo-version", version=2).status_code == 404
    assert "undo-version" in teacher.post(f"{work}version", {"a.txt": parts("an extension")}).text
    assert teacher.post(f"{work}undo-version", version=3).ok


def test_the_due_date_marks_late_works_opens_the_report_and_checks_the_early_ones_again(lms):
    teacher = lms.launch("T", "Instructor", link="due")
    early, copier, late, shut_out = (lms.launch(name, link="due") for name in ("Early", "Copier", "Late", "Shut"))
    set_rules(teacher, due=due_in(days=1), accepts_late="on", shows_report="on")
    hand_in(early, {"a.txt": parts("due", "early")})
    teacher.table(teacher.landed)
    hand_in(copier, {"a.txt": parts("due", "copier")})
    assert "Since its check" in teacher.settled(teacher.landed).text_content()
    assert early.get(f"{early.landed}report").status_code == 404

    set_rules(teacher, due=due_in(), accepts_late="on", shows_report="on", minutes_east=0)
    until(lambda: "Since its check" not in teacher.settled(teacher.landed).text_content())
    assert "Copier" not in (report := early.get(f"{early.landed}report")).text
    assert report.ok
    assert hand_in(early, {"a.txt": parts("second thoughts")}).status_code == 409
    assert "Handed in late" in shown(hand_in(late, {"a.txt": parts("late")}))
    assert teacher.table(teacher.landed)["Late"][0][STATE] == "Complete Late"
    set_rules(teacher, due=due_in())
    assert "takes no more works" in shown(hand_in(shut_out, {"a.txt": parts("shut out")}))


def test_namesakes_are_two_people_and_a_students_report_pauses_for_files_that_only_a_name_links(lms):
    teacher = lms.launch("T", "Instructor", course="namesakes", custom={"shows_report": "1"})
    one, other = (lms.launch(user, course="namesakes", name="Li Wei") for user in ("li 1", "li 2"))
    for student in (one, other):
        hand_in(student, {"a.txt": parts("namesakes")})
    assert borrowed(teacher.table(teacher.landed))["Li Wei (2)"] == 100
    assert "Please confirm" not in teacher.get(teacher.landed).text
    assert hand_in(one, {"a.txt": parts("after seeing the report")}).status_code == 409
    teacher.upload(teacher.landed, {"b.txt": parts("perhaps a third Li Wei's")}, author="Li Wei (2)")
    assert other.get(f"{other.landed}report").status_code == 409


def test_blind_marking_shows_no_name_anywhere_until_it_is_lifted(campus, lms):
    names = {"b1": "Philippa Quarrender", "b2": "Osric Vandeleur", "b3": "欧阳修远"}
    teacher = lms.launch("T", "Instructor", course="blind", custom={"is_blind": "1"})
    earlier = lms.launch("b1", course="blind", link="open", name=names["b1"])
    hand_in(earlier, {"first.txt": parts("her earlier essay")})
    texts = {
        "b1": f"Essay by QUARRENDER, Philippa\n\n{parts('blind', 'her earlier essay')}",
        "b2": f"Osric Vandeleur\n\n{parts('blind', 'his own')}",
        "b3": f"作者欧阳修远\n\n{parts('a third')}",
    }
    for user, name in names.items():
        archive = zipped({f"{name}.txt": texts[user], f"{name} results.bin": b"\0\1", f"{name}.pdf": b"%PDF-1.4"})
        hand_in(lms.launch(user, course="blind", name=name), {f"{name}.zip": archive})
    rows = teacher.table(teacher.landed)
    pages = [teacher.get(teacher.landed), teacher.get(f"{teacher.landed}works.csv")]
    for _, work in rows.values():
        pages += [teacher.get(work + name) for name in ("", "report", "report.html")]
        pages += [teacher.get(path) for path in re.findall(r'"(/works/\w+/(?:files|received)/\d+)"', pages[-3].text)]
    seen = [f"{page.headers} {'' if 'octet' in page.headers['Content-Type'] else page.text}" for page in pages]
    seen += [certificate(teacher.get(f"{work}certificate.pdf")) for _, work in rows.values()]
    words = [word.casefold() for name in names.values() for word in name.split()]
    assert (len(rows), all(page.ok for page in pages)) == (3, True)
    assert [word for word in words if any(word in text.casefold() for text in seen)] == []
    assert "Nothing was found" in shown(teacher.get("/works/", q="Vandeleur"))

    # Her work under her own name must not lead to her number either.
    open_class = lms.launch("T", "Instructor", course="blind", link="open").landed
    teacher.post(f"{open_class}check")
    report = teacher.get(f"{teacher.table(open_class)[names['b1']][1]}report").text
    assert "Another work" in report
    assert not any(pseudonym in report for pseudonym in rows)

    teacher.press(teacher.landed, "Reveal the names")
    rows = teacher.table(teacher.landed)
    assert set(rows) == set(names.values())
    assert names["b1"] in teacher.get(f"{rows[names['b2']][1]}report").text
