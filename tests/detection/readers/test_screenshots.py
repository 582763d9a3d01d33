"""Pictures of numbers and consoles add no text and leave a check complete. A picture of unread prose does not."""

import random
import subprocess
import tempfile
import textwrap
from difflib import SequenceMatcher

import pytest
from PIL import Image, ImageDraw, ImageFont

from detection import scratch
from detection.readers import ocr, read_bytes
from detection.readers.ocr import Ocr, process
from detection.readers.ocr.screens import authored
from detection.readers.ocr.tesseract import OcrLine
from tests.support import figures, requirements
from tests.support.documents import lines, paragraph, pdf, run
from tests.support.pictures import illustrated, printed, scanned, with_pictures
from tests.support.texts import BEES, BELARUSIAN, BREAD, CHINESE, GLACIERS, RUSSIAN, VIOLINS

CHANCE = random.Random(1)
CONSOLES = {
    "matrix": [" ".join(f"{CHANCE.uniform(-9, 9):.3f}" for _ in range(9)) for _ in range(12)],
    "hashes": [CHANCE.randbytes(32).hex() for _ in range(9)],
    "log": [f"2024-03-1{row % 9} 12:4{row % 7}:0{row % 9} [INFO] o.s.b.w.Ctx pid={row * 371}" for row in range(16)],
    "trace": [f"    at org.hibernate.internal.SessionFactoryImpl.init(Impl.java:{row * 37})" for row in range(12)],
}
MENU, PROMPT = "Terminal File Edit View Help", "ann@lab:~$ python sol.py"
OUTPUTS = {
    "tests": [MENU, PROMPT, *(f"test {row}: the pattern with brackets passed in {row * 7} ms" for row in range(9))],
    "threads": [f"Thread {row} has entered the critical section and is waiting for the lock." for row in range(5)],
    "packages": [
        "Reading package lists... Done",
        "Building dependency tree... Done",
        "Reading state information... Done",
        "The following additional packages will be installed:",
        "0 upgraded, 3 newly installed, 0 to remove and 12 not upgraded.",
    ],
    "values": [f"{name} of the sorted array = {len(name)}" for name in ("Size", "Sum", "Mean", "Median")],
    "steps": [f"{verb} the configuration of the remote server" for verb in ("Load", "Check", "Apply", "Save", "Close")],
    "debugger": [
        "Введите количество элементов массива: 5",
        "C:\\labs\\sort.exe (процесс 1234) завершил работу с кодом 0.",
        "Чтобы автоматически закрывать консоль при остановке отладки, включите",
        "этот параметр в настройках отладки.",
    ],
    "installer": [
        "It is recommended that you close all other",
        "applications before continuing.",
        "< Back Next > Cancel",
    ],
    "zh": [f"第{row}轮排序完成，当前数组中已经有序的元素个数为：{row}" for row in range(6)],
}
LISTING = [
    "def longest_common_prefix(first_word, second_word):",
    "    shared_letters = []",
    "    for ours, theirs in zip(first_word, second_word):",
    "        if ours != theirs:",
    "            break",
    "        shared_letters.append(ours)",
    "    return shared_letters",
]
GREEK = "Η θάλασσα ήταν ήρεμη εκείνο το πρωί και οι ψαράδες ετοίμαζαν τα δίχτυα τους στο μικρό λιμάνι του νησιού. " * 4
GEORGIAN = "მდინარე მთებიდან ჩამოდის და სოფლის შუაგულში მიედინება სადაც ხალხი ყოველ დილით წყალს იღებს " * 4


@pytest.fixture(autouse=True)
def installed():
    requirements.tesseract()


def console(rows, scale=1.0, pixels=14):
    face = ImageFont.truetype("DejaVuSansMono.ttf", pixels)
    picture = Image.new("L", (int(max(map(face.getlength, rows))) + 20, round(1.25 * pixels * len(rows)) + 20), 12)
    for number, row in enumerate(rows):
        ImageDraw.Draw(picture).text((8, 8 + 1.25 * pixels * number), row, 200, face)
    return picture.resize([int(side * scale) for side in picture.size], Image.Resampling.BILINEAR)


def read(picture, own=GLACIERS, program=None):
    return read_bytes(illustrated(paragraph(run(own)), picture), name="work.docx", ocr=Ocr(program))


