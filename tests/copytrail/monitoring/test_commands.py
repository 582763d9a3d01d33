"""`copytrail status` and `copytrail dashboard`, and the parts that only they and a run use."""

import http.client
import json
import os
import re
import signal
import socket
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from copytrail.cli.main import main
from copytrail.monitoring.index_size import IndexGauge
from crawler.history.recording import recorded_run
from crawler.history.runs import CrawlJob, State
from crawler.history.store import History
from detection.progress import Progress
from detection.settings import Configuration
from tests.support.checks import BEES, write
from tests.support.crawls import add_article, ended, list_file, runs, started, until
from tests.support.web import Site


def test_status_of_a_new_home_passes_says_so_and_makes_no_index(capsys):
    assert main(["status"]) == 0
    assert f"Healthy\nNothing has run in {os.environ['COPYTRAIL_HOME']} yet" in capsys.readouterr().out
    assert not list(Path(os.environ["COPYTRAIL_HOME"]).iterdir())


def test_a_first_add_and_a_students_damaged_file_leave_the_status_healthy(tmp_path, capsys):
    (damaged := tmp_path / "thesis.docx").write_bytes(b"PK\x03\x04 word/ torn")
    check = ["check", str(damaged), "--engines", "none", "--out", str(tmp_path / "out")]
    assert [main(["add", str(write(tmp_path / "a.txt", BEES))]), main(["status"])] == [0, 0]
    assert [main(check), main(["status"])] == [1, 0], capsys.readouterr().out


def test_a_run_that_reports_progress_is_not_frozen(past, monkeypatch):
    monkeypatch.setattr("crawler.history.recording.BEAT_EVERY", 0.01)
    with recorded_run(past.path.parent, "check", None, lambda _: None) as run:
        (begun,) = past.runs()
        until(lambda: past.runs()[0].beat > begun.beat)
        assert past.runs()[0].updated == begun.updated
        run.progress(Progress("reading", 1))
        until(lambda: past.runs()[0].updated > begun.updated)


@pytest.mark.slow
def test_a_crawl_whose_reader_has_gone_is_no_failure(tmp_path):
    with Site() as site, started("crawl", "--urls", list_file(tmp_path, [add_article(site, "/a")])) as crawl:
        crawl.stdout.close()
        crawl.stderr.close()
        assert crawl.wait() == 0
    assert [run.state for run in runs()] == [State.COMPLETE]


def test_status_shows_every_running_run_keeps_text_inert_and_forgets_a_job(capsys):
    history = History(Path(os.environ["COPYTRAIL_HOME"]))
    running = history.begin("check")
    history.end(history.begin("corpus", CrawlJob("news")), State.FAILED, "failed", "bad\x1b[2Jnews")
    assert main(["status", "--runs", "0"]) == 1
    output = capsys.readouterr().out
    assert re.search(r"run 2 failed: bad \[2Jnews\n +To fix this, ", output)
    assert re.search(rf"\n +{running.id}  check  running .* process {os.getpid()}\n$", output)

    assert main(["status", "--forget", "news"]) == 0
    main(["status", "--json"])
    assert "news" not in [problem["subject"] for problem in json.loads(capsys.readouterr().out)["problems"]]


def test_an_index_that_hangs_is_reported_in_time_and_without_its_password():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"opensearch+http://user:secret@127.0.0.1:{silent.getsockname()[1]}"
        configuration = Configuration.load({"COPYTRAIL_INDEX": address})
        assert IndexGauge(configuration, patience=0.2).measure().error == "the index did not answer within 0.2 s"
    refused = IndexGauge(configuration, patience=200).measure()
    assert "cannot be reached" in refused.error
    assert "secret" not in repr(refused)


def test_a_service_database_that_cannot_be_read_is_a_problem_and_its_password_is_not_shown(tmp_path, capsys):
    (folder := Path(os.environ["COPYTRAIL_HOME"], "service")).mkdir()
    (folder / "service.sqlite").write_text("not a database, " * 20)
    no_server = f"postgresql://user:secret@{quote(str(tmp_path), safe='')}/copytrail"
    for address in ("", no_server, "postgresql://user:secret/[@/copytrail"):
        assert main(["status", "--json", "-s", f"COPYTRAIL_DATABASE_URL={address}"]) == 1
        status = json.loads(output := capsys.readouterr().out)
        assert [problem["rule"] for problem in status["problems"]] == ["database_down"]
        assert (status["service"]["waiting"], "secret" in output) == (None, False)


def test_a_history_that_cannot_be_written_costs_a_run_one_line(past):
    past.path.mkdir(parents=True)
    steps = []
    with recorded_run(past.path.parent, "check", None, steps.append) as run:
        run.documents = 1
    assert ["is not being recorded" in step.message for step in steps] == [True]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_dashboard_listens_on_loopback_until_it_is_stopped(number):
    with started("dashboard", "--port", 0) as dashboard:
        address = re.search(r"http://(127\.0\.0\.1:\d+)/ ", dashboard.stdout.readline())[1]
        with closing(http.client.HTTPConnection(address)) as connection:
            connection.request("GET", "/")
            assert "No crawl has run yet" in connection.getresponse().read().decode()
        dashboard.send_signal(number)
        assert ended(dashboard).returncode == 0
