"""The list of names, the code and docs/settings.md agree."""

import re
from dataclasses import fields

import pytest
from scrapy.settings import default_settings

from copytrail.cli.main import main
from crawler import settings
from crawler.queries.planner import LEAST_BUDGET, MOST_BUDGET
from detection.errors import UsageError
from detection.settings import DEADLINE, ENGINES, PREFIX, SCRAPY_SETTINGS, SETTINGS, Configuration, refuse_unknown
from detection.workers import MOST_WORKERS
from tests.support.fetching import ROOT

ALL = {PREFIX + name for name in SETTINGS}
NAME = re.compile(r"COPYTRAIL_[A-Z_]*[A-Z]\b")
PAGE = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `([A-Z_<>]+)` \|([^|]*)\|", PAGE, re.MULTILINE)
DEFAULTS = {name: default.strip() for name, default in ROWS}


def names_in(*patterns):
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    return {name for path in paths for name in NAME.findall(path.read_text(encoding="utf-8"))}


def test_the_code_reads_every_field_and_names_no_other_setting():
    patterns = [f"{name}/**/*.py" for name in ("copytrail", "crawler", "detection", "index")]
    code = "".join(path.read_text(encoding="utf-8") for pattern in patterns for path in ROOT.glob(pattern))
    read = set(re.findall(r"(?:configuration|self)\.(?=(\w+))", code))
    assert {field.name for field in fields(Configuration)} <= read
    assert names_in(*patterns) <= ALL


def test_the_page_has_one_row_for_each_setting():
    listed = [
        name.replace("<ENGINE>", engine.upper())
        for name, _ in ROWS
        for engine in (ENGINES if "<ENGINE>" in name else [""])
        if name.startswith("COPYTRAIL_")
    ]
    assert sorted(listed) == sorted(ALL)
    assert all(f"`{engine.upper()}`" in PAGE for engine in ENGINES)


def test_no_page_names_a_setting_that_does_not_exist():
    of_compose = {"COPYTRAIL_DATABASE_PASSWORD"} & names_in("compose.yaml")
    assert names_in("README.md", "docs/*.md") <= ALL | of_compose


def test_the_page_gives_the_real_defaults():
    of_scrapy = {name: default for name, default in DEFAULTS.items() if not name.startswith("COPYTRAIL_")}
    assert of_scrapy.keys() == set(SCRAPY_SETTINGS)
    for name, default in of_scrapy.items():
        value = getattr(settings, name) if hasattr(settings, name) else getattr(default_settings, name) or ""
        assert default == ("on" if value is True else str(value)), name
    assert DEFAULTS["COPYTRAIL_FRESH_DAYS"] == str(Configuration.fresh_days)
    assert DEFAULTS["COPYTRAIL_EXTRACTION_TIMEOUT"] == str(Configuration.extraction_timeout)
    assert DEFAULTS["COPYTRAIL_WORKERS"].endswith(f"at most {MOST_WORKERS}")
    assert DEFAULTS["COPYTRAIL_CACHE_HOURS"] == str(Configuration.cache_hours)
    assert DEFAULTS["COPYTRAIL_QUERY_LENGTH"] == str(Configuration.query_length)
    assert DEFAULTS["COPYTRAIL_QUERY_BUDGET"].endswith(f" {LEAST_BUDGET} to {MOST_BUDGET}")
    assert DEFAULTS["COPYTRAIL_DEADLINE"].startswith(f"{DEADLINE} ")


@pytest.mark.parametrize(
    ("slip", "meant"),
    [("COPYTRAIL_ENGNES", "ENGINES"), ("copytrail_engines", "ENGINES"), ("COPYTRAIL_SEARX_URL", "SEARXNG_URL")],
)
def test_a_slip_is_refused_with_the_right_name(slip, meant):
    with pytest.raises(UsageError, match=f"did you mean COPYTRAIL_{meant}"):
        refuse_unknown([slip], only_slips=True)


def test_a_stranger_may_be_in_the_environment_but_not_on_the_command_line():
    refuse_unknown(["COPYTRAIL_SERVICE_HOST", "COPYTRAIL_PORT"], only_slips=True)
    refuse_unknown(["DOWNLOAD_DELAY", "COPYTRAIL_BRAVE_KEY"])
    with pytest.raises(UsageError, match="no setting COPYTRAIL_PORT"):
        refuse_unknown(["COPYTRAIL_PORT"])


def test_a_slip_in_the_environment_stops_a_command_that_runs_no_spider(monkeypatch, capsys):
    monkeypatch.setenv("COPYTRAIL_INDX", "")
    assert main(["status"]) == 2
    assert "did you mean COPYTRAIL_INDEX?" in capsys.readouterr().err
