"""How a project's files become a work: which are read, which are attachments, and which belong together."""

import pytest

import copytrail
from detection.document import Document
from detection.library import archives
from detection.library.submissions import read_submissions
from detection.library.works import gather_works, one_work
from detection.text.extracted import ExtractedText
from tests.support.checks import write
from tests.support.coursework import archive
from tests.support.documents import lines, pdf
from tests.support.prose import sentences, text


def program(name):
    return f"def {name}(values):\n    return sorted(value * {len(name)} for value in values if value.{name})\n"


def latex(body):
    return f"\\documentclass{{article}}\\begin{{document}}{body}\\end{{document}}"


def filled(names):
    return {name: program(f"f{at}") if name.endswith(".py") else text(name, 4) for at, name in enumerate(names.split())}


@pytest.fixture(params=["folder", "archive"])
def handed_in(request, tmp_path):
    def make(files):
        if request.param == "archive":
            return archive(tmp_path / "all.zip", files)
        for name, content in files.items():
            write(tmp_path / "all" / name, content)
        return tmp_path / "all"

    return make


def works(path):
    return gather_works(read_submissions([path], lambda _: None), ())


def test_a_project_is_one_complete_work_with_its_attachments_listed(handed_in, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 20)
    files = filled("docs/report.txt client/main.py server/main.py") | {
        "client/long.py": "".join(program(f"g{at}") for at in range(40)),
        "package.json": "{}",
        "requirements.txt": "numpy>=2",
        "LICENSE": "Copyright 2026. Permission is hereby granted, free of charge, to any person obtaining a copy",
        "client/__init__.py": "",
        "client/empty.py": "",
        "results.txt": "1 2 3\n4 5 6",
        "client/lib.min.js": "a=1;" * 1000,
        ".git/HEAD": "ref",
        "build/x/a.o": "\0",
        "build/x/copy.py": program("built"),
        **{f"data/{at}.csv": "1,2" for at in range(30)},
        **{f"node_modules/p{at}/{name}": "x" for at in range(30) for name in ("index.js", "package.json")},
    }
    (work,) = works(handed_in(files))
    assert (work.name, work.extracted.problems) == ("docs/report.txt", ())
    assert work.part_names == ("docs/report.txt", "client/long.py", "client/main.py", "server/main.py")
    listed = {one.name: (one.kind, one.files) for one in work.extracted.attachments}
    assert [listed.pop(name) for name in ("*.csv", "node_modules", ".git", "build")] == [
        ("data", 30),
        ("vendored", 1),
        ("history", 1),
        ("build", 1),
    ]
    assert set(listed) == {*list(files)[4:11]}


@pytest.mark.parametrize(
    "name",
    ["build/essay.txt", "build/own.py", "vendor/own.py", "node_modules/essay.txt", "LICENSE.txt", "requirements.txt"],
)
def test_a_name_hides_no_text(handed_in, name):
    (work,) = works(
        handed_in(filled(f"main.py {name}") | {"package.json": "{}", "build/a.o": "", "vendor/x/COPYING": "licence"})
    )
    assert name in work.part_names


@pytest.mark.parametrize("name", ["essay.pages", "scan.djvu", "rest.rar", "rest.7z"])
def test_a_document_that_cannot_be_read_is_still_a_problem(handed_in, name):
    (work,) = works(handed_in(filled(f"src/main.py pom.xml {name}")))
    assert name in work.extracted.problems[0]


@pytest.mark.parametrize(
    ("names", "count"),
    [
        ("ann/report.txt ann/appendix.txt ann/sort.py bo/report.txt bo/code/a.py bo/code/b.py", 2),
        ("class/ann/report.txt class/ann/main.py class/bo/essay.txt", 2),
        ("red/ann.txt red/bo.txt blue/cy.txt blue/di.txt", 4),
        ("notes.txt lab1/ann.txt lab1/bo.txt", 3),
        ("report.txt main.py data.csv", 1),
        ("optics.txt table.xlsx", 1),
        (" ".join(f"student{at}.py" for at in range(25)) + " .git/HEAD pom.xml", 25),
    ],
)
def test_a_students_folder_is_a_work_and_a_class_is_not(handed_in, names, count):
    assert len(works(handed_in(filled(names)))) == count


@pytest.mark.parametrize("folder", ["bo", "Bo_2_assignsubmission_file"])
def test_a_student_with_only_attachments_is_not_checked(handed_in, folder):
    _, failure = works(handed_in(filled(f"Ann/essay.txt {folder}/a.xlsx {folder}/b.csv")))
    assert "only attachments" in failure.problem


def test_a_latex_file_that_nothing_includes_is_checked_too(handed_in):
    (work,) = works(
        handed_in({"main.tex": latex("\\input{a}%\\input{b}\n"), "a.tex": text("a"), "b.tex": text("b", 3)})
    )
    assert (work.part_names, work.extracted.problems) == (("b.tex", "main.tex"), ())


