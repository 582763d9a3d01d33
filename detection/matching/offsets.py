"""What lies between two offsets, found by bisection: a passage may be a whole book."""

from bisect import bisect_left, bisect_right

import numpy as np

from detection.matching.results import Block, Passage
from detection.text.analysed import AnalysedText


def words_between(text: AnalysedText, start: int, end: int) -> slice:
    """The words that begin there."""
    # Searching for a wider type of integer would copy the whole array.
    first, stop = text.starts.searchsorted(np.array([start, end], text.starts.dtype)).tolist()
    return slice(first, stop)


def blocks_between(passage: Passage, start: int, end: int) -> tuple[Block, ...]:
    """The blocks that reach into that part of the document."""
    first = bisect_right(passage.blocks, start, key=lambda block: block.end)
    return passage.blocks[first : bisect_left(passage.blocks, end, key=lambda block: block.start)]
