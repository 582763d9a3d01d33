"""Text boxes and pictures of a DOCX file: what they hide, and what background they give to text."""

import re

from detection.readers.office.docx_styles import Changes, number
from detection.readers.office.package import Element
from detection.readers.visibility import POINTS, WHITE, from_hex, overfull

EMU_A_POINT = 12_700
OFF_PAGE_POINTS = 1_200
"""A box moved this far from its anchor is off any page up to A3."""

LENGTH = re.compile(r"(?<![\w-])(width|height|margin-left|margin-top):\s*(-?[\d.]+)(pt|in|cm|mm|px)")


def box_changes(content: Element) -> Changes:
    """How a text box changes its text's style. `content` is a `txbxContent`, in a DrawingML or a VML shape."""
    characters = sum(len(text.text or "") for text in content.iter("{*}t"))
    frame = next(content.iterancestors("{*}anchor", "{*}inline", "{*}pict"), None)
    shape = content.getparent().getparent()
    if frame is None or shape is None:
        return {"background": None}
    if frame.tag.endswith("}pict"):
        unseen = _unseen_vml(shape, characters)
        colour = shape.get("fillcolor", "white").partition(" ")[0]
        fill = None if shape.get("filled") in ("f", "false") else WHITE if colour == "white" else from_hex(colour)
    else:
        unseen = _unseen_drawing(frame, shape, characters)
        paint = shape.find("{*}spPr/{*}solidFill/*")
        colour = "" if paint is None or len(paint) else paint.get("val", "")
        fill = WHITE if colour in ("bg1", "lt1") else from_hex(colour)
    return {"background": fill, "hidden": True} if unseen else {"background": fill}


def picture_frame(image: Element) -> tuple[float, tuple[float, float, float, float]] | None:
    """The width at which a `blip` or an `imagedata` is shown, and what is cut off each side. None if unshown."""
    frame = next(image.iterancestors("{*}anchor", "{*}inline"), None)
    if frame is None:
        shape = image.getparent()
        width = next(
            (
                number(size) * POINTS[unit]
                for name, size, unit in LENGTH.findall(shape.get("style", ""))
                if name == "width"
            ),
            0,
        )
        return None if _unseen_vml(shape, 0) else (width, (0, 0, 0, 0))
    extent, cut = frame.find("{*}extent"), image.getparent().find("{*}srcRect")
    left, top, right, bottom = (0 if cut is None else number(cut.get(side)) / 100_000 for side in "ltrb")
    width = 0 if extent is None else number(extent.get("cx")) / EMU_A_POINT
    return None if _unseen_drawing(frame, frame, 0) else (width, (left, top, right, bottom))


def lies_behind_text(drawing: Element) -> bool:
    return drawing.get("behindDoc") in ("1", "true") or "z-index:-" in drawing.get("style", "")


def _unseen_drawing(frame: Element, shape: Element, characters: int) -> bool:
    if any(name.get("hidden") in ("1", "true") for name in frame.iterfind("{*}docPr")):
        return True
    if any(abs(number(offset.text)) > OFF_PAGE_POINTS * EMU_A_POINT for offset in frame.iterfind("*/{*}posOffset")):
        return True
    extent = frame.find("{*}extent")
    if extent is None or shape.find("{*}bodyPr/{*}spAutoFit") is not None:
        return False
    return overfull(number(extent.get("cx")) / EMU_A_POINT, number(extent.get("cy")) / EMU_A_POINT, characters)


def _unseen_vml(shape: Element, characters: int) -> bool:
    style = shape.get("style", "")
    lengths = {name: number(size) * POINTS[unit] for name, size, unit in LENGTH.findall(style)}
    if "visibility:hidden" in style or any(abs(length) > OFF_PAGE_POINTS for length in lengths.values()):
        return True
    grows = any("mso-fit-shape-to-text:t" in box.get("style", "") for box in shape.iterfind("{*}textbox"))
    sized = "width" in lengths and "height" in lengths
    return sized and not grows and overfull(lengths["width"], lengths["height"], characters)
