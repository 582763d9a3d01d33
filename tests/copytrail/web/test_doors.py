"""The service and the command give one report."""

import random

import pytest

import copytrail
from examples.search_server import SearchServer
from tests.support.checks import BEES, KEEPERS
from tests.support.prose import sentences, text
from tests.support.service import Service, zipped
from tests.support.web import Site, html_page

pytestmark = pytest.mark.slow

OF_THE_STORE = {"id", "url", "source", "fetched_at", "collection", "date", "time", "similar_to", "mirrors", "indexed"}
"""Fields that tell where and when a work was stored."""


def padded(said, seed, every=1):
    """The sentences with a word put in after every word, or after every few."""
    fillers = iter(text(seed, 20).lower().replace(".", "").split())
    words = enumerate(" ".join(said).split())
    return " ".join(word if at % every or word.endswith(".") else f"{word} {next(fillers)}" for at, word in words)


def generated_class(seed, size):
    """Each student has text of their own, and some of the task's, a book's or a classmate's, in some disguise.

    A class of over 32 has namesakes.
    """
    chance, members = random.Random(seed), {}

    def disguised(said):
        with_words = (padded(said, chance.random(), every) for every in (1, 5))
        return chance.choice([" ".join(said), " ".join(said[::2]), f"“{' '.join(said[:2])}”", *with_words])

    for number in range(size):
        copied = [disguised(sentences(f"{seed} {one}", 6)) for one in chance.sample([*range(size), "book"], 2)]
        task = [text(f"{seed} task", 3)] if chance.random() < 0.8 else []
        folder = f"Student {chr(0x410 + number % 32)}x_{100 + number}_assignsubmission_file"
        members[f"{folder}/essay.txt"] = "\n\n".join(
            [*task, text(f"{seed} {number}", 6), *copied[: chance.randrange(3)]]
        )
        extra = chance.choice([None, None, None, "essay.md", "notes.txt", "torn.docx"])
        contents = {"essay.md": members[f"{folder}/essay.txt"], "notes.txt": copied[1], "torn.docx": "PK\x03\x04 word/"}
        members |= {f"{folder}/{extra}": contents[extra]} if extra else {}
    return members


def without_store(value):
    if isinstance(value, dict):
        kept = {name: without_store(one) for name, one in value.items() if name not in OF_THE_STORE}
        return kept | ({"name": value["name"].rpartition("/")[2]} if "name" in value else {})
    return [*map(without_store, value)] if isinstance(value, list) else value


def test_generated_classes_get_the_same_reports_from_the_api_and_from_the_service(tmp_path):
    with Service(tmp_path / "service").serve() as service:
        admin = service.administrator()
        program = admin.program()
        for seed, size in ((1, 2), (2, 9), (3, 36)):  # the last is a large class
            (archive := tmp_path / f"{seed}.zip").write_bytes(zipped(generated_class(seed, size)))
            (book := tmp_path / f"book{seed}.txt").write_text(text(f"{seed} book", 6))
            service.run("add", book)
            with copytrail.Library(home=tmp_path / f"api {seed}", engines="none") as library:
                library.add(book)
                expected = {
                    one.document.provenance.author: one.to_dict() for one in library.check_batch(archive).reports
                }
            rows = admin.upload(admin.assignment(f"Class {seed}"), {"class.zip": archive.read_bytes()})
            assert len(rows) == len(expected) == size
            for author, (_, work) in rows.items():
                found = program.get(f"/api/v1/checks/{work.split('/')[2]}/report").json()
                assert without_store(found) == without_store(expected[author]), (seed, author)
            assert size < 9 or len({one["shares"]["borrowed"] for one in expected.values()}) > size / 2


def test_a_word_put_in_after_every_word_is_found_in_the_service_too(tmp_path):
    files = {"a.txt": text("plain", 12), "b.txt": padded(sentences("plain", 12), "fillers")}
    (tmp_path / "class.zip").write_bytes(zipped(files))
    with copytrail.Library(engines="none") as library:
        expected = [report.shares.borrowed for report in library.check_batch(tmp_path / "class.zip").reports]
    with Service(tmp_path / "service").serve() as service:
        service.administrator().upload(service.admin.assignment("Pair"), files)
        found = [one["shares"]["borrowed"] for one in service.admin.program().get("/api/v1/checks").json()["items"]]
    assert found == expected
    assert min(found) > 0.8


def test_two_who_copied_one_page_are_traced_to_it_and_not_only_to_each_other(tmp_path):
    with (
        Site() as site,
        SearchServer({site.add("/", html_page(KEEPERS)): KEEPERS}) as engine,
        Service(tmp_path, engine.url).serve() as service,
    ):
        admin = service.administrator()
        files = {"a.txt": f"{KEEPERS}\n\n{BEES}", "b.txt": f"{KEEPERS}\n\n{text(1, 3)}"}
        rows = admin.upload(admin.assignment("Essay", engines="searxng"), files, engines="searxng")
        assert [site.url() in admin.get(f"{work}report").text for _, work in rows.values()] == [True, True]
