"""The guard at work, between servers that the test starts. The one at PUBLIC stands for the open web."""

from types import SimpleNamespace

import pytest

from tests.support.fetching import fetch, prose
from tests.support.web import Site, html_page

PUBLIC = "127.0.0.2"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    (folder / "notes.html").write_text(html_page(prose("notes")))
    with Site() as private, Site() as engine, Site(PUBLIC) as public, Site(PUBLIC) as sly:
        secret = private.add("/", html_page(prose("the intranet")))
        sly.redirect("/robots.txt", secret)
        urls = {
            "open": public.add("/open", html_page(prose("the web"))),
            "loopback": secret,
            "name": f"http://localhost:{private.port}/",
            "decimal": f"http://2130706433:{private.port}/decimal",
            "hexadecimal": f"http://0x7f.1:{private.port}/hexadecimal",
            "mapped": f"http://[::ffff:127.0.0.1]:{private.port}/",
            "user": f"http://{PUBLIC}@127.0.0.1:{private.port}/",
            "redirect": public.redirect("/redirect", secret),
            "refresh": public.add("/refresh", f'<meta http-equiv="refresh" content="0; url={secret}">'),
            "robots": sly.add("/", html_page(prose("a sly site"))),
            "engine's host": engine.add("/page", html_page(prose("the engine's host"))),
            "file": (folder / "notes.html").as_uri(),
            "ftp": f"ftp://127.0.0.1:{private.port}/",
            "data": "data:text/html,words",
            "no scheme": "notes.html",
            "broken": "http://[",
            "to a file": public.redirect("/file", (folder / "notes.html").as_uri()),
        }
        engines = [engine.add("/search", "{}"), engine.redirect("/moved", secret), engine.add("/busy", status=503)]
        run = fetch(urls.values(), folder, {"DOWNLOAD_DELAY": 0}, public=PUBLIC, engines=engines)
    pages = {name: run.pages[url] for name, url in urls.items()}
    return SimpleNamespace(run=run, pages=pages, private=private, engine=engine)


def test_nothing_connects_to_the_private_server(guarded):
    assert (guarded.run.code, guarded.run.errors) == (0, "")
    assert guarded.pages["open"]["status"] == "indexed"
    assert guarded.private.connections == 0
    assert guarded.run.ending["documents"] == 1


@pytest.mark.parametrize(
    "name", ["loopback", "name", "decimal", "hexadecimal", "mapped", "user", "redirect", "refresh", "robots"]
)
@pytest.mark.slow
def test_a_private_address_is_refused_with_the_remedy(guarded, name):
    page = guarded.pages[name]
    assert (page["cause"], page["is_failure"]) == ("private_address", True)
    assert "COPYTRAIL_ALLOW_PRIVATE_HOSTS" in page["detail"]


@pytest.mark.parametrize("name", ["file", "ftp", "data", "no scheme", "broken", "to a file"])
def test_only_http_is_fetched(guarded, name):
    assert guarded.pages[name]["cause"] == "bad_address"


def test_an_engine_is_asked_once_at_its_own_address_and_no_further(guarded):
    statuses = [page["status"] for url, page in guarded.run.pages.items() if url.startswith("engine ")]
    assert statuses == [200, 302, 503]
    assert [visit.path for visit in guarded.engine.requests] == ["/search", "/moved", "/busy"]
    assert guarded.pages["engine's host"]["cause"] == "private_address"


@pytest.mark.slow
def test_a_proxy_from_the_environment_is_used_and_is_no_way_round_the_guard(tmp_path):
    with Site() as proxy, Site(PUBLIC) as public, Site("127.0.0.3") as private:
        through = public.url("/page")
        proxy.add(through, html_page(prose("a proxied page")))
        tunnelled = f"https://{PUBLIC}:{public.port}/"
        proxy.add(f"{PUBLIC}:{public.port}", status=407)
        address = f"name:secret@127.0.0.1:{proxy.port}"
        environment = {"http_proxy": f"http://{address}", "https_proxy": address}
        run = fetch([through, private.url(), tunnelled], tmp_path, {"LOG_LEVEL": "DEBUG"}, environment, public=PUBLIC)
    assert run.pages[through]["status"] == "indexed"
    assert run.pages[private.url()]["cause"] == "private_address"
    assert run.pages[tunnelled]["cause"] == "proxy"
    assert public.connections == private.connections == 0
    assert not any(private.host in visit.path for visit in proxy.requests)
    assert {visit.headers["Proxy-Authorization"] for visit in proxy.requests} == {"Basic bmFtZTpzZWNyZXQ="}
    assert "secret" not in run.errors
