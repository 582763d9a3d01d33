"""Reports replace what copytrail wrote, and nothing else."""

import csv
from dataclasses import replace

import pytest
from lxml import html

from copytrail.cli.summary import summarise
from detection.judging.coverage import Coverage
from detection.library.files import found_files
from detection.report.writing import BatchWriter, write_report
from tests.support.texts import BEES, check, document


def write_batch(folder, *names, failed=(), coverage=None):
    writer = BatchWriter(folder)
    for name in names:
        writer.add(check(document(BEES, name), coverage=coverage))
    for name in failed:
        writer.add_failure(name, "it is empty")
    return writer.finish()


def find_files(paths):
    with found_files(paths) as files:
        return files


def listed(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_the_users_files_stay_and_ours_go_beside_them(tmp_path):
    (tmp_path / "a").mkdir()
    theirs = {name: f"my {name}" for name in ("index.html", "overview.csv", "a/report.html", "b")}
    for name, text in theirs.items():
        (tmp_path / name).write_text(text)
    for _ in range(2):
        page = write_batch(tmp_path, "a.txt", "b.txt")
        assert {name: (tmp_path / name).read_text() for name in theirs} == theirs
        links = ["overview-2.csv", "a/report-2.html", "b-2/report.html"]
        assert html.parse(page).xpath("//a/@href") == [f"./{link}" for link in links]
        assert listed(tmp_path) == sorted([*theirs, *links, "index-2.html", "a/report.json", "b-2/report.json"])
    assert {str(file.path.relative_to(tmp_path)) for file in find_files([tmp_path])} == theirs.keys()


def test_reports_on_works_that_are_gone_or_now_fail_are_removed(tmp_path):
    write_batch(tmp_path, "a.txt", "b.txt", "c.txt")
    (tmp_path / "c" / "notes.txt").write_text("my notes")
    write_report(check(BEES), tmp_path / "another check")
    write_batch(tmp_path, "a.txt", failed=["b.txt"])
    assert not (tmp_path / "b").exists()
    assert listed(tmp_path) == [
        *("a/report.html", "a/report.json", "another check/report.html", "another check/report.json"),
        *("c/notes.txt", "index.html", "overview.csv"),
    ]


def test_a_batch_that_is_cut_short_leaves_no_old_overview_over_its_new_reports(tmp_path):
    page = write_batch(tmp_path, "a.txt", "b.txt")
    writer = BatchWriter(tmp_path)
    assert page.exists()
    writer.add(check(document(BEES, "a.txt")))
    assert not page.exists()
    assert writer.finish() == page
    assert listed(tmp_path) == ["a/report.html", "a/report.json", "index.html", "overview.csv"]


def test_a_reviewed_report_and_a_table_with_marks_are_the_users(tmp_path):
    write_batch(tmp_path, "a.txt")
    page, table = tmp_path / "a" / "report.html", tmp_path / "overview.csv"
    page.write_text(page.read_text().replace('{"passages":{},', '{"passages":{"0":{"note":"cited"}},'))
    table.write_bytes(table.read_bytes().replace(b"\r\n", b",mark\r\n"))
    before = page.read_bytes(), table.read_bytes()
    write_batch(tmp_path, "a.txt")
    assert (page.read_bytes(), table.read_bytes()) == before
    assert all(file.problem for file in find_files([tmp_path])), "none of them is taken for a work"


def test_a_link_is_never_written_through(tmp_path):
    kept = write_report(check(BEES), tmp_path / "kept")
    (tmp_path / "report.html").symlink_to(kept)
    assert write_report(check(BEES), tmp_path).name == "report-2.html"


@pytest.mark.parametrize(
    ("probed", "words"), [(0.331, "33.1% of the text was searched for"), (None, "web was not searched")]
)
def test_the_original_share_says_how_much_was_searched_for(tmp_path, probed, words):
    report = replace(check(BEES), coverage=Coverage(probed=probed))
    overview = html.parse(write_batch(tmp_path, "a.txt", coverage=report.coverage))
    page = html.parse(tmp_path / "a" / "report.html")
    assert words in summarise(report)[1].partition("original 100.0%")[2]
    assert words in page.xpath("string(//dd[span/@id='share-original']/following-sibling::dd[1])")
    assert words in overview.xpath("string(//tr/td[5])")
    with (tmp_path / "overview.csv").open(encoding="utf-8-sig") as table:
        assert next(csv.DictReader(table))["probed"] == ("0.3310" if probed else "")
