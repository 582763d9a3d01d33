"""Gather portraits into groups, each round a leader, and add more without starting over."""

from collections.abc import Collection, Iterable, Mapping

from detection.groups.neighbours import THRESHOLD, Neighbours
from detection.groups.portraits import Portrait, similarity

Portraits = Mapping[int, Portrait]
"""By document. None is empty."""
Leaders = dict[int, int | None]
"""Each document's leader: itself for a leader, and None for a unique document."""


def group(portraits: Portraits, documents: Collection[int] | None = None) -> Leaders:
    """Each document's leader. The largest portrait takes every later similar one; then the next that is not taken."""
    in_order = _largest_first(portraits if documents is None else documents, portraits)
    neighbours = Neighbours(portraits, in_order)
    leaders: Leaders = {}
    for place, document in enumerate(in_order):
        if document not in leaders:
            members = {near for near in neighbours.of(portraits[document], place + 1) if near not in leaders}
            leaders |= dict.fromkeys(members, document)
            leaders[document] = document if members else None
    return leaders


def regroup(portraits: Portraits, old: Leaders) -> Leaders:
    """Add the documents that `old` lacks. What is left of a group that has lost documents may count as new too."""
    leaders = _intact(old, portraits)
    if not leaders:
        return group(portraits)
    new = _largest_first((document for document in portraits if document not in leaders), portraits)
    if not new:
        return leaders
    largest = max(len(portraits[document]) for document in leaders)
    heads = Neighbours(portraits, (document for document, leader in leaders.items() if leader in (document, None)))
    released = _try_as_leaders([one for one in new if len(portraits[one]) >= largest], portraits, leaders, heads)
    _offer_to_leaders([one for one in new if one not in leaders], portraits, leaders)

    # No two old unique documents are similar, so only those near a newcomer can be drawn into a group.
    alone = {document for document in (*new, *released) if document not in leaders}
    near = set().union(*(heads.of(portraits[document]) for document in alone))
    alone |= {document for document in near if leaders.get(document) is None}
    del heads  # the next index may be as large
    leaders |= group(portraits, alone)
    return leaders


def members_by_leader(leaders: Leaders) -> dict[int, list[int]]:
    """Every group's members, without the leader."""
    groups: dict[int, list[int]] = {}
    for document, leader in leaders.items():
        if leader is not None and leader != document:
            groups.setdefault(leader, []).append(document)
    return groups


def _intact(old: Leaders, portraits: Portraits) -> Leaders:
    """The old leaders, less documents that have gone, members whose leader has, and leaders whose members all have."""
    present = {document: leader for document, leader in old.items() if document in portraits}
    led = {leader for leader in members_by_leader(present) if present.get(leader) == leader}
    return {document: leader for document, leader in present.items() if leader is None or leader in led}


def _try_as_leaders(large: list[int], portraits: Portraits, leaders: Leaders, heads: Neighbours) -> list[int]:
    """Let each take the old leaders and unique documents near it. Gives the members that did not follow theirs."""
    groups = members_by_leader(leaders)
    released = []
    for document in large:
        for head in heads.of(portraits[document]):
            if leaders[head] not in (head, None):
                continue  # an earlier newcomer has it
            leaders[document] = leaders[head] = document
            for member in groups.get(head, ()):
                if similarity(portraits[document], portraits[member]) > THRESHOLD:
                    leaders[member] = document
                else:
                    del leaders[member]
                    released.append(member)
    return released


def _offer_to_leaders(documents: list[int], portraits: Portraits, leaders: Leaders) -> None:
    leading = Neighbours(portraits, members_by_leader(leaders))
    for document in documents:
        if near := leading.of(portraits[document]):
            leaders[document] = _largest_first(near, portraits)[0]


def _largest_first(documents: Iterable[int], portraits: Portraits) -> list[int]:
    return sorted(sorted(documents), key=lambda document: len(portraits[document]), reverse=True)
