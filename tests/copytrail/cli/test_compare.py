import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from copytrail.cli import pairs
from copytrail.cli.main import main
from detection.judging.coverage import Coverage, EngineOutcome, FailedPage, PageCounts
from detection.report.serialising import as_json
from detection.text.spans import Flag
from tests.support.requirements import public_data
from tests.support.texts import (
    BEES,
    BELARUSIAN,
    BREAD,
    CHINESE,
    GLACIERS,
    RUSSIAN,
    check,
    document,
    letters,
    paragraphs,
    source,
)

ESSAY = paragraphs(BEES, GLACIERS)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"essay.txt": ESSAY, "bees.txt": BEES, "bread.txt": BREAD, "empty.txt": ""}.items():
        Path(name).write_text(text)


@pytest.fixture
def compare(capsys):
    def run(*words):
        code = main(["compare", *words])
        return code, *capsys.readouterr()

    return run


def test_the_json_report(compare):
    code, out, err = compare("essay.txt", "bees.txt", "bread.txt", "--json")
    report = json.loads(out)
    assert (code, err) == (0, "")
    assert (report["format"], report["status"], report["problems"], report["coverage"]) == (1, "complete", [], None)
    assert report["document"].items() >= {"name": "essay.txt", "language": "en", "text": ESSAY}.items()
    share = letters(BEES) / letters(ESSAY)
    assert report["shares"] == pytest.approx({"borrowed": share, "quoted": 0, "own": 0, "original": 1 - share})
    ((source,), (passage,)) = report["sources"], report["passages"]
    assert (source["url"], source["share"], source["mirrors"]) == (str(Path("bees.txt").resolve()), share, [])
    expected = {"source": source["id"], "kind": "verbatim", "status": "borrowed", "start": 0, "end": len(BEES)}
    assert passage.items() >= (expected | {"source_text": BEES, "similarity": 1}).items()
    assert set(passage["sentences"][0]) == {"start", "end", "source_start", "source_end", "similarity"}
    copied, words = len(BEES.split()), len(ESSAY.split())
    assert [(each["one_sided"], each["two_sided"]) for each in report["comparisons"]] == [
        (copied / words, 2 * copied / (words + copied)),
        (0, 0),
    ]


def test_the_summary_names_the_source_the_ratios_and_the_report(compare):
    code, out, _ = compare("essay.txt", "bees.txt", "--out", "new/folder", "--report-language", "zh")
    assert code == 0
    for part in ("essay.txt: complete", "bees.txt", "one-sided 0.5", "two-sided 0.6", "new/folder/report.html"):
        assert part in out
    assert sorted(path.name for path in Path("new/folder").iterdir()) == ["report.html", "report.json"]
    assert '<html lang="zh">' in Path("new/folder/report.html").read_text()


@pytest.mark.parametrize("text", [ESSAY, RUSSIAN, CHINESE])
def test_a_file_against_itself_is_one_passage_of_all_of_it(compare, text):
    Path("a.txt").write_text(text)
    report = json.loads(compare("a.txt", "a.txt", "--json")[1])
    assert (report["shares"]["borrowed"], len(report["passages"])) == (1, 1)


def test_a_document_among_its_own_sources_is_excluded(compare):
    report = json.loads(compare("essay.txt", "essay.txt", "bread.txt", "--json")[1])
    assert (report["shares"]["borrowed"], report["passages"][0]["reason"]) == (0, "own_address")


def test_a_copy_with_the_same_name_in_another_folder_is_a_source(compare):
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "论文.txt").write_text(CHINESE)
    report = json.loads(compare("b/论文.txt", "a/论文.txt", "bread.txt", "--json")[1])
    assert (report["shares"]["borrowed"], report["sources"][0]["url"]) == (1, str(Path("a/论文.txt").resolve()))


@pytest.mark.parametrize("text", ["", " \n", "123 — 456"])
def test_nothing_to_check(compare, text):
    Path("a.txt").write_text(text)
    code, out, err = compare("a.txt", "bees.txt")
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert "No text to check" in err and "a.txt" in err


def test_a_source_that_cannot_be_read_never_reads_as_original(compare):
    code, out, _ = compare("essay.txt", "gone\x1b[2J.txt", "bread.txt")
    assert code == 3
    assert "INCOMPLETE" in out.splitlines()[0] and "gone" in out.splitlines()[1]
    assert "unverified 100.0%" in out and "original" not in out and "\x1b" not in out
    assert compare("essay.txt", "gone.txt")[:2] == (1, "")


def test_a_folder_stands_for_its_files_and_names_those_passed_over(compare):
    Path("talk.mp3").write_bytes(b"ID3")
    Path("empty.txt").unlink()
    code, out, err = compare("essay.txt", ".", "--json")
    assert (code, json.loads(out)["shares"]["borrowed"]) == (0, letters(BEES) / letters(ESSAY))
    assert "talk.mp3" in err
    Path("nothing").mkdir()
    assert compare("essay.txt", "nothing")[:2] == (1, "")
    assert compare("essay.txt", "nothing", "bread.txt")[0] == 3


