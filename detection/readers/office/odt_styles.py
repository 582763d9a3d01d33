"""How the text of an ODT or ODP file looks, once its styles are applied, and how its lists are numbered."""

import re
from dataclasses import replace

from detection.readers.builder import QUOTE_STYLES
from detection.readers.office.numbering import BULLET, LEVELS, ListCounter, written
from detection.readers.office.package import Element, local_name
from detection.readers.visibility import FAINTEST_OPACITY, HIDDEN_TEXT, POINTS, TextStyle, from_hex, overfull

MEASURE = re.compile(r"(-?\d{1,9}(?:\.\d+)?)(pt|in|cm|mm|%)")

FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text", "frame": "graphic"}
FAMILIES |= {"custom-shape": "graphic", "rect": "graphic", "ellipse": "graphic"}
FAMILIES |= {name: name for name in ("section", "table", "table-row", "table-cell")}

Settings = dict[str, str]


def settings_of(element: Element) -> Settings:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else None


def points_of(measure: str | None, whole: float) -> float:
    found = MEASURE.match(measure or "")
    if not found:
        return whole
    return float(found[1]) * (whole / 100 if found[2] == "%" else POINTS[found[2]])


def applied(text_style: TextStyle, settings: Settings) -> TextStyle:
    background = from_hex(settings.get("background-color")) or text_style.background
    if settings.get("fill", "none") != "none":
        background = from_hex(settings.get("fill-color")) if settings["fill"] == "solid" else None
    colour = from_hex(settings["color"]) if "color" in settings else text_style.colour
    if settings.get("use-window-font-color") == "true" or settings.get("text-outline") == "true":
        colour = None
    is_transparent = colour is not None and points_of(settings.get("text-opacity"), 1.0) <= FAINTEST_OPACITY
    return TextStyle(
        hidden=text_style.hidden or settings.get("display") == "none" or is_transparent,
        points=points_of(settings.get("font-size"), text_style.points),
        width=points_of(settings["text-scale"], 1.0) if "text-scale" in settings else text_style.width,
        spacing=points_of(settings.get("letter-spacing"), text_style.spacing),
        colour=colour,
        background=background,
        italic=settings.get("font-style", "italic" if text_style.italic else "") in ("italic", "oblique"),
        bordered=any(name in ("border", "border-left") and "none" not in value for name, value in settings.items()),
        raised=settings["text-position"].startswith(("super", *"123456789"))
        if "text-position" in settings
        else text_style.raised,
        indent=0
        if points_of(settings.get("text-indent"), 0) < 0
        else points_of(settings.get("margin-left"), text_style.indent),
    )


class ListStyle:
    def __init__(self, element: Element) -> None:
        by_level = {settings_of(level).get("level"): settings_of(level) for level in element}
        self._levels = [by_level.get(str(level + 1), {}) for level in range(LEVELS)]

    def counter(self) -> ListCounter:
        return ListCounter([whole_number(level.get("start-value")) or 1 for level in self._levels])

    def label(self, numbers: list[int]) -> str:
        own = self._levels[len(numbers) - 1]
        if "bullet-char" in own:
            return BULLET
        shown = [
            written(one, level.get("num-format", "")[:1]) for one, level in zip(numbers, self._levels, strict=False)
        ]
        figures = ".".join(filter(None, shown[-(whole_number(own.get("display-levels")) or 1) :]))
        return own.get("num-prefix", "") + figures + own.get("num-suffix", "") if shown[-1] else ""


class Styles:
    def __init__(self, *roots: Element) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        for style in (style for root in roots for style in root.iterfind("*/{*}style")):
            settings = settings_of(style)
            if settings.get("name"):
                self._styles[settings.get("family", ""), settings["name"]] = style
        lists = (
            one for root in roots for name in ("list-style", "outline-style") for one in root.iterfind(f"*/{{*}}{name}")
        )
        self.lists = {
            settings_of(one).get("name", "") if local_name(one) == "list-style" else "": ListStyle(one) for one in lists
        }
        self.page = TextStyle()
        for layout in roots[0].iterfind(".//{*}page-layout-properties"):
            self.page = replace(self.page, background=applied(self.page, settings_of(layout)).background)
        self._looks: dict[tuple[str, str, TextStyle], TextStyle] = {}

    def text_style(self, name: str, element: Element, around: TextStyle) -> TextStyle:
        if name == "note":
            return TextStyle(hidden=around.concealment == HIDDEN_TEXT)
        if name not in FAMILIES:
            return around
        family, own = FAMILIES[name], settings_of(element)
        if family == "graphic":
            around = TextStyle(hidden=around.hidden or _too_small(element, own), background=None)
        elif own.get("display") == "none":
            around = replace(around, hidden=True)
        key = (family, own.get("style-name", ""), around)
        if key not in self._looks:
            self._looks[key] = applied(around, self.inherited(family, key[1]))
        return self._looks[key]

    def is_quotation(self, paragraph: Element) -> bool:
        names = self.lineage("paragraph", settings_of(paragraph).get("style-name", ""))
        return not QUOTE_STYLES.isdisjoint(name.replace("_20_", " ").lower() for name in names)

    def lineage(self, family: str, name: str) -> list[str]:
        """The names of the style and of those that it takes after, the nearest first."""
        names: dict[str, None] = {}
        while name and name not in names:
            names[name] = None
            style = self._styles.get((family, name))
            name = "" if style is None else settings_of(style).get("parent-style-name", "")
        return list(names)

    def inherited(self, family: str, name: str) -> Settings:
        lineage = reversed(self.lineage(family, name))
        return {key: value for one in lineage for key, value in self.own(family, one).items()}

    def own(self, family: str, name: str) -> Settings:
        settings: Settings = {}
        for properties in self._styles.get((family, name), ()):
            own = settings_of(properties)
            if local_name(properties) == "text-properties":
                opacity = own.pop("opacity", "100%")  # a fill's has the same name
                own |= {"text-opacity": opacity} if "color" in own else {}
            if "color" in own:
                own.setdefault("use-window-font-color", "false")
            settings = own | settings
        return settings


def _too_small(frame: Element, settings: Settings) -> bool:
    """Whether a frame cannot show its text. One that grows with its text has a least height instead of a height."""
    grows = any("min-height" in settings_of(box) for box in frame.iterfind("{*}text-box"))
    if grows or "height" not in settings or "width" not in settings:
        return False
    characters = sum(len(text.strip()) for text in frame.itertext("{*}p", "{*}span"))
    return overfull(points_of(settings["width"], 500), points_of(settings["height"], 500), characters)
