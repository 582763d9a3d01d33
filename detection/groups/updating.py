"""Keep the index's groups up to date. Each document's portrait and leader are kept as its note."""

import hashlib
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

import numpy as np

from detection.corpus.corpus import Corpus
from detection.corpus.records import derivation
from detection.groups.grouping import Leaders, Portraits, regroup
from detection.groups.portrait_file import PortraitFile, portrait_bytes
from detection.groups.portraits import Portrait, count_terms, make_portrait
from detection.progress import Progress, ProgressCallback
from index.batching import batched

PORTRAITS_VERSION = 2
"""Raise it with any change to portraits or the threshold: stored groups are then made again."""
DRAWN_AT_ONCE = 2000
"""Documents whose terms are counted in one request."""
_HEAD = struct.Struct("<8sq")  # what the portrait was drawn from, and the leader
_UNIQUE = -1


@dataclass(frozen=True)
class Grouping:
    portraits: Portraits
    leaders: Leaders
    without_portrait: set[int]


@contextmanager
def updated_groups(
    corpus: Corpus, *, afresh: bool = False, progress: ProgressCallback = lambda _: None
) -> Iterator[Grouping]:
    """The groups, with all changes since the last time taken in. The portraits can be read until the block ends.

    A template is nobody's work, and is left out.
    """
    corpus.require_current()
    rules = f"{derivation()} {PORTRAITS_VERSION}"
    templates = {one.id for one in corpus.all_metadata() if one.provenance.is_template}
    origins = {id_: _origin(version, rules) for id_, version in corpus.store.versions() if id_ not in templates}
    with corpus.temporary_file() as file:
        portraits, blank = PortraitFile(file), set[int]()

        def take(id_: int, portrait: bytes) -> None:
            portraits.add(id_, portrait) if portrait else blank.add(id_)

        old: Leaders = {}
        for id_, note in () if afresh else corpus.store.notes():
            origin, leader = _HEAD.unpack_from(note)
            if origin == origins.get(id_):
                take(id_, note[_HEAD.size :])
                old[id_] = None if leader == _UNIQUE else leader

        for id_, portrait in _make_portraits(corpus, (id_ for id_ in origins if id_ not in old), len(origins)):
            take(id_, portrait_bytes(portrait))
            progress(Progress("grouping", len(portraits) + len(blank), len(origins)))

        leaders = regroup(portraits, old)
        moved = (id_ for id_ in chain(portraits, blank) if id_ not in old or leaders.get(id_) != old[id_])
        for some in batched(moved, DRAWN_AT_ONCE):
            corpus.store.annotate({id_: _note(origins[id_], leaders.get(id_), portraits.get(id_)) for id_ in some})
        origins.clear()
        old.clear()
        yield Grouping(portraits, leaders, blank)


def _make_portraits(corpus: Corpus, ids: Iterable[int], documents: int) -> Iterator[tuple[int, Portrait]]:
    counted = (
        (stored.metadata.id, count_terms(corpus.current_source(stored).analysed)) for stored in corpus.documents(ids)
    )
    for batch in map(dict, batched(counted, DRAWN_AT_ONCE)):
        holders = corpus.document_frequencies(np.concatenate([document.terms for document in batch.values()]))
        ends = np.cumsum([len(document.terms) for document in batch.values()])
        for (id_, document), its_holders in zip(batch.items(), np.split(holders, ends[:-1]), strict=True):
            yield id_, make_portrait(document, its_holders, documents)


def _origin(version: str, rules: str) -> bytes:
    return hashlib.sha256(f"{version} {rules}".encode()).digest()[:8]


def _note(origin: bytes, leader: int | None, portrait: Portrait | None) -> bytes:
    head = _HEAD.pack(origin, _UNIQUE if leader is None else leader)
    return head + portrait_bytes(portrait) if portrait else head
