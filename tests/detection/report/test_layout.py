from dataclasses import replace

import pytest
from lxml import html

from copytrail.cli.summary import summarise
from detection.judging.coverage import Coverage
from detection.report.html import report_page
from detection.report.layout import SHEET_CHARACTERS, sheets
from detection.text.spans import Flag, Span
from tests.support.texts import BEES, BREAD, CHINESE, RUSSIAN, check, document, paragraphs, source


@pytest.mark.parametrize("filler", [paragraphs(*[BREAD] * 80), BREAD * 80, CHINESE.replace("。", "") * 300])
def test_the_page_holds_the_whole_text_in_short_sheets(filler):
    text = paragraphs("A <b>title</b> 😀", BEES, filler)
    essay = document(text, headings=(Span(0, 14),), flags=(Flag("tiny_text", 10, 30),), page_starts=(0, 100))
    report = check(essay, source("https://a.example/", BEES))
    shown = html.fromstring(report_page(report, "en")).find_class("sheet")
    assert "".join(sheet.text_content() for sheet in shown) == text
    assert max(sheet.length for sheet in sheets(report)) <= 2 * SHEET_CHARACTERS


def test_pages_without_text_are_labelled_too():
    essay = document(BEES, page_starts=(0, 0, len(BEES)), unreadable_pages=(1, 3))
    labels = html.fromstring(report_page(check(essay), "en")).find_class("page")
    assert [label.text for label in labels] == [
        "p. 1 · unreadable, not checked",
        "p. 2",
        "p. 3 · unreadable, not checked",
    ]


@pytest.mark.parametrize(
    ("word", "title"),
    [
        ("вoда", "Look-alike letters · Cyrillic: в д а; Latin: o"),
        ("во\u200bда", "Invisible characters · U+200B"),
    ],
)
def test_a_flagged_word_says_what_it_is_made_of(word, title):
    page = html.fromstring(report_page(check(RUSSIAN.replace("о", word[1:-2]), source("/a.txt", RUSSIAN)), "en"))
    assert title in page.xpath("//*[@data-flag]/@title")


@pytest.mark.parametrize(
    ("seeks", "coverage", "said"),
    [(False, Coverage(), "not searched for"), (True, Coverage(), "in the index"), (True, None, "in these")],
)
def test_the_page_certificate_and_summary_say_how_far_translations_were_searched_for(seeks, coverage, said):
    report = replace(check(RUSSIAN), seeks_translations=seeks, coverage=coverage)
    assert said in summarise(report)[-1]
    page = html.fromstring(report_page(report, "en"))
    assert all(said in page.get_element_by_id(name).text_content() for name in ("translations", "certificate"))