def test_own_template_and_exclude(compare):
    def shares(*flags):
        return json.loads(compare("essay.txt", "bees.txt", "--json", *flags)[1])["shares"]

    assert shares("--own", "bees.txt")["own"] == shares()["borrowed"] > 0
    Path("glaciers.txt").write_text(GLACIERS)
    assert shares("--template", "glaciers.txt")["borrowed"] == 1
    assert shares("--exclude", "bees.txt")["original"] == 1


def test_a_comparison_with_nothing_that_counts_is_incomplete(compare):
    for words in (["bees.txt", "--exclude", "bees.txt"], ["essay.txt", "bees.txt", "--exclude", "bees.txt"]):
        code, out, _ = compare("essay.txt", *words)
        assert (code, "Nothing was searched" in out, "original" in out) == (3, True, False)
    assert compare("essay.txt", "bees.txt", "bread.txt", "--exclude", "bees.txt")[0] == 0


@pytest.mark.parametrize(
    "words",
    [
        ["essay.txt"],
        ["essay.txt", "--pairs", "bees.txt"],
        ["--pairs", "bees.txt"],
        ["--pairs", "empty.txt"],
        ["essay.txt", "bees.txt", "--max-missing", "few"],
        ["essay.txt", "bees.txt", "--own", "https://a.example/"],
    ],
)
def test_wrong_usage(compare, words):
    code, out, err = compare(*words)
    assert (code, out, err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pairs_give_a_line_each_in_order_even_when_one_fails(compare, encoding):
    Path("论文.txt").write_text(ESSAY)
    listing = '"论文.txt"\t"bees.txt"\t\r\n\r\nessay.txt\tempty.txt\r\nessay.txt\tbread.txt\r\n'
    Path("pairs.tsv").write_text(listing, encoding, newline="")
    code, out, err = compare("--pairs", "pairs.tsv")
    copied, failed, unrelated = map(json.loads, out.splitlines())
    assert code == 1 and "empty.txt" in err
    assert (failed["status"], failed["shares"], failed["passages"]) == ("failed", None, [])
    assert unrelated["shares"]["original"] == 1 and "text" not in copied["document"]
    assert copied["passages"] == json.loads(compare("essay.txt", "bees.txt", "--json")[1])["passages"]


@pytest.mark.slow
def test_pairs_without_a_translator_are_incomplete():
    Path("be.txt").write_text(BELARUSIAN)
    Path("pairs.tsv").write_text("be.txt\tbe.txt\n" * 2)

    def without_apertium(*words):
        command = [Path(sys.executable).with_name("copytrail"), "compare", *words]
        return subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True, check=False)

    run = without_apertium("--pairs", "pairs.tsv")
    assert (run.returncode, run.stderr.count("apertium-bel-rus")) == (3, 1)
    assert [json.loads(line)["status"] for line in run.stdout.splitlines()] == ["incomplete"] * 2
    assert without_apertium("be.txt", "be.txt").returncode == 3


def test_a_pair_that_is_read_in_part_makes_the_list_incomplete(compare, monkeypatch):
    monkeypatch.setenv("PATH", "")  # without Tesseract
    with zipfile.ZipFile(public_data("documents.zip")) as archive:
        Path("scan.pdf").write_bytes(archive.read("mixed_scan_and_text.pdf"))
    Path("pairs.tsv").write_text("essay.txt\tscan.pdf\n")
    code, out, _ = compare("--pairs", "pairs.tsv")
    assert (code, json.loads(out)["status"]) == (3, "incomplete")


def test_the_format_page_names_every_field(compare):
    def names(value):
        if isinstance(value, dict):
            return {*value, *names([*value.values()])}
        return set().union(*map(names, value)) if isinstance(value, list | tuple) else set()

    pages = PageCounts(failed=(FailedPage("", ""),))
    essay = document(paragraphs(ESSAY, BREAD), flags=(Flag("tiny_text", 0, 1),))
    coverage = Coverage(pages=pages, engines=(EngineOutcome(""),))
    searched = check(essay, source("/a", BEES), templates=(source("/t", BREAD),), coverage=coverage)
    fields = names([as_json(searched), json.loads(compare("essay.txt", "bees.txt", "--json")[1])])
    page = (Path(__file__).parents[3] / "docs" / "report-format.md").read_text()
    assert {field for field in fields if not re.search(rf"[`.]{field}[`.\[]", page)} == set()


def test_the_cache_reads_a_file_once_unless_it_has_no_room():
    listed = [
        ("essay.txt", "bees.txt"),
        ("bread.txt", "bees.txt"),
        ("essay.txt", "bread.txt"),
        ("essay.txt", "bees.txt"),
    ]

    def loads(room):
        cache, loaded = pairs.DocumentCache((name for pair in listed for name in pair), room), set()
        for pair in listed:
            loaded.update(map(cache.get, pair))
            cache.release(pair)
        return len(loaded)

    assert loads(10_000) == 3 < loads(0)


def test_pairs_load_no_heavy_library():
    Path("pairs.tsv").write_text("essay.txt\tbees.txt\n")
    script = (
        "import sys; from copytrail.cli.main import main; code = main(['compare', '--pairs', 'pairs.tsv']);"
        "print(code, {'jinja2', 'datasketch', 'scrapy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1] == "0 set()"
