"""Groups as a person reads them: addresses, titles and lemmas."""

from dataclasses import dataclass

from detection.corpus.corpus import Corpus
from detection.groups.grouping import members_by_leader
from detection.groups.portraits import name_terms, similarity
from detection.groups.updating import Grouping

SHOWN_TERMS = 8


@dataclass(frozen=True, order=True)
class Named:
    url: str
    title: str


@dataclass(frozen=True)
class Member(Named):
    similarity: float
    """To the leader."""


@dataclass(frozen=True)
class Group:
    leader: Named
    terms: list[str]
    """The weightiest of the leader's portrait."""
    members: list[Member]
    """The most similar first."""


@dataclass(frozen=True)
class Overview:
    """Three parts that hold every document once."""

    groups: list[Group]
    """The largest first."""
    unique: list[Named]
    without_portrait: list[Named]


def describe(corpus: Corpus, grouping: Grouping) -> Overview:
    """The grouping with names and terms. A document that was removed since is left out."""
    names = {metadata.id: Named(metadata.url, metadata.title) for metadata in corpus.all_metadata()}
    portraits, members = grouping.portraits, members_by_leader(grouping.leaders)
    groups = []
    for stored in corpus.documents(list(members)):
        leader = stored.metadata
        portrait = portraits[leader.id]
        listed = [
            Member(names[member].url, names[member].title, round(similarity(portrait, portraits[member]), 3))
            for member in members[leader.id]
            if member in names
        ]
        listed.sort(key=lambda member: (-member.similarity, member.url))
        terms = name_terms(corpus.current_source(stored).analysed, portrait.terms[:SHOWN_TERMS].tolist())
        groups.append(Group(Named(leader.url, leader.title), terms, listed))
    return Overview(
        sorted(groups, key=lambda group: (-len(group.members), group.leader)),
        sorted(names[id_] for id_, leader in grouping.leaders.items() if leader is None and id_ in names),
        sorted(names[id_] for id_ in grouping.without_portrait if id_ in names),
    )
