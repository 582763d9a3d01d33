"""Shared pictures in the report's page, in a real browser."""

import pytest
from playwright.sync_api import expect

import copytrail
from tests.support.figures import dialog, plot, report
from tests.support.prose import text

pytestmark = pytest.mark.slow


def test_previews_load_under_the_pages_policy_and_dismissals_are_counted(browser, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.docx").write_bytes(report(text(name), dialog(0, 0), plot(0, 0)))
    page = browser.new_page()
    page.goto(copytrail.compare(tmp_path / "a.docx", tmp_path / "b.docx").write(tmp_path / "out", "en").as_uri())
    assert page.evaluate("[...document.images].map((one) => one.naturalWidth > 0)") == [True] * 4
    for button, tally in (
        ("#picture-1 [data-action=dismiss]", "1 of 2"),
        ("#source-list [data-action=dismiss]", "0 of 2"),
        ("#source-list [data-action=dismiss]", "1 of 2"),
        ("#decisions [data-action=restore]", "2 of 2"),
    ):
        page.click(button)
        expect(page.locator(".picture-count")).to_have_text([tally] * 2)  # the summary's and the certificate's
