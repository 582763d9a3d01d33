"""Choose where to probe next: in the widest stretch of text that nothing has explained or probed yet."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

NEAR = 5  # chunks; how far "beside a hit" reaches
BESIDE_BONUS = 8  # chunks added to the width of a gap beside a hit, since borrowings come in company


def next_place(open_: Mask, explained: Mask, probed: Mask) -> slice | None:
    """The chunks to choose the next query from. The masks have one entry a chunk.

    Halving the widest gap keeps the probes evenly spread at every moment, however soon the engines block.
    """
    edges = np.flatnonzero(np.diff(open_, prepend=False, append=False))
    if not len(edges):
        return None
    starts, ends = edges[::2], edges[1::2]
    widths = ends - starts
    # Both are padded, so that entry i + 1 is chunk i.
    is_hit, is_probe = np.pad(explained, 1), np.pad(probed & ~explained, 1)
    after_hit = is_hit[starts] & (widths > 1) & ~(is_probe[ends + 1] & (widths < NEAR))
    before_hit = is_hit[ends + 1] & (widths > 1) & ~(is_probe[starts] & (widths < NEAR))
    gap = int(np.argmax(widths + BESIDE_BONUS * (after_hit | before_hit)))
    start, end = int(starts[gap]), int(ends[gap])
    if after_hit[gap]:
        return slice(start, min(end, start + NEAR))
    if before_hit[gap]:
        return slice(max(start, end - NEAR), end)
    margin = (end - start) // 3
    return slice(start + margin, end - margin)
