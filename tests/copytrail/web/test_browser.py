"""The service in Chromium: by keyboard, in two tabs, and on a phone in each language."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.prose import text
from tests.support.requirements import program
from tests.support.service import PASSWORD, secret_in

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("service")]

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}'\"</script>"


@pytest.fixture(scope="module")
def context(service, examiner):
    """Any script error, breach of the content security policy or request to another host fails the tests."""
    expect.set_options(timeout=60_000)
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-background-networking"]
        )
        context = browser.new_context(base_url=service.url)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: faults.append(message.text))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda sent: sent.url.startswith((service.url, "data:")) or faults.append(sent.url))
        yield context
    assert faults == []


@pytest.fixture(scope="module")
def page(context):
    """At a checked class, which was reached by the keyboard alone but for choosing the files."""
    page = context.new_page()
    page.goto("/assignments/new")
    page.locator("[name=username]").press_sequentially("examiner")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{PASSWORD}\n")
    page.locator("[name=title]").press_sequentially(f"{MARKUP}\n")
    expect(page.locator(".upload")).to_contain_text("Nothing leaves this server")
    texts = {f"{MARKUP[:28]}.txt": ("one", "two", "three"), "b.txt": ("one", "four"), "c.txt": ("five", "three")}
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": "\n\n".join(text(f"tab {at}", 5) for at in seeds).encode()}
        for name, seeds in texts.items()
    ]
    page.set_input_files("[name=files]", files)
    page.locator("[name=author]").press("Enter")
    expect(page.locator(".state.complete")).to_have_count(3)  # with no reload
    expect(page.locator("h1")).to_have_text(MARKUP)
    return page


def test_two_tabs_review_one_report_and_the_server_counts_as_the_page_does(context, page, examiner):
    address = page.locator(".roster tbody th a", has_text="<img").get_attribute("href")
    one, other = tabs = context.new_page(), context.new_page()
    for tab in tabs:
        tab.goto(address)
    one.keyboard.press("ArrowRight")
    one.keyboard.press("d")
    expect(one.locator("#unsaved")).to_have_text("Saved")
    one.keyboard.press("Tab")
    expect(one.locator("#note")).to_be_focused()
    other.keyboard.press("ArrowLeft")
    other.locator("#note").press_sequentially(MARKUP)
    expect(other.locator("#decisions li")).to_have_count(2)
    expect(other.locator("#unsaved")).to_have_text("Saved")
    one.reload()
    expect(one.locator("#decisions")).to_contain_text(MARKUP)
    expect(one.locator("#decisions li small").first).to_contain_text("examiner · 20")
    share = one.locator("#share-borrowed").inner_text()
    page.reload()
    expect(page.locator(".roster tr", has=page.locator("th", has_text="<img"))).to_contain_text(
        f"{share}\n", use_inner_text=True
    )
    unscripted = context.browser.new_context(java_script_enabled=False).new_page()
    unscripted.set_content(examiner.get(f"{address}.html").content.decode())
    assert (
        unscripted.locator("#certificate").text_content().split() == one.locator("#certificate").text_content().split()
    )

    other.goto(secret_in(examiner.post(address.replace("report", "link"))))
    other.keyboard.press("ArrowLeft")
    other.keyboard.press("d")
    expect(other.locator("#dismiss")).to_be_hidden()
    expect(other.locator("#share-borrowed")).to_have_text(share)


def test_decisions_outlast_a_session_that_has_ended_and_a_long_note_is_not_called_saved(context, page, service):
    own = context.browser.new_context(base_url=service.url)
    tab = own.new_page()

    def sign_in():
        tab.fill("[name=username]", "Examiner")
        tab.fill("[name=password]", PASSWORD)
        tab.keyboard.press("Enter")

    tab.goto(page.locator(".roster tbody th a", has_text="b.txt").get_attribute("href"))
    sign_in()
    tab.locator("#next").click()
    own.clear_cookies(name="sessionid")
    tab.locator("#dismiss").click()
    tab.keyboard.type("after hours")
    tab.locator("#trouble a").click()
    sign_in()
    expect(tab.locator("#unsaved")).to_have_text("Saved")
    tab.reload()
    expect(tab.locator("#decisions")).to_contain_text("after hours")
    expect(tab.locator("#share-borrowed")).to_have_text("0.0%")

    tab.locator("#next").click()
    tab.fill("#note", "long " * 5000)
    expect(tab.locator("#trouble")).to_contain_text("more than 20000 characters")
    tab.fill("#note", "short")
    expect(tab.locator("#trouble")).to_be_hidden()
    own.close()


def test_every_page_fits_a_phone_in_each_language(context, page):
    work = page.locator(".roster .actions a").first.get_attribute("href")
    phone = context.new_page()
    phone.set_viewport_size({"width": 360, "height": 700})
    phone.goto("/")
    for name, heading in (("Русский", "Задания"), ("中文", "作业任务"), ("English", "Assignments")):
        phone.locator("footer button", has_text=name).press("Enter")
        expect(phone.locator("h1")).to_have_text(heading)
        for path in (page.url, f"{page.url}settings", work, f"{work}delete", "/works/", "/account/", "/"):
            phone.goto(path)
            assert phone.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_the_openapi_page_works_under_the_policy(context):
    page = context.new_page()
    page.goto("/api/v1/docs")
    expect(page.locator(".opblock")).to_have_count(14)
