"""What is kept of a picture: a small preview, and the keys of its landmarks."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_PICTURES = 100
"""Of one file. Later ones are not compared, and the report says so."""
PREVIEW_PIXELS, PREVIEW_BYTES = 360_000, 32_000
"""About 800 by 450. In a smaller preview of a whole screen, two different lines of output look the same."""
LOGO_REPEATS = 3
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


def worth_keeping(pictures: Iterable[Fingerprint]) -> tuple[Fingerprint, ...]:
    """Each of a file's pictures once. One that comes again and again is a logo or an ornament."""
    listed = list(pictures)
    times = Counter(picture.preview for picture in listed)
    return tuple(one for one in listed if times.pop(one.preview, LOGO_REPEATS) < LOGO_REPEATS)[:MOST_PICTURES]
