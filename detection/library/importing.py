"""Read an export into the index."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from detection.corpus.corpus import Corpus
from detection.corpus.records import derivation, derive, version_of
from detection.library.batches import Change, in_batches, on_all_cores, with_stored
from detection.library.export_format import ExportedDocument
from detection.library.storing import store_unless_older
from detection.progress import ProgressCallback
from index.records import Record


def import_documents(
    corpus: Corpus, lines: Iterable[ExportedDocument | Change], progress: ProgressCallback
) -> Iterator[Change]:
    results = on_all_cores(restore, _not_yet_stored(corpus, lines), _url, None, progress)
    return in_batches(corpus, results, partial(store_unless_older, corpus))


def restore(line: ExportedDocument) -> list[Record | Change]:
    return [derive(*line)]


def _not_yet_stored(corpus: Corpus, lines: Iterable[ExportedDocument | Change]) -> Iterator[ExportedDocument | Change]:
    for line, stored in with_stored(corpus, lines, _url):
        if stored and not isinstance(line, Change):
            version = version_of(line.metadata.title, line.text, line.layout)
            if stored == replace(line.metadata, version=version, analyser=derivation()):
                line = Change("unchanged", stored.url)
        yield line


def _url(line: ExportedDocument | Change) -> str:
    return line.url if isinstance(line, Change) else line.metadata.url
