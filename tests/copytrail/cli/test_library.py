"""add, remove, reindex, export, import and groups, as a user runs them."""

import gzip
import json
import os

import pytest

from copytrail.cli.main import main
from detection.analysis.analyser import analyse
from detection.corpus import records
from detection.corpus.corpus import StaleIndexError
from detection.corpus.records import make_record
from detection.corpus.versions import earlier_url
from detection.groups import updating
from detection.library.templates import template_record
from detection.messages import Message
from detection.settings import Configuration
from detection.text.extracted import ExtractedText, Note
from detection.text.spans import Flag
from examples.demo import COPYTRAIL
from index.elastic.store import ElasticStore
from index.records import Provenance
from tests.support.checks import finish, start, write
from tests.support.corpus import STORES, chosen_store, opened
from tests.support.prose import sentences, text
from tests.support.records import FRIDAY, MONDAY
from tests.support.requirements import program
from tests.support.search_server import temporary_index


@pytest.fixture(params=STORES)
def either_store(request, monkeypatch):
    monkeypatch.setattr(ElasticStore, "wipe", lambda store: None)  # it waits half a minute, and has a test of its own
    with chosen_store(request.param):
        yield


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main([str(word) for word in words])
        return code, *capsys.readouterr()

    return run


def store(texts, **visit):
    with opened() as corpus:
        corpus.add([make_record(str(url), ExtractedText(written), **visit) for url, written in texts.items()])


def stored_urls():
    with opened() as corpus:
        return {metadata.url for metadata in corpus.all_metadata()}


def found(written):
    with opened() as corpus:
        return {source.url for source in corpus.candidates(analyse(written)).sources}


def test_add_takes_a_folder_names_bad_files_and_notices_changes(run, tmp_path):
    library = tmp_path / "library"
    (library / "a").mkdir(parents=True)
    (library / "b").mkdir()
    good = [library / "a" / "论文.txt", library / "b" / "论文.txt", library / "UPPER.TXT"]
    for seed, path in enumerate(good):
        path.write_text(text(seed))
    (library / os.fsdecode(b"\xff.txt")).write_text(text(7))
    bad = {"empty.docx": b"", "figures.txt": "123 — 456".encode(), "torn\x1b[31m.pdf": b"%PDF-1.4 torn"}
    for name, data in {**bad, "talk.mp3": b"", "~$lock.docx": b"", "._fork.txt": b"Hidden words"}.items():
        (library / name).write_bytes(data)
    os.mkfifo(library / "pipe.txt")
    (library / "a" / "loop").symlink_to(library)

    code, out, err = run("add", "library", good[0], "missing.txt")
    assert code == 3
    assert out.startswith("4 new, 5 passed over.")
    assert all(name in err for name in ("empty.docx", "figures.txt", "torn", "pipe.txt", "missing.txt", ".mp3: 1"))
    assert "\x1b" not in err
    assert stored_urls() == {*map(str, good), f"{library}/\\udcff.txt"}
    assert found(text(1)) == {str(good[1])}

    times = good[1].stat()
    good[1].write_text(text(9))
    os.utime(good[1], ns=(times.st_atime_ns, times.st_mtime_ns))
    code, out, _ = run("add", "--verbose", "library/a/论文.txt", "library/b")
    assert (code, out.splitlines()[:2]) == (0, [f"unchanged\t{good[0]}", f"new\t{good[1]}"])
    assert (found(text(1)), found(text(9))) == ({earlier_url(str(good[1]), text(1))}, {str(good[1])})


def test_add_fails_when_there_is_nothing_to_add(run):
    assert run("add", ".")[0] == 1
    assert "no documents in ." in run("add", ".")[2]
    assert run("add", "missing.txt")[0] == 1


@pytest.mark.parametrize("words", [["remove", "x"], ["reindex"], ["export"], ["groups"]])
def test_a_missing_index_is_not_taken_for_an_empty_one(run, words):
    code, out, err = run(*words)
    assert (code, out) == (1, "")
    assert err.startswith("copytrail: there is no index at")


