"""Verdicts about students: authors, versions, collections and classes, checked against the index alone."""

import shutil
from pathlib import Path

import pytest
from pytest import approx

import copytrail
from detection.library.author_lists import AuthorList
from tests.support.checks import write
from tests.support.corpus import STORES, chosen_store, opened
from tests.support.coursework import archive, listing, title_page
from tests.support.documents import docx, lines, paragraph, pdf, run
from tests.support.prose import sentences, text

TASK = text("task", 4)


@pytest.fixture
def library(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with chosen_store(getattr(request, "param", "sqlite")), copytrail.Library(engines="none") as library:
        library.add(write(Path("library/book.txt"), text("book")))
        yield library


on_either_store = pytest.mark.parametrize("library", STORES, indirect=True)


def shares(batch, name="borrowed"):
    return [round(getattr(report.shares, name), 1) for report in batch.reports]


def stored():
    with opened() as corpus:
        return sorted(Path(one.url).name for one in corpus.all_metadata() if not one.provenance.is_template)


def moodle(name, number, file="work.txt"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def as_docx_and_pdf(stem, said):
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".docx").write_bytes(docx(paragraph(run(" ".join(said)))))
    halves = [half for one in said for half in (one[: one.index(" ", 50)], one[one.index(" ", 50) + 1 :])]
    stem.with_suffix(".pdf").write_bytes(pdf(lines(halves, size=9)))


@pytest.mark.parametrize("stem", ["smith", moodle("John Smith", 11, "essay")])
def test_a_docx_and_its_pdf_are_one_work(library, stem):
    as_docx_and_pdf(Path("class", stem), sentences(1, 12))
    (report,) = library.check_batch("class", keep=True).reports
    assert (report.status, report.shares.borrowed) == ("complete", 0)
    assert [(Path(one["name"]).suffix, one["checked"]) for one in report.to_dict()["document"]["files"]] == [
        (".docx", True),
        (".pdf", False),
    ]
    assert ".pdf" in report.notices[0]
    assert len(stored()) == 2


def test_text_that_only_the_pdf_holds_is_checked(library):
    folder = Path("class", moodle("John Smith", 11, ""))
    as_docx_and_pdf(folder / "essay", sentences(1, 20)[:-3] + sentences("book", 3))
    (folder / "essay.docx").write_bytes(docx(paragraph(run(text(1, 20)))))
    (report,) = library.check_batch("class").reports
    assert [Path(source.url).name for source in report.sources] == ["book.txt"]


def test_different_texts_of_one_name_are_two_works(library):
    write(Path("class/essay.txt"), text(1), text(2))
    write(Path("class/essay.md"), text(1), text(3))
    assert shares(library.check_batch("class")) == [0.5, 0.5]


def test_an_authors_files_get_one_verdict_and_an_unread_one_is_not_passed_over(library):
    members = {moodle("Li Wei", 7, "part 1.txt"): text("book"), moodle("Li Wei", 7, "part 2.txt"): text(2)}
    (report,) = library.check_batch(archive(Path("a.zip"), members)).reports
    assert (report.status, round(report.shares.borrowed, 1)) == ("complete", 0.5)
    assert [(section.title, section.shares.borrowed) for section in report.sections] == [
        ("part 1.txt", 1),
        ("part 2.txt", 0),
    ]
    batch = library.check_batch(archive(Path("b.zip"), members | {moodle("Li Wei", 7, "main.pages"): "x"}))
    assert (batch.reports[0].status, batch.failures) == ("incomplete", ())
    assert "main.pages" in batch.reports[0].problems[0]


@on_either_store
def test_a_draft_is_excluded_earlier_work_is_own_and_anybody_elses_counts(library):
    library.check(write(Path("v1.txt"), text(1), text("book", 5)), author="Анна Попова", collection="Lab 3", keep=True)
    second = write(Path("v2.txt"), text(1), text("book", 5), text(2, 25))

    def verdict(author, collection):
        report = library.check(second, author=author, collection=collection)
        assert (report.status, report.notices) == ("complete", ())
        standing = next(source.standing for source in report.sources if source.url.endswith("v1.txt"))
        return standing, round(report.shares.borrowed, 1), round(report.shares.own, 1)

    assert verdict("анна  попова", "lab 3") == ("draft", 0.1, 0), "a draft does not excuse what it copied"
    assert verdict("Анна Попова", "Lab 4") == ("own", 0.1, 0.4), "nor does an earlier work, though the book has no date"
    assert verdict("Мария Соколова", "Lab 3") == ("ordinary", 0.5, 0)


def test_what_an_earlier_work_copied_does_not_become_own(library):
    library.add("library/book.txt", date="2001")
    library.add(write(Path("old.txt"), text("book"), text(1)), author="Li Wei", collection="2025", date="2025-05-01")
    report = library.check(write(Path("new.txt"), text("book"), text(1)), author="Li Wei", collection="2026")
    assert (report.shares.borrowed, report.shares.own) == approx((0.5, 0.5), abs=0.02)


def test_an_unknown_author_is_said_first_and_a_name_inside_excuses_nothing(library):
    library.check(write(Path("v1.txt"), title_page("en"), text(1)), keep=True)
    report = library.check(write(Path("v2.txt"), title_page("en"), text(1), text(2)))
    assert report.shares.borrowed == approx(0.5, abs=0.02)
    assert "It is unknown whether this work's author also wrote v1.txt" in report.notices[0]
    assert "both name John Smith" in report.notices[1]
    assert [report.to_dict()["document"][name] for name in ("author", "named_author")] == [None, "John Smith"]


def test_the_same_file_under_another_name_counts_and_both_are_kept(library):
    work = write(Path("inbox/work.txt"), text(1))
    for author, borrowed in (("Li Wei", 0), ("Wang Fang", 1), ("Zhang Min", 1)):
        assert library.check(work, author=author, collection="c", keep=True).shares.borrowed == borrowed
    with opened() as corpus:
        assert {one.provenance.author for one in corpus.listed(collection="c")} == {"Li Wei", "Wang Fang", "Zhang Min"}


def test_namesakes_are_two_people_in_one_download_or_in_two(library):
    first, second = {moodle("Li Wei", 11): text(1)}, {moodle("Li Wei", 12): text(1) + " " + text(2)}
    library.check_batch(archive(Path("early.zip"), first), collection="c", keep=True)
    (late,) = library.check_batch(archive(Path("late.zip"), second), collection="c").reports
    assert (round(late.shares.borrowed, 1), "another person of the same name" in late.notices[0]) == (0.5, True)

    both = library.check_batch(archive(Path("both.zip"), first | second), collection="c")
    assert [report.document.provenance.author for report in both.reports] == ["Li Wei (11)", "Li Wei (12)"]
    assert [source.standing for source in both.reports[0].sources] == ["ordinary", "draft"]


def test_a_moodle_name_proves_who_it_is_only_within_one_course(library):
    library.check_batch(archive(Path("a.zip"), {moodle("Li Wei", 11): text(1)}), collection="c", course="x", keep=True)
    again = archive(Path("b.zip"), {moodle("Li Wei", 40): text(1)})
    assert shares(library.check_batch(again, collection="d", course="X"), "own") == [1]
    for course in ("y", ""):
        (report,) = library.check_batch(again, collection="d", course=course).reports
        assert (report.shares.borrowed, report.to_dict()["sources"][0]["possibly_same_person"]) == (1, True)
        assert "possibly the same person" in report.notices[0]


def test_only_the_latest_attempt_is_checked(library):
    attempts = {
        "Essay_li_attempt_2026-05-01-10-00-00_a.txt": text(1) + " " + text("book", 6),
        "Essay_li_attempt_2026-05-02-10-00-00_a.txt": text(1) + " " + text(2, 4),
    }
    (report,) = library.check_batch(archive(Path("class.zip"), attempts)).reports
    assert (report.shares.borrowed, report.document.provenance.date) == (0, "2026-05-02")


def test_one_author_for_a_whole_class_is_refused(library):
    members = {moodle("Li Wei", 1): text(1), moodle("Wang Fang", 2): text(1)}
    with pytest.raises(copytrail.UsageError, match="several authors"):
        library.check_batch(archive(Path("class.zip"), members), author="Li Wei")


@pytest.mark.parametrize("own", ["earlier/smith.txt", "earlier/Smith 2025.txt", "earlier/smith/essay.txt"])
def test_own_work_is_own_for_its_author_only(library, own):
    write(Path(own), text(1))
    for name in ("smith", "jones"):
        write(Path(f"class/lab3_{name}.txt"), text(1), text(name))
    batch = library.check_batch("class", own="earlier")
    assert (shares(batch), shares(batch, "own")) == ([0.5, 0], [0, 0.5])


def test_own_work_that_is_nobodys_excuses_nobody(library):
    write(Path("class/smith.txt"), text(1), text(2))
    write(Path("class/jones.txt"), text(3))
    batch = library.check_batch("class", own=write(Path("essay.txt"), text(1)))
    assert (shares(batch), shares(batch, "own")) == ([0, 0.5], [0, 0])
    assert "given as own work, but it is unknown whose" in batch.reports[0].notices[0]


@on_either_store
def test_a_kept_class_is_recognised_after_its_folder_is_renamed(library):
    for name, parts in {"a": (1, 2), "b": (1, 3), "c": (4, 5)}.items():
        write(Path(f"class/{name}.txt"), *map(text, parts))
    assert shares(library.check_batch("class", keep=True, collection="c", date="2026-05-14")) == [0.5, 0.5, 0]
    for old, new in (("class", "2026/lab"), ("2026/lab", "old")):
        Path(new).parent.mkdir(exist_ok=True)
        Path(old).rename(new)
        batch = library.check_batch(new, keep=True)
        assert shares(batch) == [0.5, 0.5, 0]
        assert {(report.status, report.document.provenance.date) for report in batch.reports} == {
            ("complete", "2026-05-14")
        }
        assert stored() == ["a.txt", "b.txt", "book.txt", "c.txt"]


def test_a_copy_with_a_kept_works_name_in_another_class_is_a_copy(library):
    for name in "abc":
        write(Path(f"2025/{name}.txt"), text(name))
        write(Path(f"2026/{name}.txt"), text("a" if name == "a" else f"new {name}"))
    library.check_batch("2025", keep=True)
    shutil.rmtree("2025")
    assert shares(library.check_batch("2026")) == [1, 0, 0]


def test_a_second_download_is_not_stored_twice(library):
    members = {moodle("Li Wei", 1, "a.txt"): text(1), moodle("Wang Fang", 2, "b.txt"): text(2)}
    for name in ("class.zip", "class (1).zip"):
        assert shares(library.check_batch(archive(Path(name), members), keep=True)) == [0, 0]
    assert stored() == ["a.txt", "b.txt", "book.txt"]


@on_either_store
def test_works_that_came_apart_find_each_other_when_the_collection_is_checked_again(library):
    early = write(Path("in/early.txt"), f"«{text('book', 2)}»", text(1), text(2))
    before = library.check(early, author="Li Wei", collection="c", date="2026-05-01", keep=True)
    library.check(write(Path("in/late.txt"), text(1)), author="Wang Fang", collection="c", date="2026-05-20", keep=True)
    shutil.rmtree("in")
    first, second = library.check_batch(collection="c").reports
    assert (before.shares.borrowed, round(first.shares.borrowed, 1), second.shares.borrowed) == (0, 0.5, 1)
    assert (first.shares.quoted, first.document.files[0].sha256) == (
        before.shares.quoted,
        before.document.files[0].sha256,
    )
    assert [first.to_dict()["sources"][0][name] for name in ("author", "is_later")] == ["Wang Fang", True]
    assert not second.sources[0].is_later
    with pytest.raises(copytrail.UsageError, match="no collection"):
        library.check_batch(collection="d")


def test_a_kept_work_that_was_read_in_part_is_never_complete(library):
    archive(Path("class.zip"), {moodle("Li Wei", 1): text(1), moodle("Li Wei", 1, "scan.djvu"): "x"})
    library.check_batch("class.zip", collection="c", keep=True)
    (report,) = library.check_batch(collection="c").reports
    assert report.status == "incomplete"
    assert "Вместе с работой сдан файл scan.djvu" in report.write("out", "ru").read_text()


def test_a_template_in_the_folder_is_no_work_and_the_collection_remembers_it(library):
    write(Path("class/forms/task.txt"), TASK)
    write(Path("class/task copy.txt"), TASK)
    for name in "ab":
        write(Path(f"class/{name}.txt"), TASK, text(name, 4))
    assert shares(library.check_batch("class", template="class/forms", collection="c", keep=True)) == [0, 0]
    late = write(Path("late.txt"), TASK, text("late", 4))
    assert library.check(late, collection="c").shares.borrowed == 0
    other = library.check(late, collection="d")
    assert (round(other.shares.borrowed, 1), {source.standing for source in other.sources}) == (0.5, {"ordinary"})


def test_honest_lab_reports_borrow_only_the_task_which_is_marked_and_becomes_a_template_in_one_step(library):
    for name in "abcde":
        task = ("Task", TASK) if name != "e" else ()
        write(
            Path(f"class/{name}.txt"),
            title_page("en"),
            "Aim of the work",
            text(name, 2),
            *task,
            "Procedure",
            text(f"{name}2", 10),
        )
    batch = library.check_batch("class", collection="c")
    report = batch.reports[0]
    assert {region.verdict for region in report.exclusions} == {"title_page", "heading"}
    assert [(report.document.text[start:end], works, of) for start, end, works, of in report.common] == [(TASK, 4, 5)]
    assert report.shares.borrowed == report.common_share == approx(0.25, abs=0.02)
    assert "in 4 of 5 works" in batch.write("out").read_text()

    assert shares(library.check_batch("class", collection="c", template_common=True, keep=True)) == [0] * 5
    assert library.check(write(Path("late.txt"), TASK, text("late")), collection="c").shares.borrowed == 0


def test_what_a_minority_shares_is_not_common(library):
    for name in "abcdef":
        write(Path(f"class/{name}.txt"), text(1 if name in "abc" else name * 2), text(name))
    batch = library.check_batch("class", template_common=True)
    assert (shares(batch), batch.reports[0].common) == ([0.5] * 3 + [0] * 3, ())


@pytest.mark.parametrize("heading", ["Appendix A", "Here is the program."])
def test_a_long_listing_does_not_hide_the_main_texts_share(library, heading):
    work = write(Path("work.txt"), text("book", 10), text(1, 10), heading, listing(100))
    report = library.check(work)
    assert (report.status, report.shares.borrowed < 0.15) == ("complete", True)
    assert report.to_dict()["main_text"]["borrowed"] == approx(0.5, abs=0.02)
    assert library.check(work, leave_out=["appendix", "code"]).shares.borrowed == report.main_text.borrowed


def test_a_much_copied_passage_says_that_its_holders_were_cut_short_and_is_counted_in_the_whole_collection(library):
    for number in range(30):
        write(Path(f"kept/{number}.txt"), text(1, 8), text(f"own {number}", 8))
    library.add("kept", collection="c")
    work = write(Path("work.txt"), text(1, 8), text("book", 8))
    report = library.check(work)
    assert "lists only some" in report.notices[-1]
    assert report.passages[0].more_holders
    assert [(one.works, one.of) for one in library.check(work, collection="c").common] == [(31, 31)]
    assert not any(one.more_holders for one in library.check(write(work, text("book"))).passages)


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_large_class_lists_some_holders_of_its_task_counts_all_and_finds_each_copy(library, monkeypatch, is_stored):
    monkeypatch.setattr("detection.library.gathering.SMALL_CLASS", 5)
    monkeypatch.setattr("detection.corpus.classmates.WEAK_CLASSMATES", 1)
    for module in ("candidates", "classmates"):
        monkeypatch.setattr(f"detection.corpus.{module}.TOP", 3)
    for number in range(14):
        copied = sentences("own 12", 8)[3] if number == 0 else ""
        write(Path(f"class/{number:02}.txt"), TASK if number != 5 else "", text(f"own {number}", 8), copied)
    library.add("class/13.txt", collection="c", date="2020-01-01")
    if is_stored:
        library.add("class", collection="c")
    first = library.check("class/00.txt", collection="c") if is_stored else library.check_batch("class").reports[0]
    names = {Path(source["url"]).stem for source in first.to_dict()["sources"]} - {"00"}
    assert {"12", "13"} <= names
    assert len(names) <= 4
    assert [(first.document.text[start:end], *count) for start, end, *count in first.common] == [(TASK, 13, 14)]
    assert first.shares.borrowed == approx(5 / 13, abs=0.03)
    assert not first.passages[-1].more_holders
    assert "lists only some" in first.notices[-1]


def test_a_loose_copy_of_what_many_classmates_hold_is_found_in_a_large_class(library, monkeypatch):
    monkeypatch.setattr("detection.library.gathering.SMALL_CLASS", 5)
    monkeypatch.setattr("detection.corpus.classmates.TOP", 3)
    for number in range(8):
        write(Path(f"class/{number}.txt"), TASK, text(f"own {number}", 8))
    loose = [sentence.split() for sentence in sentences("task", 4)]
    for words, others in zip(loose, sentences("others", 4), strict=True):
        words[3:12:3] = others.split()[3:12:3]  # which leaves a third of its keys
    work = write(Path("class/loose.txt"), " ".join(map(" ".join, loose)), text("loose", 4))
    borrowed = library.check_batch("class").reports[-1].shares.borrowed
    assert borrowed == copytrail.compare(work, ["class/0.txt"]).shares.borrowed == approx(0.5, abs=0.05)


def test_a_list_gives_ids_and_courses_and_a_joint_work_is_each_authors_own(library):
    rows = 'file;author;author_id;course;collection\nold.txt;"Ann Lee; Bo Li";"s1; s2";x;c\nnew.txt;Бо Ли;S2;y;d\n'
    write(Path("works/authors.csv"), f"{rows}namesake.txt;Ann Lee;s3;x;e")
    for name, seeds in {"old": (1, 2), "new": (1,), "namesake": (2,)}.items():
        write(Path(f"works/{name}.txt"), *map(text, seeds))
    namesake, new, _ = library.check_batch("works").reports
    assert (new.shares.own, namesake.shares.borrowed, new.to_dict()["sources"][0]["course"]) == (1, 1, "x")


def test_a_few_words_are_too_little_to_judge(library):
    for said in ("Sorry, I am ill and will send the essay tomorrow.", "老师您好，作业我明天再交。"):
        assert "Too little to judge" in library.check(write(Path("work.txt"), said)).problems[0]
    assert library.check(write(Path("work.txt"), text(1, 2, "zh"))).status == "complete"


@pytest.mark.parametrize("said", ["a" * 162, "0123456789abcdef" * 11, " ".join(["Unterhaltungselektronik"] * 7)])
def test_a_few_long_words_are_too_little_to_judge(library, said):
    assert any("Too little to judge" in one for one in library.check(write(Path("work.txt"), said)).problems)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_text_whose_words_have_run_together_is_not_original(library, language):
    own, unspaced = text(1, 8, language), text(2, 8, language).replace(" ", "")
    (problem,) = library.check(write(Path("work.txt"), own, unspaced)).problems
    assert "has no spaces between its words" in problem
    assert library.check(write(Path("work.txt"), own, f"The file's hash is {'9f86d081' * 8}.")).status == "complete"


def test_an_id_that_a_spreadsheet_took_for_a_number_is_the_same_id_or_is_refused(tmp_path):
    table = write(tmp_path / "authors.csv", "file;author;author_id;id\na;Li;20417.0;\nb;Li;;20417,00\nc;Li;;7.0")
    known = [AuthorList(table).look_up(Path(name)) for name in "abc"]
    assert [(one.author, one.author_id) for one in known] == [
        ("Li", "id:20417"),
        ("Li (20417)", "id:20417"),
        ("Li (7)", ""),
    ]
    with pytest.raises(copytrail.CopytrailError, match=r"line 2: the spreadsheet has rounded the id 2,02E\+11"):
        AuthorList(write(table, "file;author;author_id\na;Li;2,02E+11"))
