"""Words as 32-bit numbers. The values are stored in the index, so a change here needs a new analyser version."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

# Set in every hashed word. A Chinese character stands for itself, so it is the only kind of form below this.
HASHED = 1 << 31


def word_hash(word: str) -> int:
    return crc32(word.encode()) | HASHED if word else 0


def word_hashes(encoded: Sequence[bytes]) -> NDArray[np.uint32]:
    return np.fromiter(map(crc32, encoded), np.uint32, len(encoded)) | np.uint32(HASHED)


def mix(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """One non-zero hash for each ordered pair."""
    both = first.astype(np.uint64) << np.uint64(32) | second
    both = (both ^ both >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    both = (both ^ both >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(np.maximum(both >> np.uint64(32), np.uint64(1)), np.uint32)
