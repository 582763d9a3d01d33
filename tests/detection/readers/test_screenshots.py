"""Pictures of numbers and consoles leave a check complete. A picture of prose that was not read does not."""

import random
import subprocess
import textwrap

import pytest
from PIL import Image, ImageDraw, ImageFont

from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from tests.support import requirements
from tests.support.documents import lines, paragraph, pdf, run
from tests.support.pictures import illustrated, printed, scanned, with_pictures
from tests.support.texts import BEES, CHINESE, GLACIERS, RUSSIAN

CHANCE = random.Random(1)
CONSOLES = {
    "matrix": [" ".join(f"{CHANCE.uniform(-9, 9):.3f}" for _ in range(9)) for _ in range(12)],
    "hashes": [CHANCE.randbytes(32).hex() for _ in range(9)],
    "log": [f"2024-03-1{row % 9} 12:4{row % 7}:0{row % 9} [INFO] o.s.b.w.Ctx pid={row * 371}" for row in range(16)],
    "trace": [f"    at org.hibernate.internal.SessionFactoryImpl.init(Impl.java:{row * 37})" for row in range(12)],
}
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


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 0.65])
@pytest.mark.parametrize("name", CONSOLES)
def test_a_console_leaves_the_check_complete(name, scale):
    assert read(console(CONSOLES[name], scale)).problems == ()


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
    assert extracted.problems[0].startswith("page 1 was read, but for a picture")


@pytest.mark.slow
def test_a_paragraph_in_a_badly_encoded_font_is_read_and_not_flagged():
    names = {letter: chr(0x2200 + 3 * at) for at, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ")}
    page = lines(textwrap.wrap(GLACIERS.lower(), 60)) + lines(textwrap.wrap(BEES.upper(), 60), y=600)
    extracted = read_bytes(pdf(page, letter_names=names), name="work.pdf", ocr=Ocr(doubted_pages=[0]))
    assert "HONEYBEE COLONY" in extracted.text
    assert (extracted.flags, extracted.problems) == ((), ())
