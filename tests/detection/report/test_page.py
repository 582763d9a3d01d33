"""report.html in Chromium, used as an expert would use it."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from pypdfium2 import PdfDocument

from detection.judging.coverage import Coverage, EngineOutcome, FailedPage, PageCounts, QueryCounts
from detection.report.overview import Work
from detection.report.percent import percent
from detection.report.wording import LANGUAGES, wording
from detection.report.writing import write_overview, write_report
from detection.text.spans import Flag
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
    judged_as,
    paragraphs,
    source,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("page")]

MARKUP = '</script></textarea><img src=x onerror="document.title=1"><!-- {{ 7 * 7 }} $& "\''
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
    text = paragraphs(OPENING, BEES, f"“{GLACIERS}”", VIOLINS, BREAD, RUSSIAN, CHINESE)
    return check(
        document(text, page_starts=(0, len(OPENING))),
        source(
            "https://a.example/bees", f"😀 {BEES}", title="Bees", fetched_at="2026-03-04T05:06:07Z", page_starts=(0,)
        ),
        source("https://b.example/", paragraphs(BEES.replace("shiver", "vibrate"), "Printed copies cost extra.")),
        source("https://c.example/", GLACIERS),
        source("https://d.example/", CHINESE),
        own=(source("/own.txt", VIOLINS),),
        templates=(source("/template.txt", BREAD),),
    )


def assert_shares(page, report, dismissed=()):
    expected = report.attribution.count(dismissed)
    for name, share in vars(expected.shares).items():
        expect(page.locator(f"#share-{name}")).to_have_text(percent(share))
        assert float(page.locator(f"#share-{name}").get_attribute("data-exact")) == share
    expect(page.locator("#total-rate")).to_have_text(percent(expected.total_rate))


def source_row(page, address):
    return page.locator("#source-list .source", has_text=address)


def test_choosing_a_passage_shows_its_source_with_the_shared_words(show, report):
    page = show(report)
    page.locator("#text mark").first.click()
    assert " ".join(page.locator("#text mark.chosen").all_text_contents()) == BEES
    evidence = page.locator("#evidence")
    for fact in ("https://a.example/bees", "Fetched 2026-03-04", "In the document · p. 2", "In the source · p. 1"):
        expect(evidence).to_contain_text(fact)
    for side in ("first", "last"):
        assert "".join(evidence.locator(f"td:{side}-child .wording").all_text_contents()).startswith(BEES[:74])
    page.locator("#text mark").nth(1).click()
    expect(evidence.locator(".paired td")).to_have_text([BEES.split(". ")[1] + "."] * 2)

    evidence.locator(".also button").click()
    expect(evidence).to_contain_text("Counted under another source")
    expect(evidence.locator("tbody tr").nth(1).locator("td")).to_contain_text(["shiver", "vibrate"])
    assert "vibrate" not in "".join(evidence.locator("td mark").all_text_contents())


def test_words_that_only_changed_their_form_or_place_are_marked_more_lightly(show):
    page = show(check(BEES.replace("Stored honey fuels", "Honey, stored, fuelled"), source("https://a.example/", BEES)))
    page.keyboard.press("j")
    expect(page.locator("#evidence td .word")).to_have_text(["Honey", "stored", "fuelled", "Stored", "honey", "fuels"])


@pytest.mark.parametrize("width", [360, 1280])
def test_a_click_deep_in_a_long_passage_brings_that_sentence_beside_its_source(show, width):
    text = paragraphs(BEES, GLACIERS, VIOLINS, BREAD, RUSSIAN)
    page = show(check(text, source("https://a.example/", text)))
    page.set_viewport_size({"width": width, "height": 600})
    page.locator("#text mark", has_text="blistered crust").click()
    expect(page.locator("#evidence td", has_text="blistered crust").last).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("d")
    expect(page.locator("#evidence td", has_text="blistered crust").last).to_be_in_viewport(ratio=0.9)


def test_a_very_long_passage_is_shown_a_hundred_sentences_at_a_time(show):
    text = " ".join(f"Hive {number} gave its keeper {number + 7} jars of dark honey." for number in range(130))
    page = show(check(text, source("https://a.example/", text)))
    page.keyboard.press("j")
    rows = page.locator("#evidence tbody tr")
    expect(rows).to_have_count(100)
    page.get_by_role("button", name="Later sentences").click()
    expect(rows).to_have_count(30)
    expect(rows.first).to_contain_text("Hive 100 ")
    page.get_by_role("button", name="Earlier sentences").click()
    expect(page.locator("#evidence .paired")).to_contain_text("Hive 99 ")
    expect(page.locator("#evidence .paired")).to_be_in_viewport()


def test_the_keyboard_steps_through_the_passages_but_not_while_typing(show, report):
    page = show(report)
    for key, number in [("ArrowRight", 1), ("j", 3), ("j", 4), ("k", 3), ("ArrowLeft", 1), ("ArrowLeft", 6)]:
        page.keyboard.press(key)
        expect(page.locator("#position")).to_have_text(f"{number} of 6")
    expect(page.locator("#text mark.chosen").first).to_be_in_viewport()
    page.locator("#note").press_sequentially("jd")
    expect(page.locator("#position")).to_have_text("6 of 6")
    assert_shares(page, report)
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.locator("#evidence")).to_be_hidden()


def test_the_shares_follow_every_dismissal_as_python_counts_them(show, report):
    page = show(report)
    assert_shares(page, report)
    dismissed = set()
    for each in report.sources:
        source_row(page, each.url).get_by_role("button", name="Dismiss").click()
        dismissed |= {number for number, passage in enumerate(report.passages) if passage.source == each.id}
        assert_shares(page, report, dismissed)
    expect(page.locator("#share-original")).to_have_text("100.0%")
    expect(page.locator("#before-borrowed")).to_have_text(f"Before review: {percent(report.shares.borrowed)}")


def test_another_source_takes_over_unless_the_text_is_dismissed_in_all(show, report):
    page = show(report)
    share = source_row(page, "a.example").locator(".share").text_content()
    page.keyboard.press("j")
    page.keyboard.press("d")
    expect(source_row(page, "b.example").locator(".share")).to_have_text(share)
    expect(source_row(page, "a.example").locator(".share")).to_have_text("0.0%")
    page.get_by_role("button", name="Dismiss in every source").click()
    assert_shares(page, report, {0, 1})
    page.locator("#text mark.dismissed").first.click()
    page.locator("#dismiss").click()
    assert_shares(page, report)


def test_a_review_is_saved_reopened_and_carried_on(show, report, tmp_path):
    def saved(page, name):
        with page.expect_download() as download:
            page.get_by_role("button", name="Save reviewed report").click()
        download.value.save_as(tmp_path / name)
        return show(tmp_path / name)

    page = show(report)
    page.keyboard.press("k")
    page.locator("#note").fill(MARKUP)
    page.locator("#dismiss").click()
    source_row(page, "c.example").get_by_role("button", name="Dismiss").click()
    source_row(page, "c.example").locator("input").fill("Agreed with the author")
    expect(page.locator("#unsaved")).to_be_visible()

    reopened = saved(page, "once.html")
    assert_shares(reopened, report, {2, 5})
    expect(reopened.locator("#decisions p")).to_have_text(["Agreed with the author", MARKUP])
    assert reopened.locator("#text").text_content() == page.locator("#text").text_content()
    source_row(reopened, "c.example").get_by_role("button", name="Restore").click()
    assert_shares(saved(reopened, "twice.html"), report, {5})


def test_markup_stays_text_everywhere(show):
    text = BEES.replace("its queen", f"its {MARKUP} queen")
    pages = PageCounts(1, 0, (FailedPage(MARKUP, MARKUP),))
    coverage = Coverage(QueryCounts(1, 1), pages, (EngineOutcome("engine", note=MARKUP),), notes=(MARKUP,))
    sources = [source(url, text, title=MARKUP) for url in (f"javascript:{MARKUP}", f"https://a.example/{MARKUP}")]
    page = show(check(document(text, MARKUP), *sources, problems=[MARKUP], coverage=coverage, excluded=("a.example",)))
    page.keyboard.press("j")
    for place in ("h1", "#status", "#text", "#evidence tbody", "#evidence .title", "#sources", "#coverage"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    assert page.locator("img, a[href^=javascript]").count() == 0
    assert page.title().startswith(MARKUP)


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_incomplete_check_never_says_original_and_fits_a_phone(show, report, language):
    words = wording(language)
    page = show(replace(report, problems=("searxng: blocked",)), language)
    page.set_viewport_size({"width": 360, "height": 700})
    page.keyboard.press("j")
    expect(page.locator("#status")).to_contain_text(words["incomplete"])
    expect(page.locator("#status")).to_contain_text("searxng: blocked")
    shown = page.locator("body").inner_text()
    assert words["unverified"] in shown and words["original"] not in shown
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("#dismiss")).to_be_in_viewport()


def test_the_overview_fits_a_phone_and_leads_to_each_report(show, report, tmp_path):
    write_report(report, tmp_path / "a #1")
    works = [Work.checked(MARKUP, "a #1/report.html", report), Work.failed("b.pdf", MARKUP)]
    page = show(write_overview(works, tmp_path))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="onerror").click()
    assert_shares(page, report)


def test_weaker_evidence_is_marked(show):
    (passage,) = check(BEES, source("https://a.example/", BEES)).passages
    match = replace(passage.match, kind="translated", by_meaning=True, blocks=())
    finding = (source("https://a.example/", BEES, snippet_only=True), "ordinary", (match,))
    page = show(judged_as(document(BEES), [finding]))
    expect(page.locator("#weaker")).to_contain_text("100.0%")
    expect(page.locator("#sources")).to_contain_text("Search snippet only")
    page.locator("#text mark.weaker[data-label='≈1 · transl.']").click()
    for warning in ("Translated", "Weaker evidence", "could not be fetched"):
        expect(page.locator("#evidence")).to_contain_text(warning)


def test_the_map_and_the_flags_lead_to_their_places_in_a_long_text(show):
    text = paragraphs(*[BREAD] * 200, BEES, *[BREAD] * 200, "the end")
    essay = document(text, flags=(Flag("white_text", len(text) - 3, len(text)),))
    page = show(check(essay, source("https://a.example/", BEES)))
    page.get_by_role("button", name="White text: 1").click()
    expect(page.locator("#text .white_text")).to_be_in_viewport()
    page.locator("#map").click()
    expect(page.locator("#text mark.chosen").first).to_be_in_viewport()


def test_print_sets_every_counted_passage_beside_its_source(show, report):
    page = show(report)
    page.keyboard.press("j")
    page.locator("#note").fill("Asked the author")
    printed = " ".join(" ".join(sheet.get_textpage().get_text_range() for sheet in PdfDocument(page.pdf())).split())
    assert printed.count("In the source") == 4
    assert "Note: Asked the author" in printed and "Sourdough rises" in printed
    assert "Save reviewed report" not in printed
