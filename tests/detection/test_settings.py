import argparse
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from copytrail.cli.flags import add_settings_flag
from detection.errors import UsageError
from detection.settings import PREFIX, SCRAPY_SETTINGS, SETTINGS, Configuration, EngineSettings, parse_switch


def given(**values):
    return Configuration.load({PREFIX + name.upper(): value for name, value in values.items()})


def parse(*words):
    parser = argparse.ArgumentParser()
    add_settings_flag(parser)
    return Configuration.load(parser.parse_args(words).settings)


@pytest.mark.parametrize("value", ["1", "on", "ON", " True\r", "yes", True, 1])
def test_a_switch_is_on_as_people_write_it(value):
    assert given(allow_private_hosts=value).allow_private_hosts is True


@pytest.mark.parametrize("value", ["0", "off", "False", "NO", False, 0])
def test_a_switch_is_off_as_people_write_it(value):
    assert given(browser_sandbox=value).browser_sandbox is False


@pytest.mark.parametrize("value", [None, "", "  "])
def test_an_empty_value_is_unset_even_over_the_environment(value, monkeypatch):
    unset = Configuration.load()
    monkeypatch.setenv("COPYTRAIL_WORKERS", "3")
    names = [*(PREFIX + name for name in SETTINGS if name != "HOME"), *SCRAPY_SETTINGS]
    assert Configuration.load(dict.fromkeys(names, value)) == unset
    assert parse_switch("keep", value) is False


def test_values_are_read_as_their_type():
    read = given(workers=" 040 ", deadline=0, fresh_days=".5", engines="Brave, searxng brave,", brave_delay="2")
    assert (read.workers, read.deadline, read.fresh_days, read.engines) == (40, 0, 0.5, ("brave", "searxng"))
    assert read.engine_settings["brave"] == EngineSettings(delay=2)


def test_scrapys_settings_are_spelt_its_way_and_others_are_passed_on():
    read = Configuration.load({"LOG_LEVEL": "debug", "ROBOTSTXT_OBEY": "off", "RETRY_TIMES": "0", "LOG_ENABLED": False})
    assert read.scrapy_settings == {
        "LOG_LEVEL": "DEBUG",
        "ROBOTSTXT_OBEY": False,
        "RETRY_TIMES": 0,
        "LOG_ENABLED": False,
    }
    with pytest.raises(UsageError, match=r"LOG_LEVEL is 'loud': it must be one of .*DEBUG"):
        Configuration.load({"LOG_LEVEL": "loud"})


@pytest.mark.parametrize(
    ("name", "value"),
    [("workers", value) for value in ("many", "1.5", "-1", "0", "²", "9" * 5000)]
    + [("extraction_timeout", value) for value in ("soon", "1,5", "0.5", "nan", "inf")],
    ids=lambda value: value[:10],
)
def test_a_bad_number_names_its_setting(name, value):
    with pytest.raises(UsageError, match=rf"COPYTRAIL_{name.upper()} is .*1 or more"):
        given(**{name: value})


def test_a_bad_switch_names_its_setting():
    with pytest.raises(UsageError, match="COPYTRAIL_BROWSER_SANDBOX is 'maybe'"):
        given(browser_sandbox="maybe")


def test_the_flag_overrides_the_environment(monkeypatch):
    monkeypatch.setenv("COPYTRAIL_WORKERS", "3")
    monkeypatch.setenv("COPYTRAIL_CONTACT", "old")
    configuration = parse("-s", "COPYTRAIL_CONTACT=a=b")
    assert (configuration.workers, configuration.contact) == (3, "a=b")


def test_the_flag_needs_a_value(capsys):
    with pytest.raises(SystemExit, match="2"):
        parse("-s", "COPYTRAIL_WORKERS")
    assert "NAME=VALUE" in capsys.readouterr().err


def test_the_home_is_a_folder(tmp_path):
    assert given(home="~/library").home == Path.home() / "library"
    assert Configuration().home.name == "copytrail"
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="must name a folder"):
        given(home=tmp_path / "file").open_corpus()


def test_keys_and_passwords_stay_out_of_its_repr_and_survive_pickling():
    secrets = {name: "hunter2" for name in SETTINGS if name.endswith(("KEY", "PASSWORD", "URL", "INDEX"))}
    configuration = given(**secrets)
    assert "hunter2" not in repr(configuration)
    assert pickle.loads(pickle.dumps(configuration)) == configuration


def test_it_loads_without_scrapy():
    code = "import sys, detection.settings, crawler.fetching.outcome; sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
