"""Decide whether two pictures are one: lay them over each other, and look for any spot where they differ.

No average would do. Two students' screenshots of one console agree nearly everywhere, and differ in a few words.
"""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from detection.pictures.landmarks import Floats

FEWEST_AGREEING = 3
MOST_PAIRS = 48
NEAR = 0.015
"""How far a landmark may lie from its twin, as a share of the picture's side."""
LEAST_OF_BOTH, LEAST_OF_ONE = 0.6, 0.8
"""The shares of their areas that the pictures must have in common."""
LEAST_SCALE = 0.33
"""A copy that is smaller than this beside the other's preview has lost what could tell them apart."""
STEPS = (128, 128, 320, 320, 600)
"""The sides at which the fit is improved in turn."""
NOISE, NOISE_AT_EDGES = 18.0, 0.08
"""What compression and scaling may change: so many shades anywhere, and this share of the contrast nearby."""
COLOUR_SIDE, COLOUR_NOISE, COLOUR_NOISE_SHARE = 320, 20.0, 0.4
STANDS_OUT, FAINTEST_SPOT = 4.0, 0.2
"""Where two pictures agree more closely than that, a spot may differ only so many times as much as their edges do."""
HOPELESS = 2.0
"""A pair that differs this much before the last steps of the fit is given up."""


class Fit(NamedTuple):
    """A point of one picture lies at `point * scale + shift` in the other. Both are (x, y), in pixels."""

    scale: Floats
    shift: Floats

    def inverse(self) -> "Fit":
        return Fit(1 / self.scale, -self.shift / self.scale)


def rough_fit(ours: NDArray[np.void], theirs: NDArray[np.void]) -> Fit | None:
    """The zoom and the shift on which most landmarks with equal keys agree, in the units of landmarks."""
    left, right = np.nonzero(ours["key"][:, None] == theirs["key"])
    # A key that comes many times, as in a grid, says little of the place.
    chosen = np.argsort(np.bincount(left)[left] + np.bincount(right)[right], kind="stable")[:MOST_PAIRS]
    left, right = left[chosen], right[chosen]
    here, there = (np.stack([one["x"], one["y"]], 1).astype(float) for one in (ours[left], theirs[right]))
    zooms = np.geomspace(0.75, 1.33, 29)
    shifts = there - zooms[:, None, None] * here  # (zooms, pairs, 2)
    across, down = (np.abs(axis[:, :, None] - axis[:, None]) for axis in shifts.transpose(2, 0, 1).copy())
    misses = np.maximum(across, down)  # (zooms, pairs, pairs)
    votes = np.maximum(1 - (misses / NEAR) ** 2, 0).sum(-1)
    if not votes.size:
        return None
    zoom, pair = np.unravel_index(votes.argmax(), votes.shape)
    agreeing = misses[zoom, pair] < NEAR
    if len(set(right[agreeing])) < FEWEST_AGREEING:
        return None
    return Fit(np.full(2, zooms[zoom]), shifts[zoom, agreeing].mean(0))


def difference(ours: Image.Image, theirs: Image.Image, rough: Fit) -> float:
    """The largest difference at any spot, as a multiple of what copying could cause. Up to 1, they are one picture."""
    our_unit, their_unit = (sqrt(one.width * one.height) for one in (ours, theirs))
    fit = Fit(rough.scale * their_unit / our_unit, rough.shift * their_unit)
    coarse, fine, fit = (ours, theirs, fit) if fit.scale[0] >= 1 else (theirs, ours, fit.inverse())
    if fit.scale[0] > 1 / LEAST_SCALE:
        return inf
    greys = coarse.convert("L"), fine.convert("L")
    for step, side in enumerate(STEPS):
        if not (overlay := _overlay(*greys, fit, side)):
            return inf
        if step == len(STEPS) - 2 and (worst := _in_shade(overlay.coarse, overlay.fine)) > HOPELESS:
            return worst
        fit = _improved(fit, overlay)
    if not ((whole := _overlay(*greys, fit, inf)) and (coloured := _overlay(coarse, fine, fit, COLOUR_SIDE))):
        return inf
    return max(_in_shade(whole.coarse, whole.fine), _in_colour(coloured.coarse, coloured.fine))


class _Overlay(NamedTuple):
    """What two pictures have in common, at one size and slightly blurred. The box is in the coarser one's pixels."""

    coarse: Floats
    fine: Floats
    corner: Floats
    extent: Floats


