"""One run over a site with every kind of page, and what became of each."""

import gzip
import socket
from types import SimpleNamespace

import pytest

from tests.support.fetching import ALLOWED, fetch, prose
from tests.support.web import Site, html_page

LIMIT = 200_000
RUSSIAN = "\n".join(f"Съёмка номер {n} показала, что река снова сменила русло, и карты перечертили." for n in range(9))
CHINESE = "\n".join(f"第{n}次测量表明，朱镕基视察过的河道又一次改变了位置，旧地图因此重新绘制。" for n in range(12))
SCRIPT = f"<script>{'var a = 1;' * 2000}</script>"
RELOAD = '<meta http-equiv="refresh" content="5; url=/reloading">'
LOGIN = """<html><head><title>Sign in</title></head><body><h1>Sign in to continue</h1><p>Please log in to read this
    article.</p><form><input name="user"><input type="password" name="password"></form></body></html>"""


def between_scripts(text, declaration, *, late=False):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={declaration}">' if declaration else ""
    return html_page(text, head=SCRIPT + meta if late else meta + SCRIPT).replace("</body>", f"{SCRIPT}</body>")


ENCODED = {
    "gb2312 in the page": (CHINESE, between_scripts(CHINESE, "gb2312").encode("gbk"), "text/html"),
    "gb2312 after the script": (CHINESE, between_scripts(CHINESE, "gb2312", late=True).encode("gbk"), "text/html"),
    "gb2312 in the header": (CHINESE, between_scripts(CHINESE, "").encode("gbk"), "text/html; charset=GB2312"),
    "koi8-r in the page": (RUSSIAN, html_page(RUSSIAN, head='<meta charset="koi8-r">').encode("koi8-r"), "text/html"),
    "undeclared windows-1251": (RUSSIAN, html_page(RUSSIAN).encode("cp1251"), "text/html"),
    "undeclared windows-1251 text": (RUSSIAN, RUSSIAN.encode("cp1251"), "text/plain"),
    "utf-16 text": (RUSSIAN, RUSSIAN.encode("utf-16"), "text/plain"),
}


def pdf_of(text):
    lines = " ".join(f"({line}) '" for line in text.splitlines())
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<<>>stream\nBT /F 9 Tf 12 TL 40 700 Td {lines} ET\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    ).encode()


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with (
        Site() as site,
        Site() as sick,
        Site("127.0.0.2") as other,
        Site("127.0.0.3") as slow,
        Site("127.0.0.4") as busy,
        socket.socket() as shut,
    ):
        shut.bind(("127.0.0.1", 0))  # ours, and not listening
        site.add("/robots.txt", "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: copytrail\nDisallow: /closed")
        sick.add("/robots.txt", status=503)
        slow.add("/robots.txt", "User-agent: *\nCrawl-delay: 1")
        article = html_page(prose("rivers"), links=["/next#top"])
        site.add("/target", html_page(prose("targets")))
        site.add("/closed/target", article)
        bomb = gzip.compress(b" " * 50 * LIMIT)
        rtf = "{\\rtf1 " + prose("offices").replace("\n", "\\par ") + "}"
        urls = {
            "article": site.add("/article", article) + "#part",
            "gzip": site.add("/gzip", gzip.compress(article.encode()), headers={"Content-Encoding": "gzip"}),
            "long headers": site.add("/headers", article, headers={"Content-Security-Policy": "a" * 20_000}),
            "cyrillic address": site.add("/" + "%D1%8F" * 500 + "?q=%FF", article).replace("%D1%8F", "я"),
            "pdf": site.add("/get?id=1", pdf_of(prose("papers")), content_type="application/octet-stream"),
            "rtf": site.add("/paper.doc", rtf.encode(), content_type="application/msword"),
            "redirect": site.redirect("/redirect", "/target", 301),
            "second redirect": site.redirect("/redirect-2", "/target#part"),
            "hub": site.add("/hub", '<html><body><a href="/article"><img src="a.png"></a></body></html>'),
            "missing": site.url("/missing"),
            "denied": site.add("/denied", article, status=403),
            "busy": busy.add("/page", article, status=429, headers={"Retry-After": "2"}),
            "reloading": site.add("/reloading", html_page(prose("rivers"), head=RELOAD)),
            "error": site.add("/error", article, status=500),
            "false 304": site.add("/304", status=304),
            "login": site.add("/login", LOGIN),
            "picture": site.add("/picture", b"\x89PNG", content_type="image/png"),
            "loop": site.redirect("/loop", "/loop"),
            "bad redirect": site.redirect("/bad-redirect", "http://["),
            "large": site.add("/large", b" " * (LIMIT + 1)),
            "endless": site.add("/endless", b" " * 5 * LIMIT, headers={"Content-Length": None}),
            "bomb": site.add("/bomb", bomb, headers={"Content-Encoding": "gzip"}),
            "not gzip": site.add("/not-gzip", article, headers={"Content-Encoding": "gzip"}),
            "cut short": site.add("/cut", article, headers={"Content-Length": 99_999, "Connection": "close"}),
            "closed": site.add("/closed/page", article),
            "redirect to closed": site.redirect("/to-closed", "/closed/target"),
            "sick robots": sick.add("/page", article),
            "refused": f"http://127.0.0.1:{shut.getsockname()[1]}/",
        }
        for number, (name, (_, body, content_type)) in enumerate(ENCODED.items()):
            urls[name] = site.add(f"/encoded/{number}", body, content_type=content_type)
        throttled = [host.add(f"/{number}", article) for host in (other, slow) for number in range(4)]
        settings = ALLOWED | {"DOWNLOAD_MAXSIZE": LIMIT}
        environment = {"COPYTRAIL_CONTACT": "library@university.example"}
        run = fetch([*urls.values(), *throttled], tmp_path_factory.mktemp("web"), settings, environment)
    pages = {name: run.pages[url] for name, url in urls.items()}
    return SimpleNamespace(run=run, pages=pages, site=site, sick=sick, other=other, slow=slow, busy=busy)


