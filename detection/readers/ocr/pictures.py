"""From a picture's bytes to what is shown of it."""

import io
import warnings
from collections.abc import Callable
from functools import partial

from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from detection.readers.errors import damaged
from detection.readers.limits import MAX_PAGES, MAX_PIXELS, refuse_past

LONGEST_SIDE = 4200
"""Pixels: an A4 page at 360 to the inch."""
_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "DIB", "WEBP")  # Pillow would run other programs for some others
_BROKEN = (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, Image.DecompressionBombError)

warnings.filterwarnings("ignore", module="PIL")


def frames(data: bytes) -> list[Callable[[], bytes]]:
    """The pages of a picture file, of which only TIFF has several. Raises `UnreadableError`."""
    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    except _BROKEN as error:
        raise damaged("image") from error
    refuse_past(MAX_PAGES, count, "pages")
    return [partial(bytes, data)] if count == 1 else [partial(_frame, picture, number) for number in range(count)]


def shown(data: bytes, crop: tuple[float, float, float, float]) -> Image.Image | None:
    """The picture on white, upright and cropped. None in an unknown format. Raises ValueError if it is too large."""
    try:
        picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        return None
    except _BROKEN as error:
        raise ValueError from error
    try:
        picture.draft("RGB", (LONGEST_SIDE // 2, LONGEST_SIDE // 2))
        if picture.width * picture.height > MAX_PIXELS:
            raise ValueError(picture.size)
        ImageOps.exif_transpose(picture, in_place=True)
        picture = _on_paper(picture, "L" if Image.getmodebase(picture.mode) == "L" else "RGB")
    except _BROKEN as error:
        raise ValueError from error
    width, height = picture.size
    left, top, right, bottom = (min(max(share, 0), 1) for share in crop)
    box = round(left * width), round(top * height), round((1 - right) * width), round((1 - bottom) * height)
    if box == (0, 0, width, height):
        return picture
    return picture.crop(box) if box[0] < box[2] and box[1] < box[3] else None


def dark_on_light(picture: Image.Image) -> Image.Image:
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return ImageOps.invert(picture) if ImageStat.Stat(picture).median[0] < 100 else picture


def _on_paper(picture: Image.Image, mode: str) -> Image.Image:
    if not picture.has_transparency_data:
        return picture if picture.mode == mode else picture.convert(mode)
    picture = picture if picture.mode == "RGBA" else picture.convert("RGBA")
    paper = Image.new(mode, picture.size, "white")
    paper.paste(picture, mask=picture)
    return paper


def _frame(picture: Image.Image, number: int) -> bytes:
    try:
        picture.seek(number)
        refuse_past(MAX_PIXELS, picture.width * picture.height, "pixels")
        _on_paper(picture, "L").save(file := io.BytesIO(), "PPM")
        return file.getvalue()
    except _BROKEN as error:
        raise damaged("TIFF") from error
