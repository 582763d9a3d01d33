"""Our posting segments against tantivy, on the keys of the `million` benchmark's large library.

Run `pip install tantivy`, then `python -m benchmarks.tantivy_trial FOLDER`. Each engine gets the same parts, and
commits after each batch. Then each ranks them for every window of the two theses. Times are CPU seconds, with threads.
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import tantivy

from benchmarks.million_data import chinese_thesis
from benchmarks.scale_data import thesis
from benchmarks.scale_stores import Figure, report
from detection.analysis.analyser import analyse
from detection.corpus.candidates import TOP, as_query
from detection.corpus.corpus import Corpus
from detection.corpus.keys import document_windows, source_parts
from detection.library.batches import BATCH_DOCUMENTS
from index.opening import open_store
from index.pairs import numbered
from index.records import Hashes, Query
from index.sqlite.database import Database
from index.sqlite.schema import SCHEMA
from index.sqlite.segments import PostingSegments


class Tantivy:
    def __init__(self, folder: Path) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("keys", tokenizer_name="whitespace", index_option="basic")
        builder.add_unsigned_field("part", indexed=True, fast=True)
        folder.mkdir()
        self._schema = builder.build()
        self._index = tantivy.Index(self._schema, str(folder))
        self.writer = self._index.writer(num_threads=1)

    def add(self, parts: Sequence[Hashes], first: int) -> None:
        for number, keys in enumerate(parts, first):
            document = tantivy.Document(keys=keys.tobytes().hex(" ", 4))
            document.add_unsigned("part", number)
            self.writer.add_document(document)
        self.writer.commit()

    def rank(self, queries: Sequence[Query]) -> list[list[tuple[float, object]]]:
        self._index.reload()
        searcher, make = self._index.searcher(), tantivy.Query

        def as_boolean(query: Query) -> tantivy.Query:
            terms = (
                make.term_query(self._schema, "keys", key, "basic") for key in query.keys.tobytes().hex(" ", 4).split()
            )
            scored = map(make.const_score_query, terms, query.weights.tolist())
            return make.boolean_query([(tantivy.Occur.Should, one) for one in scored], query.least_keys)

        return [searcher.search(as_boolean(query), TOP, count=False).hits for query in queries]


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def figures(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    theirs, documents, written, own_seconds = Tantivy(folder / "tantivy"), corpus.documents(corpus.ids()), 0, 0.0
    began, not_theirs = time.process_time(), 0.0
    with closing(Database(folder / "own", SCHEMA)) as database:
        while True:
            reading = time.thread_time()
            batch = islice(documents, BATCH_DOCUMENTS)
            if not (parts := [part for one in batch for part in source_parts(corpus.current_source(one).analysed)]):
                break
            writing = time.thread_time()
            with database.transaction(writing=True):
                PostingSegments(database, "postings").add(numbered(parts, written))
            own_seconds += time.thread_time() - writing
            not_theirs += time.thread_time() - reading
            theirs.add(parts, written)
            written += len(parts)
    theirs.writer.wait_merging_threads()
    their_seconds = time.process_time() - began - not_theirs
    yield Figure("writing", their_seconds / own_seconds, f"{their_seconds:.0f} / {own_seconds:.0f} s")
    size, own_size = (
        sum(file.stat().st_size for file in (folder / "tantivy").iterdir()),
        (folder / "own").stat().st_size,
    )
    yield Figure("size", size / own_size, f"{size / 1e9:.2f} / {own_size / 1e9:.2f} GB")
    for language, text in (("Russian", thesis()), ("Chinese", chinese_thesis())):
        queries = [*map(as_query, document_windows(analyse(text)))]
        their_time = min(seconds(lambda queries=queries: theirs.rank(queries)) for _ in range(3))
        own_time = min(seconds(lambda queries=queries: corpus.store.rank(queries, TOP)) for _ in range(3))
        yield Figure(f"ranking, {language}", their_time / own_time, f"{their_time:.2f} / {own_time:.2f} s")


def main(folder: str) -> None:
    home = Path(folder, "large")
    with Corpus(open_store("", home, create=False), home) as corpus, TemporaryDirectory(dir=folder) as scratch:
        report(f"tantivy / our segments, {len(corpus):,} documents", figures(corpus, Path(scratch)))


if __name__ == "__main__":
    main(*sys.argv[1:])
