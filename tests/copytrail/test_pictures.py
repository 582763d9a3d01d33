"""Pictures that two works share, and what their files' properties have in common, through the command's doors."""

import zlib
from base64 import b64encode
from dataclasses import replace
from pathlib import Path

import pytest

import copytrail
from copytrail.cli.main import main
from detection.corpus import classmates
from detection.judging import storing
from detection.judging.decisions import carried_over, decisions_in
from detection.judging.judgement import no_review
from detection.report.html import report_page
from detection.report.viewers import for_outsider
from tests.support import figures
from tests.support.corpus import STORES, chosen_store
from tests.support.coursework import title_page
from tests.support.documents import flat_odt, lines, paragraph, pdf, run, save_as
from tests.support.figures import dialog, photograph, plot, report
from tests.support.pictures import saved, with_pictures
from tests.support.prose import sentences, text

SCREEN, CHART, PHOTO = dialog(0, 0), plot(0, 0), figures.scaled(photograph(1), 0.4)
MADE = {"creator": "Greta Holm", "editor": "Ivo Marek", "created": "2025-03-04T10:11:00Z", "revisions": ["00A1B2C3"]}


@pytest.fixture
def library(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with chosen_store(getattr(request, "param", "sqlite")), copytrail.Library(engines="none") as library:
        yield library


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return name


def holders(checked):
    """The file of each shared picture's source, as report.json has it."""
    plain = checked.to_dict()
    names = {source["id"]: Path(source["url"]).name for source in plain["sources"]}
    return [names[picture["source"]] for picture in plain["pictures"]]


def reasons(checked):
    return [picture.reason for picture in checked.passed_over_pictures]


def hints(checked):
    return [hint.kind for source in checked.sources for hint in source.hints]


def pair(ours=(SCREEN, CHART), theirs=(SCREEN, CHART), **options):
    work, source = put("a.docx", report(text("a"), *ours, **MADE)), put("b.docx", report(text("b"), *theirs, **MADE))
    return copytrail.compare(work, source, **options)


@pytest.mark.parametrize("library", STORES, indirect=True)
def test_the_index_finds_a_source_that_shares_only_disguised_pictures(library):
    library.add(put("old.docx", report(text("old"), SCREEN, CHART, PHOTO)))
    disguised = figures.scaled(SCREEN, 0.7), plot(0, 1), figures.recompressed(figures.cropped(PHOTO, 0.05, 0, 0, 0.06))
    checked = library.check(put("new.docx", report(text("new"), *disguised, dialog(0, 1))))
    assert (holders(checked), checked.shares.borrowed, checked.status) == (["old.docx"] * 2, 0, "complete")


def test_an_export_keeps_pictures_and_properties(library):
    library.add([put("old.docx", report(text("old"), CHART, **MADE)), put("book.txt", text("book").encode())])
    checked = library.check(put("new.docx", report(text("new"), CHART, **MADE)))
    assert [main(words) for words in (["export", "all.jsonl"], ["remove", "old.docx"])] == [0, 0]
    assert holders(library.check("new.docx")) == []
    assert main(["import", "all.jsonl"]) == 0
    again = library.check("new.docx")
    assert (again.pictures, holders(again), len(hints(again))) == (checked.pictures, ["old.docx"], 4)


def test_a_picture_in_a_pdf_has_its_page(library):
    page = lines(sentences("pdf", 3))
    source = put("b.pdf", with_pictures(pdf(page, page), SCREEN, page=1))
    (picture,) = copytrail.compare(put("a.docx", report(text("a"), SCREEN)), source).pictures
    assert picture.copies[0].page == 2


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["pdf", "odt", "doc", "rtf"])
def test_pictures_and_properties_outlive_saving_in_another_format(suffix, tmp_path):
    body = "".join(
        f'<text:p><draw:frame svg:width="16cm" svg:height="{16 * one.height / one.width}cm"'
        ' text:anchor-type="as-char"><draw:image>'
        f"<office:binary-data>{b64encode(saved(one)).decode()}</office:binary-data></draw:image></draw:frame></text:p>"
        for one in (SCREEN, CHART)
    )
    meta = (
        '<office:meta xmlns:meta="urn:oasis:names:tc:opendocument:xmlns:meta:1.0">'
        "<meta:initial-creator>Greta Holm</meta:initial-creator></office:meta>"
    )
    flat = flat_odt(f"<text:p>{text('b')}</text:p>{body}").replace("<office:styles", f"{meta}<office:styles", 1)
    save_as(suffix, put(tmp_path / "b.fodt", flat.encode()), profile=tmp_path / "profile")
    checked = copytrail.compare(
        put(tmp_path / "a.docx", report(text("a"), SCREEN, CHART, **MADE)), tmp_path / f"b.{suffix}"
    )
    assert (holders(checked), hints(checked)) == ([f"b.{suffix}"] * 2, [] if suffix == "rtf" else ["creator"])


