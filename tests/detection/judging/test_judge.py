import csv
from dataclasses import replace

import pytest
from pytest import approx

from copytrail.cli.summary import summarise
from detection.judging.judge import judge
from detection.judging.rules import Rules
from detection.matching.matcher import Matches
from detection.matching.options import MatchOptions
from detection.readers.errors import UnreadableError
from detection.report.overview import Work, overview_csv
from detection.report.percent import percent
from detection.text.spans import Flag, Span
from index.records import Provenance
from tests.support.texts import (
    BEES,
    BREAD,
    CHINESE,
    GLACIERS,
    RUSSIAN,
    VIOLINS,
    check,
    document,
    letters,
    paragraphs,
    source,
)

A, B, C = "https://a.example/page", "https://b.example/page", "https://c.example/page"
ESSAY = paragraphs(BEES, GLACIERS)
BEES_SHARE = letters(BEES) / letters(ESSAY)


def statuses(report):
    urls = {each.id: each.url for each in report.sources}
    return sorted((urls[passage.source], passage.reason or passage.status) for passage in report.passages)


def test_only_sources_that_match_are_named_and_ranked_by_share():
    report = check(paragraphs(BEES, BREAD, GLACIERS, VIOLINS), source(A, BEES), source(B, GLACIERS + " " + VIOLINS))
    assert [each.url for each in report.sources] == [B, A]
    assert check(ESSAY, source(A, BREAD)).sources == ()


def test_a_quotation_counts_by_character_inside_a_copied_sentence():
    quotation = "“keep the centre of the cluster warm”"
    report = check(BEES.replace(quotation[1:-1], quotation), source(A, BEES))
    assert report.shares.quoted == approx(letters(quotation) / letters(BEES))
    assert report.shares.borrowed == approx(1 - report.shares.quoted)
    assert statuses(report) == [(A, "borrowed")]


def test_the_words_that_introduce_a_quotation_are_not_borrowed():
    text = paragraphs(f"As Marsh writes, “{BEES}”", GLACIERS)
    report = check(text, source(A, BEES))
    assert (report.shares.borrowed, report.shares.quoted) == (0, approx(letters(BEES) / letters(text)))
    assert statuses(report) == [(A, "quoted")]


def test_an_exact_quotation_is_verbatim_whatever_introduces_it():
    first = BEES.split(". ")[0] + "."
    for quoted, kind in ((first, "verbatim"), (first.replace("winter", "cold").replace("its", "the"), "reworded")):
        (passage,) = check(f"One old keeper puts it bluntly: “{quoted}”", source(A, BEES)).passages
        assert (passage.status, passage.match.kind) == ("quoted", kind)


def test_a_source_that_matches_only_what_is_left_out_says_so():
    report = check(ESSAY, source(A, BEES), source(B, ESSAY), templates=(source("/t.txt", BEES),))
    assert {each.url: report.reasons_against(each) for each in report.sources} == {
        A: ["template"],
        B: [],
        "/t.txt": ["template"],
    }
    assert f"{A}  (template)" in "\n".join(summarise(report))


def test_a_quoted_paragraph_and_a_copied_one_from_one_place_are_two_passages():
    report = check(document(ESSAY, block_quotes=(Span(0, len(BEES)),)), source(A, ESSAY))
    assert [(passage.status, passage.source_text, passage.match.kind) for passage in report.passages] == [
        ("quoted", BEES, "verbatim"),
        ("borrowed", GLACIERS, "verbatim"),
    ]


def test_a_whole_copy_is_one_passage_with_nothing_original_though_it_holds_quotations():
    text = paragraphs(BEES, f"She said: “{GLACIERS}”", BREAD)
    report = check(text, source(A, text))
    assert statuses(report) == [(A, "borrowed")]
    assert (report.shares.original, report.shares.borrowed) == (0, approx(letters(BEES + BREAD) / letters(text)))


