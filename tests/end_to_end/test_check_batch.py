"""A class's works checked together, and what a later check finds of them in the library."""

import csv
from zipfile import ZipFile

import pytest

from tests.support.checks import BEES, BREAD, GLACIERS, KEEPERS, check, environment, report_in, urls_of, write

pytestmark = pytest.mark.slow

EMPTY_DOCX = {
    "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    "word/document.xml": '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body/></document>',
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """A good work, an empty DOCX and another good work of the same name, which shares a paragraph with the first."""
    folder = tmp_path_factory.mktemp("class")
    write(folder / "a" / "论文.txt", KEEPERS, BEES)
    write(folder / "c" / "论文.txt", GLACIERS, BEES)
    with ZipFile(folder / "b.docx", "w") as archive:
        for name, xml in EMPTY_DOCX.items():
            archive.writestr(name, xml)
    env = environment(folder / "home")
    return folder, env, check("a/论文.txt", "b.docx", "c", "--out", "out", "--keep", env=env, cwd=folder)


def test_one_bad_file_does_not_stop_a_batch(marked):
    folder, _, run = marked
    assert (run.code, run.err) == (3, "Works kept in the library: 2\n")
    assert "b.docx: NOT CHECKED" in run.out
    assert "No text" in run.out
    with (folder / "out" / "overview.csv").open(encoding="utf-8-sig") as table:
        rows = [row[:2] for row in csv.reader(table)]
    assert rows[1:] == [["a/论文.txt", "complete"], ["b.docx", "failed"], ["c/论文.txt", "complete"]]
    assert len(list(folder.glob("out/*/report.html"))) == 2
    assert (folder / "out" / "index.html").exists()


def test_works_of_one_batch_name_each_other(marked):
    folder, *_ = marked
    for work, other in ("ac", "ca"):
        report = report_in(folder / "out" / f"{work}-论文")
        assert urls_of(report) == {str(folder / other / "论文.txt")}
        assert 0.4 < report["shares"]["borrowed"] < 0.6


def test_a_copy_with_the_name_of_a_kept_work_is_not_taken_for_it(marked):
    folder, env, _ = marked
    copy = write(folder / "d" / "论文.txt", KEEPERS, BEES)
    assert check(copy, "--out", folder / "copy", env=env).code == 0
    report = report_in(folder / "copy")
    assert report["shares"]["borrowed"] == 1
    assert report["sources"][0]["url"] == str(folder / "a" / "论文.txt")


def test_a_replaced_file_gets_its_new_contents_result(marked):
    folder, env, _ = marked
    work, out = write(folder / "c" / "论文.txt", GLACIERS, BREAD), folder / "replaced"
    write(out / "report.json", (folder / "out" / "c-论文" / "report.json").read_text(encoding="utf-8"))
    own = write(folder / "earlier.txt", BREAD)
    assert check(work, "--out", out, "--own", own, env=env).code == 0
    report = report_in(out)
    assert report["shares"]["own"] > 0.4
    assert 0.4 < report["shares"]["borrowed"] < 0.6, "what was kept under this name may be another student's"
    assert [passage["status"] for passage in report["passages"]] == ["borrowed", "own"]