@pytest.mark.usefixtures("either_store")
def test_remove_takes_files_folders_pages_and_sites(run, tmp_path):
    files = [tmp_path / name for name in ("one.txt", "old/a.txt", "old/deep/b.txt", "older/c.txt")]
    pages = ["https://a.example/", "https://a.example/x", "https://a.example/y", "https://a.example.org/"]
    store({url: text(url, 3) for url in [*files, *pages]})
    assert run("remove", "")[0] == 2
    code, _, err = run("remove", "one.txt", "typo.txt")
    assert code == 1
    assert "typo.txt is not in the index, so nothing was removed" in err
    assert len(stored_urls()) == 8

    assert "4 removed" in run("remove", "one.txt", "old/", pages[0])[1]
    assert stored_urls() == {str(files[3]), *pages[1:]}
    assert found(text(files[0], 3)) == set()
    assert run("remove", "--below", "https://a.example")[0] == 0
    assert stored_urls() == {str(files[3]), pages[3]}


@pytest.mark.usefixtures("either_store")
def test_an_index_from_a_later_analyser_is_refused_until_it_is_rebuilt(run, monkeypatch):
    store({"current": text(1)})
    with opened() as already_open:
        with monkeypatch.context() as later:
            later.setattr(records, "analyser_version", lambda: "99")
            later.setattr(records, "source_parts", lambda analysed: ())
            store({"stale": text(2)}, fetched_at=MONDAY, etag="kept")
        for search in (lambda: already_open.candidates(analyse(text(1))), lambda: already_open.source("stale")):
            with pytest.raises(StaleIndexError):
                search()
    code, _, err = run("groups")
    assert code == 1
    assert "a later version of copytrail analysed it" in err
    assert run("export")[0] == 0

    assert run("reindex", "--stale-only")[1].startswith("1 rebuilt.")
    assert found(text(2)) == {"stale"}
    with opened() as corpus:
        assert (corpus.metadata("stale").first_seen, corpus.metadata("stale").visit.etag) == (MONDAY, "kept")


