"""A class as the examiner sees it: a row for each work, and who shares text with whom."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Q

from copytrail.web.models import Assignment, Examiner, Overlap, Work
from copytrail.web.queue import places
from detection.provenance import is_later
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
    since: str = ""
    own_since: str = ""
    """When it, and when the row's work, first had the text that they share."""

    @property
    def was_first(self) -> bool:
        return is_later(self.own_since, self.since)

    @property
    def was_later(self) -> bool:
        return is_later(self.since, self.own_since)


@dataclass
class Row:
    work: Work
    place: int | None = None
    peers: list[Peer] = field(default_factory=list)
    late: list[Peer] = field(default_factory=list)
    """Works that came or changed after this one's check, and share text with it. The share is of their text."""

    def share(self, name: str) -> float:
        return self.work.shares[name] if self.work.shares else -1


ORDERS: dict[str, Callable[[Row], Any]] = {
    "borrowed": lambda row: (row.work.state != "failed", -row.share("borrowed")),
    "quoted": lambda row: -row.share("quoted"),
    "own": lambda row: -row.share("own"),
    "author": lambda row: folded_name(row.work.label),
    "state": lambda row: _URGENCY[row.work.progress],
    "date": lambda row: (row.work.handed_in_moment, row.work.created),
    "peers": lambda row: -max((peer.share for peer in (*row.peers, *row.late)), default=0),
}


def rows_of(works: Sequence[Work], examiner: Examiner) -> list[Row]:
    waiting = places({work.job.examiner_id for work in works if hasattr(work, "job")})
    rows = {work.pk: Row(work, waiting.get(work.pk)) for work in works}
    seen = set(Assignment.seen_by(examiner).values_list("pk", flat=True))
    overlaps = list(Overlap.objects.filter(Q(work__in=[*rows]) | Q(other__in=[*rows]), share__gt=0).order_by("-share"))
    keys = {key for one in overlaps for key in (one.work_id, one.other_id)}
    known = Work.objects.select_related("assignment__course").in_bulk(keys - {*rows}) | {one.pk: one for one in works}
    for one in overlaps:
        work, other = known.get(one.work_id), known.get(one.other_id)
        if not (work and other):  # it was deleted just now
            continue
        if work.pk in rows:
            shown = other if other.assignment_id in seen else None
            rows[work.pk].peers.append(Peer(shown, one.share, one.other_since, one.work_since))
        if other.pk in rows and other.checked_version and work.read_at and work.read_at > other.checked_at:
            shown = work if work.assignment_id in seen else None
            rows[other.pk].late.append(Peer(shown, one.share, one.work_since, one.other_since))
    return list(rows.values())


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
        for other, share, *_ in row.peers:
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
