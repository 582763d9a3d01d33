"""What is too doubtful to count is shown, and changes no share."""

from dataclasses import replace

from lxml import html

from copytrail.cli.summary import summarise
from detection.judging.decisions import carried_over, decisions_in
from detection.judging.judge import judge
from detection.judging.judgement import no_review
from detection.judging.rules import Rules
from detection.matching.matcher import Matcher, Matches
from detection.matching.options import MatchOptions
from detection.report.html import report_page
from detection.report.serialising import as_json
from detection.report.viewers import for_outsider
from tests.support.matching import LIGHTHOUSE, OWN, passages
from tests.support.texts import document, paragraphs, source

ESSAY = paragraphs(OWN["ru"], LIGHTHOUSE["ru"])
ORIGINAL = source("https://a.example/", LIGHTHOUSE["en"])


def doubted(found=(), **rules):
    (passage,) = passages(ESSAY, LIGHTHOUSE["en"])
    related = [(ORIGINAL, replace(passage, confidence=0.5))]
    return judge(document(ESSAY), Matches([*found], [], MatchOptions(), related=related), Rules(**rules))


def test_the_matcher_sets_aside_what_is_not_sure_enough(monkeypatch):
    monkeypatch.setattr("detection.matching.matcher.COUNTED", 1)
    matches = Matcher(document(ESSAY).analysed, MatchOptions()).match([ORIGINAL])
    assert (matches.found, [(one.url, passage.kind) for one, passage in matches.related]) == (
        [],
        [(ORIGINAL.url, "translated")],
    )


def test_it_is_shown_apart_and_does_not_count():
    report = doubted()
    assert (report.shares.borrowed, report.shares.original) == (0, 1)
    written = as_json(report)
    assert (written["passages"], [one["overlap"] for one in written["sources"]], report.notices) == ([], [0], ())
    assert [(one["confidence"], one["reason"]) for one in written["possibly_related"]] == [(0.5, "possibly_related")]
    assert "Possibly related passages, not counted: 1" in "\n".join(summarise(report))
    assert "possibly related" in html.fromstring(report_page(report, "en")).find("body").text_content()


def test_text_that_has_a_sure_source_needs_no_doubtful_one():
    written = as_json(doubted([(source("https://b.example/", LIGHTHOUSE["ru"]), passages(ESSAY, LIGHTHOUSE["ru"]))]))
    assert (len(written["sources"]), len(written["passages"]), written["possibly_related"]) == (1, 1, [])


def test_a_source_that_does_not_count_is_not_named_for_a_doubt():
    assert doubted(excluded=("a.example",)).sources == ()


def test_a_confirmed_passage_counts_in_later_checks_and_for_every_viewer():
    report = replace(doubted(), review=no_review() | {"passages": {0: {"confirmed": True, "note": "read both"}}})
    sure = judge(document(ESSAY), Matcher(document(ESSAY).analysed, MatchOptions()).match([ORIGINAL]), Rules())
    assert report.as_found.shares.borrowed == 0 < report.shares.borrowed == sure.shares.borrowed
    assert report.overlaps == sure.overlaps
    again, lapsed = carried_over([*decisions_in(report)], doubted())
    assert (again.shares, for_outsider(report).shares, lapsed) == (report.shares, report.shares, [])
    assert "Doubtful passages confirmed: 1" in report_page(report, "en")
