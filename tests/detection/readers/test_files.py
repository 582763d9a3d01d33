"""Which reader a file goes to, and what is refused."""

import pickle
import random

import pytest

from detection import readers
from detection.document import Document
from detection.readers import builder, read_bytes, read_file, read_page
from detection.readers.errors import UnreadableError
from detection.readers.limits import MAX_FILE_BYTES, MAX_PAGES, MAX_UNPACKED_BYTES
from tests.support.documents import docx, paragraph, pdf, refusal, run, shown, zipped

TEXT = "Tides turn twice a day."
FILES = {
    "docx": docx(paragraph(run(TEXT))),
    "pdf": pdf(shown(TEXT)),
    "rtf": rb"{\rtf1\ansi %b\par}" % TEXT.encode(),
    "html": f"<!DOCTYPE html><p>{TEXT}".encode(),
    "text": TEXT.encode(),
}
NOISE = random.Random(0).randbytes(5_000)


@pytest.mark.parametrize("name", ["work.doc", "WORK.PDF", "work"])
@pytest.mark.parametrize("kind", FILES)
def test_content_decides_the_format(kind, name):
    assert read_bytes(FILES[kind], name=name).text == TEXT


@pytest.mark.parametrize("kind", ["docx", "pdf", "rtf", "text"])
def test_a_search_result_may_be_any_document(kind):
    extracted = read_page("http://sea.example/get?id=1", FILES[kind], content_type="application/octet-stream")
    assert (extracted.text, extracted.extractor) == (TEXT, kind)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("photo.png", b"\x89PNG\r\n\x1a\n" + NOISE, "damaged"),
        ("sheet.xlsx", zipped({"xl/workbook.xml": NOISE}), "unsupported"),
        ("work.xml", b"<?xml version='1.0'?><work/>", "unsupported"),
        ("work.docx", NOISE, "damaged"),
        ("work.pdf", bytes(5_000), "damaged"),
        ("work.docx", FILES["docx"][:-100], "damaged"),
        ("work.rtf", FILES["rtf"][:-1], "damaged"),
        ("work.doc", b"\xd0\xcf\x11\xe0" + NOISE, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, data, cause):
    assert refusal(data, name).cause == cause


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("work.txt", b""),
        ("work.txt", b"\xef\xbb\xbf \r\n"),
        ("work.txt", "123 — 456".encode()),
        ("work.docx", b""),
        ("work.docx", docx(paragraph(run(TEXT, "<w:vanish/>")))),
        ("work.html", b"<html><body></body></html>"),
    ],
    ids=["empty", "blank", "numbers", "empty DOCX", "all hidden", "empty page"],
)
def test_nothing_to_check(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises((UnreadableError, UnreadableError), match="No text to check"):
        Document.read(tmp_path / name)


@pytest.mark.parametrize("name", ["absent.txt", "."])
def test_a_wrong_path_is_named(tmp_path, name):
    with pytest.raises(UnreadableError, match="check the path") as caught:
        read_file(tmp_path / name)
    assert str(caught.value).startswith(str(tmp_path / name))


def test_a_refusal_survives_the_way_out_of_a_worker():
    error = refusal(b"")
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.cause) == (str(error), "no_text")


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "work.pdf").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(UnreadableError, match="too large: the limit is 300 MB"):
        read_file(tmp_path / "work.pdf")


def test_a_file_past_the_page_limit_is_refused():
    assert "the limit is 5,000 pages" in str(refusal(pdf(*[""] * (MAX_PAGES + 1))))


def test_a_small_file_that_unpacks_past_the_limit_is_refused():
    megabyte = b" " * (1 << 20)
    parts = {f"word/part{number}.xml": megabyte for number in range(MAX_UNPACKED_BYTES >> 20)}
    assert "the limit is 200 MB of unpacked text" in str(refusal(docx(paragraph(run(TEXT)), extra=parts)))


@pytest.mark.parametrize("kind", FILES)
def test_text_past_the_limit_is_refused(monkeypatch, kind):
    for module in (readers, builder):
        monkeypatch.setattr(module, "MAX_CHARACTERS", len(TEXT) - 1)
    assert refusal(FILES[kind]).cause == "too_large"


def test_a_thousand_pages_are_read():
    words = ["".join(random.Random(number).choices("aeinorst", k=9)) for number in range(1_000)]
    extracted = read_bytes(pdf(*(shown(f"The {word} ends here.", y=400) for word in words)), name="work.pdf")
    assert [extracted.text[start:].split(maxsplit=2)[1] for start in extracted.page_starts] == words


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    declaration = f'<!DOCTYPE d [<!ENTITY outside SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    data = docx(paragraph(run(f"{TEXT}&outside;")), prologue=declaration)
    assert "private" not in read_bytes(data, name="work.docx").text
