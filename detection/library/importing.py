"""Read an export into the index."""

from collections.abc import Iterable, Iterator

from detection.corpus.corpus import Corpus
from detection.corpus.records import derive
from detection.library.batches import Change, in_batches, on_all_cores
from detection.library.export_format import ExportedDocument
from detection.library.storing import as_earlier, is_another_text, store
from detection.progress import ProgressCallback
from index.records import Record


def import_documents(
    corpus: Corpus, lines: Iterable[ExportedDocument | Change], progress: ProgressCallback
) -> Iterator[Change]:
    """Store each document, unless the index has seen a later version of it. Another text at its path is kept beside."""

    def write(records: list[Record]) -> Iterator[Change]:
        wanted = []
        for record, old in zip(records, corpus.look_up(one.document.metadata.url for one in records), strict=True):
            if old and old.visit.last_seen > record.document.metadata.visit.last_seen:
                (stored,) = corpus.documents([old.id])
                if is_another_text(stored, record.document):
                    wanted.append(as_earlier(record.document))
                else:
                    yield Change("already newer", old.url)
            else:
                wanted.append(record)
        yield from store(corpus, wanted)

    return in_batches(corpus, on_all_cores(restore, lines, _url, None, progress), write)


def restore(line: ExportedDocument | Change) -> list[Record | Change]:
    return [line if isinstance(line, Change) else derive(*line)]


def _url(line: ExportedDocument | Change) -> str:
    return line.url if isinstance(line, Change) else line.metadata.url
