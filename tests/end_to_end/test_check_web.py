"""Checks that work, on a loopback web."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from examples.demo import COPYTRAIL
from examples.search_server import SearchServer
from tests.support.checks import (
    BEES,
    BREAD,
    GLACIERS,
    KEEPERS,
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


def statuses(report):
    urls = {source["id"]: source["url"] for source in report["sources"]}
    return {urls[passage["source"]]: passage["status"] for passage in report["passages"]}


def test_the_demo(tmp_path):
    env = environment(tmp_path / "home")
    run = finish(start([sys.executable, "-m", "examples.demo", "--out", tmp_path], env))
    report = report_in(tmp_path)
    assert (run.code, run.out.splitlines()[-1]) == (0, f"Report: {tmp_path / 'report.html'}")
    assert {passage["kind"] for passage in report["passages"]} == {"verbatim", "reworded"}
    assert {passage["status"] for passage in report["passages"]} >= {"borrowed", "quoted"}
    assert [len(source["mirrors"]) for source in report["sources"]] == [1, 0, 0, 0]
    assert 0.45 < report["shares"]["borrowed"] < 0.6
    assert not (tmp_path / "home").exists()


def test_own_work_a_template_and_an_excluded_source_are_listed_and_do_not_count(tmp_path):
    essay = write(tmp_path / "essay.txt", KEEPERS, BEES, GLACIERS, BREAD)
    template = write(tmp_path / "task.txt", BREAD)
    with Site() as site:
        copied, excluded = site.add("/keepers", html_page(KEEPERS)), site.add("/shop/ice", html_page(GLACIERS))
        own = site.add("/me/bees", html_page(BEES))  # which no search finds
        with SearchServer({copied: KEEPERS, excluded: GLACIERS}) as engine:
            judging = {"own": site.redirect("/short", own), "template": template, "exclude": site.url("/shop")}
            run = crawl_check(environment(tmp_path, engine.url), doc=essay, out=tmp_path, method="blocks", **judging)
    report = report_in(tmp_path)
    assert (run.code, report["method"]) == (0, "blocks")
    assert statuses(report) == {copied: "borrowed", own: "own", excluded: "excluded", str(template): "excluded"}
    assert not any("sourdough" in query for query in engine.queries)


def test_mirrors_a_dead_link_and_a_second_run(tmp_path):
    essay = write(tmp_path / "essay.txt", KEEPERS, BEES)
    with Site() as site:
        mirrors = {site.add(f"/copy/{number}", html_page(KEEPERS)): KEEPERS for number in range(3)}
        dead = site.url("/gone")
        with SearchServer(mirrors | {dead: BEES}) as engine:
            env = environment(tmp_path / "home", engine.url)
            runs = [check(essay, env=env, cwd=tmp_path)]
            paid = set(engine.queries)
            engine.queries.clear()
            runs.append(check(essay, env=env, cwd=tmp_path))
    first, second = (report_in(folder) for folder in sorted((tmp_path / "reports").iterdir()))
    assert [run.code for run in runs] == [3, 3]
    assert [problem.split()[0] for problem in first["problems"]] == [dead]
    assert {source["url"] == dead: (len(source["mirrors"]), source["snippet_only"]) for source in first["sources"]} == {
        False: (2, False),
        True: (0, True),
    }
    assert [page["url"] for page in first["coverage"]["pages"]["failed"]] == [dead]
    assert urls_of(second) == urls_of(first)
    assert second["coverage"]["queries"]["cached"] > 0
    assert len(paid & set(engine.queries)) <= 1  # a control query
    assert site.hits("/copy/0") == 1


def test_with_no_engine_nothing_is_downloaded_and_the_report_says_so(tmp_path):
    essay = write(tmp_path / "essay.txt", KEEPERS)
    with Site() as site:
        run = check(essay, "--out", tmp_path, "--own", site.add("/me", html_page(KEEPERS)), env=environment(tmp_path))
    assert (run.code, site.requests) == (3, [])
    assert "Nothing was searched" in run.out
    assert "/me was not fetched" in run.out


def test_a_terminal_shows_progress_and_the_results_stay_apart(tmp_path):
    works = [write(tmp_path / "a.txt", KEEPERS), write(tmp_path / "b.txt", BREAD)]
    screen, terminal = pty.openpty()
    with Site() as site, SearchServer({site.add("/bees", html_page(BEES)): BEES}) as engine:
        command = [*COPYTRAIL, "check", *works, "--out", tmp_path / "out"]
        env = environment(tmp_path, engine.url)
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=terminal) as process:
            os.close(terminal)
            shown = b""
            with suppress(OSError):  # how Linux says that the other end has closed
                while piece := os.read(screen, 4096):
                    shown += piece
            out = process.stdout.read()
    os.close(screen)
    assert all(part in shown for part in (b"Reading", b"0/100 queries", b"Matching"))
    assert out.startswith(b"a.txt: complete")
    assert b"\r" not in out


def test_a_work_that_the_index_matches_wholly_does_not_say_that_the_web_was_searched(tmp_path):
    with SearchServer({}) as engine:
        env = environment(tmp_path, engine.url)
        finish(start([*COPYTRAIL, "add", write(tmp_path / "book.txt", KEEPERS, BEES)], env))
        run = check(write(tmp_path / "essay.txt", KEEPERS), "--out", tmp_path, env=env)
        assert not engine.queries
    assert "Searched: the index alone" in run.out
    assert "No query was sent" in run.out
    shown = (tmp_path / "report.html").read_text(encoding="utf-8").partition("<script")[0]
    assert "Searched the web" not in shown
