"""PPTX files. A slide takes what it does not set from its layout, and that from its master."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Literal

from detection.readers.accounting import accounted
from detection.readers.errors import damaged
from detection.readers.flow import Item, Picture, assemble
from detection.readers.limits import MAX_PAGES, refuse_past
from detection.readers.ocr import Ocr
from detection.readers.office import crude, slides
from detection.readers.office.docx_boxes import EMU_A_POINT
from detection.readers.office.docx_parts import chosen_alternative, linked_part, links_of
from detection.readers.office.docx_styles import number
from detection.readers.office.package import Element, Package, local_name
from detection.readers.office.pptx_colours import Palette, fill_in, share
from detection.readers.office.pptx_text import paragraphs
from detection.readers.office.slides import CLEAR, Box, Fill, Placing, Shape, Slide
from detection.readers.visibility import WHITE, Colour, TextStyle
from detection.text.extracted import ExtractedText

_UNITS_A_DEGREE = 60_000
_SHAPES = frozenset({"sp", "pic", "graphicFrame", "cxnSp"})
_ROLES: dict[str, Literal["title", "footer"]] = {"title": "title", "ctrTitle": "title"}
_ROLES |= dict.fromkeys(crude.PPTX_FOOTERS, "footer")
_UNSTYLED_TABLES = ("{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}")
"""PowerPoint's "No Style", without and with a grid."""
_OFF = ("0", "false")


def read(data: bytes, ocr: Ocr) -> ExtractedText:
    package = Package(data, "PPTX")
    main = linked_part(links_of(package, ""), "officeDocument", "ppt/presentation.xml")
    items = (item for slide in _slides(package, main) for item in slides.items_of(slide))
    return accounted(assemble(items, ocr, package.title("docProps/core.xml")), crude.pptx_text(package, main))


class _Part:
    """A slide, a layout, a master, a page of notes, a chart or a diagram."""

    def __init__(self, package: Package, name: str) -> None:
        self.package, self.root, self.links = package, package.tree(name), links_of(package, name)
        for alternatives in list(self.root.iter("{*}AlternateContent")):
            chosen = chosen_alternative(alternatives)
            alternatives[:] = [] if chosen is None else [chosen]
        self.placeholders = [
            (mark, mark.getparent().getparent().getparent()) for mark in self.root.iterfind(".//*/*/{*}nvPr/{*}ph")
        ]
        self.animated = {target.get("spid") for target in self.root.iter("{*}spTgt")}

    def linked(self, role: str) -> str:
        return linked_part(self.links, role, "")

    def target(self, element: Element) -> str:
        keys = (value for name, value in element.items() if name.endswith(("}id", "}embed", "}dm")))
        return next((self.links[key].part for key in keys if key in self.links), "")

    def placeholder(self, mark: Element, *, by_index: bool) -> list[Element]:
        """The shape that one with this mark takes after, if there is one."""
        same_kind = [(its, shape) for its, shape in self.placeholders if _kind(its) == _kind(mark)]
        candidates = [*same_kind, *self.placeholders] if by_index else []
        same_index = [(its, shape) for its, shape in candidates if its.get("idx", "0") == mark.get("idx", "0")]
        return [shape for _, shape in (same_index or same_kind)[:1]]


def _slides(package: Package, main: str) -> Iterator[Slide]:
    shared = cache(partial(_Part, package))
    presentation = shared(main)
    if local_name(presentation.root) != "presentation":
        raise damaged("PPTX")
    names = [presentation.target(one) for one in presentation.root.iterfind("{*}sldIdLst/{*}sldId")]
    refuse_past(MAX_PAGES, len(names), "pages")
    width, height = _pair(presentation.root, "sldSz", "cx", "cy")
    area = Box(0, 0, width or math.inf, height or math.inf)
    for name in names:
        if name not in package:
            raise damaged("PPTX")
        slide = _Part(package, name)
        layout = shared(slide.linked("slideLayout"))
        master = shared(layout.linked("slideMaster"))
        maps = (one.root.find(path) for one in (slide, layout, master) for path in ("{*}clrMap", "{*}clrMapOvr/*"))
        names_of_colours = next((dict(one.attrib) for one in maps if one is not None and one.attrib), {})
        theme = slide.linked("themeOverride") or layout.linked("themeOverride") or master.linked("theme")
        palette = Palette(shared(theme).root, names_of_colours)
        drawn = partial(_Drawing, palette=palette, presentation=presentation.root)
        own = drawn(slide, (layout, master))
        decoration: list[Shape] = []
        for upper, lower, ancestors in ((slide, layout, (master,)), (layout, master, ())):
            if upper.root.get("showMasterSp") in _OFF:
                break
            decoration[:0] = drawn(lower, ancestors).shapes(with_placeholders=False)
        # Some programs export each slide as one picture, and make that its background.
        backdrop = Shape(None, CLEAR, partial(_pictures, slide, slide.root.findall("{*}cSld/{*}bg"), width))
        notes = drawn(_Part(package, slide.linked("notesSlide")), ()).shapes()
        yield Slide(area, own.background, decoration, [backdrop, *own.shapes()], notes, slide.root.get("show") in _OFF)


