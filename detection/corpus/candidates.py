"""Choose the stored documents that are worth matching against a document.

Each window of the document ranks the sources by the weight of the keys that they share with it. A source with a clear
hit is always taken. Weak hits come by chance too, and ever more as the index grows, so only the best of them are
taken: as many as the document's length allows. So a larger index costs more matching only by its clear hits.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from detection.corpus.concept_keys import MARKS, foreign_windows
from detection.corpus.keys import Window, document_windows, source_keys
from detection.corpus.records import as_source
from detection.text.analysed import AnalysedText
from detection.text.spans import Span, merged
from index.batching import batched
from index.ranges import Indexes, spread
from index.records import DocumentMetadata, Hit, Query, StoredDocument
from index.store import Store

# Scores are sums of key weights. An ordinary key weighs about 90.
LEAST_KEYS, LEAST_SCORE = 2, 150
"""Less than this is not a hit. Lower only lengthens the list of chance hits."""
LEADING_SCORE = 350
"""A window's best source is taken from here: five or six content words in a row."""
CLEAR_SCORE = 600
"""Any source is taken from here: a short sentence, or a reworded long one. Lower lets in more stock phrases."""
WEAK_SOURCES, WEAK_SOURCES_A_WINDOW = 40, 0.2
"""How many of the other sources are taken. More finds more heavy rewording, and each costs a match."""
WEAK_ORIGINALS, WEAK_ORIGINALS_A_WINDOW = 20, 0.05
FOREIGN_CHANCE = 1.7
"""A window in another language has four times the keys, so a clear hit there needs so many times the score."""
TOP = 20
"""The most sources that one window names at a time, and so the most copies of one passage that a report can list."""
ROUNDS = 3
"""How many times a window is asked when copies of one text fill its whole list."""
READ_AT_ONCE = 32
"""Bounds the texts in memory."""


Counts = Callable[[DocumentMetadata], bool]


@dataclass(frozen=True, eq=False)
class Found:
    ids: list[int]
    """Of the documents that are worth matching, rising."""
    crowded: list[Span]
    """The text that has more holders than are named."""
    windows: Mapping[int, list[Span]]
    """For each document, the windows that named it."""


def windows_naming(windows: Iterable[Window], rankings: Iterable[Sequence[Hit]]) -> dict[int, list[Span]]:
    named = defaultdict(list)
    for window, hits in zip(windows, rankings, strict=True):
        for hit in hits:
            named[hit.id].append(window.span)
    return dict(named)


def sentences_in(analysed: AnalysedText, windows: list[Span] | None) -> Indexes | None:
    """What a source is `near`. None for one that no window named, since it was found in another way."""
    if not windows:
        return None
    starts, ends = np.array(merged(windows), np.int32).T
    firsts = analysed.sentence_ends.searchsorted(starts, "right")
    return spread(firsts, analysed.sentence_starts.searchsorted(ends) - firsts)[1]


def find_candidates(
    store: Store,
    analysed: AnalysedText,
    counts: Counts,
    others: Iterable[int] = (),
    without: Collection[int] = (),
    *,
    in_translation: bool = True,
) -> Found:
    """The `others` were chosen in another way, and are taken too. The search goes on as if it were `without` those."""
    windows = document_windows(analysed)
    queries = [*map(as_query, windows)]
    rankings: list[list[Hit]] = []
    set_aside: list[list[Hit]] = []
    for _ in range(ROUNDS):
        if not queries:
            break
        ranked = rank_counted(store, queries, counts, set_aside, without)
        rankings += ranked
        queries = [*_without_much_copied(store, queries, ranked)]
    weak = WEAK_SOURCES + int(WEAK_SOURCES_A_WINDOW * len(windows)) + _mosaic_size(rankings[: len(windows)])
    crowded = merged(window.span for window, hits in zip(windows, rankings, strict=False) if _is_crowded(hits))
    chosen = {*choose(rankings, weak), *choose(set_aside, weak), *others}

    foreign = foreign_windows(analysed, np.flatnonzero(store.term_counts(MARKS)).tolist()) if in_translation else []
    foreign_rankings = rank_counted(store, [*map(as_query, foreign)], counts, set_aside := [], without)
    chosen |= {*choose_originals(foreign_rankings), *choose_originals(set_aside)}
    named = windows_naming([*windows, *foreign], [*rankings[: len(windows)], *foreign_rankings])
    return Found(sorted(chosen - {*without}), crowded, named)


