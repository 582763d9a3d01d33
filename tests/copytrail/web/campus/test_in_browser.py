"""LTI in a Chromium that keeps no third-party cookies, and the new pages on a phone in each language."""

import jwt
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.campus import DEEP_LINKING
from tests.support.requirements import program
from tests.support.service import PASSWORD, parts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("campus")]


@pytest.fixture
def page(campus):
    expect.set_options(timeout=60_000)
    faults = []
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--test-third-party-cookie-phaseout"]
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=arguments)
        context = browser.new_context(
            base_url=campus.url, viewport={"width": 360, "height": 740}, timezone_id="Asia/Shanghai"
        )
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: faults.append(message.text))
        yield context.new_page()
    assert faults == []


def assert_fit(page, paths):
    for language in ("zh-hans", "ru", "en"):
        page.context.add_cookies([{"name": "django_language", "value": language, "domain": "127.0.0.1", "path": "/"}])
        for path in paths:
            assert page.goto(path).ok
            assert page.evaluate("document.documentElement.lang").startswith(language[:2])
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_a_teacher_adds_an_assignment_in_the_frame_and_a_student_hands_in(campus, lms, page):
    page.goto(lms.frame(lms.choosing("Framed Teacher")))
    frame = page.frame_locator("iframe")
    frame.locator("[name=due]").fill("2999-06-14T23:00")
    assert page.frames[1].evaluate("(document.cookie = 'a=1; SameSite=None; Secure', document.cookie)") == ""
    frame.locator("[name=drafts]").fill("1")
    frame.locator("[name=title]").fill("Essay")
    frame.locator("button").click()
    expect(frame.locator("body")).to_have_text("Added to the course")
    (link,) = jwt.decode(lms.returned[-1], options={"verify_signature": False})[f"{DEEP_LINKING}content_items"]

    page.goto(lms.frame(lms.claims("Framed Student", link="framed", custom=link["custom"])))
    with page.context.expect_page() as opened:
        frame.get_by_text("Open the assignment").click()
    tab = opened.value
    expect(tab.locator("time")).to_contain_text("11:00:00 PM GMT+8 (2999-06-14 15:00:00 UTC)")
    desk = tab.url
    file = {"name": "a" * 80 + ".txt", "mimeType": "text/plain", "buffer": parts("framed").encode()}
    tab.set_input_files("[name=files]", file)
    tab.get_by_text("Check a draft (1 left)").click()
    expect(tab.locator("h1")).to_have_text("Receipt")
    receipt = tab.url
    tab.get_by_text("See the result").click()
    expect(tab.get_by_text("Open the report")).to_be_visible()  # with no reload
    assert_fit(tab, ["/my/", desk, receipt, f"{desk}report"])


def test_the_administrators_pages_fit_a_phone(campus, lms, page):
    lms.launch("Fit Student")
    page.goto("/login")
    assert_fit(page, ["/login"])
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Assignments")
    assert_fit(
        page,
        ["/admin/platforms", lms.page, "/admin/people?q=fit", "/admin/retention", "/admin/log", "/assignments/new"],
    )
