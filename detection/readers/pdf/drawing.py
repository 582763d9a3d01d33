"""What a page draws, and pictures of the page."""

from collections.abc import Iterator, Sequence
from ctypes import addressof, c_float, c_int, c_uint
from dataclasses import dataclass
from functools import reduce
from math import atan2, degrees, hypot
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from detection.readers.visibility import Colour

if TYPE_CHECKING:
    from PIL.Image import Image

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in the page's own coordinates."""
Pixels = NDArray[np.int16]

RENDERED_SIDE = 1_200
"""Pixels along a page's longer side: enough to show a stroke of small print."""
SLANT = 0.15
"""The sine of about nine degrees, more than the text layer of a scan that lies askew has."""
PIXELS_A_POINT, MOST_PIXELS = 3.2, 4000
"""For OCR: 230 to the inch."""
DEEPEST_FORM = 15
RECTANGLE_POINTS = 6
UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
STROKED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)


class Text(NamedTuple):
    handle: Any
    order: int
    transform: pdfium.PdfMatrix | None
    """From the coordinates of the form that holds it, such as an included chart, to the page's."""
    colour: Colour
    opacity: int
    points: float
    width: float
    is_slanted: bool
    direction: int
    """The rotation of the page, in degrees, at which it stands most nearly upright."""
    window: Box | None
    """What is shown of the form that holds it, if that is cropped."""


@dataclass(frozen=True)
class Patch:
    """A filled shape, or a picture, which has no one colour."""

    order: int
    box: Box
    colour: Colour | None


class Bitmap(NamedTuple):
    box: Box
    """What is shown of it."""
    density: tuple[float, float]
    """Its own pixels to a point, across and down the page."""


def identity(handle: Any) -> int:
    return addressof(handle.contents) if handle else 0


def area(box: Box) -> float:
    return max(0.0, box[2] - box[0]) * max(0.0, box[3] - box[1])


