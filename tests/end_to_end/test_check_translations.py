"""A check finds a source that is in another language."""

import pytest

from examples.search_server import SearchServer
from tests.support.checks import BEES, KEEPERS, check, environment, report_in, urls_of, write
from tests.support.matching import LIGHTHOUSE
from tests.support.requirements import translator
from tests.support.service import Service
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow

BELARUSIAN, RUSSIAN, ENGLISH = (LIGHTHOUSE[code] for code in ("be", "ru", "en"))


def checked(folder, document, page_text, listed_as, **settings):
    """The report, which names the page. `listed_as` is the text by which the engine finds that page."""
    essay = write(folder / "маяк.txt", document)
    with Site() as site:
        page = site.add("/mayak", html_page(page_text))
        with SearchServer({page: listed_as, site.add("/bees", html_page(BEES)): BEES}) as engine:
            run = check(essay, "--out", folder, env=environment(folder, engine.url, **settings))
    report = report_in(folder)
    assert (run.code, urls_of(report)) == (0, {page})
    assert {passage["kind"] for passage in report["passages"]} == {"translated"}
    assert report["shares"]["borrowed"] > 0.7
    return report


def test_a_russian_page_is_found_from_a_belarusian_document(tmp_path):
    translator()
    assert checked(tmp_path, BELARUSIAN, RUSSIAN, RUSSIAN)["document"]["language"] == "be"


def test_a_belarusian_page_that_a_search_turns_up_matches_a_russian_document(tmp_path):
    translator()
    assert checked(tmp_path, RUSSIAN, BELARUSIAN, RUSSIAN)["document"]["language"] == "ru"


def test_an_english_page_is_found_from_a_russian_document(tmp_path):
    report = checked(tmp_path, RUSSIAN, ENGLISH, ENGLISH)
    assert all(passage["by_meaning"] for passage in report["passages"])


def test_a_model_that_cannot_be_loaded_stops_the_check_before_any_query(tmp_path):
    essay = write(tmp_path / "essay.txt", KEEPERS)
    (tmp_path / "model").mkdir()
    with SearchServer({}) as engine:
        run = check(essay, env=environment(tmp_path, engine.url, SEMANTIC=tmp_path / "model"), cwd=tmp_path)
    assert (run.code, engine.queries) == (1, [])
    assert "COPYTRAIL_SEMANTIC" in run.err.splitlines()[-1]
    assert not (tmp_path / "reports").exists()


def test_the_web_service_finds_the_translation_of_a_work_that_it_has_kept(tmp_path):
    with Service(tmp_path).serve() as service:
        client = service.administrator().program()
        original, translation = (
            client.ended(client.submit(text, author=author, keep="true").json()["id"])
            for author, text in (("First Student", ENGLISH), ("Second Student", RUSSIAN))
        )
    assert original["shares"]["borrowed"] == 0
    assert (translation["state"], translation["shares"]["borrowed"] > 0.7) == ("complete", True)
