"""Both stores at 10,000 and 100,000 documents: what a check finds and costs, and what writing costs.

Times are CPU seconds, the search server's included, so give the benchmark a server that nothing else uses.
"""

import argparse
import json
import os
import sqlite3
import sys
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

import numpy as np
from numpy.typing import NDArray

from benchmarks.commands import Cost, run
from benchmarks.scale_data import FILLER, SETS, entry_of, fillers, labelled_set, thesis
from benchmarks.scores import Figure, report
from detection.analysis.analyser import analyse
from detection.corpus.corpus import Corpus
from detection.corpus.records import make_record
from detection.document import Document
from detection.library.batches import BATCH_DOCUMENTS
from detection.source import Source
from detection.text.extracted import ExtractedText
from index.elastic.connection import Connection
from index.opening import open_store
from index.records import Record
from tests.support.texts import judged

TIMED_BATCHES = 12
"""Writing is timed over the last 6,000 documents before each size, so that merges are paid for."""
BASELINE = "FTS5"
MOST_DOCUMENTS = 250
"""Of a labelled set, that are looked up. A larger set is sampled evenly."""


@dataclass(frozen=True)
class Subject:
    """An empty corpus on one of the stores."""

    name: str
    corpus: Corpus
    home: Path
    address: str = ""
    server: str = ""

    def cpu_time(self) -> float:
        """Seconds used so far by this process and the store's server."""
        if not self.server:
            return time.process_time()
        with build_opener(ProxyHandler({})).open(f"{self.server}/_nodes/stats/process") as reply:
            nodes = json.load(reply)["nodes"].values()
        return time.process_time() + float(sum(node["process"]["cpu"]["total_in_millis"] for node in nodes)) / 1000

    def size_in_bytes(self) -> int:
        """A server holds on to the segments that it has merged away until it next flushes."""
        if self.server:
            with closing(Connection(self.address)) as connection:
                connection.call("POST", "/_flush?force=true")
                connection.call("POST", "/_refresh")
        return self.corpus.store.size_in_bytes()


@contextmanager
def open_subjects() -> Iterator[list[Subject]]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(TemporaryDirectory(prefix="copytrail-benchmark-")))
        subjects = [Subject("SQLite", stack.enter_context(Corpus(open_store("", home), home)), home)]
        if server := os.environ.get("TEST_SEARCH_SERVER"):
            address = f"opensearch+{server}/benchmark-{uuid.uuid4().hex}"
            corpus = stack.enter_context(Corpus(open_store(address, home), home))
            stack.callback(stack.enter_context(closing(Connection(address))).call, "DELETE", "")
            subjects.append(Subject("OpenSearch", corpus, home, address, server))
        else:
            print("SQLite only. For both stores, run `make search-server` and set TEST_SEARCH_SERVER.")
        yield subjects


class Trial(NamedTuple):
    set_name: str
    document: Document
    true_sources: frozenset[str]
    borrowed: NDArray[np.bool_]
    """(characters,): by `compare`."""


