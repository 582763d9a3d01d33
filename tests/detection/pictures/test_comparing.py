"""Which two pictures are one."""

from base64 import b64encode
from functools import partial

import pytest

from detection.pictures.fingerprints import MOST_PICTURES, PREVIEW_BYTES, Fingerprint, Showing, worth_keeping
from detection.pictures.matching import copies_of
from detection.pictures.previews import fingerprint
from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from tests.support.documents import pdf, shown
from tests.support.figures import console, cropped, dialog, photograph, plot, recompressed, report, scaled
from tests.support.pictures import saved, with_pictures


@pytest.mark.parametrize(
    "make", [partial(console, lines=1), partial(console, one_digit=True), dialog, plot, photograph]
)
def test_disguised_copies_match_and_a_classmates_own_picture_does_not(make):
    picture = make(0, 0)
    others = make(0, 1), scaled(picture, 0.6), recompressed(picture, 80), cropped(picture, 0, 0.02, 0.07, 0.05)
    (found,) = copies_of([fingerprint(picture)], [*map(fingerprint, others)])
    assert sorted(found) == [1, 2, 3]


def test_what_is_kept_is_bounded():
    assert len(fingerprint(photograph(0).effect_spread(30)).preview) <= PREVIEW_BYTES
    assert (
        len(worth_keeping(Showing(Fingerprint(bytes(size), b""), (400, 300)) for size in range(300))) == MOST_PICTURES
    )


def test_a_damaged_preview_matches_nothing():
    whole = fingerprint(plot(0, 0))
    damaged = whole._replace(preview=whole.preview[:200])
    assert copies_of([whole], [damaged]) == copies_of([damaged], [whole]) == [[]]


def test_pictures_are_read_without_tesseract():
    extracted = read_bytes(report("Some words.", plot(0, 0)), name="a.docx", ocr=Ocr(""))
    assert [one.offset for one in extracted.pictures] == [len("Some words.")]


def test_a_picture_is_taken_from_a_web_page_and_upright_from_a_turned_pdf_page():
    picture = dialog(0, 0)
    page = f'<p>Some words.</p><img src="data:image/png;base64,{b64encode(saved(picture)).decode()}">'
    turned = pdf(f"q 0 1 -1 0 612 0 cm {shown('Some words on their side.', y=560)} Q", rotate=90)
    files = {
        "a.html": page.encode(),
        "a.pdf": with_pictures(turned, picture.rotate(90, expand=True), top=700, width=250),
    }
    found = [one for name, data in files.items() for one in read_bytes(data, name=name, ocr=Ocr("")).pictures]
    assert [*map(sorted, copies_of([fingerprint(picture)], found))] == [[0, 1]]


@pytest.mark.parametrize(
    ("size", "on_pages", "is_kept"),
    [
        ((400, 300), [1, 1, 1], True),
        ((400, 300), [1, 4, 7], True),
        ((150, 60), [1, 4, 7], False),
        ((500, 70), [1, 4, 7], False),
        ((720, 405), [1, 4, 7], False),
        ((400, 300), range(10), False),
    ],
    ids=["pasted thrice", "shown again", "logo", "banner", "background", "watermark"],
)
def test_a_repeated_picture_is_kept_unless_it_is_an_ornament(size, on_pages, is_kept):
    assert len(worth_keeping([Showing(Fingerprint(b"a", b""), size, page) for page in on_pages], 10)) == is_kept
