"""The files in deploy/, each put before the program that reads it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from copytrail.monitoring.health import RULES
from crawler.history.runs import CrawlJob, State
from crawler.history.store import History
from detection.settings import Configuration
from tests.support.crawls import ROOT, SCRIPTS, add_article, list_file, runs, surroundings
from tests.support.requirements import program
from tests.support.web import Site

DEPLOY = ROOT / "deploy"
ALERTS = DEPLOY / "prometheus" / "alerts.yml"


def passes(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_every_health_rule_fires_its_own_alert_and_has_a_remedy(tmp_path):
    passes(program("promtool"), "check", "config", DEPLOY / "prometheus" / "prometheus.yml")
    alerts = {rule: "Copytrail" + rule.title().replace("_", "") for rule in RULES}

    def case(series, firing):
        samples = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in firing]
        check = {"expr": 'sum by (alertname) (ALERTS{alertstate="firing"})', "eval_time": "45m", "exp_samples": samples}
        inputs = [{"series": name, "values": f"{value}+0x50"} for name, value in series.items()]
        return {"interval": "1m", "input_series": inputs, "promql_expr_test": [check]}

    def health(failing):
        return {f'copytrail_health_failing{{rule="{rule}",subject="news"}}': int(rule == failing) for rule in RULES}

    up = 'up{job="copytrail"}'
    cases = [case({up: 1} | health(rule), [alert]) for rule, alert in alerts.items()]
    cases += [case({up: 1} | health(None), []), *(case(down, ["CopytrailMetricsMissing"]) for down in ({up: 0}, {}))]
    (tmp_path / "cases.yml").write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": cases}))
    passes(program("promtool"), "test", "rules", tmp_path / "cases.yml")

    headings = re.findall(r"^## (\w+)$", (ROOT / "docs" / "alerts.md").read_text(), re.MULTILINE)
    assert headings == re.findall(r"alert: (\w+)", ALERTS.read_text())


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/copytrail/bin", str(SCRIPTS)))
    units = [unit.name.replace("@", "@news") for unit in (DEPLOY / "systemd").iterdir()]
    assert "copytrail" not in passes(program("systemd-analyze"), "verify", *(tmp_path / unit for unit in units))


@pytest.mark.parametrize("unit", ["copytrail.service", "copytrail-crawl@.service"])
def test_a_unit_that_starts_the_browser_lets_its_setuid_sandbox_work(unit):
    # systemd turns NoNewPrivileges on by itself for the others.
    barring = r"NoNewPrivileges|DynamicUser|SystemCall\w+|Restrict\w+|ProtectKernel\w+|PrivateDevices|LockPersonality"
    assert not re.findall(rf"^(?:{barring})=", (DEPLOY / "systemd" / unit).read_text(), re.MULTILINE)


def test_compose_passes_on_any_setting_but_keeps_its_own_servers(tmp_path, monkeypatch):
    def settings_of(service):
        words = program("docker-compose"), "--profile", "service", "config", "--format", "json"
        shell = {"COPYTRAIL_INDEX_PASSWORD": "secret", "COPYTRAIL_CONTACT": "the shell's"}
        return json.loads(passes(*words, cwd=tmp_path, env=shell))["services"][service]["environment"]

    shutil.copy(ROOT / "compose.yaml", tmp_path)
    assert settings_of("worker")["COPYTRAIL_CONTACT"] == "the shell's"
    given = {"COPYTRAIL_ENGINES": "brave", "COPYTRAIL_BRAVE_KEY": "key", "COPYTRAIL_DATABASE_PASSWORD": "word"}
    lines = [f"{name}={value}" for name, value in (given | {"COPYTRAIL_HOME": "/elsewhere"}).items()]
    (tmp_path / ".env").write_text("\n".join(lines))
    for settings in map(settings_of, ("server", "worker")):
        assert given.items() <= settings.items()
        assert settings["COPYTRAIL_HOME"] == "/var/lib/copytrail"
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    assert Configuration.load().engine_settings["brave"].key == "key"


@pytest.mark.slow
def test_the_cron_lines_crawl_and_print_only_when_something_is_wrong(tmp_path):
    def moved(name):
        text = (DEPLOY / name).read_text().replace("/etc/copytrail", str(tmp_path))
        return text.replace("/var/lib/copytrail", surroundings()["COPYTRAIL_HOME"])

    for name in ("copytrail.env", "news.env"):
        (tmp_path / name).write_text(moved(name))
    crawl, status = re.findall(r"^(?:[\d*]+ ){5}copytrail (.*)$", moved("copytrail.cron"), re.MULTILINE)
    environment = surroundings(PATH=f"{SCRIPTS}:/usr/bin:/bin")
    assert passes("sh", "-c", status, env=environment) == ""
    history = History(Path(environment["COPYTRAIL_HOME"]))
    history.end(history.begin("corpus", CrawlJob("news")), State.FAILED, "failed")
    assert "UNHEALTHY" in passes("sh", "-c", status, env=environment)
    with Site() as site:
        list_file(tmp_path, [add_article(site, "/otters")], "news.txt")
        assert passes("sh", "-c", crawl, env=environment) == ""
    assert passes("sh", "-c", status, env=environment) == ""
    assert [(run.job, run.figures.pages.indexed) for run in runs()] == [("news", 1), ("news", 0)]
