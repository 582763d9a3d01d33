"""Crawls that are killed, overlap, lose their index or share it with a check."""

import json
import re
import resource
import signal

import pytest

from tests.support.checks import finish, patched, start
from tests.support.crawls import (
    add_article,
    copytrail,
    ended,
    list_file,
    redis_server,
    runs,
    started,
    stored,
    surroundings,
    until,
)
from tests.support.fetching import prose
from tests.support.prose import text
from tests.support.search_server import StandIn, temporary_index
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow


@pytest.fixture
def site():
    with Site() as site:
        yield site


def indexed():
    return sum(run.figures.pages.indexed for run in runs())


def reported(log):
    return set(re.findall(r"Stored \(indexed\): (\S+)\n", log.read_text())) if log.exists() else set()


def test_kill_9_loses_no_page_reported_as_stored_and_the_next_run_finishes(site, tmp_path):
    paths = [f"/{number}" for number in range(150)]
    pages = [add_article(site, path) for path in paths]
    pages.append(site.add("/held", hang=True))
    log = tmp_path / "crawl.log"
    words = ("crawl", "--urls", list_file(tmp_path, pages), "--job", "news", "-s", "CONCURRENT_REQUESTS=4")

    with started(*words, "-s", f"LOG_FILE={log}") as crawl:
        until(lambda: len(reported(log)) >= 20 and indexed())
        crawl.kill()
        crawl.wait()
    held = stored()
    assert reported(log) <= held.keys()
    assert indexed() <= len(held)
    status = copytrail("status", "--json")
    assert (status.returncode, json.loads(status.stdout)["runs"][0]["state"]) == (1, "killed")

    add_article(site, "/held")
    assert copytrail(*words).returncode == 0
    assert stored().keys() == set(pages)
    assert sum(site.hits(path) > 1 for path in paths) <= 8  # only what was in hand is asked for twice
    assert [run.state for run in runs()] == ["complete", "killed"]


def test_a_disk_that_fills_up_stops_the_crawl_in_one_line_and_the_next_run_finishes(site, tmp_path):
    pages = [site.add(f"/{number}", html_page(text(number, 40))) for number in range(60)]
    log = tmp_path / "crawl.log"
    words = ("crawl", "--urls", list_file(tmp_path, pages), "-s", "CONCURRENT_REQUESTS=2")
    with started(*words, "-s", f"LOG_FILE={log}") as crawl:
        resource.prlimit(crawl.pid, resource.RLIMIT_FSIZE, (700_000, 700_000))
        result = ended(crawl)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "disk" in result.stderr
    assert set() < reported(log) <= stored().keys() < set(pages)
    assert runs()[0].state == "failed"

    assert copytrail(*words).returncode == 0
    assert stored().keys() == set(pages)


def test_a_site_that_never_answers_does_not_hold_up_another(site, tmp_path):
    with Site("127.0.0.2") as silent:
        stuck = [silent.add(f"/{number}", hang=True) for number in range(300)]
        pages = [add_article(site, f"/{number}") for number in range(100)]
        with started("crawl", "--urls", list_file(tmp_path, stuck + pages)):
            until(lambda: indexed() == len(pages))


def test_a_check_runs_while_a_crawl_writes_but_a_second_crawl_gives_way(site, tmp_path):
    class Endless(dict):
        """Every page links to the next."""

        def get(self, path, default):
            if path[1:].isdigit():
                add_article(site, path, links=[f"/{int(path[1:]) + 1}"])
            return super().get(path, default)

    site.answers = Endless()
    words = ("crawl", "--urls", list_file(tmp_path, [site.url("/0")]), "--depth", 10**6)
    essay = list_file(tmp_path, [prose("0")], "essay.txt")
    with started(*words) as crawl:
        before = until(indexed)
        check = copytrail("check", essay, "--engines", "none", "--out", tmp_path / "out")
        second = copytrail(*words)
        assert [(run.spider, run.state) for run in runs()] == [("check", "complete"), ("corpus", "running")]
        until(lambda: indexed() > before)
        crawl.send_signal(signal.SIGTERM)
        first = ended(crawl)
    assert check.returncode == 0
    assert json.loads((tmp_path / "out" / "report.json").read_text())["shares"]["borrowed"] > 0.9
    assert second.returncode == 1
    assert "is already running" in second.stderr
    assert first.returncode == 3
    assert "Interrupted" in first.stdout
    assert (runs()[1].state, runs()[1].reason) == ("incomplete", "interrupted")


def test_an_index_that_goes_down_stops_the_crawl_and_the_next_run_stores_what_it_could_not(site, tmp_path):
    pages = [add_article(site, f"/{number}") for number in range(12)]
    words = ("crawl", "--urls", list_file(tmp_path, pages), "-s", "CONCURRENT_REQUESTS=2")
    with StandIn() as server, temporary_index(server.address) as index:
        server.intercept = lambda request: (503, b"{}") if site.hits("/8") else None
        command = patched("import index.elastic.connection as connection", "connection.PAUSES = (0.1, 0.1)")
        result = finish(start([*command, *words], surroundings(COPYTRAIL_INDEX=index)))
        assert (result.code, result.err.count("\n")) == (1, 1)
        assert "HTTP 503" in result.err
        assert (runs()[0].state, runs()[0].figures.pages.failed) == ("failed", {})
        assert "index_down" in finish(start([*command, "status"], surroundings(COPYTRAIL_INDEX=index))).out

        server.intercept = lambda request: None
        assert 0 < indexed() <= len(stored(COPYTRAIL_INDEX=index)) < len(pages)
        assert copytrail(*words, COPYTRAIL_INDEX=index).returncode == 0
        assert stored(COPYTRAIL_INDEX=index).keys() == set(pages)


def test_two_workers_share_a_frontier_and_one_finishes_what_the_killed_one_held(site, tmp_path_factory, tmp_path):
    paths = [f"/{number}" for number in range(24)]
    stuck = [site.add_endless(f"/stuck{number}") for number in range(4)]
    pages = [add_article(site, path, links=[f"{path}/more"]) for path in paths]
    pages += [add_article(site, f"{path}/more") for path in paths]
    urls = list_file(tmp_path, [*pages[:4], *stuck, *pages[4:24]])
    words = ("crawl", "--urls", urls, "--depth", 1, "--job", "shared")
    words += ("-s", "DOWNLOAD_TIMEOUT=400", "-s", "CONCURRENT_REQUESTS=2")
    with redis_server(tmp_path_factory.mktemp("r")) as (redis_url, _), temporary_index() as index:
        settings = {"COPYTRAIL_REDIS_URL": redis_url, "COPYTRAIL_INDEX": index}
        with started(*words, **settings) as doomed:
            until(lambda: indexed() == 4)  # its four hands are now full of pages that never end
            astray = copytrail(*words, COPYTRAIL_REDIS_URL=redis_url)
            assert (astray.returncode, "the same COPYTRAIL_INDEX" in astray.stderr) == (1, True)
            with started(*words, **settings) as survivor:
                until(lambda: indexed() == len(pages))
                assert survivor.poll() is None, "it must wait for what the other still holds"
                for number in range(4):
                    add_article(site, f"/stuck{number}")
                doomed.kill()
                assert ended(survivor).returncode == 0
        assert stored(**settings).keys() == {*pages, *stuck}
        assert {site.hits(path) for path in paths} == {1}
        assert [run.state for run in runs()] == ["complete", "failed", "killed"]

        again = copytrail(*words[:-2], **settings)
        assert "0 indexed, 52 unchanged, 0 failed" in again.stdout
