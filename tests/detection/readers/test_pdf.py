import textwrap

import pytest
from PIL import Image

from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from tests.support.documents import flagged, lines, pdf, picture, refusal, seen, shown
from tests.support.pictures import printed, with_pictures

TIDES = (
    "The tide enters the estuary as a low wave that steepens wherever the channel narrows, and the pilots who "
    "bring the grain barges upstream have learned to ride just behind its crest, where the water is deepest and "
    "the current does most of the work, so that a loaded boat can reach the mills without burning any fuel at all."
)
KILNS = (
    "Potters along the same river fire their kilns with driftwood, which carries enough salt to leave a thin "
    "orange glaze on every jar, and although the effect was once thought a defect, collectors now travel a long "
    "way to buy the pieces that stood nearest to the flame and took the heaviest coat of ash during the night."
)
FILLER = "padding that nobody is meant to see at all"


def read(*pages, **options):
    return read_bytes(pdf(*pages, **options), name="work.pdf")


def wrapped(text, width=60):
    return textwrap.wrap(text, width)


def body(text=TIDES, y=700):
    return lines(wrapped(text), y=y)


def test_wraps_are_mended_and_paragraphs_kept():
    assert read(body() + body(KILNS, y=560)).text == f"{TIDES}\n\n{KILNS}"


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("estu-", "ary", "estuary"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("IT-", "firms", "IT-firms"),
        ("20-", "metre", "20-metre"),
        ("1924\x96", "1925", "1924–1925"),
        ("mills \x96", "and", "mills – and"),
        ("ski-", "equipped", "ski-equipped"),
        ("fire-", "arms", "firearms"),
        ("low-", "water", "low-water"),
    ],
)
def test_line_end_hyphens(end, start, joined):
    page = lines([f"The low-water mark is known to all of the {end}", f"{start} as far as the weir."])
    assert f"all of the {joined} as far" in read(page).text


def test_an_address_keeps_the_hyphen_at_which_it_breaks():
    page = lines(["The low-water mark is known to all from doi:10.5555/annu-", "al as far as the weir."])
    assert "doi:10.5555/annu-al as far" in read(page).text


def test_running_heads_page_numbers_and_a_footnote_do_not_break_a_sentence():
    def page(number, content):
        return shown("Rivers and trade", y=800, size=9) + content + shown(f"- {number} -", x=280, y=40)

    rows = wrapped(TIDES)
    note = shown("A note about the barges and the men who own them.", y=90, size=8)
    extracted = read(page(1, lines(rows[:3], y=200) + note), page(2, lines(rows[3:])), page(3, body(KILNS)))
    assert extracted.text == f"A note about the barges and the men who own them.\n\n{TIDES}\n\n{KILNS}"
    assert extracted.page_starts == (0, extracted.text.index(rows[3]), extracted.text.index(KILNS))


def test_a_footnote_mark_does_not_spoil_its_word():
    line = shown("The pilots ride behind the crest") + shown("1", x=72 + 32 * 7.2, y=705, size=7)
    extracted = read(line + shown("of the wave.", x=72 + 33.6 * 7.2) + shown("1Not at neap tides.", y=90, size=9))
    assert extracted.text == "The pilots ride behind the crest of the wave.\n\nNot at neap tides."