@pytest.mark.usefixtures("either_store")
@pytest.mark.parametrize("command", [["check", "--engines", "none", "work.txt"], ["add", "work.txt"], ["groups"]])
def test_an_index_from_an_earlier_analyser_is_upgraded_on_first_use(run, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work.txt").write_text(text(3))
    with monkeypatch.context() as earlier:
        earlier.setattr(records, "analyser_version", lambda: "1")
        earlier.setattr(records, "source_parts", lambda analysed: ())
        store({"old": text(2)}, fetched_at=MONDAY, etag="kept")
    code, _, err = run(*command)
    assert (code, "Upgrading the index" in err) == (0, True)
    assert found(text(2)) == {"old"}
    assert "Upgrading" not in run(*command)[2]


def test_export_and_import_move_everything_between_stores(run, tmp_path):
    hidden = ExtractedText(
        "Shown unseen\u2028 " + text(1), "Заглавие", page_starts=(0, 20), flags=(Flag("white_text", 6, 12),)
    )
    with opened() as corpus:
        corpus.add(
            [make_record("https://a.example/", hidden, fetched_at=MONDAY, etag='"1"', links=["https://b.example/"])]
        )
        thesis = ExtractedText(text(2, language="zh"), problems=(Message("locked"),), notes=(Note(3, 5, 9),))
        known = Provenance("李明", "canvas:417", "2026 届", "2026-05-14", course="生物", time="10:22:31", work="w1")
        corpus.add([make_record("/library/论文.txt", thesis, provenance=known, sha256="0" * 64)])
        corpus.mark_vanished("https://a.example/")
        original = corpus.store.read([*corpus.ids()])
    assert run("export", "backup.jsonl.gz")[0] == 0
    exported = gzip.decompress((tmp_path / "backup.jsonl.gz").read_bytes()).decode()
    assert len(exported.splitlines()) == 4
    with temporary_index() as address:
        setting = f"COPYTRAIL_INDEX={address}"
        assert run("import", "backup.jsonl.gz", "-s", setting)[1].startswith("2 new.")
        assert run("export", "-s", setting)[1] == exported
        with Configuration.load({"COPYTRAIL_INDEX": address}).open_corpus() as moved:
            assert moved.store.read([*original]) == original
            assert moved.metadata("/library/论文.txt").provenance == known
            assert [one.url for one in moved.listed("李明", "2026 届")] == ["/library/论文.txt"]
            assert [source.page_starts for source in moved.candidates(analyse(text(1))).sources] == [(0, 20)]


def test_import_keeps_what_is_sound_and_what_is_newer_and_names_the_rest(run, tmp_path, monkeypatch):
    store({"sound": text(1), "overtaken": text(2)}, fetched_at=MONDAY)
    header, *documents, _ = run("export")[1].splitlines()
    one = json.loads(documents[0])
    damaged = [
        "{torn",
        "[]",
        *(json.dumps(one | bad) for bad in ({"text": 1}, {"hidden": [[0, 10**9]]}, {"last_seen": "x"})),
    ]
    (tmp_path / "edited").write_text("\r\n\r\n".join([header, *damaged, *documents]), encoding="utf-8-sig")
    monkeypatch.setenv("COPYTRAIL_HOME", str(tmp_path / "other"))
    store({"overtaken": text(3)}, fetched_at=FRIDAY)

    code, out, err = run("import", "edited")
    assert code == 3
    assert out.startswith("1 already newer, 1 new, 5 passed over.")
    assert [line.split(":")[1] for line in err.splitlines()[:5]] == [f" edited, line {n}" for n in (3, 5, 7, 9, 11)]
    assert "ends too soon" in err
    assert (found(text(1)), found(text(2)), found(text(3))) == ({"sound"}, set(), {"overtaken"})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not an export"),
        ('{"copytrail_export": 1}\n'.encode("utf-16"), "not an export in UTF-8"),
        (b'{"copytrail_export": 4}\n', "upgrade copytrail"),
        (b"\x1f\x8b not gzip after all", "damaged"),
        (gzip.compress(b'{"copytrail_export": 1}\n', mtime=0)[:-4], "ends too soon"),
        (b'{"copytrail_export": 1}\n{"documents": 2}\n', "was written with 2"),
    ],
)
def test_import_refuses_what_is_not_a_whole_export(run, tmp_path, data, message):
    (tmp_path / "file").write_bytes(data)
    code, _, err = run("import", "file")
    assert code == 1
    assert message in err


def test_export_replaces_only_an_export_and_only_with_a_whole_one(run, tmp_path, monkeypatch):
    store({"page": text(1)})
    (tmp_path / "thesis.txt").write_text("My thesis")
    assert run("export", "thesis.txt")[0] == run("export", "no folder/backup")[0] == 1
    assert (tmp_path / "thesis.txt").read_text() == "My thesis"
    assert run("export", "backup")[0] == run("export", "backup")[0] == 0
    whole = (tmp_path / "backup").read_bytes()
    store({"another": text(2)})

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    assert "No space left" in run("export", "backup")[2]
    assert (tmp_path / "backup").read_bytes() == whole
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup", "thesis.txt"]


