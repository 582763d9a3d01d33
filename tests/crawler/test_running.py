"""How a run ends, seen from outside: the exit code, the one line, and what it had found."""

import os
import signal
import socket

import pytest

from tests.support.fetching import ALLOWED, fetch, prose, start, wait
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def stuck(site):
    """One good page. The rest would take an hour: some never answer, and the others queue behind a long delay."""
    with Site("127.0.0.2") as slow, Site("127.0.0.3") as silent:
        slow.add("/robots.txt", "User-agent: *\nCrawl-delay: 10")
        silent.add("/robots.txt", hang=True)
        yield [
            site.add("/good", html_page(prose("good pages"))),
            site.add("/hang", hang=True),
            silent.url("/page"),
            *(slow.add(f"/{number}", hang=True) for number in range(50)),
        ]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_abandons_the_downloads_and_still_finishes(stuck, tmp_path, number):
    process = start(stuck, tmp_path, ALLOWED)
    first = process.stdout.readline()
    os.killpg(process.pid, number)  # its own group, as a terminal would
    run = wait(process, first)
    assert (run.code, run.errors, list(run.pages)) == (3, "", stuck[:1])
    assert (run.ending["stopped"], run.ending["documents"]) == ("interrupted", 1)


def test_so_does_the_deadline(stuck, tmp_path):
    run = fetch(stuck, tmp_path, ALLOWED, deadline=0.1)
    assert (run.code, run.errors, list(run.pages)) == (3, "", stuck[:1])
    assert (run.ending["stopped"], run.ending["documents"]) == ("deadline", 1)


@pytest.mark.parametrize("place", ["init", "run", "callback", "task"])
def test_a_crash_never_exits_0(site, tmp_path, place):
    run = fetch([site.add("/", status=200 if place == "callback" else 404)], tmp_path, ALLOWED, crash_in=place)
    assert (run.code, run.ending) == (1, None)
    assert run.errors.count("Traceback") == 1
    assert run.errors.splitlines()[-1].startswith("copytrail: internal error (ZeroDivisionError")


@pytest.mark.parametrize("place", ["init", "run", "callback"])
def test_an_expected_error_is_one_line(site, tmp_path, place):
    run = fetch([site.add("/")], tmp_path, ALLOWED, refuse_in=place)
    assert (run.code, run.errors, run.ending) == (1, "copytrail: refused on purpose\n", None)


def test_an_index_that_is_down_is_one_line_and_nothing_is_fetched(site, tmp_path):
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))  # ours, and not listening
        place = f"127.0.0.1:{shut.getsockname()[1]}"
        run = fetch([site.add("/")], tmp_path, ALLOWED | {"COPYTRAIL_INDEX": f"opensearch+http://me:secret@{place}"})
    [line] = run.errors.splitlines()
    assert (run.code, site.requests) == (1, [])
    assert place in line
    assert "secret" not in line


@pytest.mark.parametrize("call", ["add", "metadata"])
def test_an_index_that_fails_midway_stops_the_run_and_reports_no_page(site, tmp_path, call):
    urls = [site.add(f"/{number}", html_page(prose(number))) for number in range(5)]
    run = fetch([*urls, site.add("/hang", hang=True)], tmp_path, ALLOWED, break_index=call)
    assert (run.code, run.errors, run.pages, run.ending) == (1, "copytrail: the disk is full\n", {}, None)


@pytest.mark.parametrize(
    ("name", "value"),
    [("COPYTRAIL_ALLOW_PRIVATE_HOSTS", "maybe"), ("COPYTRAIL_WORKERS", "0"), ("DOWNLOAD_TIMEOUT", "soon")],
)
def test_a_bad_setting_is_wrong_usage(tmp_path, name, value):
    run = fetch([], tmp_path, {name: value})
    [line] = run.errors.splitlines()
    assert run.code == 2
    assert line.startswith(f"copytrail: {name} is '{value}'")
