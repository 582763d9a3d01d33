"""`copytrail crawl --oai`, against a real OAI-PMH server."""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from copytrail.cli.main import main
from detection.settings import Configuration
from index.records import Provenance
from tests.support.crawls import ROOT, copytrail, stored
from tests.support.documents import lines, pdf
from tests.support.fetching import prose
from tests.support.repository import Repository
from tests.support.web import Answer, html_page

pytestmark = pytest.mark.slow

NAME = "Harbour University"


@pytest.fixture
def repository():
    with Repository() as repository:
        yield repository


def paper(repository, path, subject=None):
    body = pdf(lines(prose(subject or path).splitlines(), size=6))
    return repository.add(path, body, content_type="application/pdf", etag=f'"{subject}"')


def landing(repository, path, full_text=None):
    tags = '<meta name="citation_title" content="A title">'
    tags += f'<meta name="citation_pdf_url" content="{full_text}">' if full_text else ""
    return repository.add(path, html_page(prose("an abstract"), head=tags))


def test_a_harvest_its_changes_and_its_deletions(repository, capsys):
    direct, behind, bare = (paper(repository, path) for path in ("/1/thesis.pdf", "/bitstreams/2/content", "/get/3"))
    repository.publish("eprints", title="Маяки", creator=["Петров, Иван", "Ли Вэй"], date="2019-06", identifier=direct)
    dspace = {"identifier": ["Petrov I. Tides. 2018.", landing(repository, "/handle/2", "/bitstreams/2/content")]}
    repository.publish("dspace", title="Tides", creator="Li Wei", date=["2020-01-05T10:00:00Z", "2018"], **dspace)
    repository.publish("bare", title="Buoys", identifier=bare)
    repository.publish("abstract", title="Fog", identifier=landing(repository, "/handle/4"))
    repository.publish("late", title="Reefs", identifier=repository.add("/5.pdf", status=500))
    repository.publish("other", sets=("news",), identifier=paper(repository, "/6.pdf"))
    refused = []

    def busy_and_forgetful(arguments):
        if "resumptionToken" in arguments and len(refused) < 2:
            refused.append(time.monotonic())
            repository.state = "second" if len(refused) == 2 else repository.state  # which expires the token
            return Answer(b"", 503, {"Retry-After": "1"}) if len(refused) == 1 else None
        return None

    repository.intercept = busy_and_forgetful
    command = ["crawl", "--oai", f"{repository.address}?verb=ListRecords&metadataPrefix=oai_dc&set=theses"]
    first = copytrail(*command)
    assert (first.returncode, "3 indexed, 0 unchanged, 2 failed" in first.stdout) == (0, True), first
    assert refused[1] - refused[0] >= 1
    assert {url: (one.title, one.provenance) for url, one in stored().items()} == {
        direct: ("Маяки", Provenance("Петров, Иван; Ли Вэй", "", NAME, "2019-06")),
        behind: ("Tides", Provenance("Li Wei", "", NAME, "2018")),
        bare: ("Buoys", Provenance(collection=NAME)),
    }

    now = datetime.now(UTC)
    repository.publish("dspace", title="Tides", creator="Wei, Li", date="2018", changed=now, **dspace)
    repository.withdraw("bare")
    late = paper(repository, "/5.pdf")
    repository.requests.clear()
    second = copytrail(*command)
    assert "2 indexed, 1 unchanged, 0 failed" in second.stdout
    fetched = {visit.path for visit in repository.requests if not visit.path.startswith(("/cgi", "/robots"))}
    assert fetched == {"/handle/2", "/bitstreams/2/content", "/5.pdf"}
    assert repository.asked[-1]["from"] > "2025"
    held = stored()
    assert (held[behind].provenance.author, held[late].title) == ("Wei, Li", "Reefs")
    assert [url for url in held if held[url].visit.vanished_at] == [bare]
    assert main(["status"]) == 0, capsys.readouterr().out


def test_a_harvest_goes_on_from_a_limit_and_a_later_fetch_keeps_what_the_catalogue_said(repository, tmp_path):
    urls = [paper(repository, f"/{number}.pdf") for number in range(5)]
    for number, url in enumerate(urls):
        repository.publish(number, title=f"Paper {number}", creator="Li Wei", identifier=url)
    arguments = ["crawl", "corpus", "-a", f"oai={repository.address}", "-a", "job=library"]
    first = copytrail(*arguments, "-a", "max_pages=2", script="scrapy", cwd=ROOT)
    assert (first.returncode, len(stored()), "Stopped at the page limit" in first.stdout) == (0, 2, True), first

    changed = min(stored())
    paper(repository, changed.removeprefix(repository.origin), "a second edition")
    (tmp_path / "list.txt").write_text(changed)
    before = stored()[changed]
    copytrail("crawl", "--oai", repository.address, "--job", "library", "--urls", tmp_path / "list.txt")
    held = stored()
    assert sorted(held) == urls
    assert [repository.hits(url.removeprefix(repository.origin)) for url in urls] == [
        1 + (url == changed) for url in urls
    ]
    assert (held[changed].title, held[changed].provenance) == (before.title, before.provenance)
    assert held[changed].version != before.version


def test_a_wrong_address_and_a_wrong_set_are_explained(repository):
    repository.publish("one", identifier=paper(repository, "/1.pdf"))
    repository.intercept = lambda _: Answer(html_page(prose("a home page")).encode())
    run = copytrail("crawl", "--oai", repository.address)
    assert (run.returncode, "does not answer in OAI-PMH" in run.stderr) == (1, True)
    repository.intercept = lambda _: None
    run = copytrail("crawl", "--oai", repository.address, "--sets", "thesis")
    assert (run.returncode, "no records in the set thesis; its sets are theses" in run.stdout) == (3, True)


