from pathlib import Path

import pytest

from crawler.checks.arguments import CheckArguments
from crawler.checks.works import load_submissions, make_output_folder
from index.errors import CopytrailError, UsageError


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("The keeper lit the lamp.")


def test_same_named_files_get_names_and_folders_of_their_own(tmp_path):
    write(tmp_path, "a/essay.txt", "b/essay.txt", "a/Essay.md", "index.html.txt", "....txt", "!.txt")
    works = load_submissions([tmp_path, tmp_path / "a" / "essay.txt"])
    assert {work.name: work.folder for work in works} == {
        "!.txt": "document",
        "index.html.txt": "index.html-2",
        "a/Essay.md": "a-Essay",
        "a/essay.txt": "a-essay-2",
        "b/essay.txt": "b-essay",
    }
    assert [work.document.name for work in works] == [work.name for work in works]


def test_litter_and_earlier_reports_are_passed_over_but_no_work_is(tmp_path):
    write(tmp_path, "a.TXT", "b.pages", "~$a.docx", "Thumbs.db", ".git/c.txt", "out/report.json", "out/report.html")
    works = load_submissions([tmp_path, tmp_path / "gone.txt"])
    assert {work.name: bool(work.failure) for work in works} == {"a.TXT": False, "b.pages": True, "gone.txt": True}


def test_a_batch_with_nothing_to_check_is_an_error(tmp_path):
    with pytest.raises(CopytrailError, match="no files to check"):
        load_submissions([tmp_path])


def test_two_checks_never_share_a_default_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = {make_output_folder(None, [Path("my essay.txt")]) for _ in range(3)}
    assert len(folders) == 3
    assert all(folder.is_dir() and str(folder).startswith("reports/my-essay-") for folder in folders)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    write(tmp_path, "file")
    with pytest.raises(CopytrailError, match="--out"):
        make_output_folder(tmp_path / "file", [Path("essay.txt")])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "name the document"),
        ({"doc": "a.txt", "engine": "none"}, "no argument 'engine'"),
        ({"doc": "a.txt", "engines": ""}, "engines is empty"),
        ({"doc": "a.txt", "keep": "perhaps"}, "keep"),
    ],
)
def test_wrong_arguments(given, message):
    with pytest.raises(UsageError, match=message):
        CheckArguments.read(given | {"_job": "from Scrapyd"})
