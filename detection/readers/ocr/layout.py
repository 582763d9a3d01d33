"""Whether lines of print are laid out as prose is, and not as a table, a console or a program's window."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from detection.readers.ocr.print_lines import PrintLine

WIDEST_LEADING = 5
"""Line thicknesses from one line to the next, as in double spacing of small letters."""
LEAST_FILL = 0.8
"""Wrapped lines are of nearly one length. The shorter has at least this share of the longer."""
FEWEST_GAPS, LEAST_ALIGNED = 4, 0.7
"""Of the gaps in a table's row, this share has a gap under it in the next row. In prose a third has, by chance."""
MOST_SPACE = 0.4
"""The share of a line of prose that its gaps take up, even when it is justified."""


def blocks(lines: Sequence[PrintLine]) -> list[list[PrintLine]]:
    """The lines that stand under each other, each block from the top."""
    found: list[list[PrintLine]] = []
    for line in lines:
        # Columns are few, so a line's block is among the last.
        block = next((block for block in reversed(found[-20:]) if _follows(block[-1], line)), None)
        if block is None:
            found.append(block := [])
        block.append(line)
    return found


def wrapped(block: Sequence[PrintLine]) -> Iterator[PrintLine]:
    """The lines of the paragraphs in a block: those that fill one measure with a neighbour, and each last line."""
    fills = [_are_level(above, below) for above, below in pairwise(block)]
    return (line for at, line in enumerate(block) if any(fills[max(at - 2, 0) : at + 1]))


def _follows(above: PrintLine, below: PrintLine) -> bool:
    is_near = above.thickness < below.top - above.top < WIDEST_LEADING * above.thickness
    return is_near and above.left < below.right and below.left < above.right


def _are_level(above: PrintLine, below: PrintLine) -> bool:
    shared = min(above.right, below.right) - max(above.left, below.left)
    return shared >= LEAST_FILL * max(line.right - line.left for line in (above, below))


def is_table(block: Sequence[PrintLine]) -> bool:
    """Whether it is mostly gaps, or its gaps stand under each other."""
    space = sum(end - start for line in block for start, end in line.gaps)
    if space > MOST_SPACE * sum(line.right - line.left for line in block):
        return True
    aligned = [
        any(start < other_end and other_start < end for other_start, other_end in below.gaps)
        for above, below in pairwise(block)
        for start, end in above.gaps
        if below.left < start < below.right
    ]
    return len(aligned) >= max(FEWEST_GAPS * (len(block) - 1), 2 * FEWEST_GAPS) and sum(aligned) >= LEAST_ALIGNED * len(
        aligned
    )
