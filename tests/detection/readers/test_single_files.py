"""Documents that are one XML file or one MIME message, documents named as archives, and long tables."""

import base64
import io
import zipfile
from email.message import EmailMessage

import pytest

from detection.document import Document
from detection.library.files import found_files
from detection.library.submissions import is_batch
from detection.readers import read_bytes
from detection.readers.ocr import Ocr
from tests.support.documents import docx, flagged, flat_odt, paragraph, pdf, run, save_as, shown, zipped
from tests.support.pictures import illustrated, printed, saved
from tests.support.texts import BEES, GLACIERS, RUSSIAN

TEXT = "Tides turn twice a day."


def flat_opc(data):
    def content(name):
        if name.endswith(".png"):
            return f"<pkg:binaryData>{base64.b64encode(archive.read(name)).decode()}</pkg:binaryData>"
        return f"<pkg:xmlData>{archive.read(name).decode()}</pkg:xmlData>"

    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = "".join(f'<pkg:part pkg:name="/{name}">{content(name)}</pkg:part>' for name in archive.namelist())
    root = 'pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage"'
    return f'<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?><{root}>{parts}</pkg:package>'.encode()


def web_archive(markup, charset="utf-8", transfer="quoted-printable", picture=None):
    message = EmailMessage()
    message["From"] = "<Saved by a browser>"
    message.set_content(markup, "html", charset, transfer)
    message.make_related()
    if picture:
        message.add_related(picture, "image", "png", headers=["Content-Location: file:///C:/work_files/image%201.png"])
    return message.as_bytes()


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1251"])
def test_a_web_archive_is_read_in_its_encoding(charset, transfer):
    assert read_bytes(web_archive(f"<p>{RUSSIAN}", charset, transfer), name="work.doc").text == RUSSIAN


def test_a_page_in_utf_16_is_known_by_its_content():
    assert read_bytes(f"<html><p>{RUSSIAN}".encode("utf-16"), name="work.doc").text == RUSSIAN


@pytest.mark.parametrize(
    "data",
    [
        flat_opc(illustrated(paragraph(run(GLACIERS)), printed(BEES))),
        web_archive(f'<p>{GLACIERS}<img src="work_files/image%201.png">', picture=saved(printed(BEES))),
    ],
    ids=["flat OPC", "MHTML"],
)
def test_their_pictures_are_looked_at(data):
    extracted = read_bytes(data, name="work.doc", ocr=Ocr(""))
    assert (extracted.text, [problem.code for problem in extracted.problems]) == (GLACIERS, ["unread_pictures"])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["fodt", "xml:MS Word 2003 XML"])
def test_flat_files_that_a_word_processor_wrote_keep_their_formatting(kind, tmp_path, profile):
    body = paragraph(run(GLACIERS)) + paragraph(run(BEES), run("padding", '<w:color w:val="FFFFFF"/>'))
    (tmp_path / "work.docx").write_bytes(docx(body))
    save_as(kind, tmp_path / "work.docx", profile=profile)
    extracted = read_bytes((tmp_path / f"work.{kind.partition(':')[0]}").read_bytes(), name="work.doc")
    assert extracted.text == f"{GLACIERS}\n\n{BEES} padding"
    assert (flagged(extracted), extracted.problems) == ([("white_text", "padding")], ())


@pytest.mark.parametrize(
    "data",
    [
        pdf(shown(TEXT)),
        docx(paragraph(run(TEXT))),
        zipped({"META-INF/manifest.xml": "<m/>", "content.xml": flat_odt(f"<text:p>{TEXT}</text:p>")}),
        rb"{\rtf1 %b}" % TEXT.encode(),
    ],
    ids=["pdf", "docx", "odt", "rtf"],
)
def test_a_document_that_is_named_as_an_archive_is_read(data, tmp_path):
    (tmp_path / "work.zip").write_bytes(data)
    (tmp_path / "class.zip").write_bytes(zipped({"work.zip": data}))
    assert not is_batch([tmp_path / "work.zip"])
    with found_files([tmp_path / "work.zip", tmp_path / "class.zip"]) as files:
        assert [file.read().extracted.text for file in files] == [TEXT, TEXT]


def test_a_tables_rows_keep_their_order_and_the_tables_shading():
    def row(text):
        return "<w:tr><w:tc>" + paragraph(run(text, '<w:color w:val="FFFFFF"/>')) + "</w:tc></w:tr>"

    rows = row("two") + f"<w:sdt><w:sdtContent>{row('three')}</w:sdtContent></w:sdt>" + row("four") + row("five")
    table = f'<w:tbl><w:tblPr><w:shd w:val="clear" w:fill="000080"/></w:tblPr>{rows}</w:tbl>'
    extracted = read_bytes(docx(paragraph(run("one")) + table + paragraph(run("six"))), name="work.docx")
    assert (extracted.text.split(), extracted.flags) == (["one", "two", "three", "four", "five", "six"], ())


@pytest.mark.slow
def test_a_table_of_ten_thousand_rows_is_read_within_a_workers_allowance(tmp_path):
    borders = "".join(f'<w:{side} w:val="single" w:sz="4"/>' for side in ("top", "left", "bottom", "right"))
    cell = f"<w:tc><w:tcPr><w:tcBorders>{borders}</w:tcBorders></w:tcPr>{paragraph(run('{}'))}</w:tc>"
    rows = "".join(f"<w:tr>{cell.format(number) * 6}</w:tr>" for number in range(10_000))
    (tmp_path / "work.docx").write_bytes(docx(f"{paragraph(run(BEES))}<w:tbl>{rows}</w:tbl>"))
    assert Document.read(tmp_path / "work.docx").extracted.text.endswith("9999")
