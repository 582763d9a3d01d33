"""The commands that set a colour or a size, by which text can be made unseen."""

import re
from dataclasses import replace

from detection.readers.latex.tokens import Stream
from detection.readers.visibility import BLACK, POINTS, WHITE, Colour, TextStyle, from_hex

_SIZES = {"\\tiny": 5, "\\scriptsize": 7, "\\footnotesize": 8, "\\small": 9, "\\normalsize": 10, "\\large": 12}
_NUMBER = r"\d{1,6}(?:\.\d{0,9})?|\.\d{1,9}"
_LENGTH = re.compile(rf"({_NUMBER}) ?(pt|in|cm|mm|px|)")
_SOME_INK: Colour = (128, 64, 128)
"""Stands for a colour that is known only by its name."""
DECLARATIONS = frozenset({*_SIZES, "\\color", "\\fontsize", "\\pagecolor", "\\cellcolor", "\\rowcolor"})
"""These hold to the end of their group."""
WRAPPERS = frozenset(
    {"\\textcolor", "\\colorbox", "\\fcolorbox", "\\scalebox", "\\textsuperscript"}
    | {"\\phantom", "\\hphantom", "\\vphantom"}
)
"""These hold for their last argument."""


class Palette:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._colours = {"white": WHITE, "White": WHITE, "black": BLACK, "gray": (128, 128, 128)}

    def define(self, command: str) -> None:
        name = self._stream.name()
        model = self._stream.name() if command == "\\definecolor" else ""
        self._colours[name] = self._colour(model, self._stream.name())

    def styled(self, command: str, style: TextStyle) -> TextStyle:
        """Takes the command's arguments, except the text."""
        stream = self._stream
        if command.endswith("phantom"):
            return replace(style, hidden=True)
        if command == "\\textsuperscript":
            return replace(style, raised=True)
        if command in _SIZES:
            return replace(style, points=_SIZES[command])
        if command in ("\\fontsize", "\\scalebox"):
            size = _LENGTH.fullmatch(stream.name())
            stream.skip("m" if command == "\\fontsize" else "o")
            unit = POINTS.get(size[2], 1) if size and command == "\\fontsize" else style.points
            return replace(style, points=float(size[1]) * unit) if size else style
        stream.skip("om" if command == "\\fcolorbox" else "")
        colour = self._colour("".join(stream.option() or ()), stream.name())
        if command in ("\\color", "\\textcolor"):
            return replace(style, colour=colour)
        # A cell's colour is not followed to the cell's end, so the rest of the table has an unknown one.
        return replace(style, background=None if command in ("\\cellcolor", "\\rowcolor") else colour)

    def _colour(self, model: str, value: str) -> Colour:
        if not model:  # as in `red!20!blue`
            name, *mixes = value.split("!")
            colour = self._colours.get(name, _SOME_INK)
            for percent, other in zip(mixes[::2], [*mixes[1::2], "white"], strict=False):
                share = min(float(percent) / 100, 1) if re.fullmatch(_NUMBER, percent) else 1
                pairs = zip(colour, self._colours.get(other, _SOME_INK), strict=True)
                red, green, blue = (round(ours * share + theirs * (1 - share)) for ours, theirs in pairs)
                colour = red, green, blue
            return colour
        levels = [float(number) for number in re.findall(_NUMBER, value)] * (3 if model == "gray" else 1)
        if model == "cmyk" and len(levels) == 4:
            levels = [(1 - level) * (1 - levels[3]) for level in levels[:3]]
        if model not in ("rgb", "RGB", "gray", "cmyk") or len(levels) != 3:
            return from_hex(value) or _SOME_INK
        red, green, blue = (round(level * (1 if model == "RGB" else 255)) for level in levels)
        return red, green, blue
