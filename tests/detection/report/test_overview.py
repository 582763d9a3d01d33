import csv
from dataclasses import replace

import pytest
from lxml import html

from detection.errors import CopytrailError
from detection.judging.judgement import no_review
from detection.report.html import certificate_section
from detection.report.overview import Work
from detection.report.writing import write_overview, write_report
from tests.detection.judging.test_related import doubted
from tests.support.texts import BEES, BREAD, GLACIERS, check, document, paragraphs, source

FORMULA = '=HYPERLINK("x");@SUM(1)<b>.txt'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    first, second = document(paragraphs(BEES, BREAD), "first.txt"), document(paragraphs(BEES, GLACIERS), FORMULA)
    works = [
        Work.checked(
            first.name, "first #1/report.html", check(first, second.as_source(), source("https://a.example/", BEES))
        ),
        Work.checked(
            second.name, "second/report.html", check(second, first.as_source(), problems=["the engine is blocked"])
        ),
        Work.failed("empty.docx", "empty.docx: No text to check"),
    ]
    return write_overview(works, tmp_path_factory.mktemp("class")).parent


@pytest.fixture(scope="module")
def rows(folder):
    with (folder / "overview.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_only_a_complete_check_has_an_original_share(rows):
    assert [(row["status"], bool(row["borrowed"]), bool(row["original"]), bool(row["unverified"])) for row in rows] == [
        ("complete", True, True, False),
        ("incomplete", True, False, True),
        ("failed", False, False, False),
    ]


def test_works_name_each_other_and_a_formula_stays_text(rows):
    inert = "'=HYPERLINK(\"x\");'@SUM(1)<b>.txt"
    assert rows[1]["document"] == inert
    assert rows[0]["shares_text_with"].startswith(inert)
    assert rows[1]["shares_text_with"].startswith("first.txt (")


def test_the_page_puts_failures_first_and_links_the_reports(folder):
    failed, *checked = html.parse(folder / "index.html").xpath("//tr[td]")
    assert "Not checked" in failed.text_content() and "%" not in failed.text_content()
    links = {row.xpath("td[1]/a")[0].text: row for row in checked}
    assert links["first.txt"].xpath("td[1]/a/@href") == ["./first%20%231/report.html"]
    assert links[FORMULA].xpath("td[5]")[0].text_content().split()[0] == "Unverified"


@pytest.mark.parametrize(
    ("decision", "count"), [({"note": "?"}, 1), ({"confirmed": True}, 0), ({"dismissed": True}, 0)]
)
def test_a_possibly_related_passage_is_told_of_until_it_is_decided(tmp_path, decision, count):
    report = replace(doubted(), review=no_review() | {"passages": {0: decision}})
    page = write_overview([Work.checked("essay.txt", "essay/report.html", report)], tmp_path, "en")
    assert html.parse(page).xpath("//a[contains(., 'not counted: 1')]/@href") == ["./essay/report.html#related"] * count
    with (tmp_path / "overview.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["possibly_related"] for row in csv.DictReader(file)] == [str(count)]
    certified = html.fromstring(certificate_section(report, "en")).xpath("//p[not(@hidden)]/text()")
    assert certified.count("Possibly related passages, not counted: 1") == count


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(CopytrailError, match=r"taken.*--out"):
        write_report(check(BEES), tmp_path / "taken")
