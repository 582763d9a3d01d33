"""The text boxes, filled fields and stamps that a viewer shows on a page."""

import re
from collections.abc import Iterator
from ctypes import cast, create_string_buffer
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from detection.readers import html
from detection.readers.pdf.drawing import Box, meets
from detection.readers.pdf.lines import Line, PageText
from detection.readers.visibility import BLACK, Colour, TextStyle, overfull

USUAL_POINTS = 10.0

_NEVER_TEXT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NUMBER = r"(\d*\.?\d+)\s+"
_SIZE, _GREY, _RGB = re.compile(f"{_NUMBER}Tf"), re.compile(rf"{_NUMBER}g\b"), re.compile(rf"{_NUMBER * 3}rg\b")


class TypedText(NamedTuple):
    """The text of a box or a field that has no drawing of itself, and leaves that to the viewer."""

    text: str
    box: Box
    style: TextStyle


def with_annotations(document: pdfium.PdfDocument, index: int) -> tuple[pdfium.PdfPage, list[TypedText]]:
    """The page, with the drawings of its annotations as a part of its content, and the text of those without one."""
    page = document[index]
    typed, are_drawn = [], False
    for at in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, at)
        if (
            raw.FPDFAnnot_GetSubtype(annotation) not in _NEVER_TEXT
            and not raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN
        ):
            if raw.FPDFAnnot_GetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None, 0) > 2:
                are_drawn = True
            elif text := _text(annotation).strip():
                typed.append(_typed(annotation, text, page.get_bbox()))
        raw.FPDFPage_CloseAnnot(annotation)
    if are_drawn:
        raw.FPDFPage_Flatten(page.raw, raw.FLAT_NORMALDISPLAY)
        page.close()
    return document[index] if are_drawn else page, typed


def typed_lines(typed: TypedText, page: PageText) -> Iterator[Line]:
    """A line for each paragraph, which the viewer wraps."""
    left, top, right, _ = page.shown_box(typed.box)
    size = typed.style.points
    for row, text in enumerate(filter(str.strip, typed.text.splitlines()), 1):
        yield Line(((text, typed.style.concealment),), page.number, left, right, top + 1.2 * size * row, size)


def _text(annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_WIDGET:
        return _string(annotation, b"V") if _string(annotation, b"FT") in ("Tx", "Ch") else ""
    if kind != raw.FPDF_ANNOT_FREETEXT:
        return ""
    if plain := _string(annotation, b"Contents"):
        return plain
    return "\n".join(block.text for block in html.blocks(html.parse(_string(annotation, b"RC"))))


def _typed(annotation: Any, text: str, page: Box) -> TypedText:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    box, appearance = (left, bottom, right, top), _string(annotation, b"DA")
    size = _SIZE.search(appearance)
    style = TextStyle(
        hidden=not meets(box, page) or overfull(right - left, top - bottom, len(text)),
        points=(float(size[1]) if size else 0) or USUAL_POINTS,
        colour=_colour(appearance),
    )
    return TypedText(text, box, style)


def _colour(appearance: str) -> Colour:
    if not (found := _RGB.search(appearance) or _GREY.search(appearance)):
        return BLACK
    red, green, blue = (round(255 * min(float(share), 1)) for share in (found.groups() * 3)[:3])
    return red, green, blue


def _string(annotation: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, cast(buffer, raw.FPDF_WIDESTRING), size)
    return buffer.raw[:-2].decode("utf-16-le", "ignore")
