"""Other accounts on the machine cannot read what copytrail keeps."""

import os
from pathlib import Path

import pytest

from copytrail.cli.main import main
from crawler.crawls.local_frontier import lock_job
from tests.support.checks import BEES, write


@pytest.fixture(autouse=True)
def open_umask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COPYTRAIL_ENGINES", "none")
    write(Path("essay.txt"), BEES)
    before = os.umask(0o002)
    yield
    os.umask(before)


def mode(path):
    return Path(path).stat().st_mode & 0o777


def test_a_new_home_a_default_report_and_an_export_are_their_owners_alone(monkeypatch):
    monkeypatch.setenv("COPYTRAIL_HOME", "new/home")
    main(["check", "essay.txt", "--keep"])
    main(["export", "new/home/backup"])
    lock_job(Path("crawled"), "news").release()
    assert [mode(folder) for folder in ("new/home", *Path("reports").iterdir(), "crawled")] == [0o700] * 3
    assert mode("new/home/backup") == 0o600


@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o755, 0o600), (0o777, 0o600), (0o770, 0o660)])
def test_a_folder_that_the_user_made_keeps_its_mode(monkeypatch, folder_mode, file_mode):
    Path("mine").mkdir()
    Path("mine").chmod(folder_mode)
    monkeypatch.setenv("COPYTRAIL_HOME", "mine")
    main(["check", "essay.txt", "--keep"])
    assert mode("mine") == folder_mode
    assert mode("mine/index.sqlite") == mode("mine/history.sqlite") == file_mode


def test_the_default_home_of_an_earlier_release_is_tightened(tmp_path, monkeypatch):
    monkeypatch.delenv("COPYTRAIL_HOME")
    monkeypatch.setattr("detection.settings.user_data_path", lambda *_, **__: tmp_path / "default")
    Path("default").mkdir(0o755)
    main(["status"])
    assert mode("default") == 0o700
