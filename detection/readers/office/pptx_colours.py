"""The colours and fills of a PPTX file, which are mostly named after its theme's."""

import colorsys
from collections.abc import Mapping

from detection.readers.office.docx_styles import number
from detection.readers.office.package import Element, local_name
from detection.readers.office.slides import CLEAR, Fill
from detection.readers.visibility import BLACK, FAINTEST_OPACITY, WHITE, Colour, alike, from_hex

WHOLE = 100_000
_FILLS = frozenset({"noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill"})
_USUAL_NAMES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_PRESETS = {"white": WHITE, "window": WHITE, "black": BLACK, "windowText": BLACK}
_FIRST_BACKGROUND = 1001


def share(value: str | None) -> float:
    """Written in thousandths of a percent, or in the strict form of the format as a percentage."""
    return number(value[:-1]) / 100 if value and value.endswith("%") else number(value) / WHOLE


def fill_in(properties: Element | None) -> Element | None:
    return next((child for child in (() if properties is None else properties) if local_name(child) in _FILLS), None)


class Palette:
    def __init__(self, theme: Element, names: Mapping[str, str]) -> None:
        """`names` says which of the theme's colours are the slide's background and text."""
        self._names = _USUAL_NAMES | dict(names)
        self._scheme = {local_name(one): one for one in theme.iterfind("{*}themeElements/{*}clrScheme/*")}
        self._styles = dict(enumerate(theme.iterfind("{*}themeElements/*/{*}fillStyleLst/*"), 1))
        self._styles |= enumerate(theme.iterfind("{*}themeElements/*/{*}bgFillStyleLst/*"), _FIRST_BACKGROUND)

    def fill(self, fill: Element, given: Fill = None) -> Fill:
        """`given` is the colour that a shape puts into one of the theme's fills."""
        name = local_name(fill)
        if name in ("fillRef", "bgRef"):
            index = int(number(fill.get("idx")))
            if index in (0, _FIRST_BACKGROUND - 1):
                return CLEAR
            style = self._styles.get(index)
            return (
                self.fill(style, self._colour(fill, None))
                if style is not None and local_name(style) in _FILLS
                else None
            )
        if name in ("solidFill", "fontRef", "highlight"):
            return self._colour(fill, given)
        stops = [self._colour(stop, given) for stop in fill.iterfind("{*}gsLst/{*}gs")]
        if isinstance(first := next(iter(stops), None), tuple):
            return first if all(isinstance(stop, tuple) and alike(stop, first) for stop in stops) else None
        return CLEAR if name == "noFill" else None

    def _colour(self, holder: Element, given: Fill) -> Fill:
        if (colour := holder.find("*")) is None:
            return None
        name = colour.get("val", "")
        if local_name(colour) != "schemeClr":
            found: Fill = _literal(colour)
        elif name == "phClr":
            found = given
        else:
            named = self._scheme.get(self._names.get(name, name))
            found = _literal(named[0]) if named is not None and len(named) else None
        for change in colour:
            found = _changed(found, local_name(change), share(change.get("val"))) if isinstance(found, tuple) else found
        return found


def _literal(colour: Element) -> Colour | None:
    return from_hex(colour.get("lastClr") or colour.get("val")) or _PRESETS.get(colour.get("val", ""))


def _changed(colour: Colour, change: str, amount: float) -> Fill:
    if change == "alpha":
        return CLEAR if amount <= FAINTEST_OPACITY else colour if amount >= 1 - FAINTEST_OPACITY else None
    if change not in ("lumMod", "lumOff", "satMod"):  # programs differ over tints and shades
        return colour if (change in ("tint", "shade") and amount == 1) or (change, colour) == ("tint", WHITE) else None
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    lightness = {"lumMod": lightness * amount, "lumOff": lightness + amount}.get(change, lightness)
    saturation *= amount if change == "satMod" else 1
    red, green, blue = colorsys.hls_to_rgb(hue, min(max(lightness, 0), 1), min(max(saturation, 0), 1))
    return round(255 * red), round(255 * green), round(255 * blue)
