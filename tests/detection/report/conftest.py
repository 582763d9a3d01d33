from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from detection.judging.cohort import Cohort
from detection.judging.coverage import Coverage
from detection.judging.judge import judge
from detection.judging.rules import Rules
from detection.matching.matcher import Matcher
from detection.matching.options import MatchOptions
from detection.report.writing import write_report
from index.records import Provenance
from tests.support.coursework import listing, title_page
from tests.support.requirements import program
from tests.support.texts import (
    BEES,
    BREAD,
    CHINESE,
    GLACIERS,
    RUSSIAN,
    VIOLINS,
    check,
    document,
    paragraphs,
    source,
)

# Characters beyond U+FFFF take two units in JavaScript, and the HTML parser shortens CRLF.
OPENING = "𠮷😀😀😀 Notes\r\non several things.\r\n"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)  # the default is too short for a busy machine
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-background-networking"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report or a saved file. Any script error or request fails the test."""
    context = browser.new_context(offline=True)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: faults.append(message.text))
    context.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url))

    def open_page(shown, language="en"):
        page = context.new_page()
        page.goto((shown if hasattr(shown, "as_uri") else write_report(shown, tmp_path, language)).as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def report():
    """Its passages: bees (two sources), a quotation, own work, a template, Chinese."""
    written = paragraphs(OPENING, BEES, f"“{GLACIERS}”", VIOLINS, BREAD, RUSSIAN, CHINESE)
    return check(
        document(written, page_starts=(0, len(OPENING))),
        source(
            "https://a.example/bees", f"😀 {BEES}", title="Bees", fetched_at="2026-03-04T05:06:07Z", page_starts=(0,)
        ),
        source("https://b.example/", paragraphs(BEES.replace("shiver", "vibrate"), "Printed copies cost extra.")),
        source("https://c.example/", GLACIERS),
        source("https://d.example/", CHINESE),
        own=(source("/own.txt", VIOLINS),),
        templates=(source("/template.txt", BREAD),),
    )


@pytest.fixture(scope="module")
def thesis():
    """A title page, a cited chapter from a book, a task that the class shares, and an appendix."""
    cited = f"{BEES[:-1]} [1]."
    references = ("References", "1. Marsh, A. (2015). Bees in winter. Oxford: Lakeside Press, pp. 1-20.")
    parts = ("Introduction", cited, BREAD, "Chapter 1. Ice", GLACIERS, *references, "Appendix A", listing(20))
    work = replace(
        document(paragraphs(title_page("en"), *parts)), provenance=Provenance("John Smith", collection="Lab 3")
    )
    peers = [
        source(f"/srv/secret/{name}.txt", paragraphs(title_page("en"), GLACIERS), provenance=Provenance(name))
        for name in "ab"
    ]
    book = source("/srv/secret/book.txt", BEES, provenance=Provenance("A. Marsh", date="2015"))
    matches = Matcher(work.analysed, MatchOptions()).match([book, *peers])
    return judge(
        work, matches, Rules(), coverage=Coverage(indexed=3), cohort=Cohort({one.url: one.url for one in peers})
    )
