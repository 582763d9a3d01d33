"""Decisions that are carried from one check to the next, and judgements that are stored."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from detection.judging import storing
from detection.judging.coverage import Coverage
from detection.judging.decisions import carried_over, decisions_in
from detection.judging.judgement import no_review
from detection.judging.places import Sentences
from detection.messages import Message, translated
from detection.report.html import report_page
from tests.support.prose import sentences
from tests.support.texts import BEES, BREAD, CHINESE, GLACIERS, check, letters, paragraphs, source

A, B = "https://a.example/", "https://b.example/"
POOL = sentences("pool", 6)
TEXTS = st.lists(st.sampled_from(POOL), min_size=1, max_size=12)


def reviewed(report, kind, *numbers, **values):
    return replace(report, review=no_review() | {kind: dict.fromkeys(numbers, values or {"dismissed": True})})


@given(TEXTS, TEXTS, st.data())
def test_a_place_is_found_where_it_was_and_elsewhere_only_on_its_own_words(old, new, data):
    at = data.draw(st.integers(0, len(old) - 1))
    start, before, after = sum(len(one) + 1 for one in old[:at]), Sentences(" ".join(old)), Sentences(" ".join(new))
    (place,) = before.places([(start, start + len(old[at]))])
    assert before.find(place) == before.letters(start, start + len(old[at]))
    found = after.find(place)
    if old.count(old[at]) == new.count(old[at]) == 1:
        assert found
    if found:
        assert "".join(filter(str.isalnum, " ".join(new)))[found] == "".join(filter(str.isalnum, old[at]))


def test_a_passage_that_has_grown_is_cut_and_only_its_old_part_stays_dismissed():
    page = source(A, paragraphs(BEES, CHINESE, GLACIERS))
    decisions = list(decisions_in(reviewed(check(paragraphs(BREAD, CHINESE), page), "passages", 0)))
    grown = paragraphs(BEES, CHINESE, GLACIERS)
    report, lapsed = carried_over(decisions, check(grown, page))
    assert ([one.source_text for one in report.passages], lapsed) == ([BEES, CHINESE, GLACIERS], [])
    assert report.shares.borrowed == approx(1 - letters(CHINESE) / letters(grown))
    assert report.as_found.shares.borrowed == approx(sum(one.share for one in report.passages)) == 1
    assert carried_over(list(decisions_in(report)), check(grown, page)) == (report, [])


def test_a_decision_on_one_source_says_nothing_of_another():
    decisions = list(decisions_in(reviewed(check(BEES, source(A, BEES)), "sources", 0)))
    report, lapsed = carried_over(decisions, check(BEES, source(B, BEES)))
    assert (report.shares.borrowed, lapsed) == (1, decisions)


def test_no_dismissal_raises_the_borrowed_share():
    given = {"own": (source("/own.txt", BEES),), "templates": (source("/task.txt", BREAD),)}
    report = check(paragraphs(BEES, BREAD, GLACIERS), source(A, paragraphs(BEES, BREAD, GLACIERS)), **given)
    for kind, subjects in (("passages", report.passages), ("sources", report.sources)):
        after = [reviewed(report, kind, number).shares.borrowed for number in range(len(subjects))]
        assert (max(after), min(after)) == (report.shares.borrowed, 0)


def test_a_stored_judgement_is_whole_and_loses_only_a_source_that_is_erased():
    coverage = Coverage(notes=(Message("search_ended"),))
    pages = source(A, BEES, title="Hives"), source(f"{A}copy", BEES), source(B, CHINESE)
    report = check(paragraphs(BEES, CHINESE), *pages, problems=[Message("out_of_time")], coverage=coverage)
    stored = storing.dumps(report)
    assert (again := storing.loads(stored)) == report
    assert [translated(one, "ru") for one in (*again.problems, *again.coverage.notes)] == [
        translated(Message(code), "ru") for code in ("out_of_time", "search_ended")
    ]
    excerpts = {id_: one for id_, one in stored.excerpts.items() if id_ != report.sources[0].id}
    erased = storing.loads(stored._replace(excerpts=excerpts))
    assert (erased.shares, [one.source_text for one in erased.passages]) == (report.shares, ["", CHINESE])
    assert "Hives" not in report_page(erased, "en")
