"""report.html in Chromium, used as an expert would use it."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import copytrail
from detection.judging.coverage import Coverage, EngineOutcome, FailedPage, PageCounts, QueryCounts
from detection.judging.judge import judge
from detection.judging.rules import Rules
from detection.matching.matcher import Matcher, Matches
from detection.matching.options import MatchOptions
from detection.messages import LANGUAGES, Message
from detection.report.overview import Work
from detection.report.percent import percent
from detection.report.wording import wording
from detection.report.writing import write_overview, write_report
from detection.text.spans import Flag
from tests.detection.judging.test_related import doubted
from tests.support.programs import program, unrelated
from tests.support.prose import text
from tests.support.report_page import source_row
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


def assert_shares(page, report, dismissed=(), flipped=()):
    expected = report.attribution.count(dismissed, flipped)
    for name, share in vars(expected.shares).items():
        expect(page.locator(f"#share-{name}")).to_have_text(percent(share))
        assert float(page.locator(f"#share-{name}").get_attribute("data-exact")) == share
    expect(page.locator("#total-rate")).to_have_text(percent(expected.total_rate))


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
    for key, number in [("ArrowRight", 1), ("j", 2), ("j", 3), ("k", 2), ("ArrowLeft", 1), ("ArrowLeft", 5)]:
        page.keyboard.press(key)
        expect(page.locator("#position")).to_have_text(f"{number} of 5")
        expect(page.locator("#evidence h2")).to_have_text(f"Passage {number}")
    expect(page.locator("#text mark.chosen").first).to_be_in_viewport()
    page.locator("#note").press_sequentially("jd")
    expect(page.locator("#position")).to_have_text("5 of 5")
    assert_shares(page, report)
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.locator("#evidence")).to_be_hidden()


def test_the_shares_follow_every_dismissal_as_python_counts_them(show, report):
    page = show(report)
    assert_shares(page, report)
    dismissed = set()
    expect(source_row(page, "template.txt").get_by_role("button", name="Dismiss")).to_have_count(0)
    for each in (one for one in report.sources if one.standing != "template"):
        source_row(page, each.url.removeprefix("/")).get_by_role("button", name="Dismiss").click()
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
    expect(page.locator("#detail-original")).to_have_text("No match here counts")
    expect(page.locator("#parts-original")).to_have_text(f"{share} matches a source, and was dismissed")
    page.locator("#text mark.dismissed").first.click()
    page.locator("#dismiss").click()
    assert_shares(page, report)
    expect(page.locator("#review")).to_be_hidden()


def test_a_possibly_related_passage_counts_while_it_is_confirmed(show):
    page = show(report := doubted())
    page.keyboard.press("j")
    page.get_by_role("button", name="Count as borrowed").click()
    assert_shares(page, replace(report, attribution=report.attribution.confirming({0})))
    expect(page.locator("#share-borrowed")).not_to_have_text("0.0%")
    expect(page.locator("#certified-review")).to_have_text("Doubtful passages confirmed: 1")
    page.locator("#dismiss").click()
    expect(page.locator("#certified-review")).to_have_text("Passages dismissed: 1")
    page.locator("#dismiss").click()
    page.get_by_role("button", name="Count as borrowed").click()
    page.locator("#close").click()
    page.locator("#decisions").get_by_role("button", name="Undo").click()
    assert_shares(page, report)
    expect(page.locator("#review")).to_be_hidden()


def test_a_possibly_related_passage_is_not_shown_as_excluded_and_no_trace_of_it_outlasts_the_decision(show):
    page = show(doubted())
    expect(page.locator("#text mark.excluded")).to_have_count(0)
    expect(page.locator(".legend .possibly_related")).to_have_text("? Possibly related")
    expect(page.locator("#certified-related")).to_have_text("Possibly related passages, not counted: 1")
    page.get_by_role("button", name="Possibly related passages, not counted: 1").click()
    expect(page.locator("#evidence header .chip").first).to_have_text("? Possibly related")
    traces = page.locator("#related, #related-tally, #sources .doubtful, #text .possibly_related").filter(visible=True)
    assert traces.count() >= 4
    page.get_by_role("button", name="Count as borrowed").click()
    expect(traces).to_have_count(0)
    expect(page.locator("#certified-related")).to_have_attribute("hidden", "")
    expect(page.locator("#summary")).not_to_contain_text("No source")


def test_passages_are_listed_by_confidence(show):
    texts = [text(seed) for seed in range(9)]
    work = document(paragraphs(*texts))
    sources = [source(f"https://{seed}.example/", one) for seed, one in enumerate(texts)]
    found = dict(Matcher(work.analysed, MatchOptions()).match(sources).found)
    given = [0.4, 0.86, 0.797, 0.94, None, 0.82, 0.99, 0.88, 0.91]
    weighed = [(one, replace(found[one][0], confidence=at)) for one, at in zip(sources, given, strict=True)]
    related = [weighed.pop(2), weighed.pop(0)]
    matches = Matches([(one, [passage]) for one, passage in weighed], [], MatchOptions(), related=related)
    page = show(judge(work, matches, Rules()))
    expect(page.locator("#related small")).to_have_text(["Confidence 79%", "Confidence 40%"])
    expect(page.locator("#main-passages li")).to_have_count(5)
    page.get_by_role("button", name="Show all 7").click()
    surest = ["Verbatim", *(f"Verbatim · Confidence {at}%" for at in (99, 94, 91, 88, 86, 82))]
    expect(page.locator("#main-passages small")).to_have_text(surest)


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
    source_row(reopened, "c.example").locator("input").fill("Asked again")
    twice = saved(reopened, "twice.html")
    assert_shares(twice, report, {5})
    expect(twice.locator("#decisions p").first).to_have_text("Asked again")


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
    expect(page.locator("#certified-weaker")).to_contain_text("100.0%")
    expect(page.locator("#sources")).to_contain_text("Search snippet only")
    page.locator("#text mark.weaker[data-label='≈1 · transl.']").click()
    for warning in ("Translated", "Weaker evidence", "could not be fetched"):
        expect(page.locator("#evidence")).to_contain_text(warning)


def test_the_map_and_the_flags_lead_to_their_places_in_a_long_text(show):
    text = paragraphs(*[BREAD] * 200, BEES, *[BREAD] * 200, "the end")
    flags = (Flag("white_text", len(text) - 3, len(text)),)
    page = show(replace(check(document(text, flags=flags), source("https://a.example/", BEES)), flags=flags))
    page.get_by_role("button", name="White text: 1").first.click()
    expect(page.locator("#text .white_text")).to_be_in_viewport()
    page.locator("#map").click()
    expect(page.locator("#text mark.chosen").first).to_be_in_viewport()


@pytest.mark.parametrize("button", ["#dismiss", "#dismiss-everywhere", "#source-list [data-action=dismiss]"])
def test_typing_after_a_dismissal_writes_its_note(show, report, button):
    page = show(report)
    page.keyboard.press("j")
    page.locator(button).first.click()
    page.keyboard.type("and so decided")
    expect(page.locator("#decisions li").first).to_contain_text("Dismissed")
    expect(page.locator("#decisions p").first).to_have_text("and so decided")


@pytest.mark.parametrize("size", [{"width": 360, "height": 640}, {"width": 1280, "height": 640}])
def test_the_sources_title_save_and_close_stay_in_sight_during_a_review(show, size):
    copied = [text(seed, 12) for seed in range(12)]
    page = show(
        check(paragraphs(*copied), *(source(f"/{at}.txt", one, title=f"Book {at}") for at, one in enumerate(copied)))
    )
    page.set_viewport_size(size)
    for opener in (page.get_by_role("button", name="Book 11"), page.locator("#text mark").last):
        opener.click()
        for part in ("#evidence .title", "#close", "#dismiss", "#save"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        if size["width"] > 860:
            expect(source_row(page, "Book 11").locator(".title")).to_be_in_viewport()
        page.keyboard.press("Escape")


def test_a_passage_that_spans_pages_shows_where_each_begins(show):
    work = document(paragraphs(BEES, GLACIERS), page_starts=(0, len(BEES) + 2))
    page = show(check(work, source("/a.pdf", paragraphs(BEES, GLACIERS), page_starts=(0, 0, 0, BEES.index("Stored")))))
    page.keyboard.press("j")
    expect(page.locator("#evidence th")).to_have_text(["In the document · p. 1–2", "In the source · p. 3–4"])
    expect(page.locator("#evidence .turned td")).to_have_text(["", "p. 4", "p. 2", ""])


def test_a_section_is_left_out_boilerplate_put_back_and_common_text_made_a_template(show, thesis):
    page = show(thesis)
    reasons = [switch.reason for switch in thesis.attribution.switches]
    expect(page.locator("#main-share")).to_have_text(percent(thesis.main_text.borrowed))
    flipped = set()
    for control, number in [
        (page.get_by_role("checkbox", name="Appendix A"), thesis.sections[-1].switch),
        (page.get_by_role("checkbox", name="Title page"), reasons.index("title_page")),
        (page.get_by_role("button", name="Make it a template"), reasons.index("template")),
    ]:
        before = page.locator("#share-borrowed").text_content()
        control.click()
        flipped.add(number)
        assert_shares(page, thesis, flipped=flipped)
        assert page.locator("#share-borrowed").text_content() != before
    expect(page.locator("#decisions .chip")).to_have_text(
        ["Put back", "Left out of the shares", "Left out of the shares"]
    )
    for _ in flipped:
        page.get_by_role("button", name="Undo").first.click()
    assert_shares(page, thesis)


def test_the_evidence_shows_the_citation_the_author_and_the_class_but_no_path(show, thesis, tmp_path):
    page = show(thesis)
    for facts in (
        ("A reference, but no quotation marks", "[1]", "Bees in winter", "A. Marsh · 2015"),
        ("Neither quoted", "in 3 of 3 works"),
    ):
        page.keyboard.press("j")
        for fact in facts:
            expect(page.locator("#evidence")).to_contain_text(fact)
    write_overview([Work.checked("essay.txt", "report.html", thesis)], tmp_path)
    for name in ("report.html", "index.html"):
        assert not re.search("/srv|secret|/works", (tmp_path / name).read_text())


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_no_english_sentence_is_left_in_a_report_in_another_language(show, language):
    cause = Message("engine_blocked", cause=Message("captcha"))
    pages = PageCounts(1, 0, (FailedPage("1", Message("not_found", status=404)),))
    coverage = Coverage(
        QueryCounts(2, 1), pages, (EngineOutcome("2", note=cause),), notes=(Message("budget_spent", budget=2),)
    )
    problems = [Message("queries_unanswered", causes=[cause], answered=1, planned=2)]
    disguised = RUSSIAN.replace("о", "o")
    page = show(
        check(paragraphs(f"«{disguised}»", CHINESE), source("/3", RUSSIAN), problems=problems, coverage=coverage),
        language,
    )
    page.keyboard.press("j")
    tooltips = page.evaluate("[...document.querySelectorAll('[title]')].map((node) => node.title).join(' ')")
    page.evaluate("document.querySelectorAll('script, noscript').forEach((node) => node.remove())")
    shown = page.locator("body").text_content()
    assert set(re.findall(r"\b[A-Za-z][a-z]{3,}\b", f"{shown} {tooltips}")) == {
        "copytrail",
        "essay",
        "author",
        "authors",
    }  # a file and flags


def test_a_sections_box_is_uncovered_and_its_name_has_room_on_a_phone(show, thesis):
    page = show(thesis, "ru")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("#sections input").first.evaluate("box => getComputedStyle(box, '::before').content") == "none"
    assert page.locator("#sections td.long").first.bounding_box()["width"] > 80


def test_those_who_share_only_a_heading_do_not_have_the_same_text(show):
    work = paragraphs(BEES, heading := "Materials and methods", GLACIERS)
    page = show(
        check(work, source("/a.txt", paragraphs(BEES, heading)), source("/b.txt", paragraphs(heading, GLACIERS)))
    )
    page.keyboard.press("ArrowRight")
    assert (page.locator("#sources .source").count(), page.locator(".also").count()) == (2, 0)


def test_a_flag_is_withdrawn_with_a_note_and_leaves_the_certificate(show):
    page = show(check(RUSSIAN.replace("о", "o"), source("/a.txt", RUSSIAN)))
    flagged = page.locator("#certificate li", has_text="Signs of evasion")
    expect(flagged).not_to_have_attribute("hidden", "")
    page.get_by_role("button", name="Withdraw").click()
    page.keyboard.type("An old font")
    expect(page.locator("#no-flags")).to_be_visible()
    expect(page.locator("#summary .notice.if-flagged")).to_be_hidden()
    expect(page.locator("#decisions")).to_contain_text("An old font")
    expect(flagged).to_have_attribute("hidden", "")
    expect(page.locator("#certified-review")).to_have_text("Signs of evasion withdrawn: 1")
    page.locator("#decisions").get_by_role("button", name="Restore").click()
    expect(page.locator("#no-flags")).to_be_hidden()


def test_a_program_is_previewed_from_its_first_line_that_counts(show, tmp_path):
    (work := tmp_path / "Work.java").write_text(
        program("java").replace("double water", unrelated("c") * 3 + "double water")
    )
    (other := tmp_path / "Other.java").write_text(program("java"))
    page = show(copytrail.compare(work, other))
    expect(page.locator("#main-passages q", has_text="peaks = 0")).to_have_text(re.compile("^int count_peaks"))


def test_the_longest_passage_comes_first_and_sources_without_a_share_are_folded(show):
    long, listed = text("long", 30), "References\n\nMarlowe, E. (2011). Crossing the estuary by ferry. Harbour Press."
    idle = [source(f"/{number}.txt", paragraphs(text(number, 3), listed)) for number in range(4)]
    page = show(check(paragraphs(BEES, long, listed), source("/bees.txt", BEES), source("/long.txt", long), *idle))
    expect(page.locator("#source-list .source:visible")).to_have_count(2)
    expect(page.locator("#idle-sources > summary")).to_contain_text("4")
    page.locator("#main-passages button").first.click()
    expect(page.locator("#evidence")).to_contain_text("long.txt")
