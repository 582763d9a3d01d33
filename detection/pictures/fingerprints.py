"""What is kept of a picture: a small preview, and the keys of its landmarks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_PICTURES = 100
"""Of one file. Later ones are not compared, and the report says so."""
PREVIEW_PIXELS, PREVIEW_BYTES = 360_000, 32_000
"""About 800 by 450. In a smaller preview of a whole screen, two different lines of output look the same."""
LOGO_REPEATS = 3
LEAST_FIGURE = (200, 115)
"""The longer and the shorter side, in points. A logo or a banner is smaller."""
LEAST_BACKGROUND = 680
"""Points. A picture so long spans a slide or a page."""
LANDMARK = np.dtype([("key", "<u4"), ("x", "<f2"), ("y", "<f2")])
"""Its place is measured from the top left, in square roots of the picture's area."""


class Fingerprint(NamedTuple):
    preview: bytes
    """WebP."""
    packed_landmarks: bytes
    offset: int = 0
    """Where it stands in the text."""
    file: str = ""
    """The name of its file, in a work of several."""
    is_loose: bool = False
    """It is a file of its own, which was handed in with the text."""

    @property
    def landmarks(self) -> NDArray[np.void]:
        return np.frombuffer(self.packed_landmarks, LANDMARK)

    @property
    def keys(self) -> NDArray[np.uint32]:
        return np.unique(self.landmarks["key"])

    @property
    def is_sound(self) -> bool:
        return len(self.preview) <= PREVIEW_BYTES and len(self.packed_landmarks) % LANDMARK.itemsize == 0


@dataclass(frozen=True, eq=False)
class Probes:
    """The landmarks that a scaled or cropped copy of a picture may have. They are what a work asks the index for."""

    landmarks: NDArray[np.void]
    keys: NDArray[np.uint32]


class Showing(NamedTuple):
    """One of the places where a file shows a picture."""

    picture: Fingerprint
    size: tuple[float, float]
    """In points."""
    page: int = 0


def worth_keeping(showings: Iterable[Showing], pages: int = 0) -> tuple[Fingerprint, ...]:
    """Each of a file's pictures once, without its logos and backgrounds."""
    by_picture = defaultdict(list)
    for one in showings:
        by_picture[one.picture.preview].append(one)
    return tuple(same[0].picture for same in by_picture.values() if not _is_ornament(same, pages))[:MOST_PICTURES]


def _is_ornament(same: Sequence[Showing], pages: int) -> bool:
    """Coming again and again is not enough, or pasting a figure three times would hide it."""
    if len(same) < LOGO_REPEATS:
        return False
    size = max((one.size for one in same), key=min)
    is_small = max(size) < LEAST_FIGURE[0] or min(size) < LEAST_FIGURE[1]
    on_pages = len({one.page for one in same})
    return is_small or (on_pages >= LOGO_REPEATS and (2 * on_pages > pages or max(size) >= LEAST_BACKGROUND))
