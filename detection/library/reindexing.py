"""Derive documents' analyses, keys and terms again from their stored text."""

from collections.abc import Iterator

from detection.corpus.corpus import Corpus
from detection.corpus.layout import Layout
from detection.corpus.records import derivation, derive
from detection.library.batches import PASSED_OVER, Change, in_batches, on_all_cores
from detection.progress import Progress, ProgressCallback
from index.records import Record, StoredDocument


def upgrade(corpus: Corpus, progress: ProgressCallback) -> None:
    """Make an earlier release's index searchable. If this is interrupted, the next run goes on from there."""
    corpus.require_known()
    if not (stale := corpus.stale()):
        return
    progress(Progress("indexing", message=f"Upgrading the index, once: {stale:,} documents to analyse again"))
    for change in reindex(corpus, [*corpus.ids(not_by=derivation())], progress):
        if change.outcome == PASSED_OVER:
            progress(Progress("indexing", message=change.problem))
    corpus.require_current()


def ids_to_reindex(corpus: Corpus, *, stale_only: bool) -> list[int]:
    """The stale documents first, since the index can be searched again as soon as they are done."""
    stale = set(corpus.ids(not_by=derivation()))
    return [*sorted(stale), *(() if stale_only else sorted({*corpus.ids()} - stale))]


def reindex(corpus: Corpus, ids: list[int], progress: ProgressCallback) -> Iterator[Change]:
    def write(records: list[Record]) -> list[Change]:
        corpus.rederive(records)
        return [Change("rebuilt", record.document.metadata.url) for record in records]

    results = on_all_cores(derive_again, corpus.documents(ids), lambda stored: stored.metadata.url, len(ids), progress)
    return in_batches(corpus, results, write)


def derive_again(stored: StoredDocument) -> list[Record | Change]:
    record = derive(stored.metadata, stored.text, Layout.loads(stored.layout))
    lacks_translator = stored.metadata.analyser == derivation() != record.document.metadata.analyser
    return [Change("kept as translated", stored.metadata.url) if lacks_translator else record]
