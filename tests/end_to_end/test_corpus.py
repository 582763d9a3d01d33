"""The corpus spider against sites on loopback."""

import gzip
import json

import pytest

from examples.search_server import SearchServer
from tests.support.crawls import ROOT, add_article, copytrail, list_file, runs, stored
from tests.support.fetching import prose
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow


@pytest.fixture
def site():
    with Site() as site:
        yield site


def sitemap(kind, tag, urls):
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


def test_a_second_run_skips_what_is_unchanged_updates_what_changed_and_keeps_what_vanished(site, tmp_path):
    home = add_article(site, "/", links=["/changes", "/goes", "/plain", "/dated"], etag='"home"')
    changes = add_article(site, "/changes", etag='"one"')
    goes, plain = add_article(site, "/goes"), add_article(site, "/plain")
    dated = add_article(site, "/dated", headers={"Last-Modified": "Tue, 01 Dec 2026 10:00:00 GMT"})
    urls = list_file(tmp_path, [home])

    first = copytrail("crawl", "corpus", "-a", f"urls={urls}", "-a", "depth=1", script="scrapy", cwd=ROOT)
    assert (first.returncode, first.stderr) == (0, "")
    assert "5 indexed, 0 unchanged, 0 failed" in first.stdout
    before = stored()
    assert before.keys() == {home, changes, goes, plain, dated}

    site.add("/changes", html_page(prose("something else")), etag='"two"')
    site.remove("/goes")
    second = copytrail("crawl", "--urls", urls.name, "--depth", 1, cwd=tmp_path)
    assert second.returncode == 0
    assert "1 indexed, 3 unchanged, 1 failed (not_found 1)" in second.stdout
    assert "Gone from the web and kept in the index: 1 page." in second.stdout
    after = stored()
    assert [url for url in after if after[url].version != before[url].version] == [changes]
    assert after[changes].first_seen == before[changes].first_seen < after[changes].changed_at
    assert [url for url in after if after[url].visit.vanished_at] == [goes]

    status = copytrail("status", "--json")
    shown = json.loads(status.stdout)
    assert (status.returncode, shown["healthy"], shown["index"]["documents"]) == (0, True, 5)
    latest, earlier = shown["runs"]
    assert latest["job"] == earlier["job"]
    assert (latest["state"], latest["finish_reason"]) == ("complete", "finished")
    assert latest["pages"] == {"fetched": 2, "indexed": 1, "unchanged": 3, "failed": {"not_found": 1}}
    assert earlier["extractors"] == {"trafilatura": 5}


def test_links_are_followed_to_the_depth_on_their_own_site_and_through_pages_without_text(site, tmp_path):
    with Site(host="127.0.0.2") as other:
        links = ["/one#top", "/one", "/photo.jpg", "mailto:a@example.org", add_article(other, "/away")]
        hub = site.add("/", "<html><body>" + "".join(f'<a href="{link}"></a>' for link in links))
        one, two = add_article(site, "/one", links=["/two", "/"]), add_article(site, "/two", links=["/three"])
        result = copytrail("crawl", "--urls", list_file(tmp_path, [hub]), "--depth", 2)
    assert result.returncode == 0
    assert stored().keys() == {one, two}
    assert sorted(visit.path for visit in site.requests) == ["/", "/one", "/robots.txt", "/two"]
    assert not other.requests


def test_a_sitemap_index_with_gzip_a_feed_a_loop_and_a_dead_part_within_one_domain(site):
    with Site(host="127.0.0.2") as other:
        pages = [add_article(site, f"/{name}") for name in "ab"]
        away = add_article(other, "/away")
        packed = gzip.compress(sitemap("urlset", "url", [pages[0], away, site.redirect("/moved", away)]).encode())
        parts = [
            site.add("/1.xml.gz", packed, content_type="application/gzip"),
            site.add("/feed", "<rss><channel><item><link>/b</link></item></channel></rss>", content_type="text/xml"),
            site.url("/index.xml"),
            site.url("/dead.xml"),
        ]
        index = site.add("/index.xml", sitemap("sitemapindex", "sitemap", parts), content_type="text/xml")
        result = copytrail("crawl", "--sitemap", index.removeprefix("http://"), "--domains", site.host)
    assert stored().keys() == set(pages)
    assert not other.requests
    assert result.returncode == 3
    assert result.stdout.startswith(f"Incomplete: the sitemap {site.url('/dead.xml')} cannot be read")
    assert "Outside the domains, and not fetched: 1 page." in result.stdout


