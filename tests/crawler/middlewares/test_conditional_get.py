import pytest

from tests.support.checks import BEES, KEEPERS
from tests.support.fetching import ALLOWED, fetch, prose
from tests.support.web import Site, html_page

DATE = "Mon, 02 Mar 2026 10:00:00 GMT"


@pytest.mark.slow
def test_three_runs_over_one_site(tmp_path):
    with Site() as site:
        tagged = site.add("/tagged", html_page(prose("tags"), links=["/next"]), etag='"1"')
        dated = site.add("/dated", html_page(prose("dates")), headers={"Last-Modified": DATE})
        plain = site.add("/plain", html_page(prose("plains")))
        edited = site.add("/edited", html_page(prose("drafts")), etag='"1"')
        removed = site.add("/removed", html_page(prose("removals")))
        site.add("/new-place", html_page(prose("moves")), etag='"1"')
        moved = site.redirect("/moved", "/new-place")
        replaced = site.add("/replaced", html_page(prose("old things")), etag='"1"')
        urls = [tagged, dated, plain, edited, removed, moved, replaced]
        first = fetch(urls, tmp_path, ALLOWED)
        assert {page["status"] for page in first.pages.values()} == {"indexed"}

        site.requests.clear()
        second = fetch(urls, tmp_path, ALLOWED)
        assert {page["status"] for page in second.pages.values()} == {"fresh"}
        assert [visit.path for visit in site.requests] == ["/robots.txt", "/moved"]
        assert all(second.pages[url]["text"] == first.pages[url]["text"] for url in urls)
        assert second.pages[tagged]["links"] == [site.url("/next")]

        site.add("/edited", html_page(prose("final versions")), etag='"2"')
        site.remove("/removed")
        site.add("/successor", html_page(prose("new things")), etag='"1"')  # the same tag, of another page
        site.redirect("/replaced", "/successor")
        third = fetch(urls, tmp_path, ALLOWED | {"COPYTRAIL_FRESH_DAYS": 0})

    statuses = [third.pages[url]["status"] for url in urls]
    assert statuses == ["unchanged", "unchanged", "unchanged", "indexed", "lost", "unchanged", "indexed"]
    assert third.ending["stats"]["copytrail/pages/fetched"] == 3  # plain, edited, successor: the others answered 304
    assert third.pages[tagged]["links"] == [site.url("/next")]
    assert third.pages[dated]["text"] == first.pages[dated]["text"]
    assert "final versions" in third.pages[edited]["text"]
    assert third.pages[removed]["vanished"]
    assert third.pages[removed]["stored"]


@pytest.mark.slow
def test_a_part_neither_replaces_the_whole_nor_is_taken_for_current(tmp_path):
    text = f"{BEES}\n{KEEPERS}"
    page, unframed = html_page(text), {"Content-Length": None}
    cut = page[: page.index(KEEPERS[:20])]
    with Site() as site:
        urls = [site.add(path, page) for path in ("/dropped", "/range", "/teaser")]
        urls.append(site.add("/mended", cut, headers=unframed, etag='"1"'))
        assert KEEPERS not in fetch(urls, tmp_path, ALLOWED).pages[urls[3]]["text"]
        site.add("/dropped", cut, headers=unframed)
        site.add("/range", cut, status=206, headers={"Content-Range": f"bytes 0-{len(cut) - 1}/{len(page)}"})
        site.add("/teaser", html_page(f"{BEES}\nOur members get the other half."))
        site.add("/mended", page, etag='"1"')
        pages = fetch(urls, tmp_path, ALLOWED | {"COPYTRAIL_FRESH_DAYS": 0}).pages
    assert [pages[url]["cause"] or pages[url]["status"] for url in urls] == [
        "unchanged",
        "connection",
        "unchanged",
        "indexed",
    ]
    assert all(pages[url]["text"].split() == text.split() for url in urls if url != urls[1])
