"""`copytrail crawl --oai`, against a real OAI-PMH server."""

import time
from datetime import UTC, datetime

import pytest

from copytrail.cli.main import main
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
