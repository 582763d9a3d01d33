"""A review in Firefox, from the first dismissal to the saved copy."""

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from detection.report.percent import percent
from detection.report.writing import write_report
from tests.support.requirements import program
from tests.support.texts import BEES, BREAD, GLACIERS, VIOLINS, check, paragraphs, source

pytestmark = pytest.mark.slow


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    preferences = {
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 900)
        yield driver


def test_a_review_is_made_saved_and_undone(firefox, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def borrowed():
        return find("#share-borrowed").get_attribute("textContent")

    text = paragraphs("Introduction", BEES, GLACIERS, "Appendix A", BREAD)
    report = check(
        text, source("/a.txt", BEES), source("/b.txt", paragraphs(BEES, VIOLINS)), source("/c.txt", GLACIERS)
    )
    firefox.get(write_report(report, tmp_path).as_uri())
    find("#next").click()
    find("#dismiss-everywhere").click()
    firefox.switch_to.active_element.send_keys("agreed in advance")
    find("#close").click()
    find("#sections .appendix input").click()
    reviewed = percent(report.attribution.count({0, 1}, {report.sections[-1].switch}).shares.borrowed)
    assert borrowed() == reviewed != percent(report.shares.borrowed)

    find("#save").click()
    saved = tmp_path / "essay.reviewed.html"
    WebDriverWait(firefox, 60).until(lambda _: saved.exists() and saved.read_text().endswith("</html>"))
    firefox.get(saved.as_uri())
    assert (borrowed(), find("#decisions p").get_attribute("textContent")) == (reviewed, "agreed in advance")
    for selector in ("[data-kind=passages] [data-action]", "[data-kind=switches] [data-action]"):
        find(selector).click()
    assert borrowed() == percent(report.shares.borrowed)
