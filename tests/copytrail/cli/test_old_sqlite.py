import sqlite3

import pytest

from copytrail.cli.main import main


@pytest.mark.parametrize("words", [["add", __file__], ["serve", "--port", "0"]])
def test_an_old_sqlite_is_named_as_the_cause(words, monkeypatch, capsys):
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert main(words) == 1
    assert "has SQLite 3.34.1, and copytrail needs 3.35 or later" in capsys.readouterr().err
