"""Count each character once, however many sources match it.

A claim says that a passage matches a range of the document. The document is cut into pieces wherever a claim starts or
ends, and each piece goes to the strongest claim that covers it. detection/report/assets/attribution.js repeats this in
the browser after each of the examiner's decisions, so the two must agree.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from detection.verdicts import Verdict

COUNTED: tuple[Verdict, ...] = ("borrowed", "quoted", "own")


class Claim(NamedTuple):
    """A passage's claim to the pieces from `first` up to, but not including, `last`."""

    first: int
    last: int
    passage: int
    verdict: Verdict
    similarity: float
    cited: bool


class Switch(NamedTuple):
    """Text that the examiner may leave out of the shares or put back, such as a title page, as ranges of pieces."""

    ranges: tuple[tuple[int, int], ...]
    reason: Verdict
    left_out: bool


@dataclass(frozen=True)
class Shares:
    borrowed: float
    quoted: float
    own: float
    original: float
    """What no source matched. In an incomplete check it is unverified, and must not be called original."""


@dataclass(frozen=True)
class ShareCounts:
    """What each piece counts as, and the shares that follow from that."""

    holders: list[Claim | None]
    """(pieces,): the claim that won each piece. If the piece is left out, the claim's verdict is the reason why."""
    reasons: list[Verdict | None]
    """(pieces,): why each piece is left out, if it is."""
    sizes: list[int]
    """(pieces,): the characters that count in each piece."""

    @cached_property
    def judged(self) -> int:
        """The number of characters that count. Every share is a fraction of this."""
        return sum(self.sizes)

    @cached_property
    def held(self) -> list[tuple[Claim, int]]:
        """Each piece that is borrowed, quoted or own, as its claim and its size."""
        pieces = zip(self.holders, self.sizes, strict=True)
        return [(holder, size) for holder, size in pieces if holder and holder.verdict in COUNTED]

    @cached_property
    def credited(self) -> Counter[int]:
        """How many characters each passage won, by the passage's number."""
        credited: Counter[int] = Counter()
        for holder, size in self.held:
            credited[holder.passage] += size
        return credited

    @property
    def shares(self) -> Shares:
        whole = self.judged or 1
        borrowed, quoted, own = (sum(size for holder, size in self.held if holder.verdict == one) for one in COUNTED)
        return Shares(borrowed / whole, quoted / whole, own / whole, (whole - borrowed - quoted - own) / whole)

    @property
    def total_rate(self) -> float:
        return self.share(sum(size * holder.similarity for holder, size in self.held if holder.verdict == "borrowed"))

    def share(self, characters: float) -> float:
        return characters / self.judged if self.judged else 0.0

    def share_of(self, chosen: Callable[[Claim], bool]) -> float:
        return self.share(sum(size for holder, size in self.held if chosen(holder)))

    def within(self, ranges: Iterable[tuple[int, int]]) -> "ShareCounts":
        """The counts for only these ranges of pieces, such as one chapter."""
        pieces = [piece for first, last in ranges for piece in range(first, last)]
        holders, reasons = [self.holders[at] for at in pieces], [self.reasons[at] for at in pieces]
        return ShareCounts(holders, reasons, [self.sizes[at] for at in pieces])


@dataclass(frozen=True)
class Attribution:
    """The document cut into pieces, and the passages' claims to them."""

    cuts: list[int]
    """(pieces + 1,): the offsets between the pieces, from 0 to the text's length."""
    sizes: list[int]
    """(pieces,): the letters and digits that a reader sees in each piece."""
    claims: list[Claim]
    """In order, with the strongest first."""
    switches: list[Switch]
    """Where two overlap, the earlier one gives the reason. The switches for sections come last."""

    def confirming(self, passages: Container[int]) -> "Attribution":
        """With these passages as borrowed, if they were only possibly related."""
        claims = [
            one._replace(verdict="borrowed") if one.verdict == "possibly_related" and one.passage in passages else one
            for one in self.claims
        ]
        return replace(self, claims=claims)

    def count(self, dismissed: Container[int] = (), flipped: Container[int] = ()) -> ShareCounts:
        """Count as if the `dismissed` passages were not there, and the `flipped` switches were the other way.

        A dismissal must never raise the borrowed share. So a template's text stays left out when its passage is
        dismissed, and dismissed own text does not pass to another source.
        """
        holders: list[Claim | None] = [None] * len(self.sizes)
        for claim in reversed(self.claims):
            if claim.passage not in dismissed or claim.verdict == "template":
                holders[claim.first : claim.last] = [claim] * (claim.last - claim.first)
            elif claim.verdict == "own":
                holders[claim.first : claim.last] = [None] * (claim.last - claim.first)
        reasons: list[Verdict | None] = ["template" if one and one.verdict == "template" else None for one in holders]
        for number, switch in reversed(list(enumerate(self.switches))):
            for first, last in switch.ranges if switch.left_out != (number in flipped) else ():
                reasons[first:last] = [switch.reason] * (last - first)
        return ShareCounts(
            [
                one._replace(verdict=reason) if one and reason else one
                for one, reason in zip(holders, reasons, strict=True)
            ],
            reasons,
            [0 if reason else size for reason, size in zip(reasons, self.sizes, strict=True)],
        )