def trials(set_name: str) -> Iterator[Trial]:
    labelled = labelled_set(set_name)
    step = -(-len(labelled.true_sources) // MOST_DOCUMENTS)
    for url, urls in sorted(labelled.true_sources.items())[::step]:
        document = Document.of(ExtractedText(labelled.texts[url]), url, url)
        sources = (Source(source, analyse(labelled.texts[source])) for source in urls)
        yield Trial(set_name, document, frozenset(urls), borrowed(document, sources))


def borrowed(document: Document, sources: Iterable[Source]) -> NDArray[np.bool_]:
    marked = np.zeros(len(document.extracted.text), np.bool_)
    for passage in judged(replace(document), sources).passages:  # a copy, which takes its matcher with it
        if passage.status == "borrowed":
            for sentence in passage.match.sentences:
                marked[sentence.start : sentence.end] = True
    return marked


def recall_figures(corpus: Corpus, cases: Sequence[Trial]) -> Iterator[Figure]:
    """Only a true source counts: filler is cut from real text, and must not stand in for a source that was missed."""
    for set_name in dict.fromkeys(trial.set_name for trial in cases):
        chosen = [trial for trial in cases if trial.set_name == set_name]
        found = candidates = 0
        for trial in chosen:
            sources = list(corpus.candidates(trial.document.analysed).sources)
            true = [source for source in sources if source.url in trial.true_sources]
            marked = trial.borrowed if len(true) == len(trial.true_sources) else borrowed(trial.document, true)
            found += int((marked & trial.borrowed).sum())
            candidates += len(sources)
        share = found / sum(int(trial.borrowed.sum()) for trial in chosen)
        basis = f"{len(chosen)} documents, {candidates / len(chosen):.0f} candidates each"
        yield Figure(f"found / found by compare, {set_name}", share, basis, least=0.97)


@dataclass
class Growth:
    """Feeds the same batches to every store and to a plain full-text table, and keeps what each batch cost."""

    subjects: Sequence[Subject]
    baseline: sqlite3.Connection
    entries: Iterator[Record]
    documents: int = 0
    text_bytes: int = 0
    seconds: dict[str, list[float]] = field(default_factory=dict)

    def grow_to(self, size: int) -> None:
        while batch := list(islice(self.entries, min(BATCH_DOCUMENTS, size - self.documents))):
            began = time.process_time()
            with self.baseline:
                self.baseline.executemany("INSERT INTO texts VALUES (?)", [(entry.document.text,) for entry in batch])
            self.seconds.setdefault(BASELINE, []).append((time.process_time() - began) / len(batch))
            for subject in self.subjects:
                began = subject.cpu_time()
                subject.corpus.add(batch)
                self.seconds.setdefault(subject.name, []).append((subject.cpu_time() - began) / len(batch))
            self.documents += len(batch)
            self.text_bytes += sum(len(entry.document.text.encode()) for entry in batch)

    def rate(self, name: str) -> float:
        """Documents a second, of late."""
        recent = self.seconds[name][-TIMED_BATCHES:]
        return len(recent) / sum(recent)


def open_baseline(path: Path) -> sqlite3.Connection:
    """As durable as the embedded store."""
    database = sqlite3.connect(path)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE VIRTUAL TABLE texts USING fts5(text)"
    )
    return database


def all_entries() -> Iterator[Record]:
    real = (make_record(url, ExtractedText(text)) for name in SETS for url, text in labelled_set(name).sources.items())
    makers = fillers()
    return chain(real, (entry_of(f"{FILLER}{n}", makers[n % len(makers)].analysed(n)) for n in count()))


def check_cost(subject: Subject, document: Path) -> Cost:
    """Of the whole command, from starting Python to the written report."""
    out = document.with_name("report")
    began = subject.cpu_time()
    cost = run(subject.home, "check", document, "--engines=none", f"--out={out}", INDEX=subject.address)
    cost = cost._replace(cpu=cost.cpu + subject.cpu_time() - began)
    if not json.loads((out / "report.json").read_bytes())["passages"]:
        raise RuntimeError(f"the check of {document} found nothing")
    return cost


def figures(
    subject: Subject, growth: Growth, cases: Sequence[Trial], document: Path, earlier: dict[str, float]
) -> Iterator[Figure]:
    """`earlier` keeps this store's figures at the first size."""
    rate, plain = growth.rate(subject.name), growth.rate(BASELINE)
    yield Figure("writing / plain FTS5", rate / plain, f"{rate:,.0f} / {plain:,.0f} documents/s", least=1 / 3)
    yield Figure("writing / at the first size", rate / earlier.setdefault("rate", rate), least=0.5)
    yield from recall_figures(subject.corpus, cases)
    cost = min(check_cost(subject, document) for _ in range(2))
    slowing = cost.cpu / earlier.setdefault("thesis", cost.cpu)
    yield Figure("thesis / at the first size", slowing, f"{cost.cpu:.1f} s of CPU, {cost.wall:.1f} s in all", most=2)
    yield Figure("thesis, peak memory in GB", cost.gigabytes, most=1.5)
    size = subject.size_in_bytes()
    basis = f"{size / 1e6:,.0f} / {growth.text_bytes / 1e6:,.0f} MB"
    yield Figure("index / its text", size / growth.text_bytes, basis, most=3)


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    sizes = parser.parse_args(words or []).sizes
    cases = [trial for name in SETS for trial in trials(name)]
    missed = False
    with (
        open_subjects() as subjects,
        TemporaryDirectory(prefix="copytrail-benchmark-") as folder,
        closing(open_baseline(Path(folder, "baseline.sqlite"))) as baseline,
    ):
        document = Path(folder, "thesis.txt")
        document.write_text(thesis(), encoding="utf-8")
        growth = Growth(subjects, baseline, all_entries())
        earlier: dict[str, dict[str, float]] = {subject.name: {} for subject in subjects}
        for size in sizes:
            growth.grow_to(size)
            for subject in subjects:
                measured = figures(subject, growth, cases, document, earlier[subject.name])
                missed |= report(f"{subject.name}, {size:,} documents", measured)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
