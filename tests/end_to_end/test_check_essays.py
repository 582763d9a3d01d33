"""Two real essays, rewritten by people from saved web pages, which lie among a few hundred other real texts."""

import gzip
import json
from itertools import islice
from zipfile import ZipFile

import chardet
import pytest
from lxml import html

from examples.search_server import SearchServer
from tests.support.checks import crawl_check, environment, report_in, urls_of, write
from tests.support.requirements import public_data
from tests.support.search_server import temporary_index
from tests.support.web import Site, html_page

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("essays")]

OTHER_TEXTS = 300
UTF_8 = html.HTMLParser(encoding="utf-8")


def visible_text(body):
    page = html.document_fromstring(body.decode(chardet.detect(body)["encoding"], "replace").encode(), UTF_8)
    return " ".join(page.xpath("//text()[not(ancestor::script or ancestor::style)]"))


@pytest.fixture(scope="module")
def check_text(tmp_path_factory):
    """Checks an essay, or `unrelated`, with a new index. Gives the report and the addresses of the true sources."""
    with ZipFile(public_data("essays.zip")) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with gzip.open(public_data("prose/ru-news.jsonl.gz"), "rt", encoding="utf-8") as lines:
        news = [json.loads(line)["text"] for line in islice(lines, OTHER_TEXTS)]
    with gzip.open(public_data("prose/ru-science.jsonl.gz"), "rt", encoding="utf-8") as lines:
        files["unrelated/essay.txt"] = json.loads(next(lines))["text"].encode()

    with Site() as site:
        texts = {site.add(f"/news/{number}", html_page(text)): text for number, text in enumerate(news)}
        texts |= {site.add(f"/{name}", body): visible_text(body) for name, body in files.items() if "html" in name}
        with SearchServer(texts) as engine:
            reports = {}

            def check_text(name, index=""):
                if (name, index) not in reports:
                    folder = tmp_path_factory.mktemp(name)
                    essay = write(folder / "essay.txt", files[f"{name}/essay.txt"].decode())
                    run = crawl_check(environment(folder, engine.url, INDEX=index), doc=essay, out=folder)
                    assert run.code == 0, run
                    assert max(map(len, engine.queries)) <= 38
                    reports[name, index] = report_in(folder)
                return reports[name, index], {url for url in texts if f"/{name}/" in url}

            yield check_text


@pytest.mark.parametrize("name", ["dance", "cook"])
def test_an_essays_sources_are_named(check_text, name):
    report, sources = check_text(name)
    assert len(sources - urls_of(report)) <= 1 < len(sources)
    assert report["shares"]["borrowed"] >= 0.70


def test_an_unrelated_text_is_clean(check_text):
    report, _ = check_text("unrelated")
    assert report["coverage"]["queries"]["answered"] > 50
    assert report["shares"]["borrowed"] < 0.03


def test_both_stores_give_the_same_passages(check_text):
    with temporary_index() as address:
        on_the_server, _ = check_text("dance", address)
    embedded, _ = check_text("dance")
    assert on_the_server["passages"] == embedded["passages"] != []
