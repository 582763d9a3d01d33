"""The check command's arguments and its output folder. tests/end_to_end runs it whole."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from copytrail.cli.check import check_and_print, output_folder
from detection.errors import CopytrailError, UsageError
from detection.settings import Configuration


def test_two_checks_never_share_a_default_folder_and_an_unused_one_goes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:
        folders = {stack.enter_context(output_folder(None, [Path("my essay.txt")])) for _ in range(3)}
        assert len(folders) == 3
        assert all(folder.is_dir() and str(folder).startswith("reports/my-essay-") for folder in folders)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CopytrailError, match="--out"), output_folder(tmp_path / "file", [Path("essay.txt")]):
        pass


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
        check_and_print(given, Configuration.load())
