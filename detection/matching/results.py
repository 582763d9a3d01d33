"""What matching finds. Offsets count code points of the two original texts, end exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from detection.text.spans import overlapping

Kind = Literal["verbatim", "reworded", "translated"]


class SentenceMatch(NamedTuple):
    """One sentence of the document, or the matching part of it, with its best span in the source."""

    start: int
    end: int
    source_start: int
    source_end: int
    similarity: float


class Block(NamedTuple):
    """Wording that both texts share exactly, up to case, spacing and punctuation."""

    start: int
    end: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Passage:
    """A run of sentence matches from one place in one source. It starts and ends on a match."""

    start: int
    end: int
    source_start: int
    source_end: int
    kind: Kind
    similarity: float
    sentences: tuple[SentenceMatch, ...]
    """In the document's order, and never overlapping there."""
    blocks: tuple[Block, ...]
    by_meaning: bool = False
    """Most of it was found by meaning and not by shared words."""
    is_code: bool = False
    """It lies in a program, and its "sentences" are lines."""
    confidence: float | None = None
    """For reworded or translated prose, the chance that it does come from its source."""

    def blocks_between(self, start: int, end: int) -> Sequence[Block]:
        """The blocks that reach into that part of the document, found by bisection: a passage may be a whole book."""
        return overlapping((start, end), self.blocks)