def overlap(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def meets(one: Box, other: Box) -> bool:
    left, bottom, right, top = overlap(one, other)
    return left <= right and bottom <= top


class Drawing:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self.box: Box = page.get_bbox()
        self.texts: list[Text] = []
        self.patches: list[Patch] = []
        self.bitmaps: list[Bitmap] = []
        self.paths = 0
        self._channels = [c_uint() for _ in range(4)]
        self._sides = [c_float() for _ in range(4)]
        self._size, self._matrix, self._fill, self._stroke = c_float(), raw.FS_MATRIX(), c_int(), c_int()
        handles = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
        self._collect(handles, None, None, 0)
        self.has_ocr_layer = False
        """It is a scan with unpainted text over it or under it."""
        self.pictures = [patch.box for patch in self.patches if patch.colour is None]

    @property
    def pictured_share(self) -> float:
        return sum(area(overlap(box, self.box)) for box in self.pictures) / (area(self.box) or 1)

    @property
    def rotation(self) -> int:
        return int(self._page.get_rotation())

    def turn(self, rotation: int, texts: Sequence[Text]) -> pdfium.PdfPage:
        """The page at that rotation, with only these of its texts."""
        if rotation != self.rotation:
            self._page.set_rotation(rotation)
        if len(texts) < len(self.texts):
            self._show(texts)
        return self._page

    def bounds(self, handle: Any, transform: pdfium.PdfMatrix | None) -> Box:
        left, bottom, right, top = self._sides
        raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
        box: Box = (left.value, bottom.value, right.value, top.value)
        return transform.on_rect(*box) if transform else box

    def is_clipped_away(self, text: Text, box: Box) -> bool:
        """Whether a clipping path hides it. pdfium keeps such a path only where it may cut the object."""
        return not all(meets(box, window) for window in self._windows(text.handle, text.transform))

    def render(self, texts: list[Text]) -> Pixels:
        """(rows, columns, RGB): the page with only these of its texts, unrotated."""
        self._show(texts)
        bitmap = self._page.render(
            scale=RENDERED_SIDE / max(1, *self._page.get_size()),
            rotation=-self._page.get_rotation() % 360,
            draw_annots=False,
            rev_byteorder=True,
        )
        pixels: Pixels = bitmap.to_numpy()[:, :, :3].astype(np.int16)
        bitmap.close()
        return pixels

    def picture(self, cut: Box, *, with_text: bool) -> tuple["Image", float]:
        """The page in grey as it is shown, less `cut` at the left, bottom, right and top, and its pixels a point."""
        self._show(self.texts if with_text else ())
        scale = min(PIXELS_A_POINT, MOST_PIXELS / max(1, *self._page.get_size()))
        bitmap = self._page.render(scale=scale, crop=cut, draw_annots=False, grayscale=True)
        picture = bitmap.to_pil().convert("L").copy()
        bitmap.close()
        return picture, scale

    def figure(self, box: Box, size: tuple[int, int]) -> "Image":
        """A part of the page in colour and without text, `size` pixels large before it is turned as the page is."""
        self._show(())
        across, down = size[0] / (box[2] - box[0]), size[1] / (box[3] - box[1])
        page = self.box
        place = (
            (page[0] - box[0]) * across,
            (box[3] - page[3]) * down,
            (page[2] - page[0]) * across,
            (page[3] - page[1]) * down,
        )
        bitmap = pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        raw.FPDF_RenderPageBitmap(bitmap, self._page, *map(round, place), -self.rotation % 360 // 90, 0)
        picture: Image = bitmap.to_pil().rotate(-self.rotation, expand=True)
        bitmap.close()
        return picture

    def crop(self, pixels: Pixels, box: Box) -> Pixels:
        if not meets(box, self.box):
            return pixels[:0, :0]
        left, bottom, right, top = overlap(box, self.box)
        scale = pixels.shape[1] / (self.box[2] - self.box[0])
        rows = slice(int((self.box[3] - top) * scale), int((self.box[3] - bottom) * scale) + 1)
        return pixels[rows, int((left - self.box[0]) * scale) : int((right - self.box[0]) * scale) + 1]

    def _show(self, texts: Sequence[Text]) -> None:
        shown = {text.order for text in texts}
        for text in self.texts:
            raw.FPDFPageObj_SetIsActive(text.handle, text.order in shown)

    def _windows(self, handle: Any, transform: pdfium.PdfMatrix | None) -> Iterator[Box]:
        """The rectangles that clip an object."""
        clip = raw.FPDFPageObj_GetClipPath(handle)
        x, y = self._sides[:2]
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            count = raw.FPDFClipPath_CountPathSegments(clip, path)
            if not 0 < count <= RECTANGLE_POINTS:
                continue
            segments = (raw.FPDFClipPath_GetPathSegment(clip, path, at) for at in range(count))
            xs, ys = zip(
                *[(x.value, y.value) for at in segments if raw.FPDFPathSegment_GetPoint(at, x, y)], strict=True
            )
            window = (min(xs), min(ys), max(xs), max(ys))
            yield transform.on_rect(*window) if transform else window

    def _collect(
        self, handles: Iterator[Any], transform: pdfium.PdfMatrix | None, window: Box | None, depth: int
    ) -> None:
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            order = len(self.texts) + len(self.patches)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(self._text(handle, order, transform, window))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.patches.append(Patch(order, self.bounds(handle, transform), None))
                self._take_bitmap(handle, transform, window)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                raw.FPDFPath_GetDrawMode(handle, self._fill, self._stroke)
                if self._fill.value:
                    self.paths += raw.FPDFPath_CountSegments(handle)
                    box = self.bounds(handle, transform)
                    if min(box[2] - box[0], box[3] - box[1]) > 3:  # Rules and borders can hide nothing.
                        self.patches.append(Patch(order, box, self._colour(handle, raw.FPDFPageObj_GetFillColor)[0]))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
                raw.FPDFPageObj_GetMatrix(handle, self._matrix)
                own = pdfium.PdfMatrix.from_raw(self._matrix)
                inner = (raw.FPDFFormObj_GetObject(handle, at) for at in range(raw.FPDFFormObj_CountObjects(handle)))
                windows = [*self._windows(handle, transform), *([window] if window else [])]
                within = reduce(overlap, windows) if windows else None
                self._collect(inner, own.multiply(transform) if transform else own, within, depth + 1)

    def _take_bitmap(self, handle: Any, transform: pdfium.PdfMatrix | None, window: Box | None) -> None:
        box, (columns, rows) = self.patches[-1].box, self._channels[:2]
        shown = reduce(overlap, [box, self.box, window or box, *self._windows(handle, transform)])
        if area(shown) and raw.FPDFImageObj_GetImagePixelSize(handle, columns, rows):
            raw.FPDFPageObj_GetMatrix(handle, self._matrix)
            matrix = pdfium.PdfMatrix.from_raw(self._matrix).multiply(transform) if transform else self._matrix
            across, down = (columns, rows) if abs(matrix.a) >= abs(matrix.b) else (rows, columns)
            self.bitmaps.append(Bitmap(shown, (across.value / (box[2] - box[0]), down.value / (box[3] - box[1]))))

    def _text(self, handle: Any, order: int, transform: pdfium.PdfMatrix | None, window: Box | None) -> Text:
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        paint = raw.FPDFPageObj_GetStrokeColor if mode in STROKED else raw.FPDFPageObj_GetFillColor
        colour, opacity = self._colour(handle, paint)
        raw.FPDFTextObj_GetFontSize(handle, self._size)
        raw.FPDFPageObj_GetMatrix(handle, self._matrix)
        matrix = pdfium.PdfMatrix.from_raw(self._matrix).multiply(transform) if transform else self._matrix
        height, width = hypot(matrix.c, matrix.d), hypot(matrix.a, matrix.b)
        points = abs(self._size.value) * height
        slant = min(abs(matrix.a), abs(matrix.b)) / (width or 1)
        return Text(
            handle,
            order,
            transform,
            colour,
            0 if mode in UNPAINTED else opacity,
            points,
            width / (height or 1),
            slant > SLANT,
            (round(degrees(atan2(matrix.b, matrix.a)) / 90) * 90 + 180 * (self._size.value < 0)) % 360,
            window,
        )

    def _colour(self, handle: Any, getter: Any) -> tuple[Colour, int]:
        red, green, blue, alpha = self._channels
        if not getter(handle, red, green, blue, alpha):
            return (0, 0, 0), 255
        return (red.value, green.value, blue.value), alpha.value