def choose_originals(rankings: Sequence[Sequence[Hit]]) -> list[int]:
    """Those that the windows may be translated from."""
    return choose(rankings, WEAK_ORIGINALS + int(WEAK_ORIGINALS_A_WINDOW * len(rankings)), FOREIGN_CHANCE)


def choose(rankings: Sequence[Sequence[Hit]], weak: int, chance: float = 1) -> list[int]:
    """The sources with a clear hit, and the `weak` others with the most evidence over all windows."""
    clear: set[int] = set()
    evidence: defaultdict[int, float] = defaultdict(float)
    for hits in rankings:
        for place, hit in enumerate(hits):
            if hit.score >= chance * (CLEAR_SCORE if place else LEADING_SCORE):
                clear.add(hit.id)
            # What many sources share with a window tells little for any one of them.
            evidence[hit.id] += max(hit.score - LEAST_SCORE, 1) / (1 + place)
    others = sorted(evidence.keys() - clear, key=lambda id_: (-evidence[id_], id_))
    return sorted([*clear, *others[:weak]])


def _mosaic_size(rankings: Sequence[Sequence[Hit]]) -> int:
    """By how many the sources that lead a window outnumber the other windows. In an ordinary work, they do not.

    A mosaic has several sources in each window, and all but the best have only weak hits.
    """
    leaders = len({hits[0].id for hits in rankings if hits and hits[0].score >= LEADING_SCORE})
    return max(2 * leaders - len(rankings), 0)


def rank_counted(
    store: Store, queries: Sequence[Query], counts: Counts, set_aside: list[list[Hit]], without: Collection[int]
) -> list[list[Hit]]:
    """Each query's best sources among those that count. The others that it meets are added to `set_aside`."""
    rankings: dict[int, list[Hit]] = {}
    skipped = set(without)
    pending = list(range(len(queries)))
    while pending:
        ranked = dict(zip(pending, store.rank([queries[at] for at in pending], TOP, skipped), strict=True))
        met = store.metadata(list({hit.id for hits in ranked.values() for hit in hits}))
        skipped |= {id_ for id_, metadata in met.items() if not counts(metadata)}
        for at, hits in ranked.items():
            rankings[at] = [hit for hit in hits if hit.id not in skipped]
            set_aside.append([hit for hit in hits if hit.id in skipped])
        pending = [at for at, hits in ranked.items() if _is_crowded(hits) and len(rankings[at]) < TOP]
    return list(rankings.values())


def _is_crowded(hits: Sequence[Hit]) -> bool:
    """Whether the list is full of real hits, so that others may lie beyond its end."""
    return len(hits) == TOP and hits[-1].score >= LEADING_SCORE


def as_query(window: Window) -> Query:
    """A window as a query. A document of a few words asks for no more than it has."""
    least_keys, least_score = min(LEAST_KEYS, len(window.keys)), min(LEAST_SCORE, int(window.weights.sum()))
    return Query(window.keys, window.weights, least_keys, least_score)


def _without_much_copied(store: Store, queries: Sequence[Query], rankings: Sequence[Sequence[Hit]]) -> Iterator[Query]:
    """The windows that copies of one passage filled, without that passage's keys: it could hide another source."""
    crowded: defaultdict[int, list[Query]] = defaultdict(list)
    for query, hits in zip(queries, rankings, strict=True):
        if _is_crowded(hits):
            crowded[hits[0].id].append(query)
    for stored in read_in_batches(store, sorted(crowded)):
        held = source_keys(as_source(stored).analysed)
        for query in crowded[stored.metadata.id]:
            rest = np.searchsorted(held, query.keys) == np.searchsorted(held, query.keys, "right")
            if rest.sum() >= query.least_keys:
                yield replace(query, keys=query.keys[rest], weights=query.weights[rest])


def read_in_batches(store: Store, ids: Sequence[int]) -> Iterator[StoredDocument]:
    for batch in batched(ids, READ_AT_ONCE):
        yield from (stored for _, stored in sorted(store.read(batch).items()))
