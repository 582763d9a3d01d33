"""Documents that are one XML file: Word's flat OPC, Word 2003's XML, flat ODT and ODP. Each is packed as usual."""

import io
import zipfile

from lxml import etree

from detection.readers.flow import LONGEST_RUNNING_HEAD, from_base64
from detection.readers.ocr import Ocr
from detection.readers.office import docx, open_document
from detection.readers.office.docx_styles import attribute
from detection.readers.office.odt_styles import settings_of
from detection.readers.office.package import Element, local_name, parsed
from detection.text.extracted import ExtractedText

_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    root = parsed(data, "XML")
    reader, split = {"package": (docx, _opc_parts), "wordDocument": (docx, _word_2003_parts)}.get(
        local_name(root), (open_document, _odt_parts)
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in split(root).items():
            archive.writestr(name, content)
    del root
    extracted: ExtractedText = reader.read(packed.getvalue(), ocr)
    return extracted


def _opc_parts(root: Element) -> dict[str, bytes]:
    parts = {}
    for part in root.iterfind("{*}part"):
        markup = part.find("{*}xmlData/*")
        content = from_base64(part.findtext("{*}binaryData") or "") if markup is None else _written(markup)
        parts[attribute(part, "name").lstrip("/") or "unnamed"] = content
    return parts


def _word_2003_parts(root: Element) -> dict[str, bytes]:
    """Its text and styles are written as DOCX writes them. Pictures, comments and running heads stand in the body."""
    parts, links = {}, etree.Element("Relationships")
    for number, picture in enumerate(root.iter("{*}binData")):
        parts[f"word/media/{number}"] = from_base64(picture.text or "")
        etree.SubElement(links, "Relationship", Id=attribute(picture, "name"), Type="image", Target=f"media/{number}")
        picture.text = None
    for image in root.iter("{*}imagedata"):
        image.set(_LINK_ID, image.get("src", ""))
    for aside in list(root.iter("{*}annotation", "{*}hdr", "{*}ftr")):
        if local_name(aside) == "annotation":
            is_shown = not any(value in ("Word.Comment", "Word.Deletion") for value in aside.values())
        elif is_shown := len("".join(aside.itertext("{*}t"))) > LONGEST_RUNNING_HEAD:
            next(aside.iterancestors("{*}body"), root).extend(list(aside))
        if not is_shown:
            aside.clear()
    parts["word/styles.xml"] = b"".join(map(_written, root.findall("{*}styles")[:1]))
    root[:] = root.findall("{*}body")
    return parts | {"word/document.xml": _written(root), "word/_rels/document.xml.rels": _written(links)}


def _odt_parts(root: Element) -> dict[str, bytes]:
    content = _written(root)
    root[:] = [child for child in root if local_name(child) != "body"]
    media_type = settings_of(root).get("mimetype", "").encode()
    return {"mimetype": media_type, "content.xml": content, "styles.xml": _written(root), "meta.xml": _written(root)}


def _written(element: Element) -> bytes:
    markup: bytes = etree.tostring(element, encoding="utf-8", with_tail=False)
    return markup
