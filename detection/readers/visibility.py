"""When a person cannot see a run of text. Every format asks here, so that all draw the line in one place."""

from dataclasses import dataclass
from functools import cached_property

from detection.text.extracted import LEAST_INDENT

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

TINY_POINTS = 3.0
"""Small print and second-level subscripts go down to 4 or 5 points; a higher limit would flag them."""
FAINT = 32
"""Of 255, in every channel. #E0E0E0 on white is flagged; the light grey of a form's hints, #D9D9D9, is not."""
THINNEST = 0.25
"""Letters squeezed under this share of their width are a smear, whatever their height."""
FAINTEST_OPACITY = 0.05

HIDDEN_TEXT = "hidden_text"
WHITE_TEXT = "white_text"
TINY_TEXT = "tiny_text"
DOUBTFUL = "doubtful"
"""White on a background of unknown colour. It is flagged only among dark words: a caption on a picture is all white."""
POINTS = {"pt": 1.0, "in": 72.0, "cm": 28.35, "mm": 2.835, "px": 0.75}
"""In each unit of length."""
SUPERSCRIPT, SPACED = "superscript", "spaced"
WORD_GAP = 0.12
"""Of the font's size. So much extra room after a letter can pass for a space, which takes about twice that."""


@dataclass(frozen=True)
class TextStyle:
    """How a run is drawn."""

    hidden: bool = False
    points: float = 12.0
    width: float = 1.0
    """Horizontal scale."""
    spacing: float = 0.0
    """Points added after each letter. Negative when condensed."""
    colour: Colour | None = None
    """None is the automatic colour, which contrasts with any background."""
    background: Colour | None = WHITE
    """None is a picture, or anything else of unknown colour."""
    raised: bool = False
    italic: bool = False
    indent: float = 0.0
    bordered: bool = False
    """These two are its paragraph's."""

    @cached_property
    def kind(self) -> str:
        """The kind of its run: how it is concealed, or else whether it is raised or spaced out."""
        return self.concealment or (
            SUPERSCRIPT if self.raised else SPACED if self.spacing >= WORD_GAP * self.points else ""
        )

    def stands_out_from(self, body: "TextStyle") -> bool:
        """Whether a reader sees that a paragraph in this style is set apart."""
        is_shaded = self.background != body.background and not alike(self.background or BLACK, body.background or BLACK)
        is_marked = self.italic != body.italic or self.bordered > body.bordered or is_shaded
        return is_marked or self.indent >= body.indent + LEAST_INDENT or abs(self.points - body.points) >= 1

    @cached_property
    def concealment(self) -> str:
        if self.hidden:
            return HIDDEN_TEXT
        # An average letter is half as wide as the font is high.
        if self.points <= TINY_POINTS or self.width + 2 * self.spacing / self.points < THINNEST:
            return TINY_TEXT
        if self.colour is None or not alike(self.colour, self.background or WHITE):
            return ""
        return WHITE_TEXT if self.background else DOUBTFUL


def alike(one: Colour, other: Colour) -> bool:
    return abs(one[0] - other[0]) <= FAINT and abs(one[1] - other[1]) <= FAINT and abs(one[2] - other[2]) <= FAINT


def from_hex(digits: str | None) -> Colour | None:
    """A colour from its hexadecimal digits, or None for `auto`, `transparent` and the like."""
    try:
        red, green, blue = bytes.fromhex((digits or "").removeprefix("#"))
    except ValueError:
        return None
    return red, green, blue


def overfull(width: float, height: float, characters: int) -> bool:
    """Whether a text box, measured in points, could show its text only in tiny letters."""
    return width * height < characters * TINY_POINTS**2
