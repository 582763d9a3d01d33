"""ODP files. Their paragraphs, lists and tables are written as an ODT file's are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from detection.readers.errors import damaged
from detection.readers.flow import Item
from detection.readers.limits import MAX_PAGES, refuse_past
from detection.readers.office import crude, slides
from detection.readers.office.numbering import LEVELS
from detection.readers.office.odt import Walker
from detection.readers.office.odt_styles import Settings, Styles, applied, points_of, settings_of
from detection.readers.office.package import Element, Package, local_name
from detection.readers.office.slides import CLEAR, Box, Fill, Shape, Slide
from detection.readers.visibility import FAINTEST_OPACITY, WHITE, TextStyle, from_hex

_LINES = frozenset({"line", "connector", "polyline", "measure"})
_NO_SHAPES = frozenset({"notes", "forms", "annotation", "par", "seq", "animations", "title", "desc", "event-listeners"})
_TURNED = re.compile(r"(?:skewX ?\([^)]*\) *)?(?:rotate ?\((-?\d{1,3}(?:\.\d+)?)\) *)?translate ?\((\S+) (\S+)\) *")
_ANYWHERE = 1e9


def items_of(package: Package) -> Iterator[Item]:
    shared, content = package.tree("styles.xml"), package.tree("content.xml")
    if content.find("{*}body/{*}presentation") is None:
        raise damaged("ODP")
    pages = content.findall("{*}body/{*}presentation/{*}page")
    refuse_past(MAX_PAGES, len(pages), "pages")
    # Each of the two parts has automatic styles of its own, whose names may be the same.
    own, of_masters = _Drawing(package, Styles(shared, content)), _Drawing(package, Styles(shared))
    masters = {settings_of(one).get("name"): one for one in shared.iterfind("{*}master-styles/{*}master-page")}
    sizes = {
        settings_of(one.getparent()).get("name"): settings_of(one)
        for one in shared.iterfind("*/*/{*}page-layout-properties")
    }
    for page in pages:
        master = masters.get(settings_of(page).get("master-page-name"), page.makeelement("absent"))
        size = sizes.get(settings_of(master).get("page-layout-name"), {})
        settings, inherited = own.settings(page), of_masters.settings(master)
        fills = [settings, inherited] if settings.get("background-visible") != "false" else [settings]
        background = next((fill for one in fills if (fill := _fill(one, CLEAR)) != CLEAR), WHITE)
        shows_master = settings.get("background-objects-visible") != "false"
        decoration = (one for one in master if shows_master and "class" not in settings_of(one))
        animated = {settings_of(one).get("targetElement", "") for one in page.iterfind("{*}par//*")} - {""}
        yield from slides.items_of(
            Slide(
                Box(0, 0, *(points_of(size.get(side), _ANYWHERE) for side in ("page-width", "page-height"))),
                background,
                [shape for one in decoration for shape in of_masters.shapes(one, set())],
                [shape for one in page for shape in own.shapes(one, animated)],
                [shape for one in page.iterfind("{*}notes/*") for shape in own.shapes(one, set())],
                settings.get("visibility") == "hidden",
            )
        )


class _Drawing:
    def __init__(self, package: Package, styles: Styles) -> None:
        self._styles, self._walker = styles, Walker(package, styles)

    def settings(self, element: Element) -> Settings:
        if local_name(element) in ("page", "master-page"):
            return self._styles.inherited("drawing-page", settings_of(element).get("style-name", ""))
        return self._styles.inherited(*_style_of(element))

    def shapes(self, element: Element, animated: set[str]) -> Iterator[Shape]:
        name, own = local_name(element), settings_of(element)
        if not name or name in _NO_SHAPES:
            return
        is_hidden = own.get("display") in ("none", "printer")
        is_animated = bool(animated) and any(settings_of(one).get("id") in animated for one in element.iter())
        if name in ("g", "a"):
            for shape in (shape for child in element for shape in self.shapes(child, animated)):
                moves = shape.is_animated or own.get("id") in animated
                yield replace(shape, is_hidden=shape.is_hidden or is_hidden, is_animated=moves)
            return
        is_painted = name not in _LINES and (":drawing:" in element.tag or name == "scene")
        fill = CLEAR if not is_painted else _fill(self.settings(element), CLEAR if name == "frame" else None)
        if name == "frame" and element.find("{*}text-box") is None:
            fill = None
        outline = next((settings_of(one).get("type") for one in element.iterfind("{*}enhanced-geometry")), name)
        is_rectangle = outline in ("frame", "rect", "rectangle", "ooxml-rect") and "transform" not in own
        is_photo = any(
            settings_of(one).get("href", "").lower().endswith((".jpg", ".jpeg")) for one in element.iterfind("{*}image")
        )
        is_solid = (
            self.settings(element).get("image-opacity", "100%") == "100%" if is_photo else isinstance(fill, tuple)
        )
        kind = own.get("class")
        yield Shape(
            _box(own),
            fill,
            partial(self._content, element),
            has_text=any(text.strip() for text in element.itertext()),
            is_table=element.find("{*}table") is not None,
            role="title" if kind == "title" else "footer" if kind in crude.ODP_FOOTERS else "other",
            is_hidden=is_hidden,
            is_opaque=is_rectangle and is_solid,
            is_animated=is_animated,
        )

    def _content(self, shape: Element, around: TextStyle) -> list[Item]:
        style = replace(applied(around, self.settings(shape)), background=around.background)
        # A table, a chart or a sheet comes with a picture of itself, for programs that cannot draw it.
        has_preview = any(local_name(child) in ("table", "object") for child in shape)
        items: list[Item] = []
        for child in shape:
            name = local_name(child)
            if name == "table":
                # A table's template colours its cells, so only the colour of a cell with its own fill is known.
                is_styled = "template-name" in settings_of(child)
                items += self._walker.block(child, replace(around, background=None) if is_styled else around)
            elif name == "text-box":
                items += self._text_box(shape, child, style)
            elif name == "image":
                typed_on_it = [one for one in child if local_name(one) in ("p", "list")]
                for one in [] if has_preview else [child, *typed_on_it]:
                    items += self._walker.block(one, style)
            elif name not in _NO_SHAPES:
                items += self._walker.block(child, style)
        return items

    def _text_box(self, shape: Element, box: Element, style: TextStyle) -> list[Item]:
        """Each level of an outline has a style of its own, which takes after the level above."""
        if first := next((one for one in self._styles.lineage(*_style_of(shape)) if one.endswith("outline1")), ""):
            deeper = (self._styles.own("presentation", f"{first[:-1]}{level}") for level in range(2, LEVELS))
            self._walker.level_styles = [{}, *deeper]
        items = self._walker.block(box, style)
        self._walker.level_styles = []
        return items


def _style_of(shape: Element) -> tuple[str, str]:
    """A placeholder's style is of the family `presentation`, and is named by an attribute of that namespace."""
    name = next((key for key in shape.attrib if key.endswith("}style-name")), "")
    return "presentation" if ":presentation:" in name else "graphic", shape.get(name, "") if name else ""


def _fill(settings: Settings, usual: Fill) -> Fill:
    kind, opacity = settings.get("fill"), points_of(settings.get("opacity"), 1.0)
    if kind == "none" or opacity <= FAINTEST_OPACITY:
        return CLEAR
    is_plain = kind == "solid" and opacity >= 1 - FAINTEST_OPACITY and not settings.get("opacity-name")
    return from_hex(settings.get("fill-color")) if is_plain else None if kind else usual


def _box(own: Settings) -> Box | None:
    if "x1" in own:
        x1, y1, x2, y2 = (points_of(own.get(name), 0) for name in ("x1", "y1", "x2", "y2"))
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))
    moved = _TURNED.fullmatch(own.get("transform", ""))
    if "width" not in own or ("transform" in own and not moved):
        return None
    angle, left, top = moved.groups() if moved else ("", own.get("x"), own.get("y"))

    def place(x: float, y: float) -> tuple[float, float]:
        x, y = slides.turned(x, y, -float(angle or 0))
        return points_of(left, 0) + x, points_of(top, 0) + y

    return slides.bounds(points_of(own["width"], 0), points_of(own.get("height"), 0), place)
