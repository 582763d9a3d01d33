"""Gradient-boosted trees, as fitting/scorers.py leaves them, evaluated by NumPy."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.meaning.table import FOLDER
from detection.meaning.words import Vectors
from index.ranges import Weights


class Trees(NamedTuple):
    """Arrays with one entry a node. A leaf's children are itself."""

    features: NDArray[np.int32]
    thresholds: Vectors
    children: NDArray[np.int32]
    """(nodes, 2): for a value up to the threshold, and for one above it."""
    values: Weights
    roots: NDArray[np.int32]
    depth: NDArray[np.int32]

    def log_odds(self, samples: Vectors) -> Weights:
        """`samples` is (samples, features)."""
        nodes = np.broadcast_to(self.roots, (len(samples), len(self.roots)))
        offsets = np.arange(len(samples))[:, None] * samples.shape[1]
        for _ in range(int(self.depth)):
            is_above = samples.take(offsets + self.features.take(nodes)) > self.thresholds.take(nodes)
            nodes = self.children.take(2 * nodes + is_above)
        return np.asarray(self.values.take(nodes).sum(1))


@cache
def fitted(name: str) -> Trees:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return Trees(**arrays)
