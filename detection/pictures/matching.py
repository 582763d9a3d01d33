"""Find a work's pictures among those of its sources. Keys only propose, and the comparison decides."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from detection.pictures.fingerprints import LANDMARK, Fingerprint, Probes

if TYPE_CHECKING:
    from PIL.Image import Image

FEWEST_KEYS = 3
MOST_HOLDERS = 20
MOST_REFUSED = 6
"""After so many of a picture's best proposals were other pictures, the rest are not compared."""


@lru_cache(maxsize=512)
def probes_of(preview: bytes) -> Probes:
    """The class, the index and the matcher all ask for them. Pillow is loaded only for a work that has pictures."""
    from detection.pictures.landmarks import probes

    picture = _opened(preview)
    return probes(picture.convert("L")) if picture else Probes(np.empty(0, LANDMARK), np.empty(0, np.uint32))


class PictureIndex:
    """The keys of some pictures in memory, so that no picture is held against all the others."""

    def __init__(self, keys: Sequence[NDArray[np.uint32]]) -> None:
        every = np.concatenate([np.empty(0, np.uint32), *keys])
        order = every.argsort(kind="stable")
        self._keys, self._pictures = every[order], np.repeat(np.arange(len(keys)), [*map(len, keys)] or 0)[order]

    def proposals(self, picture: Fingerprint) -> list[tuple[int, int]]:
        """The numbers of the pictures that may be this one, the likeliest first, with how many keys each shares.

        A key weighs the less the more pictures have it, so that a window's content goes before its frame.
        """
        wanted = probes_of(picture.preview).keys
        starts, ends = self._keys.searchsorted(wanted), self._keys.searchsorted(wanted, "right")
        sizes = ends - starts
        holders = self._pictures[np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())]
        shared, scores = np.bincount(holders), np.bincount(holders, 1 / np.repeat(sizes, sizes))
        ranked = np.argsort(-scores.round(6), kind="stable")
        return [(number, int(shared[number])) for number in ranked[shared[ranked] >= FEWEST_KEYS].tolist()]


def copies_of(pictures: Sequence[Fingerprint], theirs: Sequence[Fingerprint]) -> list[list[int]]:
    """For each picture, the numbers of those among `theirs` that are the same picture."""
    index = PictureIndex([one.keys for one in theirs])
    return [[*_confirmed(picture, theirs, index)] if theirs else [] for picture in pictures]


def _confirmed(picture: Fingerprint, theirs: Sequence[Fingerprint], index: PictureIndex) -> Iterator[int]:
    verdicts: dict[bytes, bool] = {picture.preview: True}
    for number, _ in index.proposals(picture):
        other, kept = theirs[number], sum(verdicts.values())
        if other.preview not in verdicts and kept <= MOST_HOLDERS and len(verdicts) - kept < MOST_REFUSED:
            verdicts[other.preview] = difference_between(picture, other) <= 1
        if verdicts.get(other.preview):
            yield number


def difference_between(ours: Fingerprint, theirs: Fingerprint) -> float:
    """As `difference` gives it, or infinity if they cannot be laid over each other."""
    from detection.pictures.comparing import difference, rough_fit

    fit = rough_fit(probes_of(ours.preview).landmarks, theirs.landmarks)
    if fit and (one := _opened(ours.preview)) and (other := _opened(theirs.preview)):
        return difference(one, other, fit)
    return np.inf


@lru_cache(maxsize=16)  # of 1.4 MB each: a picture is held against several others in a row
def _opened(preview: bytes) -> "Image | None":
    from detection.pictures.previews import opened

    return opened(preview)
