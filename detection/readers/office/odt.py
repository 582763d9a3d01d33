"""ODT files."""

import re
from dataclasses import replace

from lxml import etree

from detection.readers.errors import damaged, locked
from detection.readers.office.converting import convert, noting_scans
from detection.readers.office.marks import indented, marked
from detection.readers.office.package import Element, Package
from detection.readers.visibility import HIDDEN_TEXT, TextStyle, from_hex, overfull
from detection.text.extracted import ExtractedText

MEASURE = re.compile(r"(-?\d{1,9}(?:\.\d+)?)(pt|in|cm|mm|%)")
POINTS = {"pt": 1.0, "in": 72.0, "cm": 28.35, "mm": 2.835}
FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text", "frame": "graphic"}
FAMILIES |= {"custom-shape": "graphic", "rect": "graphic", "ellipse": "graphic"}
FAMILIES |= {name: name for name in ("section", "table", "table-row", "table-cell")}

Settings = dict[str, str]


def read(data: bytes) -> ExtractedText:
    package = Package(data, "ODT")
    if next(package.tree("META-INF/manifest.xml").iter("{*}encryption-data"), None) is not None:
        raise locked()
    _prepare(package.tree("content.xml"), package.tree("styles.xml"))
    title = package.title("meta.xml")
    frames = [_settings(image.getparent()) for image in package.tree("content.xml").iterfind(".//{*}image")]
    pictures = [(_points(frame.get("width"), 0), _points(frame.get("height"), 0)) for frame in frames]
    return noting_scans(convert(package.packed(), "odt", title=title, pictures=package.has_pictures), pictures)


def _prepare(content: Element, common: Element) -> None:
    body = content.find("{*}body")
    if body is None:
        raise damaged("ODT")
    etree.strip_elements(body, "{*}annotation", "{*}tracked-changes", "{*}ruby-text", with_tail=False)
    styles = _Styles(common, content)
    page = TextStyle()
    for layout in common.iterfind(".//{*}page-layout-properties"):
        page = _applied(page, _settings(layout))
    looks = [page]
    verdicts = [""]
    in_paragraph = 0
    for event, element in etree.iterwalk(body, events=("start", "end")):
        name = element.tag.rpartition("}")[2]
        is_paragraph = name in ("p", "h")
        if event == "start":
            text_style = styles.text_style(name, element, looks[-1])
            verdicts.append(verdicts[-1] if text_style is looks[-1] else text_style.kind)
            looks.append(text_style)
            in_paragraph += is_paragraph
            if in_paragraph and element.text and name != "note-citation":
                element.text = _marked(element.text, verdicts[-1])
            if is_paragraph and text_style.indent > 0 and any(element.itertext()):
                element.text = indented(text_style.indent) + (element.text or "")
        else:
            looks.pop()
            verdicts.pop()
            in_paragraph -= is_paragraph
            if in_paragraph and element.tail:
                element.tail = _marked(element.tail, verdicts[-1])
    etree.strip_tags(body, "{*}span")  # anydoc stops at a fixed number of XML nodes.


def _marked(text: str, kind: str) -> str:
    """The text with its marks. Blank text is left alone where it may only be the indentation of the XML."""
    return text if text.isspace() and "\n" in text else marked(text, kind)


def _settings(element: Element) -> Settings:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _points(measure: str | None, whole: float) -> float:
    found = MEASURE.match(measure or "")
    if not found:
        return whole
    return float(found[1]) * (whole / 100 if found[2] == "%" else POINTS[found[2]])


def _applied(text_style: TextStyle, settings: Settings) -> TextStyle:
    background = from_hex(settings.get("background-color")) or text_style.background
    if settings.get("fill", "none") != "none":
        background = from_hex(settings.get("fill-color")) if settings["fill"] == "solid" else None
    colour = from_hex(settings["color"]) if "color" in settings else text_style.colour
    return TextStyle(
        hidden=text_style.hidden or settings.get("display") == "none",
        points=_points(settings.get("font-size"), text_style.points),
        width=_points(settings["text-scale"], 1.0) if "text-scale" in settings else text_style.width,
        spacing=_points(settings.get("letter-spacing"), text_style.spacing),
        colour=None if settings.get("use-window-font-color") == "true" else colour,
        background=background,
        raised=settings["text-position"].startswith(("super", *"123456789"))
        if "text-position" in settings
        else text_style.raised,
        indent=0 if _points(settings.get("text-indent"), 0) < 0 else _points(settings.get("margin-left"), 0),
    )


class _Styles:
    def __init__(self, *roots: Element) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        for style in (style for root in roots for style in root.iterfind("*/{*}style")):
            settings = _settings(style)
            self._styles[settings.get("family", ""), settings.get("name", "")] = style
        self._looks: dict[tuple[str, str, TextStyle], TextStyle] = {}

    def text_style(self, name: str, element: Element, around: TextStyle) -> TextStyle:
        if name == "note":
            return TextStyle(hidden=around.concealment == HIDDEN_TEXT)
        if name not in FAMILIES:
            return around
        family, own = FAMILIES[name], _settings(element)
        if family == "graphic":
            around = TextStyle(hidden=around.hidden or _too_small(element, own), background=None)
        elif own.get("display") == "none":
            around = replace(around, hidden=True)
        key = (family, own.get("style-name", ""), around)
        if key not in self._looks:
            self._looks[key] = _applied(around, self._inherited(family, key[1]))
        return self._looks[key]

    def _inherited(self, family: str, name: str) -> Settings:
        settings: Settings = {}
        seen = set()
        while (family, name) in self._styles and name not in seen:
            seen.add(name)
            style = self._styles[family, name]
            for properties in style:
                own = _settings(properties)
                if "color" in own:
                    own.setdefault("use-window-font-color", "false")
                settings = own | settings
            name = _settings(style).get("parent-style-name", "")
        return settings


def _too_small(frame: Element, settings: Settings) -> bool:
    """Whether a frame cannot show its text. One that grows with its text has a least height instead of a height."""
    grows = any("min-height" in _settings(box) for box in frame.iterfind("{*}text-box"))
    if grows or "height" not in settings or "width" not in settings:
        return False
    characters = sum(len(text.strip()) for text in frame.itertext("{*}p", "{*}span"))
    return overfull(_points(settings["width"], 500), _points(settings["height"], 500), characters)
