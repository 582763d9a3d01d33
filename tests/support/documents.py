"""Small DOCX, ODT and PDF files, written by the tests that read them."""

import io
import re
import subprocess
import textwrap
import zipfile
from xml.sax.saxutils import escape

import pytest

from detection.readers import read_bytes
from detection.readers.errors import UnreadableError
from tests.support.requirements import program

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
WORD_NAMESPACES = (
    f'xmlns:w="{WORD}" xmlns:v="urn:schemas-microsoft-com:vml"'
    ' xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"'
    ' xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
    ' xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
    ' xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)
ROLES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CONTENT_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/><Override PartName="/word/document.xml"'
    ' ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
)
LONG_WORD = re.compile("[A-Za-zА-я]{7,}")
HEADING = "Part"
RUNNING_HEAD = "Faculty of Letters, a thesis"


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def docx(body, *, styles="", footnotes="", prologue="", extra=None, linked=None):
    """`linked` gives, by id, the role, the name and the content of further parts."""
    linked = linked or {}

    def links(others=(), **targets):
        named = [*others, *((role, role, to) for role, to in targets.items())]
        items = (f'<Relationship Id="{key}" Type="{ROLES}/{role}" Target="{to}"/>' for key, role, to in named)
        namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{"".join(items)}</Relationships>'

    return zipped(
        {
            "[Content_Types].xml": CONTENT_TYPES,
            "_rels/.rels": links(officeDocument="word/document.xml"),
            "word/_rels/document.xml.rels": links(
                [(key, *part[:2]) for key, part in linked.items()], styles="styles.xml", footnotes="footnotes.xml"
            ),
            "word/document.xml": f"{prologue}<w:document {WORD_NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD_NAMESPACES}>{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {WORD_NAMESPACES}>{footnotes}</w:footnotes>",
            **{f"word/{name}": content for _, name, content in linked.values()},
            **(extra or {}),
        }
    )


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def flat_odt(body, *, styles="", automatic_styles="", page="", furniture=""):
    names = {name: name for name in ("office", "style", "text", "table")}
    names |= {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in names.items())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {spaces} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Standard" style:family="paragraph"/>{styles}</office:styles>
<office:automatic-styles>{automatic_styles}<style:page-layout style:name="Page">
<style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" fo:margin="2cm">{page}
</style:page-layout-properties></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">{furniture}
</style:master-page></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""


def save_as(suffix, *paths, profile):
    """Has LibreOffice write each file in another format, beside it."""
    command = [program("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", suffix]
    subprocess.run([*command, "--outdir", paths[0].parent, *paths], check=True, capture_output=True, timeout=300)


def shown(text, x=72, y=700, size=12, state=""):
    """Operators that draw a line. Every letter of Courier is 0.6 of the size wide."""
    return f"q BT {state} /F {size} Tf {x} {y} Td ({text}) Tj ET Q\n"


def lines(texts, x=72, y=700, size=12):
    return "".join(shown(text, x, y - row * 1.2 * size, size) for row, text in enumerate(texts))


def picture(x, y, width, height, name="Dark"):
    """`Dark` is one dark grey, and `Blank` is white."""
    return f"q {width} 0 0 {height} {x} {y} cm /{name} Do Q\n"


def pdf(*pages, rotate=0, letter_names=None):
    """An A4 page for each string of operators. By `letter_names`, the text layer misnames the letters."""

    def stream(content, entries=""):
        return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"

    def image(rows):
        entries = f"/Subtype /Image /Width 1 /Height {len(rows)} /ColorSpace /DeviceGray /BitsPerComponent 8"
        return stream(rows, entries)

    resources = "/Font << /F 3 0 R >> /XObject << /Dark 4 0 R /Blank 5 0 R >>"
    resources += " /ExtGState << /Clear << /ca 0 >> /Marker << /BM /Multiply >> >>"
    names = [f"<{ord(drawn):02X}> <{ord(named):04X}>" for drawn, named in (letter_names or {}).items()]
    naming = "/ToUnicode 6 0 R" if names else ""
    kids = " ".join(f"{7 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 595 842] /Resources << {resources} >> >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding {naming} >>",
        *map(image, ("\x20", "\xff")),
        stream(
            "begincmap 1 begincodespacerange <00> <FF> endcodespacerange"
            f" {len(names)} beginbfchar {' '.join(names)} endbfchar endcmap"
        ),
    ]
    for content in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Rotate {rotate} /Contents {len(objects) + 2} 0 R >>",
            stream(content),
        ]
    body = io.StringIO()
    body.write("%PDF-1.4\n")
    table = "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{body.tell():010} 00000 n \n"
        body.write(f"{number} 0 obj\n{content}\nendobj\n")
    size = len(objects) + 1
    body.write(f"xref\n0 {size}\n{table}trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{body.tell()}\n%%EOF")
    return body.getvalue().encode("latin-1")


def refusal(data, name="work", ocr=None):
    with pytest.raises(UnreadableError) as caught:
        read_bytes(data, name=name, ocr=ocr)
    assert str(caught.value).startswith(f"{name}: ")
    return caught.value


def flagged(extracted):
    return [(flag.kind, extracted.text[flag.start : flag.end].strip()) for flag in extracted.flags]


def seen(extracted):
    """The text that analysis does not step over, with single spaces."""
    text = extracted.text
    for flag in reversed(extracted.flags):
        text = text[: flag.start] + text[flag.end :]
    return " ".join(text.split())


def thesis(paragraphs, *, notes=(), columns=1, hyphenated=False):
    """A flat ODT file with a running head, page numbers, a heading every ten paragraphs and a note every third."""

    def prose(text):
        return escape(LONG_WORD.sub(lambda word: "\xad".join(textwrap.wrap(word[0], 4)), text) if hyphenated else text)

    body = ""
    notes = list(notes)
    for number, text in enumerate(paragraphs):
        if number % 10 == 0:
            body += f'<text:h text:style-name="Head" text:outline-level="1">{HEADING} {number // 10 + 1}</text:h>'
        note = ""
        if notes and number % 3 == 0:
            note = f'<text:p text:style-name="Note">{prose(notes.pop(0))}</text:p>'
            note = f'<text:note text:note-class="footnote"><text:note-body>{note}</text:note-body></text:note>'
        body += f'<text:p text:style-name="Body">{prose(text)}{note}</text:p>'
    styles = "".join(
        f'<style:style style:name="{name}" style:family="paragraph"><style:paragraph-properties {layout}'
        ' style:punctuation-wrap="simple"/>'
        f'<style:text-properties fo:font-family="DejaVu Serif" style:font-family-asian="Noto Serif CJK SC"'
        f' fo:font-size="{points}pt" style:font-size-asian="{points}pt"/></style:style>'
        for name, points, layout in (
            ("Body", 11, f'fo:text-indent="1cm" fo:text-align="{"justify" if hyphenated else "start"}"'),
            ("Head", 15, 'fo:margin-top="0.5cm" fo:keep-with-next="always"'),
            ("Note", 9, ""),
        )
    )
    furniture = f'<style:header><text:p text:style-name="Note">{RUNNING_HEAD}</text:p></style:header>'
    furniture += '<style:footer><text:p text:style-name="Note"><text:page-number/></text:p></style:footer>'
    page = f'<style:columns fo:column-count="{columns}" fo:column-gap="0.8cm"/>'
    return flat_odt(body, styles=styles, page=page, furniture=furniture)