def abstract(site, path, head="", body="", **options):
    return site.add(path, html_page(prose("an abstract"), head=head).replace("<footer>", f"{body}<footer>"), **options)


def test_dspace_gives_all_of_a_records_own_files_and_no_others(repository):
    site = repository
    cited, neighbour = paper(site, "/bitstream/7/9/1/cited.pdf"), landing(site, "/handle/7/9", "/cited.pdf")
    references = f'<a href="{cited}">A source</a><a href="/bitstreams/cited/download">Another</a>'

    first = paper(site, "/bitstream/7/6/1/one.pdf")
    second = paper(site, "/bitstream/handle/7/6/two.pdf?sequence=2&isAllowed=y")
    listed = ("one.pdf?sequence=1&isAllowed=y", "two.pdf?sequence=2&isAllowed=y", "license.txt?sequence=3")
    links = "".join(f'<a href="/bitstream/handle/7/6/{name}">View</a>' for name in listed)
    six = abstract(site, "/handle/7/6", f'<meta name="citation_pdf_url" content="{first}">', links + references)
    site.publish("7/6", title="Six", identifier=[neighbour, six], relation=[neighbour, cited])

    chapters = {name: paper(site, f"/server/api/core/bitstreams/{name}/content") for name in "abcd"}
    for name, url in chapters.items():
        site.redirect(f"/bitstreams/{name}/download", url)
    head = '<meta name="citation_pdf_url" content="/bitstreams/a/download">' + "".join(
        f'<link rel="item" type="{kind}" href="/bitstreams/{name}/download">'
        for name, kind in (("a", "application/pdf"), ("b", "application/pdf"), ("photo", "image/png"))
    )
    header = {"Link": '</bitstreams/c/download> ; rel="item" ; type="application/pdf" , </x> ; rel="describedby"'}
    seven = site.redirect("/handle/7/7", abstract(site, "/items/seven", head, references, headers=header))
    site.publish("7/7", title="Seven", creator="Li Wei", identifier=seven, relation=cited)
    site.redirect("/bitstreams/closed/download", abstract(site, "/login"))
    links = "".join(
        f'<ds-file-download-link><a href="/bitstreams/{name}/download">{name}.pdf (1 MB)</a></ds-file-download-link>'
        for name in ("d", "closed")
    )
    site.publish("7/5", title="Early seven", identifier=abstract(site, "/items/five", body=links + references))

    site.add("/server/api/core/bitstreams/b/content", status=500)
    run = copytrail("crawl", "--oai", site.address)
    assert "5 indexed, 0 unchanged, 2 failed" in run.stdout, run
    paper(site, "/server/api/core/bitstreams/b/content")
    assert "1 indexed" in copytrail("crawl", "--oai", site.address).stdout
    held = stored()
    titles = {first: "Six", second: "Six", chapters["d"]: "Early seven"} | {chapters[name]: "Seven" for name in "abc"}
    assert {url: one.title for url, one in held.items()} == titles
    assert len({(one.title, one.provenance.work) for one in held.values() if one.provenance.work}) == 3
    assert not [visit.path for visit in site.requests if "cited" in visit.path or visit.path == "/handle/7/9"]


def test_ojs_gives_its_galleys_and_never_its_abstracts(repository):
    site, head = repository, '<meta name="generator" content="Open Journal Systems 3.4.0.5">'
    framed = site.add("/j/article/download/1/11/21?inline=1", html_page(prose("a galley")))
    viewer = site.add("/j/article/view/1/11", f'<html><body><iframe name="htmlFrame" src="{framed}"></iframe></body>')
    printed = paper(site, "/j/article/download/1/12")
    galleys = [viewer, site.redirect("/j/article/view/1/12", printed)]
    names = [("ru", "Ли, Вэй"), ("en", "Li, Wei")]
    site.publish("article/1", creator=names, identifier=abstract(site, "/j/article/view/1", head), relation=galleys)
    site.publish("article/2", identifier=abstract(site, "/j/article/view/2", head))
    closed = abstract(site, "/j/article/view/3", head)
    site.redirect("/j/article/download/3/31", closed)
    site.publish("article/3", identifier=closed, relation=site.redirect("/j/article/view/3/31", closed))
    site.publish("untagged", identifier=abstract(site, "/record/4"))
    site.publish("long", identifier=(long := site.add("/record/5", html_page(prose("a long text", 40)))))
    run = copytrail("crawl", "--oai", site.address)
    assert "3 indexed, 0 unchanged, 3 failed (no_full_text 2, wall 1)" in run.stdout, run
    authors = {url: one.provenance.author for url, one in stored().items()}
    assert authors == {framed: "Ли, Вэй = Li, Wei", printed: "Ли, Вэй = Li, Wei", long: ""}
    with Configuration.load().open_corpus() as corpus:
        assert [len(corpus.chosen_ids(name)) for name in ("li, wei", "Ли, Вэй", "Wei")] == [2, 2, 0]


def test_a_harvest_of_format_1_is_put_right(repository):
    cited, own = paper(repository, "/cited.pdf"), paper(repository, "/own.pdf")
    repository.publish("one", title="Tides", creator="Li Wei", identifier=cited)
    copytrail("crawl", "--oai", repository.address)
    repository.publish("one", title="Tides", creator="Li Wei", identifier=own, relation=cited)
    (path,) = Configuration.load().home.glob("crawls/*.oai.sqlite")
    with closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA user_version = 1")
    assert copytrail("crawl", "--oai", repository.address).returncode == 0
    assert list(stored()) == [own]