def tesseract_with(folder, monkeypatch, *models):
    """The real program under a new name, for which only these models are installed."""
    program = requirements.program("tesseract")
    listed = subprocess.run([program, "--list-langs"], capture_output=True, text=True, check=True).stdout
    for name in (f"{model}.traineddata" for model in models):
        (folder / name).symlink_to(f"{listed.split(chr(34))[1]}/{name}")
    monkeypatch.setenv("TESSDATA_PREFIX", str(folder))
    (folder / "tesseract").symlink_to(program)
    return str(folder / "tesseract")


def counting_tesseract(folder):
    """The real program, and a function that says how often it has been started to read."""
    (calls := folder / "calls").touch()
    (program := folder / "tesseract").write_text(
        f'#!/bin/sh\n[ "$1" = stdin ] && echo >> {calls}\nexec {requirements.program("tesseract")} "$@"\n'
    )
    program.chmod(0o755)
    return str(program), lambda: len(calls.read_text())


def test_numbers_that_read_badly_are_not_tried_in_other_languages_nor_read_again_in_another_file(tmp_path):
    program, calls = counting_tesseract(tmp_path)
    for own in (GLACIERS, f"{GLACIERS} {BEES}"):
        assert read(console(CONSOLES["hashes"], 0.65), own, program).text == own
    assert calls() == 1


@pytest.mark.slow
@pytest.mark.parametrize(("version", "seconds", "starts"), [("5.3.0", 100, 1), ("5.3.0", 0, 3), ("4.1.1", 100, 3)])
def test_one_tesseract_reads_all_of_a_files_pictures_if_it_can(version, seconds, starts, tmp_path, monkeypatch):
    program, calls = counting_tesseract(tmp_path)
    script = tmp_path / "tesseract"
    script.write_text(
        script.read_text().replace("exec", f'[ "$1" = --version ] && exec echo tesseract {version}\nexec')
    )
    monkeypatch.setattr(ocr, "core_count", lambda: 1)
    monkeypatch.setattr(process, "SECONDS_IN_USE", seconds)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    work = figures.report(GLACIERS, *map(printed, (BEES, BREAD, VIOLINS)))
    text = read_bytes(work, name="work.docx", ocr=Ocr(program)).text
    assert text.split() == f"{GLACIERS} {BEES} {BREAD} {VIOLINS}".split()
    assert calls() == starts
    assert not [*tmp_path.glob(f"{scratch.PREFIX}*")]


def test_a_tesseract_that_hangs_is_ended_and_is_a_problem(tmp_path, monkeypatch):
    program, _ = counting_tesseract(tmp_path)
    script = tmp_path / "tesseract"
    script.write_text(script.read_text().replace("echo >>", "exec sleep 600 #"))
    monkeypatch.setattr(process, "SECONDS_A_PICTURE", 0.05)
    assert read(printed(BEES), program=program).problems


def test_a_failure_of_tesseract_is_a_problem_and_is_not_remembered(tmp_path):
    program, _ = counting_tesseract(tmp_path)
    sound = (script := tmp_path / "tesseract").read_text()
    script.write_text(sound.replace("echo >>", "exit 1 #"))
    assert read(printed(BEES), program=program).problems
    script.write_text(sound)
    assert read(printed(BEES), program=program).text.endswith(BEES)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("own", "pictured", "turn"),
    [(GLACIERS, RUSSIAN, 180), (RUSSIAN * 2, CHINESE, 0), (BELARUSIAN * 2, CHINESE, 0), (CHINESE * 3, RUSSIAN, 0)],
    ids=["ru turned, in en", "zh in ru", "zh in be", "ru in zh"],
)
def test_a_picture_in_another_language_than_its_file_is_read(own, pictured, turn):
    extracted = read(printed(pictured).rotate(turn), own)
    assert SequenceMatcher(None, extracted.text[len(own) :], pictured, autojunk=False).ratio() > 0.9


@pytest.mark.slow
def test_a_paragraph_in_another_language_is_read_above_one_in_the_files_own():
    other, own = printed(RUSSIAN), printed(f"{BEES} {GLACIERS} " * 3)
    both = Image.new("L", (own.width, other.height + own.height), 255)
    both.paste(other)
    both.paste(own, (0, other.height))
    assert RUSSIAN[:30] in read(both).text


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 0.65])
@pytest.mark.parametrize("name", CONSOLES)
def test_a_console_leaves_the_check_complete(name, scale):
    extracted = read(console(CONSOLES[name], scale))
    assert (extracted.text, extracted.problems) == (GLACIERS, ())


