"""Uploads, corrections, versions, reviews, deletions and restarts, in any order."""

import re
from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from tests.support.prose import sentences
from tests.support.service import Service, zipped

pytestmark = pytest.mark.slow

STUDENTS = st.sampled_from([0, 1, 2])
BLOCKS = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([2, 5])), max_size=3, unique_by=lambda one: one[0])
"""Paragraphs that anybody may copy, each with the number of its sentences that are taken."""


class Department(RuleBasedStateMachine):
    """One class. Each student's text has a paragraph that is theirs alone, in every version."""

    service = None
    runs = count()

    def __init__(self):
        super().__init__()
        self.run, self.examiner = next(self.runs), self.service.admin
        self.program = self.examiner.program()
        self.assignment = self.examiner.assignment(f"Class {self.run}")
        self.in_moodle, self.latest, self.keys = {}, {}, {}
        self.judged = set()
        """Each student with the sentences that an examiner has dismissed in their work."""

    def own(self, student):
        return " ".join(sentences(f"{self.run} own {student}", 4))

    def essay(self, student, blocks):
        copied = (" ".join(sentences(f"{self.run} {name}", 5)[:size]) for name, size in blocks)
        return "\n\n".join([self.own(student), *copied])

    def twice(self, step):
        """The second time changes nothing."""
        step()
        after = self.examiner.table(self.assignment)
        step()
        assert self.examiner.table(self.assignment) == after

    def work(self, student):
        return f"/works/{self.keys[student]}/"

    def report(self, key):
        return self.program.get(f"/api/v1/checks/{key}/report").json()

    @initialize(first=BLOCKS, second=BLOCKS)
    def begin(self, first, second):
        self.hand_in(0, [("a", 2), *(one for one in first if one[0] != "a")])
        self.hand_in(1, [("a", 5), *(one for one in second if one[0] != "a")])
        self.check_all()

    @rule(student=STUDENTS, blocks=BLOCKS)
    def hand_in(self, student, blocks):
        if self.in_moodle.get(student) != (essay := self.essay(student, blocks)):
            self.in_moodle[student] = self.latest[student] = essay
        self.latest = self.in_moodle | self.latest  # a deleted work comes back with the download
        members = {f"Namesake_{number}_assignsubmission_file/a.txt": its for number, its in self.in_moodle.items()}
        self.twice(lambda: self.examiner.post(f"{self.assignment}upload", {"class.zip": zipped(members)}))
        for item in self.program.get("/api/v1/checks", collection=f"Class {self.run}").json()["items"]:
            text = self.report(item["id"])["document"]["text"]
            self.keys[next(one for one in self.in_moodle if text.startswith(self.own(one)))] = item["id"]

    @rule(student=STUDENTS, blocks=BLOCKS)
    def new_version(self, student, blocks):
        if student in self.keys:
            self.latest[student] = self.essay(student, blocks)
            self.twice(lambda: self.examiner.post(f"{self.work(student)}version", {"a.txt": self.latest[student]}))

    @rule(student=STUDENTS, name=st.sampled_from(["Li Wei", "Anna Popova"]))
    def correct(self, student, name):
        if student in self.keys:
            self.twice(lambda: self.examiner.post(f"{self.work(student)}author", author=name))

    @rule(student=STUDENTS, kind=st.sampled_from(["passages", "sources"]), choice=st.integers(0, 5))
    def dismiss(self, student, kind, choice):
        report = self.report(self.keys[student]) if student in self.keys else {"passages": []}
        if counted := [at for at, one in enumerate(report["passages"]) if one["status"] == "borrowed"]:
            number = counted[choice % len(counted)]
            seen = [report["passages"][number]]
            if kind == "sources":
                number = [one["id"] for one in report["sources"]].index(seen[0]["source"])
                seen = [one for one in report["passages"] if one["source"] == seen[0]["source"]]
            self.judged |= {(student, sentence) for one in seen for sentence in sentences_of(one, report)}
            self.twice(
                lambda: self.examiner.decide(self.work(student), {"kind": kind, "number": number, "dismissed": True})
            )

    @rule(student=STUDENTS)
    def delete(self, student):
        if student in self.keys:
            self.twice(lambda: self.examiner.post(f"{self.work(student)}delete"))
            del self.keys[student], self.latest[student]
            self.judged = {one for one in self.judged if one[0] != student}
            assert self.service.holds(self.own(student)[:40]) == []

    @rule()
    def check_all(self):
        self.twice(lambda: self.examiner.post(f"{self.assignment}check"))

    @rule(is_due=st.sampled_from([False, False, True]))
    def restart(self, is_due):
        if is_due:  # it takes as long as ten other steps
            before = self.examiner.table(self.assignment)
            self.service.kill()
            self.service.serve()
            assert self.examiner.table(self.assignment) == before

    @invariant()
    def each_student_has_one_row_in_which_the_latest_text_is_judged_fairly(self):
        assert len(self.examiner.table(self.assignment)) == len(self.keys)
        for student, key in self.keys.items():
            report, review = self.report(key), self.examiner.page_data(self.work(student), "review")
            assert report["document"]["text"] == self.latest[student]
            dismissed = {report["sources"][int(at)]["id"] for at in review["sources"]}
            for number, passage in enumerate(report["passages"]):
                if passage["status"] == "borrowed":
                    assert passage["start"] > len(self.own(student)), "nobody borrows from himself"
                if passage["source"] in dismissed or str(number) in review["passages"]:
                    assert {(student, one) for one in sentences_of(passage, report)} <= self.judged


def sentences_of(passage, report):
    return re.findall(r"\w[^.]*", report["document"]["text"][passage["start"] : passage["end"]])


def test_in_any_order_nobody_borrows_from_himself_nothing_repeats_and_nothing_is_dismissed_unseen(tmp_path):
    with Service(tmp_path).serve() as Department.service:
        Department.service.administrator()
        bounds = settings(max_examples=8, stateful_step_count=12, phases=[Phase.generate])
        run_state_machine_as_test(Department, settings=bounds)
