"""How a run of a DOCX file looks, once its styles are applied."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from detection.readers.office.package import Element
from detection.readers.visibility import BLACK, WHITE, Colour, TextStyle, from_hex

Changes = dict[str, Any]
"""Fields of `TextStyle`."""

NUMBER = re.compile(r"-?\d{1,9}(\.\d+)?")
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
        match setting.tag.rpartition("}")[2]:
            case "vanish":
                changes["hidden"] = switched_on(setting)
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


def indentation(indent: Element | None) -> Changes:
    """A paragraph's indent. One whose first line hangs out, as a list's items do, has none."""
    left = attribute(indent, "left") or attribute(indent, "start")
    if number(attribute(indent, "hanging")):
        return {"indent": 0.0}
    return {"indent": _points(left, 20, default=0)} if left else {}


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
        self._styles = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
        self._changes: dict[str, Changes] = {}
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
        style = attribute(properties.find("{*}pStyle")) or self._default_paragraph
        return self._of_style(style) | shading(properties.find("{*}shd")) | indentation(properties.find("{*}ind"))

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

    def _of_style(self, name: str) -> Changes:
        if name not in self._changes:
            changes: Changes = {}
            for style in reversed(self._lineage(name)):
                changes |= shading(style.find("{*}pPr/{*}shd")) | run_changes(style.iterfind("{*}rPr/*"))
                changes |= indentation(style.find("{*}pPr/{*}ind"))
            self._changes[name] = changes
        return self._changes[name]

    def _lineage(self, name: str) -> list[Element]:
        lineage: dict[str, Element] = {}
        while name in self._styles and name not in lineage:
            lineage[name] = self._styles[name]
            name = attribute(lineage[name].find("{*}basedOn"))
        return list(lineage.values())