def test_a_template_leaves_the_shares_wherever_else_it_stands():
    report = check(paragraphs(BREAD, ESSAY), source(A, paragraphs(BREAD, BEES)), templates=(source("/t.txt", BREAD),))
    assert report.shares.borrowed == approx(BEES_SHARE)
    assert statuses(report) == [("/t.txt", "template"), (A, "borrowed"), (A, "template")]
    assert report.exclusions == ((0, len(BREAD), "template"),)


def test_a_document_that_is_all_template_says_so():
    report = check(BEES, templates=(source("/t.txt", BEES),))
    assert (report.nothing_judged, report.status) == (True, "incomplete")
    assert "original" not in " ".join(summarise(report))
    assert not check(BEES).nothing_judged


@pytest.mark.parametrize("rules", [{"own": (source(B, BEES),)}, {"own_urls": ("http://b.example/page/",)}])
def test_own_work_is_not_borrowed_though_a_third_source_holds_it(rules):
    report = check(ESSAY, source(A, BEES), source(B, BEES), **rules)
    assert (report.shares.borrowed, report.shares.own) == (0, approx(BEES_SHARE))
    assert statuses(report) == [(A, "own"), (B, "own")]
    assert [(each.url, each.share) for each in report.sources] == [(B, approx(BEES_SHARE)), (A, 0)]


def test_a_match_by_meaning_is_counted_apart_and_excuses_no_copied_words():
    bees, glaciers = (check(ESSAY, source(A, text)).passages[0].match for text in (BEES, GLACIERS))
    found = [
        (source(A, BEES), (bees,)),
        (source(B, BEES), (replace(bees, by_meaning=True),)),
        (source(C, GLACIERS), (replace(glaciers, by_meaning=True),)),
    ]
    report = judge(document(ESSAY), Matches(found, [], MatchOptions(semantic_model="model")), Rules(own_urls=(B,)))
    assert (report.shares.borrowed, report.borrowed_by_meaning) == (1, approx(1 - BEES_SHARE))
    assert f"{percent(1 - BEES_SHARE)} of the text matched by meaning alone" in "\n".join(summarise(report))
    (row,) = csv.DictReader(overview_csv([Work.checked("essay.txt", "essay/report.html", report)]).splitlines())
    assert float(row["by_meaning"]) == approx(1 - BEES_SHARE, abs=1e-4)


def test_an_excluded_source_is_listed_and_excuses_no_other():
    alone = check(ESSAY, source(A, BEES), excluded=("a.example",))
    assert (alone.shares.original, statuses(alone)) == (1, [(A, "excluded_source")])
    both = check(ESSAY, source(A, BEES), source(B, BEES), excluded=("a.example",))
    assert both.shares.borrowed == approx(BEES_SHARE)
    assert statuses(both) == [(A, "excluded_source"), (B, "borrowed")]


def test_the_documents_own_address_is_excluded_but_a_copy_of_the_same_name_is_not():
    essay = document(ESSAY)
    assert check(essay, essay.as_source()).shares.original == 1
    report = check(essay, essay.as_source(), source("/other/essay.txt", ESSAY))
    assert report.shares.borrowed == 1
    assert statuses(report) == [("/other/essay.txt", "borrowed"), (essay.url, "own_address")]


def test_one_text_at_three_addresses_counts_once_with_its_mirrors_listed():
    page = paragraphs(BEES, BREAD, VIOLINS)
    report = check(ESSAY, source(C, page), source(A, page), source(B, f"Home. News.\n\n{page}"))
    assert [(each.url, each.mirrors, each.share) for each in report.sources] == [(A, (B, C), approx(BEES_SHARE))]
    assert len(report.passages) == 1


def test_a_near_mirror_that_holds_more_evidence_stays_a_source():
    shared = paragraphs(BEES, BREAD, VIOLINS, RUSSIAN)
    first, _, last = GLACIERS.split(". ")
    report = check(ESSAY, source(A, paragraphs(f"{first}.", shared)), source(B, paragraphs(last, shared)))
    assert sorted(each.url for each in report.sources) == [A, B]
    assert report.sources[1].similar_to == report.sources[0].id