class _Drawing:
    """The shapes of one part. `ancestors` are its layout and its master."""

    def __init__(self, part: _Part, ancestors: Sequence[_Part], palette: Palette, presentation: Element) -> None:
        self._part, self._ancestors, self._palette, self._presentation = part, ancestors, palette, presentation

    @property
    def background(self) -> Colour | None:
        for part in (self._part, *self._ancestors):
            if (found := part.root.find("{*}cSld/{*}bg/*")) is not None:
                fill = found if local_name(found) == "bgRef" else fill_in(found)
                colour = None if fill is None else self._palette.fill(fill)
                return WHITE if colour == CLEAR else colour
        return WHITE

    def shapes(self, *, with_placeholders: bool = True) -> list[Shape]:
        elements = self._part.root.iterfind("{*}cSld/{*}spTree/*")
        wanted = (one for one in elements if with_placeholders or one.find("*/{*}nvPr/{*}ph") is None)
        return [shape for one in wanted for shape in self._shapes(one, lambda x, y: (x, y))]

    def _shapes(self, element: Element, place: Placing) -> Iterator[Shape]:
        if local_name(element) in _SHAPES:
            found = [self._shape(element, place)]
        else:
            frame = element.find("{*}grpSpPr/{*}xfrm")
            within = place if frame is None else _group_placing(frame, place)
            found = [shape for child in element for shape in self._shapes(child, within)]
        names = element.find("*/{*}cNvPr") if local_name(element) in (*_SHAPES, "grpSp") else None
        for shape in found:
            if names is not None and names.get("hidden") in ("1", "true"):
                shape = replace(shape, is_hidden=True)
            yield (
                replace(shape, is_animated=True)
                if names is not None and names.get("id") in self._part.animated
                else shape
            )

    def _shape(self, element: Element, place: Placing) -> Shape:
        lineage, mark = [element], element.find("*/{*}nvPr/{*}ph")
        for part in self._ancestors if mark is not None else ():
            nearest = lineage[-1].find("*/{*}nvPr/{*}ph")
            lineage += part.placeholder(mark if nearest is None else nearest, by_index=part is not self._ancestors[-1])
        frame = _first(lineage, "{*}spPr/{*}xfrm", "{*}xfrm")
        size = _pair(frame, "ext", "cx", "cy")
        box = None if frame is None else slides.bounds(*size, _placing(frame, place))
        fill = self._fill(lineage)
        groups = (group.find("{*}grpSpPr/{*}xfrm") for group in element.iterancestors("{*}grpSp"))
        is_turned = any(number(_get(one, "rot")) for one in (frame, *groups))
        outline = _first(lineage, "{*}spPr/{*}prstGeom")
        is_rectangle = outline is not None and outline.get("prst") == "rect" and not is_turned
        photo = element.find("{*}blipFill/{*}blip")
        is_photo = photo is not None and self._part.target(photo).lower().endswith((".jpg", ".jpeg"))
        is_solid = isinstance(fill, tuple) or (is_photo and photo.find("{*}alphaModFix") is None)
        return Shape(
            box,
            fill,
            partial(self._content, lineage, box.right - box.left if box else 0),
            has_text=local_name(element) == "graphicFrame" or element.find(".//{*}t") is not None,
            is_table=element.find(".//{*}tbl") is not None,
            role=_ROLES.get(_get(mark, "type"), "other"),
            is_opaque=is_rectangle and is_solid,
        )

    def _fill(self, lineage: Sequence[Element]) -> Fill:
        if local_name(lineage[0]) in ("pic", "graphicFrame"):
            return None
        for shape in lineage if local_name(lineage[0]) == "sp" else ():
            if shape.get("useBgFill") in ("1", "true"):
                return self.background
            own = fill_in(shape.find("{*}spPr"))
            if (fill := shape.find("{*}style/{*}fillRef") if own is None else own) is not None:
                return self._palette.fill(fill)
        return CLEAR

    def _content(self, lineage: Sequence[Element], width: float, around: TextStyle) -> list[Item]:
        element, items = lineage[0], []
        for body in element.iterfind("{*}txBody"):
            shrinking = _get(body.find("{*}bodyPr/{*}normAutofit"), "fontScale")
            items += paragraphs(body, self._styles(lineage), self._palette, around, share(shrinking) or 1.0)
        for table in element.iterfind("{*}graphic//{*}tbl"):
            items += self._table(table, around)
        for link in element.iter("{*}relIds", "{*}chart"):
            items += self._labels(self._part.target(link), replace(around, background=None))
        return items + _pictures(self._part, [element], width, around)

    def _styles(self, lineage: Sequence[Element]) -> list[Element]:
        paths = ("{*}txBody/{*}lstStyle", "{*}style/{*}fontRef")
        styles = [found for shape in lineage for path in paths for found in shape.iterfind(path)]
        if (mark := lineage[0].find("*/{*}nvPr/{*}ph")) is not None and self._ancestors:
            kind = _kind(mark) if _kind(mark) in ("title", "body") else "other"
            styles += self._ancestors[-1].root.iterfind(f"{{*}}txStyles/{{*}}{kind}Style")
        return [*styles, *self._presentation.iterfind("{*}defaultTextStyle")]

    def _table(self, table: Element, around: TextStyle) -> Iterator[Item]:
        """PowerPoint's own table styles need not be in the file, so only what a cell sets is known of its colours."""
        style = table.findtext("{*}tblPr/{*}tableStyleId")
        if (style and style not in _UNSTYLED_TABLES) or fill_in(table.find("{*}tblPr")) is not None:
            around = replace(around, background=None)
        for cell in table.iterfind("{*}tr/{*}tc"):
            fill = CLEAR if (own := fill_in(cell.find("{*}tcPr"))) is None else self._palette.fill(own)
            is_merged = any(cell.get(name) in ("1", "true") for name in ("hMerge", "vMerge"))
            within = TextStyle(around.hidden or is_merged, background=around.background if fill == CLEAR else fill)
            for body in cell.iterfind("{*}txBody"):
                yield from paragraphs(body, body.findall("{*}lstStyle"), self._palette, within)

    def _labels(self, name: str, around: TextStyle) -> Iterator[Item]:
        """The text of SmartArt, or a chart's titles and the boxes that are drawn on it."""
        part = _Part(self._part.package, name)
        for root in (part.root, part.package.tree(part.linked("chartUserShapes"))):
            for body in root.iter("{*}rich", "{*}txBody", "{*}t"):
                if next(body.iterancestors("{*}ser", "{*}extLst"), None) is None:
                    yield from paragraphs(body, (), self._palette, around)


