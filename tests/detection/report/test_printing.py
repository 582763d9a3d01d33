"""The report, its certificate and the overview on paper, as Chromium prints them."""

from dataclasses import replace

import pytest
from pypdfium2 import PdfDocument

from copytrail.cli.main import main
from detection.report.overview import Work
from detection.report.percent import percent
from detection.report.writing import write_overview
from tests.support.prose import text
from tests.support.report_page import source_row
from tests.support.texts import (
    BEES,
    check,
    paragraphs,
    source,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("page")]


def printed(page, button=None):
    """Each sheet's text. The button's own dialogue is left out, since nobody is there to answer it."""
    if button:
        page.evaluate("window.print = () => {}")
        page.get_by_role("button", name=button, exact=True).click()
    sheets = PdfDocument(page.pdf(format="A4", prefer_css_page_size=True))
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets]


def test_print_sets_every_counted_passage_beside_its_source(show, report):
    page = show(report)
    page.keyboard.press("j")
    page.locator("#note").fill("Asked the author")
    printed = " ".join(" ".join(sheet.get_textpage().get_text_range() for sheet in PdfDocument(page.pdf())).split())
    assert printed.count("In the source") == 4
    assert "Note: Asked the author" in printed and "Sourdough rises" in printed
    assert "Save reviewed report" not in printed


def test_the_certificate_is_one_page_and_the_command_prints_the_same_review(show, thesis, tmp_path):
    page = show(thesis)
    source_row(page, "book.txt").get_by_role("button", name="Dismiss").click()
    after = page.locator("#share-borrowed").text_content()
    with page.expect_download() as download:
        page.locator("#save").click()
    download.value.save_as(tmp_path / "essay.reviewed.html")
    assert main(["certificate", str(tmp_path / "essay.reviewed.html")]) == 0
    (typeset,) = PdfDocument(tmp_path / "essay.reviewed.certificate.pdf")
    for sheet in (*printed(page, "Certificate"), " ".join(typeset.get_textpage().get_text_range().split())):
        for fact in (
            "John Smith",
            f"Before review {percent(thesis.shares.borrowed)}",
            f"After review {after}",
            "Sources dismissed: 1",
        ):
            assert fact in sheet
        assert "A. Marsh" not in sheet and "honeybee" not in sheet


def test_the_short_report_has_the_passages_alone_and_a_dismissed_one_can_be_read_in_it(show):
    copied = text(1, 150)
    page = show(check(paragraphs(BEES, text(2, 400), copied), source("/a.txt", BEES), source("/b.txt", copied)))
    page.keyboard.press("j")
    page.keyboard.press("d")
    everything, short = printed(page, "Print everything"), printed(page, "Print the passages")
    assert len(short) <= 2 < 15 < len(everything)
    for fact in ("Passage 1 Dismissed", "A honeybee colony", "Sentences left out here: 146", copied[-20:]):
        assert fact in " ".join(short)


def test_five_works_print_on_one_page_that_says_what_was_searched(show, thesis, tmp_path):
    works = [
        replace(Work.checked(f"{name}.docx", "report.html", thesis), urls=(f"/srv/secret/{name}.txt",))
        for name in "abcde"
    ]
    (sheet,) = printed(show(write_overview(works, tmp_path)))
    assert "The web was not searched · Documents in the index: 3" in sheet
    assert "not the web; index (3 documents)" in (tmp_path / "overview.csv").read_text()
