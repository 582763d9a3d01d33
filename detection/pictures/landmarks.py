"""A picture's landmarks: its strongest blobs, each with a hash of the shades around it.

A hash of the whole picture changes when an edge is cut off, and is the same for all screenshots of one window. Most
landmarks outlive a crop, those in the window's content tell screenshots apart, and their places say how two pictures
lie over each other. Stored keys hang on every number here, so a change must derive them again from the previews.
"""

from math import sqrt

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from detection.pictures.fingerprints import LANDMARK, Probes

Floats = NDArray[np.floating]

SIDE = 144
"""Landmarks are found in a copy that has the area of a square with this side."""
BLOB, PATCH = 2.0, 5.0
"""The standard deviations, in its pixels, of a landmark and of the neighbourhood that is hashed."""
FAINTEST = 0.15
"""The least curvature of a blob, in shades a square pixel. Noise on a blank page has less."""
MOST_LANDMARKS = 48
ORDERS = 5
"""Hermite functions along each axis. Each product of two but the flat one gives a bit, so a hash has 24."""
BIAS = 0.06
"""A bit is set above this share of the patch's contrast. At zero, a symmetric patch's bits would be noise."""
ZOOMS = (0.83, 0.91, 1.0, 1.1, 1.2)
"""Cutting a tenth off every side enlarges what is left by a quarter."""
_SPREAD = np.uint32(0x9E3779B1)  # odd, so that it spreads hashes evenly over the index's keys and loses nothing


def landmarks(grey: Image.Image) -> NDArray[np.void]:
    places, margins = _described(grey, 1)
    return _packed(places, _hashes(margins))


def probes(grey: Image.Image) -> Probes:
    """The landmarks at several zooms, each also with its two least certain bits the other way."""
    found = []
    for zoom in ZOOMS:
        places, margins = _described(grey, zoom)
        first, second = (1 << np.abs(margins).argsort(axis=1)[:, :2].T).astype(np.uint32)
        found += [_packed(places, _hashes(margins) ^ flip) for flip in (first & 0, first, second, first | second)]
    every = np.concatenate(found)
    return Probes(every, np.unique(every["key"]))


def _hashes(margins: Floats) -> NDArray[np.uint32]:
    return np.asarray((margins > 0) @ (1 << np.arange(margins.shape[1])), np.uint32)


def _packed(places: Floats, hashes: NDArray[np.uint32]) -> NDArray[np.void]:
    packed = np.empty(len(hashes), LANDMARK)
    packed["key"], packed["x"], packed["y"] = hashes * _SPREAD, places[:, 0], places[:, 1]
    return packed


def _described(grey: Image.Image, zoom: float) -> tuple[Floats, Floats]:
    """(landmarks, 2): their places, and (landmarks, bits): how far each bit is from changing."""
    unit = sqrt(grey.width * grey.height)
    width, height = (max(round(side * zoom * SIDE / unit), 8) for side in grey.size)
    shades = np.asarray(grey.resize((width, height), Image.Resampling.BILINEAR), np.float32)
    xs, ys = _blobs(shades)
    across, down = _hermite(xs, width), _hermite(ys, height)
    # (landmarks, ORDERS, ORDERS): the patch in that basis, less what a flat patch of its mean shade would give.
    terms = down @ shades @ across.transpose(0, 2, 1)
    flat = down.sum(2)[:, :, None] * across.sum(2)[:, None, :]
    terms = (terms - flat * terms[:, :1, :1] / flat[:, :1, :1]).reshape(len(xs), ORDERS**2)[:, 1:]
    places = np.stack([(xs + 0.5) * grey.width / width, (ys + 0.5) * grey.height / height], axis=1) / unit
    return places, terms / (np.linalg.norm(terms, axis=1, keepdims=True) + 1e-6) - BIAS


def _blobs(shades: Floats) -> tuple[Floats, Floats]:
    """The strongest peaks of the determinant of the Hessian, to a fraction of a pixel. An edge has none."""
    smooth = _blurring(shades.shape[0]) @ shades @ _blurring(shades.shape[1]).T
    middle = smooth[1:-1, 1:-1]
    xx, yy = smooth[1:-1, 2:] + smooth[1:-1, :-2] - 2 * middle, smooth[2:, 1:-1] + smooth[:-2, 1:-1] - 2 * middle
    xy = (smooth[2:, 2:] + smooth[:-2, :-2] - smooth[2:, :-2] - smooth[:-2, 2:]) / 4
    strength = xx * yy - xy**2
    highest = _highest_of_five(_highest_of_five(strength).T).T
    rows, columns = np.add(np.nonzero((strength[2:-2, 2:-2] == highest) & (highest > FAINTEST**2)), 2)
    best = np.argsort(-strength[rows, columns], kind="stable")[:MOST_LANDMARKS]
    rows, columns = rows[best], columns[best]

    def shift(before: Floats, after: Floats) -> Floats:
        return np.asarray((after - before) / (2 * (2 * strength[rows, columns] - before - after) + 1e-9))

    return (
        columns + 1 + shift(strength[rows, columns - 1], strength[rows, columns + 1]),
        rows + 1 + shift(strength[rows - 1, columns], strength[rows + 1, columns]),
    )


def _highest_of_five(values: Floats) -> Floats:
    """(rows - 4, columns): the most that any five neighbouring rows have."""
    pairs = np.maximum(values[:-1], values[1:])
    return np.asarray(np.maximum(np.maximum(pairs[:-3], pairs[2:-1]), values[4:]))


def _blurring(length: int) -> Floats:
    """(length, length): a Gaussian blur as a matrix."""
    steps = np.arange(length, dtype=np.float32)
    weights = _bell((steps[:, None] - steps) / BLOB)
    return np.asarray(weights / weights.sum(1, keepdims=True))


def _hermite(centres: Floats, length: int) -> Floats:
    """(centres, ORDERS, length): the first Hermite functions around each centre."""
    at = ((np.arange(length) - centres[:, None]) / PATCH).astype(np.float32)
    functions = [np.zeros_like(at), _bell(at)]
    for order in range(1, ORDERS):
        functions.append(sqrt(2 / order) * at * functions[-1] - sqrt((order - 1) / order) * functions[-2])
    return np.stack(functions[1:], axis=1)


def _bell(at: Floats) -> Floats:
    return np.asarray(np.exp(-np.minimum(at**2, 60) / 2))  # smaller numbers are slow to multiply