def test_a_latex_document_cannot_swallow_a_classmates(handed_in):
    ann, bo = works(handed_in({"ann.tex": latex("Words \\input{bo}"), "bo.tex": latex(text("b"))}))
    assert (bool(ann.extracted.problems), bo.name) == (True, "bo.tex")


@pytest.mark.parametrize(
    ("in_source", "in_print", "checked"),
    [
        ("", " ".join(map(str, range(60))), ["a.tex"]),
        (" ".join(map(str, range(60))), text("more", 8), ["a.pdf"]),
        (text("other", 8), text("more", 8), ["a.pdf", "a.tex"]),
    ],
    ids=["figures", "the print has more", "both have more"],
)
def test_a_source_and_its_pdf_count_once_and_lose_no_sentence(in_source, in_print, checked):
    files = [
        Document.of(ExtractedText(f"{text('shared', 40)}\n\n{more}"), name, name)
        for name, more in (("a.tex", in_source), ("a.pdf", in_print))
    ]
    assert [file.name for file in one_work(files).checked_files] == checked


def test_a_students_files_do_not_accuse_each_other_now_or_when_stored(tmp_path):
    for student, seed in (("ann", "a"), ("bo", "b"), ("cy", "b")):
        files = {"report.txt": text(seed) + text(f"{seed}1"), "appendix.txt": text(seed) + text(f"{seed}2")}
        (tmp_path / "class").mkdir(exist_ok=True)
        archive(tmp_path / "class" / f"{student}.zip", files | {"data.csv": "1"})
    with copytrail.Library(home=tmp_path / "home", engines="none") as library:
        assert not library.add(tmp_path / "class", collection="Lab").problems
        for batch in (library.check_batch(tmp_path / "class"), library.check_batch(collection="Lab")):
            assert [(round(one.shares.borrowed), one.status) for one in batch.reports] == [
                (share, "complete") for share in (0, 1, 1)
            ]


def test_a_changed_chapter_is_added_again_and_the_api_checks_a_project(tmp_path):
    write(tmp_path / "p" / "main.tex", latex("\\input{a}"))
    write(tmp_path / "p" / "a.tex", text("a"))
    with copytrail.Library(home=tmp_path / "home", engines="none") as library:
        assert len(library.add(tmp_path / "p").new) == 1
        write(tmp_path / "p" / "a.tex", text("a"), text("b", 2))
        assert len(library.add(tmp_path / "p").changed) == 1
        copy = archive(tmp_path / "copy.zip", {"x.tex": latex("\\input{y}"), "y.tex": text("a"), "x.log": ""})
        assert library.check(copy).shares.borrowed > 0.95


def test_a_dot_hides_no_document_or_program_and_other_hidden_files_are_listed(handed_in):
    litter = {"._main.py": "\0\5\x16\7" + "\0" * 4000, ".DS_Store": "\0", ".~lock.a.odt#": "me", "~$a.docx": "me"}
    listed = filled(".gitignore .eslintrc.js .env.local .old/main.py") | {"._posing.py": program("a") * 20}
    (work,) = works(handed_in(filled("main.py .sol.py .essay.txt pom.xml") | litter | listed))
    assert (set(work.part_names), work.extracted.problems) == ({"main.py", ".sol.py", ".essay.txt"}, ())
    hidden = {one.name for one in work.extracted.attachments if one.kind == "hidden"}
    assert hidden == {".gitignore", ".eslintrc.js", ".env.local", ".old", "._posing.py"}


@pytest.mark.parametrize(
    "command",
    [
        "\\mychapter{ch_1}",
        "\\mychapter*[short]{ch_1.tex}",
        "\\mychapter{}{ch_1}",
        "\\chapters{ch_1, main}",
        "\\mychapter[short]{ch_1}",
    ],
)
def test_a_chapter_that_an_unknown_command_names_is_read_once_in_its_place(tmp_path, command):
    main = write(tmp_path / "main.tex", latex(f"Before.\\label{{draft}}\n\n{command}\n\nAfter."))
    write(tmp_path / "ch_1.tex", "The chapter.")
    write(tmp_path / "draft.tex", "Never printed.")
    (work,) = works(tmp_path / main.name)
    assert (work.extracted.text.split(), work.extracted.problems) == (["Before.", "The", "chapter.", "After."], ())


def test_a_word_that_is_also_the_name_of_an_included_chapter_stays_a_word(tmp_path):
    main = write(tmp_path / "main.tex", latex("See \\term{results} below. \\input{results}"))
    write(tmp_path / "results.tex", "The chapter.")
    assert works(main)[0].extracted.text == "See results below. The chapter."


def test_a_main_file_that_is_named_alone_brings_the_pdf_that_it_includes(tmp_path):
    main = write(tmp_path / "main.tex", latex(f"{text('own', 3)}\\includepdf[pages=-]{{ch1}}"))
    (tmp_path / "ch1.pdf").write_bytes(pdf(lines(sentences("pages", 6))))
    (work,) = works(main)
    assert (work.part_names, work.extracted.problems) == (("ch1.pdf", "main.tex"), ())
    (tmp_path / "ch1.pdf").unlink()
    assert "missing" in works(main)[0].extracted.problems[0]
