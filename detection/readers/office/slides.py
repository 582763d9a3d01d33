"""What a slide shows of its shapes. PPTX and ODP files describe them differently, and both are judged here."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from detection.readers.flow import Item, NewPage, Paragraph, unless_running_head
from detection.readers.limits import refuse_past
from detection.readers.visibility import DOUBTFUL, Colour, TextStyle, alike
from detection.text.spans import HIDDEN_SLIDE

CLEAR: Literal["clear"] = "clear"
Fill: TypeAlias = Colour | Literal["clear"] | None
"""None is a picture, a gradient, or anything else of unknown colour."""

MOST_SHAPES = 20_000
"""On one slide. A detailed map has a few thousand."""
WHOLLY, PARTLY = 0.95, 0.05
"""Shares of a text's box that another shape overlaps. The box is often far larger than the text in it."""


class Box(NamedTuple):
    """In points from the slide's top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    def share_in(self, other: "Box") -> float:
        """A box of no size has its text around it, so it is given a point each way."""
        right, bottom = max(self.right, self.left + 1), max(self.bottom, self.top + 1)
        width = min(right, other.right) - max(self.left, other.left)
        height = min(bottom, other.bottom) - max(self.top, other.top)
        return width * height / (right - self.left) / (bottom - self.top) if width > 0 and height > 0 else 0.0


Placing = Callable[[float, float], tuple[float, float]]
"""Takes a point of a shape or a group to its place on the slide."""


def bounds(width: float, height: float, place: Placing) -> Box | None:
    xs, ys = zip(*(place(x, y) for x in (0, width) for y in (0, height)), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys)) if all(abs(at) < 1e9 for at in (*xs, *ys)) else None


def turned(x: float, y: float, radians: float) -> tuple[float, float]:
    """Clockwise about the origin."""
    return x * math.cos(radians) - y * math.sin(radians), x * math.sin(radians) + y * math.cos(radians)


@dataclass(frozen=True)
class Shape:
    box: Box | None
    fill: Fill
    content: Callable[[TextStyle], list[Item]]
    """Its text and pictures, given what is behind them and whether they are hidden."""
    has_text: bool = False
    is_table: bool = False
    """Its cells have colours of their own, and where they have none, what is behind it shows."""
    role: Literal["title", "footer", "other"] = "other"
    is_hidden: bool = False
    is_opaque: bool = False
    """It fills the whole of its box, and nothing shows through it."""
    is_animated: bool = False
    """It may fly in from outside the slide, or go away and uncover what is under it."""


@dataclass(frozen=True)
class Slide:
    area: Box
    background: Colour | None
    decoration: Sequence[Shape]
    """The master's and the layout's shapes. They are not read, but text may stand on them."""
    shapes: Sequence[Shape]
    """From the back to the front."""
    notes: Sequence[Shape]
    is_hidden: bool


def items_of(slide: Slide) -> Iterator[Item]:
    """The title, the other shapes in their order, and the speaker's notes."""
    refuse_past(MOST_SHAPES, len(slide.decoration) + len(slide.shapes), "shapes")
    yield NewPage()
    for item in _content(slide):
        if isinstance(item, Paragraph):
            # On a slide, white words beside coloured ones are no sign that the picture behind them is white.
            yield item._replace(
                runs=[
                    (text, HIDDEN_SLIDE if slide.is_hidden else "" if kind == DOUBTFUL else kind)
                    for text, kind in item.runs
                ],
                style=replace(item.style, indent=0),
            )
        elif not slide.is_hidden:
            yield item


def _content(slide: Slide) -> Iterator[Item]:
    layers = [*slide.decoration, *slide.shapes]
    painted = [(depth, shape) for depth, shape in enumerate(layers) if shape.fill != CLEAR and not shape.is_hidden]
    for depth in sorted(range(len(slide.decoration), len(layers)), key=lambda at: layers[at].role != "title"):
        shape = layers[depth]
        around = TextStyle(hidden=shape.is_hidden or _is_off(shape, slide.area))
        if shape.has_text:
            is_covered = any(_covers(other, shape) for at, other in painted if at > depth)
            behind = _behind(shape, [other for at, other in painted if at < depth], slide.background)
            around = TextStyle(hidden=around.hidden or is_covered, background=behind)
        yield from _in_role(shape, shape.content(around))
    for shape in slide.notes:
        for item in _in_role(shape, shape.content(TextStyle(background=None))):
            # The speaker's pane shows notes in one size and colour, whatever they are given.
            yield Paragraph([(text, "") for text, _ in item.runs]) if isinstance(item, Paragraph) else item


def _in_role(shape: Shape, items: list[Item]) -> list[Item]:
    if shape.role == "title":
        return [item._replace(role="heading") if isinstance(item, Paragraph) else item for item in items]
    return unless_running_head(items) if shape.role == "footer" else items


def _is_off(shape: Shape, area: Box) -> bool:
    return bool(shape.box and not shape.is_animated and not shape.box.share_in(area))


def _covers(upper: Shape, lower: Shape) -> bool:
    is_still = upper.is_opaque and not upper.is_animated and not lower.is_animated
    return bool(is_still and upper.box and lower.box and lower.box.share_in(upper.box) >= WHOLLY)


def _behind(shape: Shape, lower: Sequence[Shape], background: Colour | None) -> Colour | None:
    """The one colour that is behind all of the shape's text, if there is one."""
    if shape.fill != CLEAR and not shape.is_table:
        return shape.fill
    colours = []
    for other in reversed(lower):
        share = shape.box.share_in(other.box) if shape.box and other.box else PARTLY
        if share >= PARTLY and other.fill != CLEAR:
            colours.append(other.fill)
        if share >= WHOLLY and other.is_opaque and not other.is_animated:
            break
    else:
        colours.append(background)
    return first if (first := colours[0]) and all(one and alike(one, first) for one in colours) else None
