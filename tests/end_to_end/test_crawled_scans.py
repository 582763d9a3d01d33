"""Scans that a crawl or a harvest meets are read by OCR, in a queue."""

import os

import pytest

from crawler.fetching import scan_queue
from detection.settings import Configuration
from tests.support.checks import BEES, KEEPERS
from tests.support.crawls import add_article, copytrail, list_file, started, stored, until
from tests.support.documents import lines, pdf
from tests.support.fetching import prose
from tests.support.pictures import printed, with_pictures
from tests.support.repository import Repository
from tests.support.requirements import program
from tests.support.web import Site


def add_scan(site, path, text, *typed_pages):
    return site.add(path, with_pictures(pdf("", *typed_pages), printed(text)), content_type="application/pdf")


def text_at(url):
    with Configuration.load().open_corpus() as corpus:
        return " ".join(corpus.source(url).analysed.text.split())


@pytest.mark.slow
def test_a_harvests_scans_wait_for_tesseract_and_are_then_read(tmp_path):
    program("tesseract")
    with Repository() as site:
        scan = add_scan(site, "/1.pdf", BEES)
        mixed = add_scan(site, "/2.pdf", KEEPERS, lines(prose("typed pages").splitlines(), size=6))
        site.publish("scan", title="Bees", creator="Li Wei", identifier=scan)
        site.publish("mixed", title="Keepers", identifier=mixed)
        run = copytrail("crawl", "--oai", site.address, PATH=tmp_path)
        assert (run.returncode, "2 scanned files wait for OCR: install Tesseract" in run.stdout) == (3, True), run
        assert list(stored()) == [mixed]
        run = copytrail("crawl", "--oai", site.address)
        assert (run.returncode, "2 indexed" in run.stdout, "0 failed" in run.stdout) == (0, True, True), run
    assert (stored()[scan].title, stored()[scan].provenance.author) == ("Bees", "Li Wei")
    assert BEES[:60] in text_at(scan)
    assert KEEPERS[:60] in text_at(mixed)
    assert "typed pages" in text_at(mixed)


@pytest.mark.slow
def test_ocr_holds_up_no_page_survives_a_kill_and_is_done_once(tmp_path):
    # This Tesseract notes each picture, and reads none while the file `held` exists.
    held, calls = tmp_path / "held", tmp_path / "calls"
    (tmp_path / "tesseract").write_text(
        f'#!/bin/sh\n[ "$1" = stdin ] && echo >> {calls} && while [ -e {held} ]; do sleep 0.1; done\n'
        f'exec {program("tesseract")} "$@"\n'
    )
    (tmp_path / "tesseract").chmod(0o755)
    held.touch()
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    with Site() as site:
        scan = add_scan(site, "/scan.pdf", BEES)
        pages = [add_article(site, f"/{number}", links=[f"/{number + 1}"] if number < 5 else []) for number in range(6)]
        words = ("crawl", "--urls", list_file(tmp_path, [scan, pages[0]]), "--depth", 6)
        try:
            with started(*words, **path):
                until(calls.exists)
                until(lambda: stored().keys() == set(pages))
        finally:
            held.unlink()
        assert copytrail(*words, **path).returncode == 0
        assert BEES[:60] in text_at(scan)
        calls.unlink()
        assert "0 indexed, 7 unchanged, 0 failed" in copytrail(*words, **path).stdout
        assert not calls.exists()


def test_the_queue_is_bounded_and_an_interrupted_scan_goes_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(scan_queue, "MOST_WAITING", 2)
    queue = scan_queue.ScanQueue(tmp_path / "scans.sqlite")
    assert [queue.put(url, None) for url in "abac"] == [True, True, True, False]
    assert queue.take(1) == ("a", None)
    assert [queue.take(2) for _ in range(3)] == [("b", None), ("a", None), None]
    queue.close()
