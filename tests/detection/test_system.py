"""What Windows does differently, and the files and locks that must work on every system."""

import errno
import io
import ntpath
import os
import sys
import types
from pathlib import Path, PureWindowsPath

import pytest

from detection import scratch, system, urls
from detection.library.archives import Unpacker
from detection.report.writing import slug
from detection.saving import replacing
from tests.support.service import zipped


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", True)


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ('Why? "A:B".docx', "Why_ _A_B_.docx"),
        ("nul.tar.gz", "_nul.tar.gz"),
        ("Com1 .txt", "_Com1 .txt"),
        ("essay.", "essay_"),
        ("Conrad.docx", "Conrad.docx"),
        ("论文 Иванова.pdf", "论文 Иванова.pdf"),
    ],
)
def test_a_name_is_changed_only_where_windows_would_refuse_it(name, allowed, on_windows):
    assert system.allowed_name(name) == allowed


def test_an_author_names_no_device_and_an_archives_member_no_drive(on_windows, tmp_path):
    assert slug("essay.txt", "Con") == "_Con"
    (tmp_path / "class.zip").write_bytes(zipped({"D:/essay.txt": "text"}))
    (member,) = Unpacker(tmp_path).unpack(tmp_path / "class.zip")
    assert PureWindowsPath("C:/class.zip", member.name).is_relative_to("C:/class.zip")


def test_the_services_addresses_stay_off_windows_drives(monkeypatch):
    paths = types.SimpleNamespace(isabs=ntpath.isabs, lexists=lambda _: False, realpath=lambda path: f"C:{path}")
    monkeypatch.setattr(urls, "os", types.SimpleNamespace(path=paths))
    monkeypatch.setattr(urls, "PurePath", PureWindowsPath)
    assert urls.file_address(PureWindowsPath("/library/0123abcd/a.txt")) == "/library/0123abcd/a.txt"
    assert urls.file_address(PureWindowsPath("/libraries/a.txt")) == r"C:\libraries\a.txt"
    assert [*map(urls.is_path, ["/library/0/a.txt", r"C:\a.txt", "template:a"])] == [True, True, False]


def test_redirected_output_keeps_every_script(on_windows, monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    monkeypatch.setattr(sys, "stderr", None)
    system.print_in_unicode()
    print("论文", end="", flush=True)
    assert stream.buffer.getvalue().decode() == "论文"


@pytest.mark.parametrize(("refusals", "content"), [(2, b"new"), (99, b"old")])
def test_a_file_that_another_program_has_open_is_waited_for(refusals, content, tmp_path, monkeypatch):
    def replace(draft, path):
        if next(left, None) is None:
            return os.replace(draft, path)  # noqa: PTH105 - this stands in for pathlib's
        error = PermissionError(errno.EACCES, "Access is denied", str(path))
        error.winerror = 5
        raise error

    left, path = iter(range(refusals)), tmp_path / "overview.csv"
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(system, "PAUSES_WHILE_IN_USE", (0,) * 3)
    path.write_bytes(b"old")
    problem = ""
    try:
        with replacing(path) as file:
            file.write(b"new")
    except PermissionError as error:
        problem = error.strerror
    assert (path.read_bytes(), [*tmp_path.iterdir()]) == (content, [path])
    assert ("open in another program" in problem) == (content == b"old")


def test_a_folder_is_abandoned_only_after_it_has_been_held(tmp_path):
    assert not scratch.is_abandoned(tmp_path)
    (tmp_path / ".lock").touch()  # its maker is about to take it
    assert not scratch.is_abandoned(tmp_path)
    with scratch.holding(tmp_path):
        assert not scratch.is_abandoned(tmp_path)
    assert scratch.is_abandoned(tmp_path)


def test_an_old_folder_is_abandoned_unless_it_is_held(tmp_path):
    (tmp_path / ".lock").touch()
    os.utime(tmp_path, (0, 0))
    assert scratch.is_abandoned(tmp_path)
    with scratch.holding(tmp_path):
        assert not scratch.is_abandoned(tmp_path)
