"""Keep the index's groups up to date. Each document's portrait and leader are kept as its note."""

import hashlib
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from detection.corpus.corpus import Corpus
from detection.corpus.records import derivation
from detection.groups.grouping import Leaders, regroup
from detection.groups.portraits import Portrait, count_terms, make_portrait
from detection.progress import Progress, ProgressCallback

PORTRAITS_VERSION = 1
"""Raise it with any change to portraits or the threshold: stored groups are then made again."""
DRAWN_AT_ONCE = 2000
"""Documents whose terms are counted in one request."""
_HEAD = struct.Struct("<8sq")  # what the portrait was drawn from, and the leader
_UNIQUE = -1


@dataclass(frozen=True)
class Grouping:
    portraits: dict[int, Portrait]
    """Of every document. One without a portrait has an empty one, and no entry in `leaders`."""
    leaders: Leaders


def update_groups(corpus: Corpus, *, afresh: bool = False, progress: ProgressCallback = lambda _: None) -> Grouping:
    """Take in all changes since the last time."""
    corpus.require_current()
    rules = f"{derivation()} {PORTRAITS_VERSION}"
    origins = {id_: _origin(version, rules) for id_, version in corpus.store.versions().items()}
    portraits: dict[int, Portrait] = {}
    old: Leaders = {}
    for id_, note in () if afresh else corpus.store.notes():
        origin, leader = _HEAD.unpack_from(note)
        if origin == origins.get(id_):
            terms, weights = np.frombuffer(note, "<u4", offset=_HEAD.size).reshape(2, -1)
            portraits[id_] = Portrait(terms, weights.view("<f4"))
            old[id_] = None if leader == _UNIQUE else leader

    due = sorted(origins.keys() - portraits.keys())
    for id_, portrait in _make_portraits(corpus, due, len(origins)):
        portraits[id_] = portrait
        progress(Progress("grouping", len(portraits), len(origins)))

    leaders = regroup({id_: portrait for id_, portrait in portraits.items() if portrait}, old)
    moved = [id_ for id_ in portraits if id_ not in old or leaders.get(id_) != old[id_]]
    corpus.store.annotate({id_: _note(origins[id_], leaders.get(id_), portraits[id_]) for id_ in moved})
    return Grouping(portraits, leaders)


def _make_portraits(corpus: Corpus, ids: list[int], documents: int) -> Iterator[tuple[int, Portrait]]:
    counted = (
        (stored.metadata.id, count_terms(corpus.current_source(stored).analysed)) for stored in corpus.documents(ids)
    )
    while batch := dict(islice(counted, DRAWN_AT_ONCE)):
        holders = corpus.document_frequencies(np.concatenate([document.terms for document in batch.values()]))
        ends = np.cumsum([len(document.terms) for document in batch.values()])
        for (id_, document), its_holders in zip(batch.items(), np.split(holders, ends[:-1]), strict=True):
            yield id_, make_portrait(document, its_holders, documents)


def _origin(version: str, rules: str) -> bytes:
    return hashlib.sha256(f"{version} {rules}".encode()).digest()[:8]


def _note(origin: bytes, leader: int | None, portrait: Portrait) -> bytes:
    head = _HEAD.pack(origin, _UNIQUE if leader is None else leader)
    return head + portrait.terms.astype("<u4").tobytes() + portrait.weights.astype("<f4").tobytes()
