"""How many requests a slow site has open at once."""

import json

import pytest

from tests.support.crawls import add_article
from tests.support.fetching import ALLOWED, fetch, prose
from tests.support.requirements import program
from tests.support.web import Site

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("limit", [1, 2])
def test_the_limit_holds_for_pages_redirects_and_retries(tmp_path, limit):
    with Site(latency=0.15) as slow, Site("127.0.0.2") as other:
        urls = [add_article(slow, f"/{number}") for number in range(6)]
        urls += [other.redirect(f"/{number}", add_article(slow, f"/moved/{number}")) for number in range(4)]
        slow.refuse_once("/0", 503, 0)
        run = fetch(urls, tmp_path, ALLOWED | {"CONCURRENT_REQUESTS_PER_DOMAIN": limit, "DOWNLOAD_DELAY": 0})
    assert [page["status"] for page in run.pages.values()] == ["indexed"] * 10
    assert slow.most_at_once == limit


@pytest.mark.xdist_group("browser")
def test_the_limit_holds_for_what_a_page_in_the_browser_asks_for(tmp_path):
    with Site("127.0.0.2", latency=0.2) as site:
        paths = [f"/data/{number}" for number in range(8)]
        for path in paths:
            site.add(path, prose(path, 1), content_type="text/plain")
        script = f"""Promise.all({json.dumps(paths)}.map(path => fetch(path).then(reply => reply.text())))
            .then(texts => root.innerHTML = "<article><p>" + texts.join("<p>") + "</article>")"""
        url = site.add("/", f'<html><body><div id="root"></div><script>{script}</script></body></html>')
        browser = {"COPYTRAIL_BROWSER": program("chromium"), "COPYTRAIL_BROWSER_SANDBOX": "off"}
        page = fetch([url], tmp_path, ALLOWED | browser).pages[url]
    assert all(path in page["text"] for path in paths)
    assert site.most_at_once == 2
