"""A check that fails, in whole or in part, says so and never reads as "original"."""

import json
import os
import signal
import socket

import pytest

from examples.demo import COPYTRAIL
from examples.search_server import SearchServer
from tests.support.checks import (
    BEES,
    KEEPERS,
    FailingServer,
    check,
    crawl_check,
    environment,
    finish,
    report_in,
    start,
    urls_of,
    write,
)
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow


@pytest.fixture
def essay(tmp_path):
    return write(tmp_path / "essay.txt", KEEPERS, BEES)


@pytest.fixture
def site():
    with Site() as site:
        yield site


def incomplete(run, folder):
    report = report_in(folder)
    assert (run.code, report["status"]) == (3, "incomplete"), run
    assert "INCOMPLETE" in run.out.splitlines()[0]
    assert report["problems"][0] in run.out.splitlines()[1]
    return report


def test_one_answer_and_then_429(tmp_path, essay, site):
    page = site.add("/both", html_page(KEEPERS))
    with FailingServer({page: KEEPERS + BEES}, answers=1, status=429) as engine:
        run = crawl_check(environment(tmp_path, engine.url), doc=essay, out=tmp_path)
    report = incomplete(run, tmp_path)
    assert f"1 of {report['coverage']['queries']['planned']} answered" in report["problems"][0]
    assert urls_of(report) == {page}
    assert len(engine.queries) == 4


def test_a_captcha_which_wikipedia_cannot_make_up_for(tmp_path, essay, site):
    captcha = site.add("/html/", '<form id="challenge-form">Pick the ducks</form>', status=202)
    with FailingServer({}, answers=0, status=200, body=b'{"query": {"search": [{"title": "Lamp"}]}}') as wikipedia:
        env = environment(tmp_path, wikipedia.url, DUCKDUCKGO_URL=captcha, CONTACT="examiner@example.org")
        run = check(essay, "--out", tmp_path, "--engines", "duckduckgo,wikipedia", env=env)
    assert "duckduckgo: blocked (a captcha)" in incomplete(run, tmp_path)["problems"][0]
    assert "fragments of the text go to duckduckgo, wikipedia" in run.err
    (visit,) = site.requests
    assert "copytrail" in visit.headers["User-Agent"]
    assert "examiner@example.org" in visit.headers["User-Agent"]
    assert (visit.headers["Referer"], visit.headers["Accept-Language"]) == (captcha, "en")
    assert len(wikipedia.queries) > 20
    assert "duckduckgo: blocked (a captcha), so it is not asked again. To fix this," in run.err
    assert report_in(tmp_path)["coverage"]["probed"] > 0.5


def test_a_suspended_engine_behind_searxng_a_busy_site_and_paywalls_leave_a_check_complete(tmp_path, essay, site):
    class Partial(SearchServer):
        def answer(self, query, page):
            reply = self.index.search(query, page) | {"unresponsive_engines": [["google", "Suspended: CAPTCHA"]]}
            return 200, json.dumps(reply).encode()

    page = site.add("/keepers", html_page(KEEPERS))
    site.refuse_once("/keepers", 503, retry_after=2)
    works = [{"primary_location": {"landing_page_url": site.add(f"/{at}", status=403)}} for at in range(5)]
    catalogue = json.dumps({"meta": {"count": 5}, "results": works}).encode()
    with Partial({page: KEEPERS}) as engine, FailingServer({}, answers=0, status=200, body=catalogue) as openalex:
        env = environment(tmp_path, engine.url, OPENALEX_URL=openalex.url)
        run = check(essay, "--out", tmp_path, "--engines", "searxng,openalex", env=env)
    report = report_in(tmp_path)
    assert (run.code, urls_of(report)) == (0, {page}), run
    assert ["paywall" in lost["cause"] for lost in report["coverage"]["pages"]["failed"]] == [True] * 5
    first, second = (visit.time for visit in site.requests if visit.path == "/keepers")
    assert second - first >= 2


def test_silent_blocking(tmp_path, essay):
    with FailingServer({}, answers=0, status=200, body=b'{"results": [], "unresponsive_engines": []}') as engine:
        run = check(essay, "--out", tmp_path, env=environment(tmp_path, engine.url))
    assert "searxng: blocked silently" in incomplete(run, tmp_path)["problems"][0]


def test_the_deadline(tmp_path, essay, site):
    with SearchServer({site.add("/slow", hang=True): KEEPERS}) as engine:
        env = environment(tmp_path, engine.url, DEADLINE=1)
        run = check(essay, "--out", tmp_path, "-s", "DOWNLOAD_TIMEOUT=1000", env=env)
    assert "COPYTRAIL_DEADLINE" in incomplete(run, tmp_path)["problems"][0]


def test_ctrl_c_writes_a_partial_report(tmp_path, essay, site):
    page = site.add("/keepers", html_page(KEEPERS))
    texts = {page: KEEPERS + BEES, site.add("/slow", hang=True): KEEPERS + BEES}
    with SearchServer(texts) as engine:
        command = [*COPYTRAIL, "check", essay, "--out", tmp_path, "-s", "DOWNLOAD_TIMEOUT=1000"]
        process = start(command, environment(tmp_path, engine.url))
        site.wait_for("/slow")
        site.wait_for("/keepers")
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        run = finish(process)
    report = incomplete(run, tmp_path)
    assert "interrupted" in report["problems"][0]
    assert "Ctrl-C again" in run.err
    assert report["shares"]["borrowed"] > 0


@pytest.mark.parametrize(("text", "message"), [(None, "essay.txt"), ("", "No text to check"), ("123 — 456", "No text")])
def test_nothing_to_check(tmp_path, text, message):
    essay = tmp_path / "essay.txt" if text is None else write(tmp_path / "essay.txt", text)
    run = crawl_check(environment(tmp_path), doc=essay, out=tmp_path / "out")
    (line,) = run.err.splitlines()
    assert (run.code, run.out) == (1, "")
    assert message in line
    assert not (tmp_path / "out").exists()


def test_an_index_that_is_down(tmp_path, essay):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        run = check(essay, env=environment(tmp_path, INDEX=f"elasticsearch+http://{place}/copytrail"), cwd=tmp_path)
    (line,) = run.err.splitlines()
    assert (run.code, run.out) == (1, "")
    assert place in line


@pytest.mark.parametrize("status", [503, 404])
def test_losing_the_main_source_among_many_good_pages(tmp_path, essay, site, status):
    texts = {site.add(f"/{number}", html_page(f"{BEES} Copy {number}.")): BEES for number in range(9)}
    lost = site.add("/main", status=status)
    with SearchServer(texts | {lost: KEEPERS}) as engine:
        run = check(essay, "--out", tmp_path, env=environment(tmp_path, engine.url))
    (problem,) = incomplete(run, tmp_path)["problems"]
    assert problem.startswith(lost)
    assert f"HTTP {status}" in problem
