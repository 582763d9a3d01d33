"""The engine `references`. Every address in these works, and every service, is on loopback."""

import json
import signal

import pytest

import copytrail
from crawler.history.store import History
from detection.judging.storing import dumps, loads
from detection.report.html import report_page
from examples.demo import COPYTRAIL
from tests.support.checks import (
    BEES,
    BREAD,
    GLACIERS,
    KEEPERS,
    check,
    environment,
    finish,
    patched,
    report_in,
    start,
    write,
)
from tests.support.prose import sentences
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow

OWN = "My own view is that these trades have more in common than anybody who practises them would care to admit today."


LONG = "\n".join([BREAD, *sentences("bakers", 40)])


class Registry(Site):
    """The DOI resolver, an agency, OpenAlex and arXiv, as their documentation has them."""

    def json(self, path, value, status=200):
        return self.add(path, json.dumps(value), status=status, content_type="application/json")

    def register(self, doi, title, page, copy=None):
        value = {"index": 1, "type": "URL", "data": {"format": "string", "value": page}}
        self.json(f"/api/handles/{doi}?type=URL", {"responseCode": 1, "handle": doi, "values": [value]})
        record = {"title": title, "author": [{"family": "Marsh"}], "issued": {"date-parts": [[2019, 4]]}}
        self.redirect(f"/{doi}", self.json(f"/agency/{doi}", record))
        if copy:
            work = {"best_oa_location": {"is_oa": True, "pdf_url": copy}, "locations": []}
            self.json(f"/works/doi:{doi}?select=best_oa_location%2Clocations", work)

    def deny(self, doi):
        self.json(f"/api/handles/{doi}?type=URL", {"responseCode": 100, "handle": doi}, 404)

    def environment(self, home, **settings):
        urls = {"OPENALEX_URL": self.url("/works"), "ARXIV_URL": self.url("/arxiv"), "ENGINES": "references"}
        return environment(home, self.origin, **urls | settings)


def work(folder, body, entries, name="essay.txt"):
    return write(folder / name, *body, OWN, "References", *(f"[{at}] {one}" for at, one in enumerate(entries, 1)))


def links_of(report):
    return [link for reference in report["coverage"]["references"] for link in reference["links"]]


def test_each_entry_says_what_became_of_it_and_each_passage_whether_it_cites_its_source(tmp_path):
    with Site() as site, Registry() as registry:
        site.add("/robots.txt", "User-agent: *\nDisallow: /closed", content_type="text/plain")
        abstract = site.add("/abstract", html_page("We look at how tides shaped harbours, and why piers decay. " * 6))
        tag = f'<meta name="citation_pdf_url" content="{site.add("/bees.txt", BEES, content_type="text/plain")}">'
        record = html_page("A catalogue's summary of a paper about insects, and how they talk. " * 6, head=tag)
        registry.register("10.5555/bees.1", "The dance of the forager", abstract, site.add("/record", record))
        registry.register("10.5555/tide.2", "Tides and the <i>harbour</i>", abstract)
        registry.deny("10.5555/none.3")
        registry.add("/arxiv/pdf/2399.00001", html_page(GLACIERS))
        entries = [
            f"Reed, B. Keepers. 2020. {site.add('/keepers', html_page(KEEPERS))}.",
            "Marsh, A. (2019). The dance of the forager. Apiary Letters, 4(2). DOI: 10.5555/bees.1",
            "Stone, C. Ice. arXiv:2399.00001, 2023.",
            f"Hall, D. A history of sourdough starters and their bakers. 2020. {site.add('/bread', html_page(LONG))}",
            f"Moss, E. Gone. 2020. {site.url('/gone')}",
            "Lake, F. (2021). Neural networks that count hives. Apiary Letters, 9(1). doi:10.5555/none.3",
            "Wood, G. (2022). Counting glaciers from orbit with radar. Polar Notes, 3(1). doi:10.5555/tide.2",
            "Ford, H. Lamps. Leeds: Tor Press, 2001.",
            f"Gray, I. Closed. 2020. {site.url('/closed')}",
            f"King, J. Broken. 2020. {site.add('/broken', status=403)}",
        ]
        body = [f"{KEEPERS[:-1]} [1].", f"{BEES[:-1]} [4].", f"{GLACIERS[:-1]} [8]."]
        run = check(work(tmp_path, body, entries), "--out", tmp_path, env=registry.environment(tmp_path))
        assert not site.hits("/closed")
        assert not any("rock" in visit.path.lower() for visit in registry.requests)

    report = report_in(tmp_path)
    states = ["matched"] * 3 + ["fetched", "dead", "dead", "fetched", "not_tried", "not_tried", "failed"]
    assert [one["state"] for one in report["coverage"]["references"]] == states
    facts = {link["link"]: (link["doi"], link["title"]) for link in links_of(report) if link["doi"]}
    assert facts == {
        "10.5555/bees.1": ("registered", "The dance of the forager"),
        "10.5555/none.3": ("missing", ""),
        "10.5555/tide.2": ("other_title", "Tides and the harbour"),
    }
    assert [passage["cited_source"] for passage in report["passages"]] == ["same", "other", "unknown"]
    assert (report["status"], report["flags"], report["coverage"]["engines"]) == ("complete", [], [])
    assert report["shares"]["borrowed"] > 0.85
    assert "follows what it cites (web addresses: 5, DOIs for the resolver and OpenAlex: 3" in run.err
    assert "The DOI 10.5555/none.3 is not registered." in run.out
    assert "not the rest of the web" in run.out
    assert not History(tmp_path).runs()[0].figures.pages.failed  # dead links raise no operator's alarm
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<tr data-state=") == 9
    assert "DOI of another publication" in page


