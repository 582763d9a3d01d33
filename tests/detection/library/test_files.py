"""A class as it is downloaded: archives, platforms' names, and the list of authors."""

import os
import zipfile
from pathlib import Path

import pytest

from detection.errors import CopytrailError
from detection.library import archives
from detection.library.files import found_files
from detection.provenance import provenance_of
from tests.support.checks import write
from tests.support.coursework import archive

TEXT = "The keeper lit the lamp."


def authors(path, **options):
    with found_files([path], **options) as files:
        assert all(file.problem or file.read().extracted.text == TEXT for file in files)
        return {str(file.path.relative_to(path)): file.provenance.author for file in files}


def problems(path):
    with found_files([path]) as files:
        return [file.problem for file in files]


CLASSES = {
    "moodle": {
        "Анна Попова_12_assignsubmission_file/a.txt": "Анна Попова",
        "李明_13_assignsubmission_onlinetext/b.txt": "李明",
    },
    "flat moodle": {
        "Mary_Ann O'Neil_12_assignsubmission_file_Li Wei_13_assignsubmission_file_a.txt": "Mary_Ann O'Neil"
    },
    "a name within a name": {"A B_1_assignsubmission_file/C D_2_assignsubmission_file/a.txt": "A B"},
    "canvas": {"smithjohn_4711_90001_a.txt": "smithjohn", "liwei_LATE_4712_90002_a_b.txt": "liwei"},
    "canvas namesakes": {"liwei_4711_90001_a.txt": "liwei (4711)", "liwei_4712_90002_a.txt": "liwei (4712)"},
    "blackboard": {
        "Essay_1_anna_popova_attempt_2026-05-14-10-22-31_a.txt": "anna_popova",
        "Essay_1_maria_popova_attempt_2026-05-14-10-25-31_a.txt": "maria_popova",
    },
    "canvas, anonymous": {"anon_aB3dE_90001_a.txt": "anon_aB3dE", "LATE_anon_zZ9yY_90002_a.txt": "anon_zZ9yY"},
    "canvas, odd names": {"2pac_4711_90001_a.txt": "2pac", "de_la_cruz_4712_90002_a.txt": "de_la_cruz"},
    "a moodle name within canvas's": {"smith_4711_90001_Li Wei_12_assignsubmission_file_a.txt": "smith"},
    "moodle's default group": {"Default group_assignsubmission_file/a.txt": "Default group"},
    "double names are no group": {
        "Anna-Maria Smith_1_assignsubmission_file/a.txt": "Anna-Maria Smith",
        "Anna-Lena Jones_2_assignsubmission_file/a.txt": "Anna-Lena Jones",
    },
    "not canvas": {"report_2026_101_smith.txt": "", "report_2026_102_jones.txt": ""},
    "nor this": {"lab_3_101_smith.txt": "", "lab_3_102_jones.txt": ""},
    "nor one group": {"lab_301_2026_smith.txt": "", "lab_301_2026_jones.txt": ""},
}


@pytest.mark.parametrize("platform", CLASSES)
def test_authors_come_from_a_platforms_names_packed_or_not(tmp_path, platform):
    names = CLASSES[platform]
    for name in names:
        write(tmp_path / "class" / name, TEXT)
    assert authors(tmp_path / "class") == authors(archive(tmp_path / "c.ZIP", dict.fromkeys(names, TEXT))) == names


@pytest.mark.parametrize("groups", [("Группа ИВТ-21", "Группа ИВТ-22"), ("Owls", "Larks")])
def test_a_groups_members_are_one_work_and_a_group_that_copies_it_is_another(tmp_path, groups):
    members = zip((groups[0], groups[0], groups[1], groups[1]), ("Ann Lee", "Bo Li", "Cy Day", "Di Fox"), strict=True)
    names = {f"{group}-{name}_{at}_assignsubmission_file/a.txt": TEXT for at, (group, name) in enumerate(members, 1)}
    assert sorted(authors(archive(tmp_path / "c.zip", names)).values()) == ["Ann Lee; Bo Li", "Cy Day; Di Fox"]


def test_a_blackboard_receipt_names_the_user_and_is_a_work_only_if_nothing_else_came(tmp_path):
    stem = "Essay 1_anna_popova_attempt_2026-05-14-10-22-31"
    write(tmp_path / f"{stem}.txt", "Name: Anna Popova (anna_popova)\r\nAssignment: Essay 1")
    with found_files([tmp_path]) as (file,):
        assert (file.provenance.author, file.provenance.date) == ("anna_popova", "2026-05-14")
    write(tmp_path / f"{stem}_essay.txt", TEXT)
    assert authors(tmp_path) == {f"{stem}_essay.txt": "anna_popova"}


@pytest.mark.parametrize(
    ("code_page", "people", "file"),
    [
        ("cp866", ("Иванов Иван", "Попова Анна"), "отчёт.txt"),
        ("cp866", ("Ким Олег",), "a.txt"),
        ("cp1251", ("Иванов Иван", "Попова Анна"), "курсовая работа.txt"),
        ("gbk", ("李明", "王芳"), "实验报告.txt"),
        ("gbk", ("张伟",), "论文.txt"),
        ("utf-8", ("Іваноў Алесь", "王芳"), "é.txt"),
    ],
)
def test_names_are_read_in_the_code_page_that_they_were_packed_in(tmp_path, code_page, people, file):
    names = {f"{name}_{number}_assignsubmission_file/{file}": name for number, name in enumerate(people, 1)}
    members = {name.replace("/", "\\"): TEXT for name in names}
    assert authors(archive(tmp_path / "class.zip", members, code_page)) == names
    for name in names:  # as unzip leaves them
        write(tmp_path / "class" / os.fsdecode(name.encode(code_page)), TEXT)
    assert sorted(authors(tmp_path / "class").values()) == sorted(people)


