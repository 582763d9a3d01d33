import json
import os
import socket
from types import SimpleNamespace

import pytest

from tests.support.fetching import ALLOWED, fetch, prose
from tests.support.requirements import program
from tests.support.web import Site, html_page

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

PUBLIC = "127.0.0.2"
NO_SANDBOX = {"COPYTRAIL_BROWSER_SANDBOX": "off"}  # the scripts are the tests' own, and CI runs as root
CHINESE = "\n".join(
    f"第{number}次测量表明，河道又一次改变了位置，旧地图因此重新绘制，并且送到镕铸厂保存。" for number in range(12)
)
SHOW = """
function show(text) {
  const article = document.getElementById("root").appendChild(document.createElement("article"));
  for (const line of text.split("\\n")) article.appendChild(document.createElement("p")).textContent = line;
}
"""


def shell(script, body=""):
    return (
        f'<!doctype html><html><head><title>App</title></head><body><div id="root"></div>{body}'
        f"<script>{SHOW}{script}</script></body></html>"
    )


def showing(text):
    return f"show({json.dumps(text, ensure_ascii=False)});"


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    browser = program("chromium")
    with Site() as private, Site(PUBLIC) as site, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        datagrams.setblocking(False)
        secret = private.add("/", "the intranet", headers={"Access-Control-Allow-Origin": "*"})
        site.add("/robots.txt", "User-agent: *\nDisallow: /forbidden")
        site.redirect("/data", "/data.json")
        site.add("/data.json", json.dumps(prose("loaded data")), content_type="application/json")
        site.add("/app.js", "fetch('/data').then(r => r.json()).then(show)", content_type="text/javascript")
        site.redirect("/bounce", secret)
        for worker in ("/worker.js", "/shared.js", "/service.js"):
            code = f"fetch('{secret}'); new WebSocket('ws://127.0.0.1:{private.port}/')"
            site.add(worker, code, content_type="text/javascript")
        attempts = f"""
            for (const attempt of [
              () => fetch("{secret}"), () => fetch("/bounce"), () => fetch("http://localhost:{private.port}/"),
              () => fetch("/forbidden"), () => navigator.sendBeacon("{secret}"), () => new EventSource("{secret}"),
              () => new WebSocket("ws://127.0.0.1:{private.port}/"), () => window.open("{secret}"),
              () => new Worker("/worker.js"), () => new SharedWorker("/shared.js"),
              () => navigator.serviceWorker.register("/service.js"),
              async () => {{
                const peer = new RTCPeerConnection({{iceServers: [
                  {{urls: "stun:127.0.0.1:{datagrams.getsockname()[1]}"}},
                  {{urls: "turn:127.0.0.1:{private.port}?transport=tcp", username: "a", credential: "b"}}]}});
                peer.createDataChannel("");
                await peer.setLocalDescription();
              }},
            ]) (async () => attempt())().catch(() => {{}});
        """
        tags = (
            f'<iframe src="/bounce"></iframe><iframe src="{secret}"></iframe><img src="{secret}">'
            f'<link rel="preconnect" href="{secret}"><link rel="prefetch" href="{secret}">'
        )
        urls = {
            "app": site.add("/app", shell("", '<script defer src="/app.js"></script>'), etag='"shell"'),
            "chinese": site.add(
                "/chinese",
                shell(showing(CHINESE)).encode("gb18030"),
                content_type="text/html; charset=gb2312",
            ),
            "prying": site.add("/prying", shell(attempts + showing(prose("prying")), tags)),
            "leaving": site.add("/leaving", shell(f"location = '{secret}'")),
            "empty": site.add("/empty", shell("")),
        }
        settings = {"COPYTRAIL_BROWSER": browser, "DOWNLOAD_DELAY": 0} | NO_SANDBOX
        run = fetch(urls.values(), tmp_path_factory.mktemp("rendered"), settings, public=PUBLIC)
        try:
            datagram = datagrams.recv(100)
        except BlockingIOError:
            datagram = None
    pages = {name: run.pages[url] for name, url in urls.items()}
    return SimpleNamespace(run=run, pages=pages, site=site, private=private, datagram=datagram)


def test_an_empty_shell_is_rendered(rendered):
    assert (rendered.run.code, rendered.run.errors) == (0, "")
    assert "Survey 7 of loaded data" in rendered.pages["app"]["text"]
    assert rendered.pages["chinese"]["text"].split() == CHINESE.split()