def test_the_closer_source_is_credited_and_the_other_takes_over_when_it_is_dismissed():
    reworded = BEES.replace("tightly", "densely").replace("shiver", "vibrate").replace("willows", "hazels")
    report = check(ESSAY, source(A, paragraphs(reworded, BREAD)), source(B, BEES))
    assert [(each.url, each.share) for each in report.sources] == [(B, approx(BEES_SHARE)), (A, 0)]
    assert report.sources[1].overlap == approx(BEES_SHARE)
    assert report.attribution.count(dismissed={0}).shares.borrowed == approx(BEES_SHARE)
    assert report.attribution.count(dismissed={0, 1}).shares.borrowed == 0


def test_a_snippet_gives_way_to_its_page():
    snippet = source(A, BEES, snippet_only=True)
    assert [each.snippet_only for each in check(ESSAY, snippet).sources] == [True]
    assert [each.snippet_only for each in check(ESSAY, snippet, source(A, BEES)).sources] == [False]


def test_hidden_filler_is_flagged_and_does_not_dilute_the_shares():
    disguised = RUSSIAN.replace("о", "o")
    text = paragraphs(disguised, BREAD)
    report = check(document(text, flags=(Flag("white_text", len(disguised), len(text)),)), source(A, RUSSIAN))
    assert report.shares.borrowed == 1
    assert {flag.kind for flag in report.flags} == {"lookalike_letters", "white_text"}


def test_passages_know_their_pages_and_unread_pages_make_the_check_incomplete():
    essay = document(ESSAY, page_starts=(0, len(BEES) + 2), problems=("page 3 is a scan",))
    report = check(essay, source(A, GLACIERS, page_starts=(0, 0, 0)))
    assert [(passage.page, passage.source_page) for passage in report.passages] == [(2, 3)]
    assert (report.status, report.problems) == ("incomplete", ("page 3 is a scan",))


def test_a_text_that_is_all_hidden_is_nothing_to_check():
    with pytest.raises(UnreadableError, match="No text to check"):
        document(BEES, flags=(Flag("hidden_text", 0, len(BEES)),))


@pytest.mark.parametrize(
    ("snippet", "others", "rules", "status"),
    [
        (BEES[:90], (), {}, "incomplete"),
        (BEES[:90], (source(B, BEES),), {}, "incomplete"),
        (f"{BEES[2:36]} … {BREAD} … {GLACIERS[:36]}", (), {}, "incomplete"),
        (f"{BREAD} {BEES[2:36]}", (), {}, "complete"),
        (BEES[:90], (source(A, BEES),), {}, "complete"),
        (BEES[:90], (source(A, GLACIERS),), {}, "incomplete"),
        (BEES[:90], (), {"excluded": ("a.example",)}, "complete"),
        (BEES[:90], (), {"templates": (source("/t.txt", BEES),)}, "complete"),
    ],
    ids=[
        "a sentence",
        "also elsewhere",
        "two phrases",
        "only the query",
        "stored",
        "stored before",
        "excluded",
        "given",
    ],
)
def test_a_lost_page_that_holds_the_wording_makes_the_check_incomplete(snippet, others, rules, status):
    report = check(ESSAY, source(A, snippet, snippet_only=True), *others, **rules)
    assert report.status == status
    assert all(problem.startswith(A) for problem in report.problems)


def test_a_lost_chinese_page_is_named_too():
    assert check(CHINESE, source(A, CHINESE[5:25], snippet_only=True)).problems[0].startswith(A)


def test_of_equal_sources_the_earliest_is_credited_and_one_after_the_work_is_marked():
    dates = {"/a.txt": "2027", "/b.txt": "", "/c.txt": "2019-05-14", "/d.txt": "2004", "/e.txt": "2026"}
    sources = [
        source(url, paragraphs(BEES, f"{url} ends here."), provenance=Provenance(url, date=date))
        for url, date in dates.items()
    ]
    report = check(replace(document(BEES), provenance=Provenance(date="2026-05-14")), *sources)
    assert [(one.url, one.share, one.is_later) for one in report.sources] == [
        ("/d.txt", 1, False),
        ("/c.txt", 0, False),
        ("/e.txt", 0, False),
        ("/b.txt", 0, False),
        ("/a.txt", 0, True),
    ]