def test_a_students_archive_is_opened_and_litter_is_not(tmp_path):
    inner = archive(tmp_path / "inner.zip", {"work.txt": TEXT, "authors.csv": "file,author\nwork.txt,Wang Fang"})
    members = {"Li Wei_1_assignsubmission_file/a.zip": inner.read_bytes(), "__MACOSX/._a.txt": "", "empty/": ""}
    assert authors(archive(tmp_path / "class.zip", members)) == {
        "Li Wei_1_assignsubmission_file/a.zip/work.txt": "Li Wei"
    }


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_no_member_leaves_the_archive_or_hides_another_and_none_stays_on_disk(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as packed:
        for name in ("../../a.txt", "/a.txt", "a.txt", "a.txt"):
            packed.writestr(name, TEXT)
    with found_files([tmp_path / "class.zip"]) as files:
        assert sorted(file.path.name for file in files) == ["a (2).txt", "a (3).txt", "a (4).txt", "a.txt"]
    assert not any(file.location.exists() for file in files)


def test_a_damaged_or_locked_member_costs_no_other(tmp_path):
    path = tmp_path / "class.zip"
    with zipfile.ZipFile(path, "w") as packed:
        for name in "abc":
            packed.writestr(f"{name}.txt", f"{name} {TEXT}")
        packed.getinfo("b.txt").flag_bits |= 1
    path.write_bytes(path.read_bytes().replace(b"a The", b"x The"))
    torn, locked, sound = problems(path)
    assert ("damaged" in torn, "password" in locked, sound) == (True, True, "")
    path.write_bytes(path.read_bytes()[:100])
    assert "the ZIP file is damaged" in problems(path)[0]


@pytest.mark.parametrize(("limit", "value", "message"), [("MAX_FILES", 2, "2 files"), ("MAX_BYTES", 2 << 20, "2 MB")])
def test_an_archive_past_a_limit_is_refused_whole(tmp_path, monkeypatch, limit, value, message):
    monkeypatch.setattr(archives, limit, value)
    (problem,) = problems(archive(tmp_path / "class.zip", {f"{n}.txt": "a" * 2**20 for n in range(3)}))
    assert f"the limit is {message}" in problem


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("file,author,id,date\na.txt,Анна Попова,17,2019\nsub,Li Wei,,\n", "utf-8"),
        (
            "\r\n Файл ;АВТОР;Номер;Год;Оценка\r\n\r\n"
            "A.TXT;Анна Попова;17;2019;отлично\r\nsub\\b.txt;Li Wei\r\n;;;;\r\n",
            "cp1251",
        ),
        ("Author\tFile\tID\tDate\r\nАнна Попова\t./a.txt\t17\t2019\r\nLi Wei\tb.txt\r\n", "utf-16"),
        ("Optics, spring\n\nExported;2026\nfile;author;id\na.txt;Анна Попова\0;17\nsub;Li Wei\n", "utf-8"),
        ('sep=;\nfile;author;id;date\n"a.txt";"Анна Попова";17;2019\nlibrary/sub/;Li Wei;;\n', "utf-8-sig"),
    ],
)
@pytest.mark.parametrize("place", ["library/Authors.CSV", "authors.csv"])
def test_a_list_of_authors_is_read_as_spreadsheets_save_it(tmp_path, table, encoding, place):
    for name in ("a.txt", "sub/b.txt", "c.txt"):
        write(tmp_path / "library" / name, TEXT)
    (tmp_path / place).write_bytes(table.encode(encoding))
    assert authors(tmp_path / "library") == {"a.txt": "Анна Попова (17)", "c.txt": "", "sub/b.txt": "Li Wei"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a.txt,Li Wei", "a line at the top must name the columns"),
        ("Theses\nfile,date\na.txt,5/4/2026", "line 3: '5/4/2026' does not show which number is the month"),
        ("file,date\na.txt,6/14/25", "line 2: '6/14/25' is not a date"),
        ("file,author\na.txt,Smith, John", "line 2: it has more cells"),
        ("file,author\na.txt,Li Wei\nA.txt,Wang Fang", "line 3: an earlier line"),
    ],
)
def test_a_list_that_could_be_misread_is_refused(tmp_path, table, message):
    write(tmp_path / "a.txt", TEXT)
    with pytest.raises(CopytrailError, match=message):
        authors(tmp_path, author_list=write(tmp_path / "list.csv", table))


@pytest.mark.parametrize("day", ["14/06/2025", "6/14/2025", "14 Jun 2025", "14 июня 2025 г.", "2025年6月14日"])
def test_a_date_that_leaves_no_doubt_is_read_in_any_spelling(day):
    assert (provenance_of(day=day).moment, provenance_of(day=f"{day} 22:05").moment) == (
        "2025-06-14",
        "2025-06-14 22:05",
    )


def test_a_list_in_a_students_own_folder_says_nothing(tmp_path):
    write(tmp_path / "jones" / "a.txt", TEXT)
    write(tmp_path / "jones" / "authors.csv", "file,author\na.txt,Li Wei")
    assert authors(tmp_path) == {str(Path("jones/a.txt")): ""}


def test_a_student_who_handed_in_only_a_lock_file_is_not_passed_over(tmp_path):
    folders = "Ann Lee_1_assignsubmission_file", "Bo Li_2_assignsubmission_file"
    names = f"{folders[0]}/~$a.docx", f"{folders[1]}/~$a.txt", f"{folders[1]}/a.txt", f"__MACOSX/{folders[1]}/._a.txt"
    (problem,) = filter(None, problems(archive(tmp_path / "class.zip", dict.fromkeys(names, TEXT))))
    assert ("Ann Lee" in problem, "lock file" in problem) == (True, True)