def test_the_shell_is_downloaded_once_and_the_browser_says_who_it_is(rendered):
    assert rendered.site.hits("/app") == 1
    assert all(visit.headers["User-Agent"].startswith("copytrail/") for visit in rendered.site.requests)


def test_a_page_is_rendered_where_the_browser_has_a_thread_of_its_own_as_on_windows(tmp_path):
    settings = {"COPYTRAIL_BROWSER": program("chromium"), "_PLAYWRIGHT_THREADED_LOOP": True} | NO_SANDBOX | ALLOWED
    with Site() as site:
        site.add("/data", prose("loaded data"))
        url = site.add("/app", shell("fetch('/data').then(answer => answer.text()).then(show)"))
        run = fetch([url], tmp_path, settings)
    assert (run.code, run.errors) == (0, "")
    assert "Survey 7 of loaded data" in run.pages[url]["text"]


def test_a_page_that_stays_empty_is_lost(rendered):
    assert rendered.pages["empty"]["cause"] == "no_text"


def test_the_guard_and_robots_hold_inside_the_browser(rendered):
    assert "Survey 7 of prying" in rendered.pages["prying"]["text"]
    assert rendered.site.hits("/bounce") == 2
    assert rendered.pages["leaving"]["status"] == "lost"
    assert rendered.private.connections == 0
    assert rendered.datagram is None
    assert rendered.site.hits("/forbidden") == 0


def test_where_private_hosts_are_allowed_a_script_still_reads_only_its_own(tmp_path):
    with Site() as site, Site("127.0.0.2") as other:
        secret = other.add("/", "the intranet")
        site.redirect("/bounce", secret)
        site.add("/data", prose("its own data"))
        script = f"""
            Promise.allSettled([fetch("{secret}"), fetch("/bounce")])
              .then(() => fetch("/data")).then(answer => answer.text()).then(show)"""
        url = site.add("/", shell(script))
        run = fetch([url], tmp_path, ALLOWED | NO_SANDBOX | {"COPYTRAIL_BROWSER": program("chromium")})
    assert "Survey 7 of its own data" in run.pages[url]["text"]
    assert other.connections == 0


def test_without_a_browser_the_page_is_lost_and_the_message_says_what_to_install(tmp_path):
    with Site() as site:
        urls = [site.add(f"/{number}", shell(showing(prose(number)))) for number in range(2)]
        plain = site.add("/plain", html_page(prose("plain pages")))
        nothing_installed = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
        run = fetch([*urls, plain], tmp_path, ALLOWED | NO_SANDBOX, nothing_installed)
    assert (run.code, run.errors, run.pages[plain]["status"]) == (0, "", "indexed")
    for url in urls:
        assert (run.pages[url]["cause"], run.pages[url]["is_failure"]) == ("no_browser", True)
        assert "install Chromium" in run.pages[url]["detail"]


def as_user(number):
    """A command's prefix, after which it has this user id and can still read the checkout."""
    if (os.geteuid() == 0) == (number == 0):
        return []
    return [program("unshare"), f"--map-user={number}", f"--map-group={number}"]


@pytest.mark.parametrize(
    ("user", "flags", "remedy"),
    [
        (0, "", "as an ordinary user"),
        (1000, "--disable-namespace-sandbox --disable-setuid-sandbox", "chromium-sandbox"),
        (1000, "", None),
    ],
    ids=["root", "no sandbox", "sandbox"],
)
def test_a_strangers_script_runs_only_in_the_sandbox(tmp_path, user, flags, remedy):
    browser, log = tmp_path / "browser", tmp_path / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" >> {log}\nexec {program("chromium")} {flags} "$@"\n')
    browser.chmod(0o755)
    with Site() as site:
        url = site.add("/", shell("fetch('/ran');" + showing(prose("scripts"))))
        page = fetch([url], tmp_path, ALLOWED | {"COPYTRAIL_BROWSER": str(browser)}, prefix=as_user(user)).pages[url]
    assert "--no-sandbox" not in (log.read_text() if log.exists() else "")
    assert (page["cause"], site.hits("/ran")) == (("no_sandbox", 0) if remedy else ("", 1))
    assert not remedy or (remedy in page["detail"] and "COPYTRAIL_BROWSER_SANDBOX=off" in page["detail"])
