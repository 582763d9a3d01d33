"""As much CSS as word processors write and as it takes to hide text: inline styles, and rules for a class or tag."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import tinycss2
from lxml.html import HtmlElement
from tinycss2.color3 import RGBA, parse_color

from detection.readers.visibility import POINTS, Colour, TextStyle, from_hex

Declarations = dict[str, str]

SIMPLE_SELECTOR = re.compile(r"\w*(?:[.#][\w-]+)?")
BLOCKQUOTE_INDENT = 30.0  # points, as browsers give it
SIZE = re.compile(r"(\d{1,6}(?:\.\d*)?|\.\d+)\s*(pt|px|r?em|in|cm|%|)(?![a-z\d.])")


class StyleSheet:
    def __init__(self, root: HtmlElement, linked: Sequence[str] = ()) -> None:
        """`linked` are the texts of the style sheets that came with the page."""
        own = (style.text or "" for style in root.iter("style"))
        self._rules, self.page = _parsed(" ".join([*linked, *own]))

    def text_style(self, element: HtmlElement, around: TextStyle) -> TextStyle:
        tag = element.tag
        names = [f".{name}" for name in element.get("class", "").split()] + [f"#{element.get('id')}"]
        style: Declarations = {"margin-left": f"{BLOCKQUOTE_INDENT}pt"} if tag == "blockquote" else {}
        for attribute, name in (("color", "color"), ("bgcolor", "background"), ("background", "background")):
            if value := element.get(attribute):
                style[name] = value.lower()
        if element.get("hidden") is not None:
            style["display"] = "none"
        for selector in (tag, *names, *(tag + name for name in names)):
            style |= self._rules.get(selector, {})
        return _applied(around, style | _declarations(element.get("style", "")))


@lru_cache(4)  # the chapters of a book share their styles
def _parsed(sheet: str) -> tuple[dict[str, Declarations], TextStyle]:
    """The rules by their selectors, and the style that the page begins with."""
    rules: dict[str, Declarations] = {}
    page = TextStyle()
    for rule in tinycss2.parse_stylesheet(sheet):
        body = tinycss2.serialize(getattr(rule, "content", None) or [])
        # Rules within @media may not apply.
        for selector in tinycss2.serialize(rule.prelude).split(",") if rule.type == "qualified-rule" else ["@"]:
            if SIMPLE_SELECTOR.fullmatch(selector.strip()):
                rules.setdefault(selector.strip(), {}).update(_declarations(body))
            elif "background" in body:
                page = TextStyle(background=None)
    return rules, page


def is_undisplayed(element: HtmlElement) -> bool:
    return _declarations(element.get("style", "")).get("display") == "none"


def _applied(text_style: TextStyle, style: Declarations) -> TextStyle:
    if not style:
        return text_style
    unseen = (style.get("display"), style.get("visibility"), style.get("opacity"), style.get("color"))
    background = style.get("background-color") or style.get("background-image") or style.get("background", "none")
    size = SIZE.match(style.get("font-size", ""))
    margin = SIZE.match(style.get("margin-left", ""))
    units = POINTS | {"": POINTS["px"], "em": text_style.points, "rem": TextStyle.points, "%": text_style.points / 100}
    return replace(
        text_style,
        hidden=text_style.hidden or any(value in ("none", "hidden", "0", "transparent") for value in unseen),
        points=float(size[1]) * units[size[2]] if size else text_style.points,
        indent=text_style.indent + (float(margin[1]) * units[margin[2]] if margin else 0),
        italic=style.get("font-style", "italic" if text_style.italic else "") == "italic",
        bordered=text_style.bordered or "solid" in style.get("border-left", style.get("border", "")),
        colour=_colour(style["color"]) if "color" in style else text_style.colour,
        background=text_style.background if background in ("none", "transparent") else _colour(background),
    )


def _declarations(block: str) -> Declarations:
    pairs = (declaration.partition(":") for declaration in block.lower().split(";") if ":" in declaration)
    declared = {name.strip(): value.strip().removesuffix("!important").strip() for name, _, value in pairs}
    if sides := declared.get("margin", "").split():
        declared.setdefault("margin-left", sides[{1: 0, 4: 3}.get(len(sides), 1)])
    return declared


def _colour(value: str) -> Colour | None:
    colour = parse_color(value)
    is_opaque = isinstance(colour, RGBA) and colour.alpha == 1
    return (
        (round(255 * colour.red), round(255 * colour.green), round(255 * colour.blue)) if is_opaque else from_hex(value)
    )