@pytest.mark.usefixtures("either_store")
def test_groups_follow_the_index_and_draw_each_portrait_once(run, monkeypatch):
    drawn = []
    draw = updating.make_portrait
    monkeypatch.setattr(updating, "make_portrait", lambda *arguments: drawn.append(1) or draw(*arguments))

    def shown(*options):
        drawn.clear()
        overview = json.loads(run("groups", "--json", *options)[1])
        groups = [{one["url"] for one in (group["leader"], *group["members"])} for group in overview["groups"]]
        return groups, *([one["url"] for one in overview[part]] for part in ("unique", "without_portrait")), len(drawn)

    page = ["Zeppelin hangars, zeppelin hangars, zeppelins.", *sentences(1, 9)]
    store({"/a": " ".join(page), "/a2": " ".join(page[:-1]), "/b": text(2), "/plain\x1b": "Time and people."})
    assert shown() == ([{"/a", "/a2"}], ["/b"], ["/plain\x1b"], 4)
    lines = run("groups")[1].splitlines()
    assert lines[0].startswith("Group 1 (2 documents): zeppelin, ")
    assert lines[1] == "  leader  /a"
    assert lines[-3:] == ["  /plain ", "", "2 documents in 1 group, 1 unique, 1 without a portrait."]

    store({"/a3": " ".join(page[:-2]), "/b2": text(2)})
    assert shown() == ([{"/a", "/a2", "/a3"}, {"/b", "/b2"}], [], ["/plain\x1b"], 2)
    run("remove", "/a")
    store({"/b2": text(3)})
    assert shown() == ([{"/a2", "/a3"}], ["/b", "/b2"], ["/plain\x1b"], 1)
    assert shown()[-1] == 0
    assert shown("--afresh") == ([{"/a2", "/a3"}], ["/b", "/b2"], ["/plain\x1b"], 5)


@pytest.mark.slow
def test_belarusian_stored_without_its_translator_is_named_until_it_is_rebuilt(run, tmp_path):
    program("apertium")
    write(tmp_path / "маяк.txt", "Кожны вечар наглядчык падымаўся па жалезнай лесвіцы і запальваў вялікую лямпу.")

    def without_apertium(*words):
        return finish(start([*COPYTRAIL, *words], os.environ | {"PATH": ""}, tmp_path))

    def problems():
        with opened() as corpus:
            return corpus.problems()

    for rebuild in (["reindex", "--stale-only"], ["add", "маяк.txt"]):
        run("remove", "маяк.txt")
        code, _, err = without_apertium("add", "маяк.txt")
        assert code == 3
        assert "install the package apertium-bel-rus, then run `copytrail reindex" in err
        assert "may be missed: run `copytrail reindex" in problems()[0]
        assert (run(*rebuild)[0], problems()) == (0, [])
    assert without_apertium("reindex").out.startswith("1 kept as translated.")
    assert problems() == []
    assert found("Каждый вечер смотритель поднимался по железной лестнице и зажигал большую лампу.")


def test_an_export_of_the_first_format_is_read(run, tmp_path):
    write(
        tmp_path / "export",
        '{"copytrail_export": 1}\n'
        f'{{"url": "https://a.example/", "title": "Hangars", "first_seen": "{MONDAY}", "changed_at": "{MONDAY}",'
        f' "last_seen": "{FRIDAY}", "etag": "", "last_modified": "", "links": null, "vanished_at": null,'
        ' "page_starts": [0], "hidden": [[15, 21]], "text": "Zeppelins need unseen enormous hangars."}\n'
        '{"documents": 1}\n',
    )
    assert run("import", "export")[0] == 0
    assert found("Zeppelins need enormous hangars.") == {"https://a.example/"}
    old, new = (json.loads(lines.splitlines()[1]) for lines in ((tmp_path / "export").read_text(), run("export")[1]))
    assert new == old | vars(Provenance())