def kept(rows):
    return [line.text for (line,) in authored([[OcrLine(row, 95, middle=at)] for at, row in enumerate(rows)])]


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_tools_output_is_left_out_and_prose_beside_it_is_not(name):
    assert kept(OUTPUTS[name]) == []
    prose = textwrap.wrap(f"{BEES} {GLACIERS}", 60)
    assert kept([MENU, *prose, PROMPT, *OUTPUTS["tests"] * 3]) == prose


@pytest.mark.parametrize(
    "rows",
    [
        ["The hive", *textwrap.wrap(BEES, 60), "- honey", "- wax", "References", "1. Frisch K. Bees. 1950."],
        textwrap.wrap(BEES.replace(".", ""), 60),
        textwrap.wrap(BEES, 70)[:1],
        textwrap.wrap(CHINESE, 28),
        [row.strip() for row in LISTING],
    ],
    ids=["page", "no stops", "strip", "zh", "listing"],
)
def test_what_a_person_wrote_is_kept_whole(rows):
    assert kept(rows) == rows


def test_a_row_of_labels_is_no_heading():
    prose = [OcrLine(row, 95, 0, 400, 20 * at, 12) for at, row in enumerate(textwrap.wrap(BEES, 60), 1)]
    assert authored([[OcrLine("Borrowed Quoted Original", 95, 0, 900, 0, 12)], prose]) == [prose]


@pytest.mark.slow
def test_a_screenshot_gives_its_listing_and_not_its_output():
    screen = console(OUTPUTS["tests"], pixels=18)
    in_pdf = with_pictures(pdf(lines(textwrap.wrap(GLACIERS, 60)), ""), screen, page=1)
    assert read(screen).text == read_bytes(in_pdf, name="work.pdf").text == GLACIERS
    text = read(console([MENU, "", *LISTING], pixels=18)).text
    assert ("longest_common_prefix" in text, "return" in text, "Edit" in text) == (True, True, False)


def test_columns_of_numbers_need_no_ocr_to_be_passed_over():
    assert read(console(CONSOLES["log"]), program="").problems == ()


@pytest.mark.slow
def test_prose_from_a_typewriter_is_read():
    assert read(console(textwrap.wrap(BEES, 50), pixels=20)).text.endswith(BEES[-100:])


@pytest.mark.slow
@pytest.mark.parametrize(
    "picture",
    [printed(GREEK), printed(GEORGIAN), scanned(printed(GEORGIAN, 14), 1.5), console(textwrap.wrap(GREEK, 50))],
    ids=["el", "ka", "ka, scanned", "console"],
)
def test_prose_that_no_model_would_read_is_named_and_no_model_is_asked_for(picture):
    (problem,) = read(picture).problems
    assert "could not read" in problem
    assert "install" not in problem


@pytest.mark.slow
@pytest.mark.parametrize(("text", "model"), [(RUSSIAN * 2, "rus"), (CHINESE * 3, "chi-sim")], ids=["ru", "zh"])
def test_the_missing_model_of_the_files_language_is_asked_for(text, model, tmp_path, monkeypatch):
    (problem,) = read(printed(text), text, tesseract_with(tmp_path, monkeypatch, "eng")).problems
    assert f"`apt install tesseract-ocr-{model}`" in problem


def test_a_page_with_a_sound_layer_is_not_called_unreadable_for_its_picture():
    data = with_pictures(pdf(lines(textwrap.wrap(GLACIERS, 60))), printed(BEES))
    extracted = read_bytes(data, name="work.pdf", ocr=Ocr(""))
    assert extracted.unreadable_pages == ()
    assert extracted.problems[0].startswith("page 1 was read only in part: a picture")


@pytest.mark.slow
def test_a_paragraph_in_a_badly_encoded_font_is_read_and_not_flagged():
    names = {letter: chr(0x2200 + 3 * at) for at, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ")}
    page = lines(textwrap.wrap(GLACIERS.lower(), 60)) + lines(textwrap.wrap(BEES.upper(), 60), y=600)
    extracted = read_bytes(pdf(page, letter_names=names), name="work.pdf", ocr=Ocr(doubted_pages=[0]))
    assert "HONEYBEE COLONY" in extracted.text
    assert (extracted.flags, extracted.problems) == ((), ())