def test_topics_go_through_the_engines(site, tmp_path):
    texts = {add_article(site, f"/{name}"): prose(name) for name in ("otters", "herons", "unasked")}
    with SearchServer(texts) as engine:
        settings = {"COPYTRAIL_SEARXNG_URL": engine.url, "COPYTRAIL_SEARXNG_DELAY": 0}
        topics = list_file(tmp_path, ["otters river", "", " herons "])
        result = copytrail("crawl", "--topics", topics, "--engines", "searxng", **settings)
    assert result.returncode == 0
    assert stored().keys() == {site.url("/otters"), site.url("/herons")}
    assert runs()[0].figures.engines["searxng"].results >= 2


def test_a_blocked_engine_makes_the_crawl_incomplete_and_the_status_unhealthy(site, tmp_path):
    class Everything(dict):
        def get(self, *_):
            return self["/search"]

    site.add("/search", status=429, headers={"Retry-After": "3600"})
    site.answers = Everything(site.answers)
    topics = list_file(tmp_path, ["otters", "herons"])
    result = copytrail("crawl", "--topics", topics, "--engines", "searxng", COPYTRAIL_SEARXNG_URL=site.origin)
    assert result.returncode == 3
    assert result.stdout.startswith("Incomplete: searxng: blocked")
    status = copytrail("status")
    assert status.returncode == 1
    assert "engine_blocked" in status.stdout
    assert "nothing_indexed" in status.stdout


def test_each_run_with_a_page_limit_goes_on_from_the_last_and_follows_the_list(site, tmp_path):
    dead = [site.url(f"/dead{number}") for number in range(3)]
    pages = [add_article(site, f"/{number}") for number in range(4)]
    urls = list_file(tmp_path, dead + pages[:3])
    first = copytrail("crawl", "--urls", urls, "--max-pages", 4)
    assert first.returncode == 0
    assert "Stopped at the page limit, with 2 known pages left." in first.stdout
    assert stored().keys() == {pages[0]}

    list_file(tmp_path, [*dead, pages[0], pages[1], pages[3]])
    second = copytrail("crawl", "--urls", urls, "--max-pages", 4)
    assert "2 indexed, 0 unchanged, 0 failed" in second.stdout
    assert stored().keys() == {pages[0], pages[1], pages[3]}
    assert [(run.state, run.reason) for run in runs()] == [("complete", "finished"), ("complete", "page_limit")]


def test_the_time_limit_ends_a_run_that_waits_and_its_page_is_not_dropped(site, tmp_path):
    urls = list_file(tmp_path, [site.add("/slow", hang=True)])
    first = copytrail("crawl", "--urls", urls, "--max-time", "2s", "--job", "ёж", PYTHONIOENCODING="ascii")
    assert first.returncode == 0
    assert first.stdout.startswith(r"\u0451\u0436: 0 indexed")
    assert "Stopped at the time limit, with 1 known page left." in first.stdout


def test_one_page_that_never_answers_does_not_hold_up_the_other_nineteen(site, tmp_path):
    pages = [add_article(site, f"/{number}") for number in range(19)]
    urls = list_file(tmp_path, [site.add("/never", hang=True), *pages])
    result = copytrail("crawl", "--urls", urls, "-s", "DOWNLOAD_TIMEOUT=5")
    assert result.returncode == 0
    assert "19 indexed, 0 unchanged, 1 failed (timeout 1)" in result.stdout
    assert site.hits("/never") == 1
    assert stored().keys() == set(pages)


def test_a_crawl_that_cannot_start_says_why_in_one_line_and_is_recorded(site, tmp_path):
    missing = copytrail("crawl", "--urls", tmp_path / "absent.txt", "--job", "news")
    assert (missing.returncode, missing.stderr.count("\n")) == (1, 1)
    assert "absent.txt: No such file" in missing.stderr
    page = copytrail("crawl", "--sitemap", add_article(site, "/page"))
    assert (page.returncode, page.stderr.count("\n")) == (1, 1)
    assert "not a sitemap or a feed" in page.stderr
    assert copytrail("crawl").returncode == 2
    assert [run.state for run in runs()] == ["failed", "failed"]
    assert "last_run_failed  news: run 1 failed: " in copytrail("status").stdout
