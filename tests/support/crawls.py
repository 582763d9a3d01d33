"""Run `copytrail` as a user does, and look at the home folder that it leaves."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import redis

from crawler.history.store import History
from detection.settings import Configuration
from tests.support.fetching import prose
from tests.support.requirements import program
from tests.support.web import html_page

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = Path(sys.executable).parent


def surroundings(**settings):
    """The test's environment, allowed onto loopback, and with no engine to ask unless the test gives one."""
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    own = {"COPYTRAIL_ALLOW_PRIVATE_HOSTS": "1", "COPYTRAIL_WORKERS": "1", "COPYTRAIL_ENGINES": "none"}
    return inherited | own | {name: str(value) for name, value in settings.items()}


@contextmanager
def started(*words, script="copytrail", cwd=None, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([SCRIPTS / script, *map(str, words)], cwd=cwd, env=surroundings(**settings), **pipes) as run:
        try:
            yield run
        finally:
            run.kill()


def ended(process):
    output, errors = process.communicate(timeout=300)
    assert "Traceback" not in errors, errors
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def copytrail(*words, **settings):
    with started(*words, **settings) as process:
        return ended(process)


def until(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return result


def add_article(site, path, links=(), **options):
    return site.add(path, html_page(prose(path.strip("/") or "home"), links=links), **options)


def list_file(folder, lines, name="list.txt"):
    (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return folder / name


def stored(**settings):
    """The index's listings, by address."""
    with Configuration.load(settings).open_corpus() as corpus:
        return {metadata.url: metadata for metadata in corpus.all_metadata()}


def runs():
    return History(Configuration.load().home).runs()


@contextmanager
def redis_server(folder):
    """A real server on a socket in the folder. Gives its address and its process."""
    socket = folder / "redis.sock"
    words = [program("redis-server"), "--port", "0", "--unixsocket", socket, "--save", "", "--dir", folder]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as server:
        try:
            until(socket.exists)
            with redis.Redis(unix_socket_path=str(socket)) as client:
                client.ping()
            yield f"unix://{socket}", server
        finally:
            server.kill()
