import os

import pytest

from detection.errors import CopytrailError
from detection.library.files import found_files
from detection.library.submissions import Failure, read_submissions
from detection.report.writing import BatchWriter, write_report
from tests.support.texts import BEES, check, document


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("The keeper lit the lamp.")


def failed(*paths):
    return {work.name: isinstance(work, Failure) for work in read_submissions(paths, lambda _: None)}


def test_same_named_files_get_names_and_folders_of_their_own(tmp_path):
    write(tmp_path, "a/essay.txt", "b/essay.txt", "a/Essay.md", "index.html.txt", "....txt", "!.txt")
    writer = BatchWriter(tmp_path / "out")
    names = failed(tmp_path, tmp_path / "a" / "essay.txt")
    assert {name: writer.add(check(document(BEES, name))).parent.name for name in names} == {
        "!.txt": "document",
        "....txt": "txt",
        "index.html.txt": "index.html-2",
        "a/Essay.md": "a-Essay",
        "a/essay.txt": "a-essay-2",
        "b/essay.txt": "b-essay",
    }


def test_litter_and_earlier_reports_are_passed_over_but_no_work_is(tmp_path):
    write(tmp_path, "a.TXT", "b.pages", "~$a.docx", "Thumbs.db", ".git/c.txt")
    write_report(check(BEES), tmp_path / "out")
    os.mkfifo(tmp_path / "pipe.txt")
    assert failed(tmp_path, tmp_path / "gone.txt") == {
        "a.TXT": False,
        "b.pages": True,
        "gone.txt": True,
        "pipe.txt": True,
    }


def test_a_linked_subfolder_is_read_once_even_in_a_loop(tmp_path):
    write(tmp_path, "class/a.txt", "late/b.txt")
    (tmp_path / "class" / "late").symlink_to(tmp_path / "late")
    (tmp_path / "late" / "back").symlink_to(tmp_path / "class")
    assert failed(tmp_path / "class") == {"a.txt": False, "late/b.txt": False}
    with found_files([tmp_path / "class", tmp_path / "late"]) as files:
        assert len(files) == 2


def test_a_batch_with_nothing_to_check_is_an_error(tmp_path):
    with pytest.raises(CopytrailError, match="no documents in"):
        failed(tmp_path)