def test_a_picture_that_is_a_file_of_its_own_is_compared_kept_and_added(library):
    put("class/Ann Ames_1_assignsubmission_file/a.txt", text("a").encode())
    loose = put("class/Ann Ames_1_assignsubmission_file/chart.png", saved(CHART))
    work = put("class/Bob Best_2_assignsubmission_file/b.docx", report(text("b"), CHART))
    first, second = library.check_batch("class", keep=True).reports
    assert (holders(first), first.pictures[0].file, holders(second)) == (["b.docx"], "chart.png", ["a.txt"])
    assert holders(copytrail.compare(work, [loose, put("c.txt", text("c").encode())])) == ["chart.png"]
    library.add(put("photo.png", saved(PHOTO)))
    assert holders(library.check(put("d.docx", report(text("d"), CHART, PHOTO)))) == ["a.txt", "photo.png"]


def test_a_works_own_picture_file_in_the_library_is_no_source(library):
    library.add([put("work/chart.png", saved(CHART)), put("book.txt", text("book").encode())])
    put("work/a.txt", text("a").encode())
    (checked,) = library.check_batch("work", author="Ann Ames").reports
    assert (checked.document.picture_count, holders(checked)) == (1, [])
    assert [main([command]) for command in ("list", "groups", "reindex")] == [0, 0, 0]


def test_icons_logos_and_blank_pictures_are_not_compared(library):
    small = figures.scaled(PHOTO, 0.3), PHOTO.point(lambda _: 250)
    assert pair(small, small).document.picture_count == 0
    assert copytrail.compare(put("c.docx", report(text("c"), PHOTO, width_cm=3)), "b.docx").document.picture_count == 0


def test_a_repeated_picture_is_a_logo_only_if_it_is_small(library):
    assert holders(pair((CHART,) * 3, (CHART,))) == ["b.docx"]
    printed = put("c.pdf", with_pictures(pdf(lines(sentences("c", 3))), *[CHART] * 3, top=650, width=260))
    assert holders(copytrail.compare(printed, "b.docx")) == ["b.docx"]
    logos = put("d.docx", report(text("d"), *[CHART] * 3, width_cm=5))
    assert copytrail.compare(logos, "b.docx").document.picture_count == 0


def test_pictures_of_a_title_page_a_template_or_the_authors_own_work_accuse_nobody(library):
    front = "".join(paragraph(run(line)) for line in title_page("en").split("\n\n"))
    titled = put("t.docx", report(text("t"), PHOTO, before=front))
    checked = copytrail.compare(titled, put("u.docx", report(text("u"), PHOTO)))
    assert (holders(checked), reasons(checked)) == ([], ["title_page"])

    template = put("template.docx", report(text("task"), CHART, **MADE))
    library.check_batch(
        [put("b.docx", report(text("b"), SCREEN, CHART, **MADE))],
        collection="Lab",
        template=template,
        keep=True,
        author="Bob Best",
    )
    late = library.check(put("a.docx", report(text("a"), SCREEN, CHART, **MADE)), collection="Lab")
    assert (holders(late), reasons(late), hints(late)) == (["b.docx"], ["template"], [])
    again = library.check("a.docx", author="Bob Best", collection="Next lab")
    assert (holders(again), reasons(again)) == ([], ["own", "own"])
    assert holders(library.check("a.docx", author="Bob Best", collection="Lab")) == []


