"""Choose the stored documents that may have a work's pictures. Each picture is filed as one part of its document."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from detection.corpus.candidates import TOP, Counts, rank_counted, read_in_batches
from detection.corpus.layout import Layout
from detection.pictures.fingerprints import Fingerprint
from detection.pictures.matching import FEWEST_KEYS, probes_of
from detection.text.analysed import Hashes
from index.records import Hit, Query
from index.store import Store

KEY_WEIGHT = 90
"""As much as an ordinary pair of words, so that a list of hits is full by the same measure."""


def picture_candidates(
    store: Store, pictures: Sequence[Fingerprint], counts: Counts, without: Collection[int]
) -> set[int]:
    """Their ids. Screenshots of one tool may fill a picture's list, so it asks again without what they all have."""
    queries = [_query(probes_of(picture.preview).keys) for picture in pictures]
    set_aside: list[list[Hit]] = []
    rankings = rank_counted(store, queries, counts, set_aside, without)
    crowded = [(query, hits) for query, hits in zip(queries, rankings, strict=True) if len(hits) == TOP]
    keys = {
        stored.metadata.id: {key for one in Layout.loads(stored.layout).pictures or () for key in one.keys.tolist()}
        for stored in read_in_batches(store, sorted({hit.id for _, hits in crowded for hit in hits}))
    }
    narrowed = []
    for query, hits in crowded:
        wanted = set(query.keys.tolist())
        holders = Counter(key for hit in hits for key in wanted & keys.get(hit.id, set()))
        narrowed.append(_query(np.array([key for key in sorted(wanted) if holders[key] < TOP // 4], np.uint32)))
    rankings += rank_counted(store, narrowed, counts, set_aside, without)
    return {hit.id for hits in (*rankings, *set_aside) for hit in hits}


def _query(keys: Hashes) -> Query:
    return Query(keys, np.full(len(keys), KEY_WEIGHT, np.int64), FEWEST_KEYS, FEWEST_KEYS * KEY_WEIGHT)
