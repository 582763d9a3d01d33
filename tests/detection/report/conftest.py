import pytest
from playwright.sync_api import expect, sync_playwright

from detection.report.writing import write_report
from tests.support.requirements import program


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
