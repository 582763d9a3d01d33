"""What a check against the index alone calls original, and what it keeps."""

from pathlib import Path

import pytest

import copytrail
from detection.corpus.records import make_record
from detection.text.extracted import ExtractedText
from tests.support.checks import write
from tests.support.corpus import opened
from tests.support.prose import text

THESIS = Path("inbox/thesis.txt")


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with copytrail.Library(engines="none") as library:
        yield library


def store(texts):
    with opened() as corpus:
        corpus.add(make_record(url, ExtractedText(written)) for url, written in texts.items())


def stored_texts():
    with opened() as corpus:
        return {corpus.source(metadata.url).analysed.text for metadata in corpus.all_metadata()}


def test_another_work_under_a_kept_works_name_is_matched_against_it_and_both_are_kept(library):
    first = write(THESIS, text(1), text(2)).read_text()
    library.check(THESIS, keep=True)
    second = write(THESIS, text(1), text(3)).read_text()
    for _ in range(2):
        report = library.check(THESIS, keep=True)
        assert (report.status, round(report.shares.borrowed, 1)) == ("complete", 0.5)
        assert Path(report.sources[0].url).name in report.notices[0]
        assert stored_texts() == {first, second}
    assert "counts as borrowed" in report.write("out").read_text()


def test_a_revision_under_that_name_is_neither_borrowed_nor_original_until_the_user_says_whose_it_is(library):
    store({"/other.txt": text(9)})
    first = write(THESIS, text(1)).read_text()
    library.check(THESIS, keep=True)
    assert library.check(THESIS).status == "complete"
    second = write(THESIS, text(1), text(2, 1)).read_text()
    report = library.check(THESIS, keep=True)
    assert (report.status, report.shares.borrowed) == ("incomplete", 0)
    assert "whose author is unknown" in report.problems[0]
    assert library.check(THESIS, exclude=THESIS).status == "complete"
    assert stored_texts() >= {first, second}


def test_add_never_replaces_a_kept_work(library):
    first = write(THESIS, text(1)).read_text()
    library.check(THESIS, keep=True)
    library.add(THESIS)
    second = write(THESIS, text(1), text(2, 1)).read_text()
    library.add(THESIS)
    assert stored_texts() == {first, second}


@pytest.mark.parametrize("role", ["classmate", "template", "own"])
def test_a_file_that_took_a_kept_works_path_does_not_hide_it(library, role):
    library.check(write(THESIS, text(1)), keep=True)
    write(THESIS, text(2))
    copy = write(Path("inbox/copy.txt"), text(1))
    batch = library.check_batch("inbox") if role == "classmate" else library.check_batch(copy, **{role: THESIS})
    assert batch.reports[0].shares.borrowed == 1


@pytest.mark.parametrize("drafts", [19, 20, 45])
def test_excluded_drafts_do_not_hide_the_true_source(library, drafts):
    work = write(THESIS, text(1, 7), text(2, 3), text(3, 1)).read_text()
    source = " ".join(word for at, word in enumerate(text(2, 3).split()) if at % 20 != 10)
    store(
        {f"/drafts/{number}.txt": f"{work} {text(f'd{number}', 1)}" for number in range(drafts)} | {"/book.txt": source}
    )
    assert library.check(THESIS, exclude="/drafts").shares.borrowed == pytest.approx(3 / 11, abs=0.03)


def test_a_search_of_nothing_is_incomplete(library):
    def searched(**options):
        report = library.check(THESIS, **options)
        assert (report.status == "complete") != any("Nothing was searched" in problem for problem in report.problems)
        return report.status == "complete"

    write(THESIS, text(1))
    assert not searched(keep=True)
    assert not searched(), "the index holds only the work itself"
    store({"/drafts/a.txt": text(2)})
    assert not searched(exclude="/drafts")
    assert searched()


def test_classmates_are_something_to_search(library):
    write(THESIS, text(1))
    write(Path("inbox/other.txt"), text(2))
    assert [report.status for report in library.check_batch("inbox").reports] == ["complete"] * 2
