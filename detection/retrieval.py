"""Choose the stored documents that are worth matching against a document."""

from collections.abc import Iterator

from detection.keys import document_windows
from detection.text.analysed import Analysed
from index.records import Query, Stored
from index.store import Store

TOP = 10
READ_AT_ONCE = 32


def find_candidates(store: Store, analysed: Analysed) -> Iterator[Stored]:
    queries = [Query(window.keys, window.weights, 3, 1) for window in document_windows(analysed)]
    ids = sorted({hit.id for hits in store.rank(queries, TOP) for hit in hits})
    for first in range(0, len(ids), READ_AT_ONCE):
        yield from (stored for _, stored in sorted(store.read(ids[first : first + READ_AT_ONCE]).items()))