def test_lost_pages_neither_fail_the_run_nor_make_noise(web):
    assert (web.run.code, web.run.errors) == (0, "")


@pytest.mark.parametrize(
    ("name", "subject"),
    [(name, "rivers") for name in ("article", "gzip", "long headers", "cyrillic address", "reloading")]
    + [("pdf", "papers"), ("rtf", "offices")],
)
def test_pages_and_files_are_indexed(web, name, subject):
    assert web.pages[name]["status"] == "indexed"
    assert web.pages[name]["text"].split() == prose(subject).split()


@pytest.mark.parametrize("name", ENCODED)
def test_the_text_is_exact_in_any_encoding(web, name):
    assert web.pages[name]["text"].split() == ENCODED[name][0].split()


def test_a_page_is_in_the_index_by_the_time_it_is_reported(web):
    assert all(page["stored"] == (page["status"] != "lost") for page in web.run.pages.values())


def test_a_page_is_known_by_its_final_address(web):
    assert web.pages["article"]["final_url"] == web.site.url("/article")
    redirects = [web.pages["redirect"], web.pages["second redirect"]]
    assert [page["final_url"] for page in redirects] == [web.site.url("/target")] * 2
    assert [page["status"] for page in redirects].count("indexed") == 1


def test_links_are_told_even_of_a_page_without_text(web):
    assert web.pages["article"]["links"] == [web.site.url("/next")]
    assert web.pages["hub"]["links"] == [web.site.url("/article")]


@pytest.mark.parametrize(
    ("name", "cause", "is_failure"),
    [
        ("missing", "not_found", False),
        ("picture", "not_text", False),
        ("closed", "robots", False),
        ("redirect to closed", "robots", False),
        ("hub", "no_text", True),
        ("denied", "denied", True),
        ("busy", "rate_limited", True),
        ("error", "http_error", True),
        ("false 304", "http_error", True),
        ("sick robots", "http_error", True),
        ("login", "wall", True),
        ("loop", "redirects", True),
        ("bad redirect", "bad_response", True),
        ("not gzip", "bad_response", True),
        ("large", "too_large", True),
        ("endless", "too_large", True),
        ("bomb", "too_large", True),
        ("cut short", "connection", True),
        ("refused", "connection", True),
    ],
)
def test_a_lost_page_has_its_cause(web, name, cause, is_failure):
    page = web.pages[name]
    assert (page["status"], page["cause"], page["is_failure"]) == ("lost", cause, is_failure)
    assert page["detail"]


def test_the_stats_add_up(web):
    stats = web.run.ending["stats"]
    assert stats["copytrail/pages/indexed"] == web.run.ending["documents"]
    assert stats["copytrail/pages/failed/too_large"] == 3
    lost = sum(count for name, count in stats.items() if name.startswith("copytrail/pages/failed/"))
    assert stats["copytrail/pages/indexed"] + stats["copytrail/pages/unchanged"] + lost == len(web.run.pages)


def test_robots_txt_is_read_once_and_obeyed(web):
    assert [web.site.hits(path) for path in ("/robots.txt", "/closed/page", "/closed/target")] == [1, 0, 0]
    assert web.sick.hits("/page") == 0


def test_only_what_may_pass_is_tried_again(web):
    assert [web.site.hits(path) for path in ("/error", "/cut", "/denied", "/loop")] == [2, 2, 1, 11]


def test_a_busy_site_gets_the_pause_that_it_asks_for(web):
    robots, _, again = web.busy.requests
    assert again.time - robots.time >= 2


def test_the_user_agent_is_honest(web):
    [agent] = {visit.headers["User-Agent"] for visit in web.site.requests}
    assert agent.startswith("copytrail/")
    assert "library@university.example" in agent


def test_hosts_are_throttled(web):
    """From robots.txt, which is answered before any page is asked for: a loaded machine can only lengthen these."""
    assert web.other.requests[-1].time - web.other.requests[0].time >= 3 * 0.125
    assert web.slow.requests[-1].time - web.slow.requests[0].time >= 3 * 1


def test_the_browser_costs_nothing_while_no_page_needs_it(web):
    assert web.run.ending["playwright"] is False
