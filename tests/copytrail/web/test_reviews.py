"""A decision covers what the examiner saw, through later checks and versions."""

import csv
import re

import pytest

from tests.support.matching import BORROWED
from tests.support.prose import sentences
from tests.support.service import OWN, STATE, borrowed, certificate, parts, store_a_doubt

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]

SOURCE = {"kind": "sources", "number": 0, "dismissed": True}


def pair(examiner, title, source, work):
    assignment = examiner.assignment(title)
    examiner.upload(assignment, {"a.txt": source}, author="Source")
    return assignment, examiner.upload(assignment, {"a.txt": work}, author="Writer")["Writer"][1]


def with_version(examiner, assignment, work, content):
    examiner.post(f"{work}version", {"a.txt": content})
    return borrowed(examiner.table(assignment))["Writer"]


def test_a_dismissed_source_counts_for_all_that_a_new_version_adds(examiner):
    book = sentences("r1", 10)
    assignment, work = pair(examiner, "Grown", " ".join(book), f"{' '.join(book[:2])}\n\n{parts('r2')}")
    examiner.decide(work, SOURCE | {"note": "agreed"})
    assert with_version(examiner, assignment, work, " ".join(book)) == 80
    review = examiner.decide(work).json()
    assert (review["sources"], [one["note"] for one in review["passages"].values()]) == ({}, ["agreed"])


def test_a_dismissed_source_stays_dismissed_when_its_author_hands_in_a_new_version(examiner):
    assignment, work = pair(examiner, "Revised", parts("r3", "r4"), parts("r3", "r5"))
    examiner.decide(work, SOURCE)
    examiner.upload(assignment, {"a.txt": parts("r6", "r3")}, author="Source")
    examiner.post(f"{work}check")
    assert borrowed(examiner.table(assignment))["Writer"] == 0
    assert len(examiner.decide(work).json()["sources"]) == 1


def test_a_left_out_appendix_counts_once_it_is_filled(examiner):
    essay = f"Introduction\n\n{parts('r7')}\n\nAppendix A\n\n{parts('r8')}"
    assignment, work = pair(examiner, "Filled", parts("r8", "r9"), essay)
    appendix = examiner.page_data(work)["sections"][-1]["switch"]
    examiner.decide(work, {"kind": "switches", "number": appendix, "leftOut": True})
    assert with_version(examiner, assignment, work, f"{parts('r10')}\n\n{essay}") == 0
    assert with_version(examiner, assignment, work, f"{essay}\n\n{parts('r9')}") == 50


def test_a_passage_that_stands_twice_is_dismissed_once_and_a_lapsed_decision_returns(examiner):
    twice = parts("r11", "r12", "r13", "r11")
    assignment, work = pair(examiner, "Twice over", parts("r11"), twice)
    examiner.decide(work, {"kind": "passages", "number": 0, "dismissed": True, "note": "the epigraph"})
    assert with_version(examiner, assignment, work, f"{twice}\n\n{parts('r14')}") == 20
    assert with_version(examiner, assignment, work, parts("r12", "r13", "r11")) == 30
    assert "the epigraph" in examiner.get(work).text
    assert with_version(examiner, assignment, work, f"{twice}\n\n{parts('r14')}") == 20


def test_a_long_note_is_kept_whole_or_refused(examiner):
    _, work = pair(examiner, "Notes", parts("r15"), parts("r15"))
    assert examiner.decide(work, SOURCE | {"note": "é" * 20_000}).json()["sources"]["0"]["note"] == "é" * 20_000
    assert examiner.decide(work, SOURCE | {"note": "é" * 20_001}).status_code == 400


def test_a_withdrawn_flag_leaves_the_table_and_the_certificate_and_stays_withdrawn(examiner):
    assignment, copied = examiner.assignment("Flags"), BORROWED["ru"]
    rows = examiner.upload(assignment, {"a.txt": copied, "b.txt": copied.replace("о", "o")})
    assert ["evasion" in rows[name][0][STATE] for name in ("a.txt", "b.txt")] == [False, True]
    work = rows["b.txt"][1]
    examiner.decide(work, {"kind": "flags", "number": 0, "dismissed": True, "note": "An old font"})
    examiner.post(f"{work}check")
    assert "evasion" not in examiner.table(assignment)["b.txt"][0][STATE]
    printed = certificate(examiner.get(f"{work}certificate.pdf"))
    assert ("look-alike" in printed, "Signs of evasion withdrawn: 1" in printed) == (False, True)


def test_the_least_length_holds_for_an_assignment_or_a_work_and_the_certificate_states_it(examiner):
    assignment = examiner.assignment("Lengths")
    rows = examiner.upload(assignment, {"a.txt": parts("short", "short a"), "b.txt": parts("short", "short b")})
    examiner.post(f"{assignment}settings", title="Lengths", min_words="200")
    assert borrowed(examiner.table(assignment)) == {"a.txt": 0, "b.txt": 0}
    assert "fewer than 200 words" in certificate(examiner.get(f"{rows['a.txt'][1]}certificate.pdf"))
    examiner.post(f"{rows['b.txt'][1]}min-words", min_words="0")
    assert borrowed(examiner.table(assignment)) == {"a.txt": 0, "b.txt": 50}
    assert examiner.post(f"{rows['b.txt'][1]}min-words", min_words="many").status_code == 422


def test_text_from_a_joint_work_is_own_and_says_whose(examiner):
    examiner.upload(examiner.assignment("First", course="Joint"), {"a.txt": parts("joint")}, author="Ada Roe; Ben Poe")
    second = examiner.assignment("Second", course="Joint")
    (cells, work), *_ = examiner.upload(second, {"b.txt": parts("joint")}, author="Cal Doe; Ben Poe").values()
    assert (cells[OWN], "Author in common: Ben Poe<" in examiner.get(f"{work}report").text) == ("100.0%", True)


def test_a_possibly_related_passage_is_told_of_everywhere_until_it_is_confirmed(service, examiner):
    assignment, program = examiner.assignment("Doubted"), examiner.program()
    work = examiner.upload(assignment, {"a.txt": parts("doubted")}, author="Writer")["Writer"][1]
    key = work.split("/")[2]
    store_a_doubt(service, work)

    def told():
        pages = examiner.get(assignment).text, examiner.get(work).text
        texts = *pages, certificate(program.get(f"/api/v1/checks/{key}/certificate"))
        (row,) = csv.DictReader(examiner.get(f"{assignment}works.csv").text.splitlines())
        counts = [int(row["possibly_related"]), program.check(key)["possibly_related"]]
        return counts + [len(re.findall("not counted: 1|не учтены: 1", text)) for text in texts]

    assert told() == [1] * 5
    examiner.decide(work, {"kind": "passages", "number": 0, "confirmed": True}).raise_for_status()
    assert told() == [0] * 5