def test_a_registry_that_is_down_or_is_another_server_never_says_that_a_doi_does_not_exist(tmp_path):
    entries = [f"Marsh, A. (2019). Lights. Optics, 4(2). doi:10.5555/a.{number}" for number in range(3)]
    with Registry() as registry:  # the third gets a plain HTTP 404
        registry.add("/api/handles/10.5555/a.0?type=URL", status=503)
        registry.json("/api/handles/10.5555/a.1?type=URL", {"responseCode": 2}, 500)
        command = patched("import crawler.engines.client as c", "c.FIRST_PAUSE = 0", "c.MOST_FAILURES = 9")
        essay = work(tmp_path, [KEEPERS], entries)
        run = finish(start([*command, "check", essay, "--out", tmp_path], registry.environment(tmp_path)))
        assert registry.hits("/api/handles/10.5555/a.2?type=URL") == 2
    report = report_in(tmp_path)
    assert {(link["state"], link["doi"]) for link in links_of(report)} == {("failed", "unverified")}
    assert report["status"] == "incomplete"
    assert "3 of 3 cited sources could not be fetched" in run.out


def test_an_abstract_in_place_of_a_lost_open_copy_or_no_source_at_all_is_incomplete(tmp_path):
    with Site() as site, Registry() as registry:
        registry.register(
            "10.5555/a.1", "Lights", site.add("/abstract", html_page(BREAD)), site.add("/copy", status=403)
        )
        for entry, problem in (
            ("doi:10.5555/a.1", "An open copy could not be fetched"),
            (site.url("/gone"), "None of"),
        ):
            essay = work(tmp_path, [KEEPERS], [f"Marsh, A. (2019). Lights. {entry}"])
            check(essay, "--out", tmp_path, env=registry.environment(tmp_path))
            assert problem in report_in(tmp_path)["problems"][0]


def test_cited_addresses_are_guarded_and_limited_and_a_class_follows_each_once(tmp_path):
    with Site() as site, Registry() as registry:
        entries = [f"Reed, B. Part. 2020. {site.add(f'/{at}', html_page(BREAD + str(at)))}" for at in range(3)]
        registry.register("10.5555/in.1", "Inside", site.url("/0"), site.url("/1"))
        essay = work(tmp_path, [KEEPERS], [*entries, "Marsh, A. (2019). Inside. doi:10.5555/in.1"])
        check(essay, "--out", tmp_path, env=registry.environment(tmp_path, ALLOW_PRIVATE_HOSTS=0))
        assert (site.connections, registry.hits("/agency/10.5555/in.1")) == (0, 0)
        assert {link["state"] for link in links_of(report_in(tmp_path))} == {"not_tried"}

        for name, text in (("a.txt", KEEPERS), ("b.txt", BEES)):
            work(tmp_path / "class", [text], [f"Moss, E. Gone. 2020. {site.url('/gone')}", *entries], name)
        command = patched("import crawler.search.references as r", "r.MOST_LINKS = 3")
        finish(
            start([*command, "check", tmp_path / "class", "--out", tmp_path / "out"], registry.environment(tmp_path))
        )
        assert [site.hits(path) for path in ("/gone", "/0", "/1", "/2")] == [
            1,
            2,
            2,
            0,
        ]  # a short page is asked for its paper
    reports = [json.loads(path.read_text(encoding="utf-8")) for path in (tmp_path / "out").glob("*/report.json")]
    assert [[link["state"] for link in links_of(one)] for one in reports] == [
        ["dead", "fetched", "fetched", "not_tried"]
    ] * 2
    assert "only the first 3 were followed" in reports[0]["coverage"]["notes"][0]


def test_an_interrupted_fetch_is_not_tried_and_leaves_the_check_incomplete(tmp_path):
    with Site() as site, Registry() as registry:
        essay = work(tmp_path, [KEEPERS], [f"Reed, B. Slow. 2020. {site.add('/slow', hang=True)}"])
        process = start([*COPYTRAIL, "check", essay, "--out", tmp_path], registry.environment(tmp_path))
        site.wait_for("/slow")
        process.send_signal(signal.SIGINT)
        finish(process)
    report = report_in(tmp_path)
    assert [link["state"] for link in links_of(report)] == ["not_tried"]
    assert "interrupted" in report["problems"][0]


def test_a_stored_judgement_keeps_its_references_in_every_language(tmp_path, monkeypatch):
    with Site() as site, Registry() as registry:
        for name, value in registry.environment(tmp_path).items():
            monkeypatch.setenv(name, value)
        entries = [
            f"Reed, B. Keepers. 2020. {site.add('/k', html_page(KEEPERS))}",
            f"Moss, E. 2020. {site.url('/gone')}",
        ]
        with copytrail.Library() as library:
            judgement = library.check(work(tmp_path, [KEEPERS], entries))
    opened = loads(dumps(judgement))
    assert opened.coverage.references == judgement.coverage.references
    assert "страницы не существует" in report_page(opened, "ru")
