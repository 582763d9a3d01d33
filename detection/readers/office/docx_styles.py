"""How a run of a DOCX file looks, once its styles are applied."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from detection.readers.builder import QUOTE_STYLES, Role
from detection.readers.office.package import Element, local_name
from detection.readers.visibility import BLACK, WHITE, Colour, TextStyle, alike, from_hex

Changes = dict[str, Any]
"""Fields of `TextStyle`."""

NUMBER = re.compile(r"-?\d{1,9}(\.\d+)?")
_HEADING = re.compile(r"heading \d")
MID_TONE: Colour = (128, 128, 128)


def attribute(element: Element | None, name: str = "val") -> str:
    """An attribute in its element's namespace, which differs between Transitional and Strict files."""
    return "" if element is None else str(element.get(element.tag.rpartition("}")[0] + "}" + name, ""))


def switched_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")


def number(text: str | None, default: float = 0.0) -> float:
    found = NUMBER.match(text or "")
    return float(found[0]) if found else default


def shading(shade: Element | None) -> Changes:
    pattern = attribute(shade)
    if pattern == "solid":
        return {"background": from_hex(attribute(shade, "color")) or BLACK}
    if pattern not in ("", "clear", "nil"):
        return {"background": None}
    fill = from_hex(attribute(shade, "fill"))
    return {"background": fill} if fill else {}


def run_changes(properties: Iterable[Element]) -> Changes:  # noqa: C901 - one case for each property
    changes: Changes = {}
    highlight: Changes = {}
    for setting in properties:
        match local_name(setting):
            case "vanish":
                changes["hidden"] = switched_on(setting)
            case "i":
                changes["italic"] = switched_on(setting)
            case "vertAlign":
                changes["raised"] = attribute(setting) == "superscript"
            case "sz":
                changes["points"] = _points(attribute(setting), 2, default=24)
            case "w":
                changes["width"] = number(attribute(setting), 100) / 100 or 1.0
            case "spacing":
                changes["spacing"] = _points(attribute(setting), 20, default=0)
            case "color":
                changes["colour"] = WHITE if _is_paper_coloured(setting) else from_hex(attribute(setting))
            case "shd":
                changes |= shading(setting)
            case "highlight" if attribute(setting) != "none":
                highlight = {"background": {"white": WHITE, "black": BLACK}.get(attribute(setting), MID_TONE)}
            case "textFill" if _transparent(setting):
                changes["hidden"] = True
    return changes | highlight


def paragraph_changes(properties: Iterable[Element]) -> Changes:
    changes: Changes = {}
    for setting in properties:
        match local_name(setting):
            case "shd":
                changes |= shading(setting)
            case "pBdr":
                sides = (side for side in setting if attribute(side) not in ("nil", "none"))
                changes["bordered"] = any(
                    not alike(from_hex(attribute(side, "color")) or BLACK, WHITE) for side in sides
                )
            case "ind" if number(attribute(setting, "hanging")):  # as a list's items do
                changes["indent"] = 0.0
            case "ind" if left := attribute(setting, "left") or attribute(setting, "start"):
                changes["indent"] = _points(left, 20, default=0)
    return changes


def _is_paper_coloured(colour: Element) -> bool:
    """Whether it names the theme's background. Word obeys a theme's colour, whatever value stands beside it."""
    return attribute(colour, "themeColor") in ("background1", "light1") and not attribute(colour, "themeShade")


def _points(measure: str, units_a_point: int, default: float) -> float:
    return number(measure, default) / (1 if measure.endswith("pt") else units_a_point)


def _transparent(fill: Element) -> bool:
    """Whether a fill is see-through. A text effect's `alpha` is its transparency, in thousandths of a percent."""
    if fill.getparent().find("{*}textOutline/{*}solidFill") is not None:
        return False
    return fill.find("{*}noFill") is not None or number(attribute(fill.find("{*}solidFill//{*}alpha"))) >= 90_000


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {name: style for style in root.iterfind("{*}style") if (name := attribute(style, "styleId"))}
        self._changes: dict[str, Changes] = {}
        self._names, self._style_property = cache(self._find_names), cache(self._find_property)
        self.base = replace(TextStyle(), **run_changes(root.iterfind("{*}docDefaults/{*}rPrDefault/{*}rPr/*")))
        self._default_paragraph = next(
            (
                name
                for name, style in self._styles.items()
                if attribute(style, "type") == "paragraph" and attribute(style, "default") in ("1", "true")
            ),
            "",
        )

    def of_paragraph(self, properties: Element | None) -> Changes:
        if properties is None:
            return self._of_style(self._default_paragraph)
        return self._of_style(self._paragraph_style(properties)) | paragraph_changes(properties)

    def inherited(self, properties: Element | None, path: str) -> Element | None:
        """A paragraph's own property, or else its style's."""
        own = None if properties is None else properties.find(path)
        return own if own is not None else self._style_property(self._paragraph_style(properties), path)

    def role(self, properties: Element | None) -> Role:
        names = self._names(self._paragraph_style(properties))
        if number(attribute(self.inherited(properties, "{*}outlineLvl")), 9) < 9 or any(map(_HEADING.match, names)):
            return "heading"
        return "quote" if QUOTE_STYLES.intersection(names) else "text"

    def of_run(self, properties: Element | None) -> Changes:
        if properties is None:
            return {}
        return self._of_style(attribute(properties.find("{*}rStyle"))) | run_changes(properties)

    def of_table(self, properties: Element | None) -> Changes:
        """What a table changes. If its style shades cells by banding rules, its background is unknown."""
        if properties is None:
            return {}
        lineage = self._lineage(attribute(properties.find("{*}tblStyle")))
        shaded = any(shading(shade) for style in lineage for shade in style.iter("{*}shd"))
        return ({"background": None} if shaded else {}) | shading(properties.find("{*}shd"))

    def _paragraph_style(self, properties: Element | None) -> str:
        name = "" if properties is None else attribute(properties.find("{*}pStyle"))
        return name if name in self._styles else self._default_paragraph

    def _find_names(self, name: str) -> list[str]:
        return [attribute(style.find("{*}name")).lower() for style in self._lineage(name)]

    def _find_property(self, name: str, path: str) -> Element | None:
        found = (style.find(f"{{*}}pPr/{path}") for style in self._lineage(name))
        return next((element for element in found if element is not None), None)

    def _of_style(self, name: str) -> Changes:
        if name not in self._changes:
            changes: Changes = {}
            for style in reversed(self._lineage(name)):
                changes |= paragraph_changes(style.iterfind("{*}pPr/*")) | run_changes(style.iterfind("{*}rPr/*"))
            self._changes[name] = changes
        return self._changes[name]

    def _lineage(self, name: str) -> list[Element]:
        lineage: dict[str, Element] = {}
        while name in self._styles and name not in lineage:
            lineage[name] = self._styles[name]
            name = attribute(lineage[name].find("{*}basedOn"))
        return list(lineage.values())
