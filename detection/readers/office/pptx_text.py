"""The paragraphs of a shape in a PPTX file, with the size and colour that they inherit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from detection.readers.flow import Item, OpenParagraph
from detection.readers.office.docx_styles import number
from detection.readers.office.numbering import BULLET, LEVELS, ListCounter, written
from detection.readers.office.package import Element, local_name
from detection.readers.office.pptx_colours import Palette, fill_in, share
from detection.readers.office.slides import CLEAR
from detection.readers.visibility import TextStyle

USUAL_POINTS = 18.0
_FIRST_NUMBERS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_BULLETS = frozenset({"buNone", "buAutoNum", "buChar", "buBlip"})


def paragraphs(
    body: Element, inherited: Sequence[Element], palette: Palette, around: TextStyle, scale: float = 1.0
) -> list[Item]:
    """`inherited` are lists of styles by level, and a shape's `fontRef`, the nearest first. `scale` shrinks text."""
    items: list[Item] = []
    counter = ListCounter([1] * LEVELS)
    for element in body.iterfind("{*}p"):
        own = element.findall("{*}pPr")
        level = min(max(int(number(own[0].get("lvl"))), 0), LEVELS - 1) if own else 0
        levels = [one for styles in inherited for one in _of_level(styles, level)]
        defaults = [its for one in levels for its in ([one] if _is_font(one) else one.findall("{*}defRPr"))]
        paragraph = OpenParagraph()
        for piece in element.iter("{*}t", "{*}br"):
            if local_name(piece) == "br":
                paragraph.add("\n", around)
            else:
                style = _style([*piece.getparent().iterfind("{*}rPr"), *defaults], palette, around, scale)
                paragraph.add(piece.text or "", style)
        items += paragraph.closed("text", _label([*own, *levels], level, counter) if paragraph.has_text else "")
    return items


def _is_font(element: Element) -> bool:
    return local_name(element) == "fontRef"


def _of_level(styles: Element, level: int) -> Iterator[Element]:
    yield from [styles] if _is_font(styles) else styles.iterfind(f"{{*}}lvl{level + 1}pPr")


def _style(chain: Sequence[Element], palette: Palette, around: TextStyle, scale: float) -> TextStyle:
    """Each setting comes from the first of the chain that has it."""

    def setting(name: str) -> str | None:
        return next((one.get(name) for one in chain if one.get(name)), None)

    def child(name: str) -> Element | None:
        return next((found for one in chain for found in one.iterfind(f"{{*}}{name}")), None)

    fills = (one if _is_font(one) and len(one) else fill_in(one) for one in chain)
    colour = next((palette.fill(fill) for fill in fills if fill is not None), None)
    background = around.background
    if (highlight := child("highlight")) is not None and (marker := palette.fill(highlight)) != CLEAR:
        background = marker
    # An outline or a shadow shows letters of any colour, and a link has the theme's colour for links.
    outline, effects = fill_in(child("ln")), child("effectLst")
    has_outline = outline is not None and palette.fill(outline) not in (CLEAR, background)
    if has_outline or (effects is not None and len(effects)) or child("hlinkClick") is not None:
        colour = None
    return replace(
        around,
        hidden=around.hidden or colour == CLEAR,
        points=scale * (number(setting("sz")) / 100 or USUAL_POINTS),
        spacing=min(number(setting("spc")) / 100, 0),  # designers space whole titles out
        colour=None if colour == CLEAR else colour,
        background=background,
        raised=share(setting("baseline")) > 0,
    )


def _label(chain: Sequence[Element], level: int, counter: ListCounter) -> str:
    bullet = next((child for one in chain for child in one if local_name(child) in _BULLETS), None)
    if bullet is None or local_name(bullet) != "buAutoNum":
        counter.advance(level, restart=0)
        return "" if bullet is None or local_name(bullet) == "buNone" else BULLET
    kind = bullet.get("type", "")
    count = counter.advance(level)[-1] + int(number(bullet.get("startAt")) or 1) - 1
    form = "({})" if kind.endswith("Both") else "{})" if kind.endswith("ParenR") else "{}."
    return form.format(written(count, _FIRST_NUMBERS.get(kind[:7], "1")))
