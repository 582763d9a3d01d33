"""Count each character once, however many sources claim it.

The document is cut wherever a claim starts or ends, and each piece goes to the first claim that covers it.
assets/attribution.js does the same in the browser, without the passages that the expert has dismissed.
"""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from detection.verdicts import Verdict

COUNTED: tuple[Verdict, ...] = ("borrowed", "quoted", "own")


class Claim(NamedTuple):
    """A passage's claim to the pieces from `first` up to `last`."""

    first: int
    last: int
    passage: int
    verdict: Verdict
    similarity: float


@dataclass(frozen=True)
class Shares:
    borrowed: float
    quoted: float
    own: float
    original: float
    """What no source matched. In an incomplete check it is unverified, and must not be called original."""


@dataclass(frozen=True)
class ShareCounts:
    holders: list[Claim | None]
    """(pieces,): the claim that got each piece."""
    judged: int
    """The characters that the shares are shares of."""
    credited: Counter[int]
    """Characters by passage."""
    shares: Shares
    total_rate: float

    def share(self, characters: int) -> float:
        return characters / self.judged if self.judged else 0.0


@dataclass(frozen=True)
class Attribution:
    """The document cut into pieces, and the passages' claims to them."""

    cuts: list[int]
    """(pieces + 1,): offsets, from 0 to the text's length."""
    sizes: list[int]
    """(pieces,): the characters that count in each piece."""
    claims: list[Claim]
    """The strongest first."""

    def count(self, dismissed: Container[int] = ()) -> ShareCounts:
        holders: list[Claim | None] = [None] * len(self.sizes)
        for claim in reversed(self.claims):
            if claim.passage not in dismissed:
                holders[claim.first : claim.last] = [claim] * (claim.last - claim.first)

        by_verdict: Counter[Verdict] = Counter()
        credited: Counter[int] = Counter()
        weighted = 0.0
        for holder, size in zip(holders, self.sizes, strict=True):
            if holder is not None:
                by_verdict[holder.verdict] += size
                if holder.verdict in COUNTED:
                    credited[holder.passage] += size
                if holder.verdict == "borrowed":
                    weighted += size * holder.similarity

        judged = sum(self.sizes) - by_verdict["template"]
        whole = judged or 1
        borrowed, quoted, own = (by_verdict[verdict] for verdict in COUNTED)
        shares = Shares(borrowed / whole, quoted / whole, own / whole, (whole - borrowed - quoted - own) / whole)
        return ShareCounts(holders, judged, credited, shares, weighted / whole)
