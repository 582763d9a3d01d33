from dataclasses import replace

import pytest
from lxml import html

from copytrail.cli.summary import summarise
from detection.judging.coverage import Coverage, EngineOutcome, PageCounts
from detection.report.html import report_page
from detection.report.wording import interface_language
from tests.support.texts import BEES, check


def test_the_interface_follows_the_document():
    assert [interface_language(language) for language in ("en", "ru", "be", "zh")] == ["en", "ru", "ru", "zh"]


@pytest.mark.parametrize(
    ("coverage", "where"),
    [
        (Coverage(indexed=3), "in the index."),
        (Coverage(classmates=2), "in the class and the index."),
        (Coverage(engines=(EngineOutcome("brave", blocked=1),)), "in the index."),
        (Coverage(pages=PageCounts(2, 1)), "in the index and in the pages that were fetched."),
    ],
)
def test_translations_are_said_to_be_searched_for_only_where_they_were(coverage, where):
    report = replace(check(BEES), coverage=coverage)
    page = html.fromstring(report_page(report, "en"))
    said = [page.get_element_by_id("translations").text, summarise(report)[-1]]
    said += page.xpath("//*[@id='certificate']//tr[th='Searched']//div[last()]/text()")
    assert said == [f"Translations were searched for by meaning, {where}"] * 3
