"""Both stores at 10,000 and 100,000 documents: what a check finds and costs, and what writing costs.

Times are CPU seconds, the search server's included, so give the benchmark a server that nothing else uses.
"""

import argparse
import json
import sqlite3
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import Cost, run
from benchmarks.scale_data import entry_of, fillers, labelled_set, thesis
from benchmarks.scale_recall import FILLER, SETS, Trial, recall_figures, trials
from benchmarks.scale_stores import Figure, Subject, open_subjects, report
from detection.corpus.records import make_record
from detection.library.batches import BATCH_DOCUMENTS
from detection.text.extracted import ExtractedText
from index.records import Record

TIMED_BATCHES = 12
"""Writing is timed over the last 6,000 documents before each size, so that merges are paid for."""
BASELINE = "FTS5"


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
