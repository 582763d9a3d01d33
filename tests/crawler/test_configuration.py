import argparse
import subprocess
import sys
from pathlib import Path

import pytest

from copytrail.cli.flags import add_settings_flag
from crawler.configuration import Configuration
from detection.errors import UsageError

NAME = "COPYTRAIL_EXAMPLE"


def given(value):
    return Configuration({NAME: value})


def parse(*words):
    parser = argparse.ArgumentParser()
    add_settings_flag(parser)
    return Configuration.load(parser.parse_args(words).settings)


@pytest.mark.parametrize("value", ["1", "on", "ON", " True\r", "yes", True, 1])
def test_a_switch_is_on_as_people_write_it(value):
    assert given(value).switch(NAME) is True


@pytest.mark.parametrize("value", ["0", "off", "False", "NO", False, 0])
def test_a_switch_is_off_as_people_write_it(value):
    assert given(value).switch(NAME, default=True) is False


@pytest.mark.parametrize("value", [None, "", "  "])
def test_an_empty_value_is_unset(value):
    configuration = given(value)
    assert configuration.text(NAME, "default") == "default"
    assert configuration.integer(NAME, None) is None
    assert configuration.number(NAME, 1.5) == 1.5
    assert configuration.switch(NAME, True) is True
    assert configuration.names(NAME) == ()


def test_values_are_read_as_their_type():
    assert given(" 40 ").integer(NAME, 1) == 40
    assert given(0).integer(NAME, 1) == 0
    assert given("0.5").number(NAME, 1) == 0.5
    assert given("Brave, searxng brave,").names(NAME) == ("brave", "searxng")
    assert given("debug").choice(NAME, ["ERROR", "DEBUG"]) == "DEBUG"


@pytest.mark.parametrize(
    ("kind", "value"),
    [("integer", value) for value in ("many", "1.5", "-1", "0", "²", "9" * 5000)]
    + [("number", value) for value in ("soon", "1,5", "0.5", "nan", "inf")],
    ids=lambda value: value[:10],
)
def test_a_bad_number_names_its_setting(kind, value):
    with pytest.raises(UsageError, match=f"{NAME} is .*1 or more"):
        getattr(given(value), kind)(NAME, 5, minimum=1)


def test_a_bad_switch_names_its_setting():
    with pytest.raises(UsageError, match=f"{NAME} is 'maybe'"):
        given("maybe").switch(NAME)


def test_the_flag_overrides_the_environment(monkeypatch):
    monkeypatch.setenv("COPYTRAIL_WORKERS", "3")
    monkeypatch.setenv("COPYTRAIL_CONTACT", "old")
    configuration = parse("-s", "COPYTRAIL_CONTACT=a=b")
    assert (configuration.text("COPYTRAIL_WORKERS"), configuration.text("COPYTRAIL_CONTACT")) == ("3", "a=b")


def test_the_flag_needs_a_value(capsys):
    with pytest.raises(SystemExit, match="2"):
        parse("-s", "COPYTRAIL_WORKERS")
    assert "NAME=VALUE" in capsys.readouterr().err


def test_the_home_is_a_folder(tmp_path):
    assert Configuration({"COPYTRAIL_HOME": "~/library"}).home == Path.home() / "library"
    assert Configuration({}).home.name == "copytrail"
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="must name a folder"):
        Configuration({"COPYTRAIL_HOME": tmp_path / "file"}).open_corpus()


def test_keys_stay_out_of_its_repr():
    assert "secret" not in repr(Configuration({"COPYTRAIL_BRAVE_KEY": "secret"}))


def test_it_loads_without_scrapy():
    code = "import sys, crawler.configuration, crawler.fetching.outcome; sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