def test_a_heading_does_not_run_on_into_the_next_heading():
    first, second = "The river trade and its many pilots", "The potteries and their many kilns"
    pages = shown(first, y=730, size=20) + body(), body(KILNS), shown(second, y=780, size=20) + body()
    extracted = read(*pages)
    assert extracted.text.split("\n\n") == [first, TIDES, KILNS, second, TIDES]
    assert extracted.page_starts == (0, extracted.text.index(KILNS), extracted.text.index(second))
    assert [extracted.text[start:end] for start, end in extracted.headings] == [first, second]


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_in_order(row_by_row):
    rows = wrapped(f"{TIDES} {KILNS}", 36)
    half = (len(rows) + 1) // 2
    places = [(at % half, at // half) for at in range(len(rows))]
    drawn = sorted(zip(places, rows, strict=True)) if row_by_row else zip(places, rows, strict=True)
    page = "".join(shown(text, 50 + 260 * column, 700 - 12 * row, size=10) for (row, column), text in drawn)
    assert read(page).text == f"{TIDES} {KILNS}"


def test_a_rotated_page_is_read():
    assert read(f"0 1 -1 0 800 0 cm {body()}", rotate=90).text == TIDES


def test_a_font_with_windows_1251_codes_is_read():
    russian = "Прилив входит в устье реки низкой волной"
    assert read(shown(russian.encode("cp1251").decode("latin-1"))).text == russian


CIPHER = body(TIDES.translate(str.maketrans("etaoinsrl", "qzxjkvwyb")))


def test_unreadable_pages_are_listed_and_blank_ones_are_not_when_there_is_no_ocr():
    data = pdf(body(), "", shown("Scanned by the university library"), "", CIPHER, body(KILNS))
    for page in (1, 2):
        data = with_pictures(data, printed(KILNS), page=page)
    extracted = read_bytes(data, name="work.pdf", ocr=Ocr(""))
    assert extracted.unreadable_pages == (2, 3, 5)
    assert [problem.partition(";")[0] for problem in extracted.problems] == [
        "pages 2-3 are unreadable: a picture that may hold prose",
        "page 5 is unreadable: the text layer is broken and reads as garbage",
    ]
    assert extracted.page_starts[5] == extracted.text.index(KILNS)


def test_a_figure_with_a_caption_is_not_a_scan():
    assert not read(picture(72, 300, 450, 400) + shown("Figure 1. The estuary at dusk", y=280)).problems


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (with_pictures(pdf(""), printed(KILNS)), "scan"),
        (pdf(CIPHER), "broken_text"),
        (pdf(""), "no_text"),
        (pdf(body())[:200], "damaged"),
    ],
    ids=["scan", "cipher", "blank", "cut"],
)
def test_a_file_with_nothing_readable_is_refused_with_its_cause(data, cause):
    assert refusal(data, ocr=Ocr("")).cause == cause


@pytest.mark.parametrize(
    ("drawn", "kind"),
    [
        (shown(FILLER, y=400, state="1 g"), "white_text"),
        (shown(FILLER, y=400, state="0 0 0 0 k"), "white_text"),
        ("0 g 60 390 400 30 re f " + shown(FILLER, y=400), "white_text"),
        (shown(FILLER, y=400, size=1), "tiny_text"),
        (shown(FILLER, y=400, size=0.01), "tiny_text"),
        (shown(FILLER, y=400, state="5 Tz"), "tiny_text"),
        (shown(FILLER, y=400, state="3 Tr"), "hidden_text"),
        (shown(FILLER, y=400, state="/Clear gs"), "hidden_text"),
        (shown(FILLER, x=900, y=400), "hidden_text"),
        (shown(FILLER, y=400) + "1 g 60 390 400 30 re f", "hidden_text"),
        (shown(FILLER, y=400) + picture(60, 390, 400, 30), "hidden_text"),
        ("q 10 10 5 5 re W n " + shown(FILLER, y=400) + "Q", "hidden_text"),
    ],
)
def test_unseen_text_is_flagged(drawn, kind):
    extracted = read(body() + drawn)
    assert flagged(extracted) == [(kind, FILLER)]
    assert seen(extracted) == TIDES


@pytest.mark.parametrize(
    "drawn",
    [
        shown(FILLER, y=400, size=5),
        shown(FILLER, y=400, state="0.6 g"),
        "0 0 0.5 rg 60 390 400 30 re f " + shown(FILLER, y=400, state="1 g"),
        picture(60, 390, 400, 30) + shown(FILLER, y=400, state="1 g"),
        shown(FILLER, y=400) + "/Marker gs 1 1 0 rg 60 390 400 30 re f",
        "q 60 390 200 30 re W n " + shown(FILLER, y=400) + "Q",
        shown(FILLER[:-6], x=340, y=400) + shown("at all", x=340 + 36 * 7.2, y=400),
    ],
    ids=["small print", "grey", "on navy", "on a picture", "highlighted", "cut by a cell", "overlong line"],
)
def test_ordinary_text_is_not_flagged(drawn):
    extracted = read(body() + drawn)
    assert (extracted.text, extracted.flags) == (f"{TIDES}\n\n{FILLER}", ())


def test_letters_drawn_on_top_of_each_other_are_flagged():
    extracted = read(body() + shown(KILNS, y=400, state="-7 Tc"))
    assert [flag.kind for flag in extracted.flags] == ["tiny_text"]
    assert seen(extracted) == TIDES


def test_the_text_that_ocr_laid_over_a_scan_is_read():
    sheet = Image.new("L", (1200, 1700), 255)
    sheet.paste(printed(TIDES), (0, 230))
    data = with_pictures(pdf("3 Tr " + body()), sheet, top=842, width=535)
    extracted = read_bytes(data, name="work.pdf", ocr=Ocr(""))
    assert (extracted.text, extracted.flags, extracted.problems) == (TIDES, (), ())
