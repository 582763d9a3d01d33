import textwrap

import pytest

from detection.document import Document
from detection.readers import ocr, read_bytes
from detection.readers.ocr import Ocr
from tests.support import pictures, texts
from tests.support.documents import flagged, lines, paragraph, pdf, refusal, run, shown
from tests.support.pictures import diagram, illustrated, printed, saved, scanned, scenery, with_pictures
from tests.support.requirements import tesseract
from tests.support.texts import BEES, BELARUSIAN, BREAD, CHINESE, GLACIERS, RUSSIAN, VIOLINS

OWN = paragraph(run(GLACIERS))
FIGURES = {
    "flow chart": diagram(["Collect the samples", "Dry and weigh", "Grind to powder", "Measure the ash"]),
    "Chinese chart": diagram(["数据采集模块", "特征提取", "模型训练与评估", "结果输出"]),
    "photograph": scenery(1),
    "logo": printed("University", 60).crop((0, 0, 460, 200)),
}


@pytest.fixture(autouse=True)
def installed():
    tesseract()


def checked(data, name, source):
    return texts.check(Document.of(read_bytes(data, name=name), name, name), texts.source("/source.txt", source))


def typeset(text, y=700, state=""):
    return f"q {state} {lines(textwrap.wrap(text, 60), y=y)} Q "


@pytest.mark.slow
@pytest.mark.parametrize("text", [BEES, RUSSIAN, BELARUSIAN, CHINESE], ids=["en", "ru", "be", "zh"])
def test_a_photographed_paragraph_is_found_in_its_source(text):
    report = checked(saved(scanned(printed(text)), "JPEG", quality=60), "work.jpg", text)
    assert report.shares.borrowed > 0.95
    assert report.document.language == texts.document(text).language
    assert (report.problems, report.flags) == ((), ())
    assert [notice.code for notice in report.notices] == ["recognised_text"]


@pytest.mark.slow
@pytest.mark.parametrize("turn", [90, 180])
def test_a_picture_is_turned_the_right_way_up(turn):
    assert read_bytes(saved(printed(BEES).rotate(turn, expand=True)), name="work.png").text == BEES


@pytest.mark.parametrize("name", ["work.docx", "work.pdf"])
def test_a_picture_of_a_paragraph_is_read_in_its_place_and_marked(name):
    data = (
        illustrated(OWN, printed(BEES), paragraph(run(BREAD)))
        if name == "work.docx"
        else with_pictures(pdf(typeset(GLACIERS) + typeset(BREAD, y=200)), printed(BEES), top=500)
    )
    extracted = read_bytes(data, name=name)
    assert extracted.text == texts.paragraphs(GLACIERS, BEES, BREAD)
    assert [extracted.text[start:end] for start, end in extracted.recognised] == [BEES]


def test_without_tesseract_it_is_named_with_the_command_that_installs_it():
    (problem,) = read_bytes(illustrated(OWN, printed(BEES)), name="work.docx", ocr=Ocr("")).problems
    assert "after “Glaciers carve" in problem
    assert "apt install tesseract-ocr" in problem
    assert "apt install tesseract-ocr" in str(refusal(saved(printed(BEES)), "work.png", Ocr("")))


@pytest.mark.parametrize("program", [None, ""], ids=["ocr", "no-ocr"])
@pytest.mark.parametrize("figure", FIGURES)
def test_a_figure_adds_no_text_and_no_problem(figure, program):
    files = illustrated(OWN, FIGURES[figure]), with_pictures(pdf(typeset(GLACIERS), ""), FIGURES[figure], page=1)
    for data in files:
        extracted = read_bytes(data, name="work", ocr=Ocr(program))
        assert (extracted.text, extracted.problems) == (GLACIERS, ())


def test_a_picture_too_small_to_read_pads_nothing():
    assert read_bytes(illustrated(OWN, printed(BEES), width_cm=0.5), name="work.docx").text == GLACIERS


@pytest.mark.slow
def test_a_scanned_pdf_keeps_its_pages_and_tells_its_progress():
    steps = []
    scan = pictures.scan_of(pdf(typeset(BEES), typeset(BREAD), typeset(VIOLINS)))
    extracted = read_bytes(scan, name="work.pdf", ocr=Ocr(progress=steps.append))
    assert [extracted.text[start:].split()[1] for start in extracted.page_starts] == ["honeybee", "rises", "belly"]
    assert {step.stage for step in steps} == {"recognising"}


@pytest.mark.slow
def test_pictures_past_the_limit_are_named(monkeypatch):
    monkeypatch.setattr(ocr, "MAX_PICTURES", 1)
    extracted = read_bytes(pictures.scan_of(pdf(typeset(BEES), typeset(BREAD))), name="work.pdf")
    assert extracted.unreadable_pages == (2,)
    assert "split it" in extracted.problems[0]


@pytest.mark.slow
@pytest.mark.parametrize("state", ["3 Tr", ""], ids=["invisible", "covered"])
def test_a_picture_over_another_text_is_checked_as_it_is_seen(state):
    layer = "".join(shown(row, y=680 - 18 * at, state=state) for at, row in enumerate(textwrap.wrap(VIOLINS, 60)))
    report = checked(with_pictures(pdf(layer), printed(BEES), top=704), "work.pdf", BEES)
    assert report.shares.borrowed > 0.95
    assert report.flags
    assert report.notices[0].code == "tricks_undone"


@pytest.mark.slow
@pytest.mark.parametrize(("drawn", "named"), [("aeio", "eaoi"), ("eo", "oe"), ("gpyaeo", "aeogpy")])
def test_a_font_that_draws_other_letters_than_it_names_is_checked_as_it_is_seen(drawn, named, tmp_path):
    (tmp_path / "work.pdf").write_bytes(pdf(typeset(BEES), letter_names=dict(zip(drawn, named, strict=True))))
    report = texts.check(Document.read(tmp_path / "work.pdf"), texts.source("/source.txt", BEES))
    assert report.shares.borrowed > 0.95
    assert ({flag.kind for flag in report.flags}, report.problems) == ({"false_text_layer"}, ())


@pytest.mark.slow
def test_a_long_files_sample_pages_show_a_false_font_that_nothing_else_gives_away():
    names = {"e": "o", "o": "e"}
    short, long = (read_bytes(pdf(*[typeset(BEES)] * pages, letter_names=names), name="work.pdf") for pages in (1, 15))
    assert BEES[:40] not in short.text
    assert BEES[:40] in long.text


@pytest.mark.slow
def test_the_true_text_layer_of_a_scan_is_kept_and_not_flagged():
    layer = "".join(shown(row, y=680 - 18 * at, state="3 Tr") for at, row in enumerate(textwrap.wrap(BEES, 60)))
    extracted = read_bytes(with_pictures(pdf(layer), printed(BEES), top=704), name="work.pdf")
    assert (extracted.text, flagged(extracted)) == (BEES, [])