@pytest.mark.slow
@pytest.mark.parametrize("library", STORES, indirect=True)
def test_in_a_large_class_one_copied_screenshot_is_found_among_look_alikes(library):
    size = classmates.SMALL_CLASS + 6
    for number in range(size):
        screen = figures.cropped(dialog(0, 20), 0.0, 0.02, 0.06, 0.05) if number == 0 else dialog(0, number)
        made = MADE | {"editor": "Ivo Marek" if number in (0, 20) else "User"}
        put(f"class/{number:02}.docx", report(text(f"student {number}", 3), screen, PHOTO, **made))
    reports = library.check_batch("class").reports
    assert {at: (holders(one), hints(one)) for at, one in enumerate(reports) if one.sources} == {
        0: (["20.docx"], ["editor"]),
        20: (["00.docx"], ["editor"]),
    }
    assert [reasons(one) for one in reports] == [["common"]] * size
    library.add([f"class/{number:02}.docx" for number in range(1, size)])
    assert holders(library.check("class/00.docx"))[0] == "20.docx"


def test_properties_in_common_are_a_hint_only_for_works_that_match(library):
    assert hints(pair()) == ["creator", "editor", "created", "revisions"]
    assert pair([SCREEN], [CHART]).sources == ()


@pytest.mark.parametrize(
    "name",
    ["python-docx", "User", "Admin", "Administrator", "Microsoft Office User", "Пользователь Windows", "微软用户", "1"],
)
def test_a_programs_defaults_are_no_hint(library, name):
    made = {"creator": name, "editor": name, "created": "2013-12-23T23:15:00Z", "revisions": ["00B47730"]}
    checked = copytrail.compare(put("a.docx", report(text("a"), **made)), put("b.docx", report(text("a"), **made)))
    assert (checked.shares.borrowed, hints(checked)) == (1, [])


def test_blind_marking_gets_no_hint(library):
    for name in ("anon_aB3dE_90001_a.docx", "anon_zZ9yY_90002_a.docx"):
        put(f"class/{name}", report(text("a"), **MADE))
    assert [(one.shares.borrowed, hints(one)) for one in library.check_batch("class").reports] == [(1, [])] * 2


def test_neither_a_link_nor_a_report_whose_source_was_deleted_has_its_pictures_or_hints(library):
    checked = pair(theirs=[figures.scaled(SCREEN, 0.8)])
    theirs = b64encode(checked.pictures[0].copies[0].preview).decode()
    stored = storing.dumps(checked)
    for kept, is_shown in (
        (storing.loads(stored), True),
        (for_outsider(checked), False),
        (storing.loads(stored._replace(excerpts={})), False),
    ):
        page = report_page(kept, "en")
        assert (theirs in page, "Greta Holm" in page, len(kept.pictures)) == (is_shown, is_shown, 1)
    assert theirs.encode() not in zlib.decompress(stored.body)


@pytest.mark.parametrize("kind", ["pictures", "sources"])
def test_a_dismissal_follows_its_picture_and_covers_no_new_one(library, kind):
    reviewed = replace(pair([CHART]), review=no_review() | {kind: {0: {"dismissed": True, "note": ""}}})
    assert reviewed.upheld_pictures == []
    decisions = list(decisions_in(reviewed))
    same, lapsed = carried_over(decisions, pair([CHART]))
    assert (same.review[kind][0]["dismissed"], same.upheld_pictures, lapsed) == (True, [], [])
    later, _ = carried_over(decisions, pair([SCREEN, CHART]))
    assert later.upheld_pictures == [later.pictures[0]]
