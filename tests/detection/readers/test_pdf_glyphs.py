"""PDF files whose text layer is honest but awkward: loose accents, ligatures, turned text, small print, annotations."""

import textwrap

import pytest

from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from tests.support.documents import flagged, lines, pdf, shown
from tests.support.texts import BEES, BREAD, GLACIERS

WIDTH = 7.2
"""Of a letter of Courier at 12 points."""


def read(data):
    return read_bytes(data, name="work.pdf", ocr=Ocr(""))


def typeset(text, x=72, y=700, size=12):
    return lines(textwrap.wrap(text, 60), x, y, size)


def with_entries(data, old, new):
    """The file with more in a dictionary. pdfium finds the objects again by itself."""
    return data.replace(old.encode(), new.encode("latin-1"), 1)


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("BT /F 12 Tf 72 700 Td [(Die T\xa8) 600 (aler)] TJ ET", "Die Täler"),
        ("BT /F 12 Tf 72 700 Td [(Die Ta) 600 (\xa8ler)] TJ ET", "Die Täler"),
        (shown("Jose went home") + shown("\xb4", x=72 + 3 * WIDTH), "José went home"),
        (shown("Fran\xb8") + shown("cois went", x=72 + 4 * WIDTH), "François went"),
        (shown("Kr") + shown(".", x=72 + WIDTH, y=697.5) + shown("sna went", x=72 + 2 * WIDTH), "Kṛsna went"),
        (shown("Type `make` and d\xb4or, e.g. here"), "Type `make` and d´or, e.g. here"),
    ],
    ids=["before", "after", "at the line's end", "cedilla", "dot below", "signs of their own"],
)
def test_an_accent_joins_the_letter_that_it_is_drawn_over(drawn, text):
    extracted = read(pdf(drawn))
    assert (extracted.text, extracted.flags) == (text, ())


@pytest.mark.parametrize("named", ["Ɵ", "\ue003", "O", "5", "@", "e"])
def test_a_ligature_is_read_whatever_it_is_called(named):
    text = "The station keeps a tide table in this section, and one in time for Oslo with 5 more pages @ home."
    drawn = text.replace("ti", "#")  # a wide and tall glyph, as the ligature is
    assert read(pdf(typeset(drawn), letter_names={"#": named})).text == text


def test_abbreviations_names_and_formulas_are_not_taken_for_ligatures():
    text = "The ODE and the PDE give POS tags in SQL for McOn, as Ode to Pat shows at xk = 5me and k(ne)."
    assert read(pdf(typeset(text))).text == text


TURNS = {"up": "0 1 -1 0 800 0 cm", "down": "0 -1 1 0 -200 842 cm", "over": "-1 0 0 -1 595 842 cm"}


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("turn", TURNS)
def test_turned_text_is_read_from_its_first_line(turn, rotate):
    assert read(pdf(f"{TURNS[turn]} {typeset(BEES)}", rotate=rotate)).text == BEES


@pytest.mark.parametrize("turn", TURNS)
def test_turned_text_follows_the_level_text_of_its_page(turn):
    extracted = read(pdf(f"q {TURNS[turn]} {typeset(BEES)} Q {typeset(BREAD, y=820, size=8)}"))
    assert (extracted.text, extracted.flags) == (f"{BREAD}\n\n{BEES}", ())


def annotated(entries):
    annotation = f"<< /Subtype /FreeText /Rect [70 400 530 600] {entries} >>"
    return with_entries(pdf(typeset(GLACIERS)), "/Rotate", f"/Annots [{annotation}] /Rotate")


@pytest.mark.parametrize(
    "entries",
    [
        f"/Contents ({BEES}) /DA (/Helv 10 Tf 0 g)",
        f"/RC (<body><p>{BEES}</p></body>)",
        f"/Subtype /Widget /FT /Tx /V ({BEES})",
    ],
    ids=["plain", "rich", "form's field"],
)
def test_a_text_box_without_a_drawing_is_read(entries):
    extracted = read(annotated(entries))
    assert (extracted.text, extracted.flags) == (f"{GLACIERS}\n\n{BEES}", ())


@pytest.mark.parametrize(("look", "kind"), [("/Helv 10 Tf 1 1 1 rg", "white_text"), ("/Helv 1 Tf 0 g", "tiny_text")])
def test_an_unseen_text_box_is_flagged(look, kind):
    assert flagged(read(annotated(f"/Contents ({BEES}) /DA ({look})"))) == [(kind, BEES)]


@pytest.mark.parametrize("entries", ["/F 2", "/Subtype /Text"], ids=["hidden", "comment"])
def test_an_annotation_that_the_page_does_not_show_is_left_out(entries):
    assert read(annotated(f"/Contents ({BEES}) {entries}")).text == GLACIERS


@pytest.mark.parametrize(
    "drawn",
    [
        shown("rate", y=400, size=5) + shown("max", x=84, y=399, size=2.8),
        "".join(shown(label, y=400 - 20 * row, size=2.5) for row, label in enumerate(["0.5", "1.0", "rate max"])),
    ],
    ids=["subscript", "plot's labels"],
)
def test_small_print_is_seen_where_it_is_expected(drawn):
    extracted = read(pdf(typeset(BEES) + drawn))
    assert (extracted.text.endswith("max"), extracted.flags) == (True, ())


@pytest.mark.parametrize(
    "drawn",
    [
        shown("tur", y=400) + shown("x", x=72 + 3 * WIDTH, y=400, size=2.5) + shown("ning", x=73.5 + 3 * WIDTH, y=400),
        typeset(BREAD, y=400, size=2.5),
        lines(f"{BREAD} {GLACIERS} {BREAD}".split(), y=600, size=2.5),
    ],
    ids=["within a word", "a paragraph", "a word to a line"],
)
def test_small_print_elsewhere_is_tiny(drawn):
    assert {flag.kind for flag in read(pdf(typeset(BEES) + drawn)).flags} == {"tiny_text"}


def test_the_white_corners_of_a_frame_are_no_text():
    extracted = read(pdf(typeset(BEES) + shown("# #", y=400, state="1 g"), letter_names={"#": "✞"}))
    assert (extracted.text, extracted.flags) == (BEES, ())


@pytest.mark.parametrize(
    ("box", "clip"), [("60 390 300 420", ""), ("0 0 595 842", "60 390 240 30 re W n")], ids=["its box", "a path"]
)
def test_what_is_cropped_off_an_included_figure_is_no_text(box, clip):
    content = shown("Tide height", y=400) + typeset(BREAD, y=200)
    form = f"99 0 obj << /Subtype /Form /BBox [{box}] /Length {len(content)} >> stream\n{content}\nendstream endobj\n"
    data = with_entries(pdf(f"{typeset(BEES)} q {clip} /Figure Do Q"), "/XObject <<", "/XObject << /Figure 99 0 R")
    extracted = read(with_entries(data, "xref", f"{form}xref"))
    assert (extracted.text, extracted.flags) == (f"{BEES}\n\nTide height", ())