def _pictures(part: _Part, holders: Sequence[Element], width: float, around: TextStyle) -> list[Item]:
    pictures: list[Item] = []
    for image in (one for holder in holders for one in holder.iterfind(".//{*}blipFill/{*}blip")):
        if not around.hidden and (name := part.target(image)) in part.package:
            left, top, right, bottom = (
                max(share(_get(image.getparent().find("{*}srcRect"), side)), 0) for side in "ltrb"
            )
            pictures.append(Picture(partial(part.package.read, name), width, (left, top, right, bottom)))
    return pictures


def _kind(mark: Element) -> str:
    """That of the master's placeholder which it takes after."""
    kind = mark.get("type", "")
    return "title" if _ROLES.get(kind) == "title" else kind if kind in _ROLES else "body"


def _placing(frame: Element, outer: Placing) -> Placing:
    (left, top), (width, height) = _pair(frame, "off", "x", "y"), _pair(frame, "ext", "cx", "cy")
    angle = math.radians(number(frame.get("rot")) / _UNITS_A_DEGREE)
    across, down = (-1 if frame.get(flip) in ("1", "true") else 1 for flip in ("flipH", "flipV"))

    def place(x: float, y: float) -> tuple[float, float]:
        x, y = slides.turned(across * (x - width / 2), down * (y - height / 2), angle)
        return outer(left + width / 2 + x, top + height / 2 + y)

    return place


def _group_placing(frame: Element, outer: Placing) -> Placing:
    """A group's shapes have coordinates of their own, which are stretched to its frame."""
    place, (left, top) = _placing(frame, outer), _pair(frame, "chOff", "x", "y")
    sizes = zip(_pair(frame, "ext", "cx", "cy"), _pair(frame, "chExt", "cx", "cy"), strict=True)
    across, down = (shown / own if own else 1 for shown, own in sizes)
    return lambda x, y: place((x - left) * across, (y - top) * down)


def _pair(holder: Element | None, child: str, first: str, second: str) -> tuple[float, float]:
    """Two lengths, in points."""
    found = None if holder is None else holder.find(f"{{*}}{child}")
    return number(_get(found, first)) / EMU_A_POINT, number(_get(found, second)) / EMU_A_POINT


def _first(lineage: Sequence[Element], *paths: str) -> Element | None:
    return next((found for shape in lineage for path in paths for found in shape.iterfind(path)), None)


def _get(element: Element | None, name: str) -> str:
    return "" if element is None else str(element.get(name, ""))
