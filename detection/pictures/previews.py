"""From a picture as it is shown to its fingerprint, and from a preview back to pixels."""

import io
from math import sqrt

from PIL import Image

from detection.pictures.fingerprints import PREVIEW_BYTES, PREVIEW_PIXELS, Fingerprint
from detection.pictures.landmarks import landmarks
from detection.pictures.remembering import once_a_picture

LEAST_PIXELS, LEAST_POINTS = (160, 60), (110, 40)
"""The longer and the shorter side. A smaller picture is an icon, a logo or a formula."""
FEWEST_LANDMARKS = 8
"""With fewer, a picture is blank, or so plain that anybody could have drawn it."""
QUALITIES = (90, 75, 50)
LONGEST_SIDE = 2000


def is_large_enough(size: tuple[float, float], least: tuple[int, int]) -> bool:
    return max(size) >= least[0] and min(size) >= least[1]


def preview_size(width: float, height: float) -> tuple[int, int]:
    scale = min(1, sqrt(PREVIEW_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
    return max(int(width * scale), 1), max(int(height * scale), 1)


def fingerprint(picture: Image.Image, points: float = 0) -> Fingerprint | None:
    """Of an opaque picture that is shown `points` wide, if that is known. None if it is too small or too plain."""
    shown = (points, points * picture.height / picture.width) if points else LEAST_POINTS
    size = preview_size(*picture.size)
    if not (is_large_enough(size, LEAST_PIXELS) and is_large_enough(shown, LEAST_POINTS)):
        return None
    small = picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
    return once_a_picture(small, "fingerprint", lambda: _of_preview(small))


def _of_preview(small: Image.Image) -> Fingerprint | None:
    found = landmarks(small.convert("L"))
    return Fingerprint(_compressed(small), found.tobytes()) if len(found) >= FEWEST_LANDMARKS else None


def opened(preview: bytes) -> Image.Image | None:
    """None if it is damaged, as it may be in an export that was edited."""
    try:
        picture = Image.open(io.BytesIO(preview), formats=["WEBP"])
        is_sound = preview_size(*picture.size) == picture.size and min(picture.size) >= 16
        return picture.convert("RGB") if is_sound else None
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _compressed(picture: Image.Image) -> bytes:
    """It holds only pixels: what a camera or an editor wrote into the file is left behind."""
    picture.info.clear()
    for quality in QUALITIES:
        picture.save(file := io.BytesIO(), "WEBP", quality=quality, method=1)
        if file.tell() <= PREVIEW_BYTES:
            return file.getvalue()
        if file.tell() > 3 * PREVIEW_BYTES:
            break
    return _compressed(picture.resize((max(picture.width * 3 // 4, 1), max(picture.height * 3 // 4, 1))))
