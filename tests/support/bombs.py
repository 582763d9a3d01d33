"""Small files that unpack into much work."""

import zlib

from tests.support.documents import docx, flat_odt, paragraph, pdf, run, zipped


def _odt(body):
    content = flat_odt(body).replace("office:document", "office:document-content")
    return zipped(
        {
            "META-INF/manifest.xml": "<manifest/>",
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": content,
        }
    )


def _pdf():
    packed = zlib.compress(b"BT /F 9 Tf 9 9 Td (a) Tj ET\n" * 3_000_000).decode("latin-1")
    return pdf(packed).replace(b"<<  /Length", b"<< /Filter /FlateDecode /Length")


BOMBS = {
    "empty-paragraphs.docx": lambda: docx("<w:p/>" * 30_000_000),
    "fewer-empty-paragraphs.docx": lambda: docx("<w:p/>" * 4_000_000),
    "one-letter-runs.docx": lambda: docx(paragraph(run("a") * 3_000_000)),
    "fewer-runs.docx": lambda: docx(paragraph("<w:r><w:t>a</w:t></w:r>" * 1_300_000)),
    "empty-paragraphs.odt": lambda: _odt("<text:p/>" * 3_000_000),
    "letters.pdf": _pdf,
}
