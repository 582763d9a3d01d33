"""A class as the examiner sees it: a row for each work, and who shares text with whom."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from django.db.models import Q

from copytrail.web.models import Assignment, Examiner, Overlap, Work
from copytrail.web.queue import places
from copytrail.web.reviews import reviewed
from detection.report import overview
from index.records import folded_name

LEAST_DRAWN = 0.05
"""A smaller share is in the table, but would only crowd the picture."""
MOST_DRAWN = 24
"""Works in one group. More names do not fit round it."""
_URGENCY = {"failed": 0, "incomplete": 1, "cancelled": 2, "complete": 3, "running": 4, "queued": 5}


class Peer(NamedTuple):
    work: Work | None
    """None if it is in an assignment that the examiner may not see."""
    share: float


@dataclass
class Row:
    work: Work
    place: int | None = None
    peers: list[Peer] = field(default_factory=list)
    late: list[Peer] = field(default_factory=list)
    """Works that came after this one's check, and share text with it. The share is of their text."""

    def share(self, name: str) -> float:
        return self.work.shares[name] if self.work.shares else -1


ORDERS: dict[str, Callable[[Row], Any]] = {
    "borrowed": lambda row: (row.work.state != "failed", -row.share("borrowed")),
    "quoted": lambda row: -row.share("quoted"),
    "own": lambda row: -row.share("own"),
    "author": lambda row: folded_name(row.work.label),
    "state": lambda row: _URGENCY[row.work.progress],
    "date": lambda row: (row.work.date, row.work.created),
    "peers": lambda row: -max((peer.share for peer in (*row.peers, *row.late)), default=0),
}


def rows_of(works: Sequence[Work], examiner: Examiner) -> list[Row]:
    waiting = places({work.job.examiner_id for work in works if hasattr(work, "job")})
    rows = {work.pk: Row(work, waiting.get(work.pk)) for work in works}
    seen = set(Assignment.seen_by(examiner).values_list("pk", flat=True))
    overlaps = Overlap.objects.filter(Q(work__in=[*rows]) | Q(other__in=[*rows])).order_by("-share")
    shares = {(work, other): share for work, other, share in overlaps.values_list("work", "other", "share")}
    known = Work.objects.in_bulk({key for pair in shares for key in pair} - {*rows}) | {one.pk: one for one in works}
    for (key, other_key), share in shares.items():
        work, other = known.get(key), known.get(other_key)
        if not (share and work and other):  # it may have been deleted just now
            continue
        if key in rows:
            rows[key].peers.append(Peer(other if other.assignment_id in seen else None, share))
        is_unaware = other_key in rows and (other_key, key) not in shares and other.check_key
        if is_unaware and work.read_at and work.read_at > other.checked_at:
            rows[other_key].late.append(Peer(work if work.assignment_id in seen else None, share))
    return list(rows.values())


def as_csv(assignment: Assignment, link: Callable[[Work], str]) -> str:
    """The command's overview.csv, after the review, with what that changed and who did it."""
    table, more = [], []
    for work in assignment.works.order_by("folded"):
        if work.check_key:
            figures = reviewed(work)
            row = replace(figures.row, page=link(work))
            reviewers = sorted({one["by"] for kind in figures.review.values() for one in kind.values()})
        else:
            row, reviewers = overview.Work(work.name, work.progress, tuple(one["en"] for one in work.problems)), []
        table.append(replace(row, name=work.name, provenance=work.provenance))
        as_found = "" if work.borrowed_as_found is None else f"{work.borrowed_as_found:.4f}"
        more.append({"borrowed_before_review": as_found, "reviewed_by": "; ".join(reviewers)})
    return overview.overview_csv(table, more)


class Node(NamedTuple):
    work: Work
    x: float
    y: float
    """On a circle of radius 1."""


class Group(NamedTuple):
    nodes: list[Node]
    edges: list[tuple[Node, Node, float]]
    left_out: int


def groups_of(rows: Sequence[Row]) -> list[Group]:
    """The works that are joined by shared text, the closest pair first."""
    works = {row.work.pk: row.work for row in rows}
    shares: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for row in rows:
        for other, share in row.peers:
            if other and other.pk in works and share >= LEAST_DRAWN:
                larger = max(share, shares[other.pk].get(row.work.pk, 0))
                shares[row.work.pk][other.pk] = shares[other.pk][row.work.pk] = larger
    return [_drawn([works[key] for key in keys], shares) for keys in _components(shares)]


def _components(shares: dict[str, dict[str, float]]) -> Iterator[list[str]]:
    met: set[str] = set()
    for first in sorted(shares, key=lambda key: -max(shares[key].values())):
        if first not in met:
            met.add(first)
            for key in (keys := [first]):
                keys += (
                    new := [
                        one for one in sorted(shares[key], key=shares[key].__getitem__, reverse=True) if one not in met
                    ]
                )
                met.update(new)
            yield keys


def _drawn(works: Sequence[Work], shares: dict[str, dict[str, float]]) -> Group:
    shown = works[:MOST_DRAWN]
    angles = (math.pi * (1 + 2 * number / len(shown)) for number in range(len(shown)))
    nodes = [Node(work, math.cos(angle), math.sin(angle)) for work, angle in zip(shown, angles, strict=True)]
    edges = [
        (one, other, shares[one.work.pk][other.work.pk])
        for number, one in enumerate(nodes)
        for other in nodes[:number]
        if other.work.pk in shares[one.work.pk]
    ]
    return Group(nodes, edges, len(works) - len(shown))