@pytest.mark.usefixtures("either_store")
def test_only_a_revision_replaces_an_added_text_and_removing_a_path_removes_all_its_texts(run, tmp_path):
    path = tmp_path / "thesis.txt"

    def add(*parts):
        path.write_text(" ".join(parts))
        return run("add", path)[1].partition(".")[0]

    assert add(text(1), text(2)) == "1 new"
    assert add(text(1), text(2), text(3, 2)) == "1 changed"
    assert stored_urls() == {str(path)}
    assert add(text(1), text(4)) == "1 kept as an earlier text, 1 new"
    (earlier,) = found(text(2))
    assert (earlier.startswith(f"{path}#"), found(text(4))) == (True, {str(path)})
    add(text(1), text(2), text(3, 2))
    assert (found(text(2)), len(stored_urls())) == ({str(path)}, 2)
    assert "2 removed" in run("remove", path)[1]


@pytest.mark.parametrize(("exported", "stored"), [(MONDAY, FRIDAY), (FRIDAY, MONDAY)])
def test_import_keeps_another_machines_text_beside_this_ones(run, tmp_path, monkeypatch, exported, stored):
    store({"/inbox/thesis.txt": text(1)}, fetched_at=exported)
    run("export", "backup")
    monkeypatch.setenv("COPYTRAIL_HOME", str(tmp_path / "other"))
    store({"/inbox/thesis.txt": text(2)}, fetched_at=stored)
    for _ in range(2):
        assert run("import", "backup")[0] == 0
        assert len(found(text(1)) | found(text(2))) == len(stored_urls()) == 2


@pytest.mark.usefixtures("either_store")
def test_documents_are_listed_and_removed_by_author_and_collection(run, tmp_path):
    for seed, name in enumerate(("a", "b", "c", "d")):
        write(tmp_path / f"{name}.txt", f"Essay {name}", text(seed))
    run("add", "a.txt", "--author", "Пётр Петров", "--collection", "2025", "--date", "2025-06-01")
    run("add", "b.txt", "--author", "Пётр Петров", "--collection", "2026")
    run("add", "c.txt", "--author", "Пётр Петров (2)", "--collection", "2026")
    run("add", "d.txt")

    def listed(*filters):
        return [json.loads(line) for line in run("list", "--json", *filters)[1].splitlines()]

    first, *_, last = listed()
    assert list(first.values()) == [str(tmp_path / "a.txt"), "Essay a", "Пётр Петров", "2025", "2025-06-01"]
    assert last == {
        "url": str(tmp_path / "d.txt"),
        "title": "Essay d",
        "author": None,
        "collection": None,
        "date": None,
    }
    assert [one["title"] for one in listed("--author", " петр  ПЕТРОВ")] == ["Essay a", "Essay b"]
    assert run("list", "--collection", "2025")[1].split("\t")[2:] == ["Пётр Петров", "2025", "2025-06-01\n"]

    assert run("remove")[0] == run("remove", "--author", " ")[0] == 2
    assert run("remove", "--author", "Nobody")[0] == 1
    assert "1 removed" in run("remove", "--author", "Пётр Петров", "--collection", "2026")[1]
    assert "1 removed" in run("remove", "--collection", "2026")[1]
    assert [one["title"] for one in listed()] == ["Essay a", "Essay d"]


def test_adding_again_corrects_what_is_given_and_keeps_the_rest(run, tmp_path):
    write(tmp_path / "a.txt", text(1))
    run("add", "a.txt", "--author", "Jon Smith", "--collection", "2026")
    assert run("add", "a.txt")[1].startswith("1 unchanged")
    assert run("add", "a.txt", "--author", "John Smith", "--date", "14.05.2026")[1].startswith("1 changed.")
    assert run("list")[1].rstrip().split("\t")[2:] == ["John Smith", "2026", "2026-05-14"]
    code, _, err = run("add", "a.txt", "--date", "2026-02-30")
    assert (code, "is not a date" in err) == (2, True)


def test_a_template_is_not_among_the_groups_documents(run):
    store({"/a": text(1)})
    with opened() as corpus:
        corpus.add([template_record("Lab", f"task{seed}.txt", text(seed)) for seed in (1, 2)])
    assert run("groups")[1].splitlines()[-1] == "0 documents in 0 groups, 1 unique, 0 without a portrait."
