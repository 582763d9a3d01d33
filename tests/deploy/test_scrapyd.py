"""`scrapyd-deploy` to a real Scrapyd on loopback."""

import json
import shutil
import socket
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.crawls import ROOT, add_article, copytrail, list_file, runs, started, stored, until
from tests.support.fetching import prose
from tests.support.web import Site

pytestmark = pytest.mark.slow


def ask(url, **form):
    with build_opener(ProxyHandler({})).open(url, urlencode(form).encode() or None, timeout=200) as reply:
        return json.load(reply)


def test_a_deployed_project_crawls_and_checks(tmp_path):
    server, checkout = tmp_path / "server", tmp_path / "checkout"
    server.mkdir()
    checkout.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as free:  # Scrapyd takes port 0 to mean no port
        port = free.getsockname()[1]
    settings = f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.2\n"
    (server / "scrapyd.conf").write_text(settings)
    log = server / "scrapyd.log"
    with Site() as site, started("--pidfile=", f"--logfile={log}", script="scrapyd", cwd=server) as scrapyd:
        until(lambda: scrapyd.poll() is not None or (log.exists() and "Site starting" in log.read_text()))
        assert scrapyd.poll() is None, scrapyd.stderr.read()
        api = f"http://127.0.0.1:{port}"
        for name in ("setup.py", "pyproject.toml"):
            shutil.copy(ROOT / name, checkout)
        (checkout / "scrapy.cfg").write_text((ROOT / "scrapy.cfg").read_text().replace(":6800", f":{port}"))

        deployed = copytrail(script="scrapyd-deploy", cwd=checkout)
        assert deployed.returncode == 0, deployed.stderr
        assert json.loads(deployed.stdout)["spiders"] == 2
        assert {path.name for path in checkout.iterdir()} == {"setup.py", "pyproject.toml", "scrapy.cfg"}

        def run(spider, **arguments):
            job = ask(f"{api}/schedule.json", project="copytrail", spider=spider, **arguments)["jobid"]
            until(lambda: ask(f"{api}/status.json?job={job}")["currstate"] == "finished")
            return (server / "logs" / "copytrail" / spider / f"{job}.log").read_text()

        page = add_article(site, "/otters")
        assert "news: 1 indexed" in run("corpus", urls=list_file(tmp_path, [page]), job="news")
        assert stored().keys() == {page}
        essay = list_file(tmp_path, [prose("otters")], "essay.txt")
        run("check", doc=essay, engines="none", out=tmp_path / "out")
    assert json.loads((tmp_path / "out" / "report.json").read_text())["sources"][0]["url"] == page
    assert [(run.job, run.state) for run in runs()] == [("", "complete"), ("news", "complete")]
