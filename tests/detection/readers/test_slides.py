"""PPTX files. test_against_others.py has LibreOffice save the same slides as ODP."""

import io
import re
import zipfile

import pytest

from detection.document import Document
from detection.readers import read_bytes, read_page
from detection.readers.office import pptx as reader
from tests.support import prose
from tests.support.documents import docx, flagged, paragraph, refusal, run, seen, zipped
from tests.support.pictures import printed, saved
from tests.support.requirements import program
from tests.support.slides import CASES, NOTES, SMART_ART, TALK, WORDS, line, picture, pptx, shape, slide
from tests.support.texts import check, source


def read(*slides, **options):
    return read_bytes(pptx(*slides, **options), name="talk.pptx")


def stored(data, extra):
    """The package with more parts, and nothing compressed."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        for name, content in (extra | {name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, content)
    return packed.getvalue()


def test_slides_are_pages_with_the_title_first_and_the_notes_last():
    extracted = read_bytes(TALK, name="talk")
    assert extracted.text.split("\n\n") == [
        *("Tides", "1. Water rises", "2. Water falls", "Spring tide", NOTES),
        *("Spare", "Kept for questions"),
        *("Harbours", "Boats wait", "Heights by month"),
    ]
    assert extracted.page_starts == tuple(map(extracted.text.index, ("Tides", "Spare", "Harbours")))
    assert [extracted.text[start:end] for start, end in extracted.hidden] == ["Spare\n\nKept for questions"]


def test_a_hidden_slide_neither_lowers_the_share_nor_is_flagged():
    copied = prose.text(1, 12)
    shown = slide(shape(line(copied) + line(prose.text(2, 12))))
    plain, padded = (
        check(Document.of(read(shown, *more), "talk", "talk"), source("http://sea.example/", copied))
        for more in ([], [slide(shape(line(prose.text(3, 30))), hidden=True)])
    )
    assert plain.shares.borrowed > 0.3
    assert (padded.shares, padded.flags) == (plain.shares, ())


def test_an_empty_slide_keeps_its_number():
    words, empty = slide(shape(line())), slide("")
    assert read(empty, words, empty, words, empty).page_starts == (0, 0, *[len(WORDS) + 2] * 2, 2 * len(WORDS) + 2)


@pytest.mark.parametrize("name", CASES)
def test_text_is_unseen_only_if_the_audience_cannot_see_it(name):
    shapes, settings, kind = CASES[name]
    extracted = read(slide(shapes, **settings))
    assert WORDS in extracted.text
    assert flagged(extracted) == ([(kind, WORDS)] if kind else [])


def test_hidden_and_shrunken_shapes_are_unseen():
    shapes = shape(line(), names='hidden="1"') + shape(line(), body='<a:normAutofit fontScale="10000"/>')
    assert flagged(read(slide(shapes))) == [("hidden_text", WORDS), ("tiny_text", WORDS)]


@pytest.mark.parametrize("name", ["off the slide", "under a box"])
def test_what_an_animation_may_show_is_seen(name):
    shapes = CASES[name][0]
    timing = f"""<p:timing><p:spTgt spid="{re.findall(r'cNvPr id="([0-9]+)', shapes)[-1]}"/></p:timing>"""
    assert seen(read(slide(shapes, after=timing))) == WORDS


def test_smart_art_is_read():
    assert read(slide(SMART_ART)).text == "Ebb follows flood"


@pytest.mark.slow
def test_prose_in_a_picture_is_recognised_on_its_slide():
    program("tesseract")
    text = prose.text(1, 4)
    extracted = read(slide(shape(line())), slide(picture()), image=saved(printed(text)))
    assert extracted.recognised[0].start == extracted.page_starts[1]
    assert text[:30] in extracted.text


@pytest.mark.parametrize("place", ["slide", "notes"])
def test_text_that_the_reader_misses_makes_the_check_incomplete(place):
    lost = prose.text(1, 3)
    odd = f"<a:novelty>{line(lost)}</a:novelty>"
    (problem,) = read(slide(shape(line() + odd * (place == "slide")), notes=odd * (place == "notes"))).problems
    assert lost[:30] in problem


def test_a_file_within_a_file_does_not_decide_the_format():
    word = docx(paragraph(run(WORDS)))
    assert read_bytes(stored(word, {"word/embeddings/talk.pptx": TALK}), name="work").text == WORDS
    assert read_bytes(stored(TALK, {"ppt/embeddings/work.docx": word}), name="work").text.startswith("Tides")


@pytest.mark.parametrize(
    "parts",
    [
        {"xl/workbook.xml": "<workbook/>", "xl/password/word/a.xml": ""},
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<a/>",
            "content.xml": "",
        },
    ],
)
def test_a_spreadsheet_is_refused_by_name(parts):
    assert "spreadsheets are not read" in str(refusal(zipped(parts)))


@pytest.mark.parametrize(
    "data", [TALK[:-200], pptx(slide(""), extra={"ppt/slides/slide1.xml": "<p:sld"})], ids=["cut", "broken"]
)
def test_damaged_slides_are_refused(data):
    assert "the PPTX file is damaged" in str(refusal(data))


def test_too_many_slides_are_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    assert refusal(TALK).cause == "too_large"


def test_fetched_slides_are_read():
    assert read_page("http://sea.example/get", TALK).extractor == "pptx"