def _overlay(coarse: Image.Image, fine: Image.Image, fit: Fit, side: float) -> _Overlay | None:
    """None if they have too little in common. The outermost pixels are left out, since a frame may be drawn there."""
    if not (fit.scale > 0).all():
        return None
    back = fit.inverse()
    first = np.ceil(np.maximum(back.shift, 0)) + 2
    last = np.floor(np.minimum(back.shift + back.scale * fine.size, coarse.size)) - 2
    area = float(np.maximum(last - first + 4, 0).prod())
    shares = area / np.prod(coarse.size), area * fit.scale.prod() / np.prod(fine.size)
    if min(shares) < LEAST_OF_BOTH or max(shares) < LEAST_OF_ONE or (last - first).min() < 16:
        return None
    width, height = np.maximum((last - first) * min(1, side / sqrt(area)), 16).astype(int).tolist()

    def part(picture: Image.Image, start: Floats, end: Floats) -> Floats:
        box = start[0], start[1], end[0], end[1]
        return _blurred(np.asarray(picture.resize((width, height), Image.Resampling.BICUBIC, box), np.float32))

    in_fine = part(fine, first * fit.scale + fit.shift, last * fit.scale + fit.shift)
    return _Overlay(part(coarse, first, last), in_fine, first, last - first)


def _improved(fit: Fit, overlay: _Overlay) -> Fit:
    """One step of Lucas and Kanade's method, for a shift and a stretch along each axis."""
    coarse, fine, corner, extent = overlay
    down, across = np.array(np.gradient((coarse + fine) / 2))
    ys, xs = (np.linspace(0, 1, length, dtype=np.float32) for length in fine.shape)
    terms = _least_squares([across, down, across * xs, down * ys[:, None], fine, np.ones_like(fine)], coarse)
    pixel = extent / fine.shape[::-1]
    shift, stretch = terms[:2] * pixel, terms[2:4] * pixel / extent
    return Fit(fit.scale * (1 + stretch), fit.shift + fit.scale * (shift - stretch * corner))


def _in_shade(coarse: Floats, fine: Floats) -> float:
    """Brightness, contrast and sharpness may differ, if they do so in the whole picture."""
    causes = [fine, _blurred(fine) - fine, np.ones_like(fine)]
    terms = _least_squares(causes, coarse).tolist()
    if not 0.6 < terms[0] < 1.6:
        return inf
    rest = np.abs(coarse - sum(term * cause for term, cause in zip(terms, causes, strict=True)))
    contrast = np.minimum(_contrast(coarse), _contrast(fine))
    rest /= NOISE + NOISE_AT_EDGES * contrast
    usual = np.quantile(rest[contrast >= contrast.max() / 4], 0.9)
    return float(rest.max() / min(1, FAINTEST_SPOT + STANDS_OUT * usual))


def _in_colour(coarse: Floats, fine: Floats) -> float:
    """A yellow curve on white hardly shows in grey. A copy in grey has no colours to compare."""
    ours, theirs = (_blurred(one[..., ::2] - one[..., 1:2]) for one in (coarse, fine))
    if min(np.abs(ours).max(), np.abs(theirs).max()) < 3:
        return 0.0
    strength = np.maximum(np.abs(ours), np.abs(theirs)).max(-1)
    return float((np.abs(ours - theirs).max(-1) / (COLOUR_NOISE + COLOUR_NOISE_SHARE * strength)).max())


def _least_squares(causes: list[Floats], effect: Floats) -> Floats:
    matrix = np.stack([cause.ravel() for cause in causes]).astype(float)
    return np.asarray(np.linalg.lstsq(matrix @ matrix.T, matrix @ effect.ravel())[0])


def _blurred(shades: Floats) -> Floats:
    """By the binomial filter 1 2 1, which evens out how each program scales."""
    for _ in range(2):
        padded = np.concatenate([shades[:1], shades, shades[-1:]])
        shades = ((padded[:-2] + padded[2:] + 2 * shades) / 4).swapaxes(0, 1)
    return shades


def _contrast(shades: Floats) -> Floats:
    """The range of the shades within two pixels of each."""
    high = low = np.pad(shades, 2, "edge")
    for _ in range(4):
        high = np.maximum(np.maximum(high[:-2], high[2:]), high[1:-1]).T
        low = np.minimum(np.minimum(low[:-2], low[2:]), low[1:-1]).T
    return np.asarray(high - low)
