"""A library of a million documents against one of 10,000, and that against release 1.0, by command and on SQLite.

Start it by hand: `python -m benchmarks.million FOLDER [PART...]`. The first run fills FOLDER with 10 GB, in about half
an hour, and `groups` takes as long again. million_data.py says how the libraries are made. Each time is the least of
a few runs, so the index is in the system's cache.
"""

import argparse
import json
import random
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.commands import Cost, released_code, run
from benchmarks.million_data import chinese_thesis, fill, texts, write_files
from benchmarks.scale import recall_figures, trials
from benchmarks.scale_data import SETS, entry_of, labelled_set, thesis
from benchmarks.scores import Figure, report
from detection.corpus.corpus import Corpus
from detection.library.batches import BATCH_DOCUMENTS
from detection.library.reindexing import reindex
from detection.library.removing import remove
from index.opening import open_store
from index.records import identify

SMALL, ADDED, REMOVED, RUNS = 10_000, 5_000, 15, 3


class Libraries:
    def __init__(self, folder: Path, documents: int, scratch: Path) -> None:
        self.folder, self.documents, self.scratch = folder, documents, scratch
        self.small, self.large = folder / "small", folder / "large"
        fill(self.small, SMALL)
        self.batch_seconds = fill(self.large, documents)

    @cached_property
    def released(self) -> tuple[Path, Path]:
        """Its code, and its own index of the small library."""
        code, home = released_code(self.scratch), self.folder / "released"
        if not home.exists():
            run(self.scratch / "home", "add", write_files(self.scratch / "library", texts(SMALL)), code=code)
            shutil.move(self.scratch / "home", home)
        return code, home

    def new_files(self, name: str, count: int) -> Path:
        return write_files(self.scratch / name, texts(self.documents + count, self.documents))


def checking(libraries: Libraries) -> Iterator[Figure]:
    code, released = libraries.released
    for language, text in (("Russian", thesis()), ("Chinese", chinese_thesis())):
        (document := libraries.scratch / "thesis.txt").write_text(text, "utf-8")
        words = "check", document, "--engines=none", f"--out={libraries.scratch / 'report'}"
        costs: dict[Path, list[Cost]] = {released: [], libraries.small: [], libraries.large: []}
        borrowed = {}
        for home in [*costs] * RUNS:
            costs[home].append(run(home, *words, code=code) if home == released else run(home, *words))
            borrowed[home] = json.loads((libraries.scratch / "report/report.json").read_bytes())["shares"]["borrowed"]
        old, small, large = map(min, costs.values())
        yield Figure(f"{language}: CPU / 1.0's", small.cpu / old.cpu, f"{small.cpu:.1f} / {old.cpu:.1f} s", most=1 / 3)
        yield Figure(f"{language}: cores in use", small.cpu / small.wall, f"1.0: {old.cpu / old.wall:.2f}", least=1.5)
        yield Figure(
            f"{language}: time, large / small",
            large.wall / small.wall,
            f"{large.wall:.1f} / {small.wall:.1f} s",
            most=2,
        )
        yield Figure(f"{language}: CPU, large / small", large.cpu / small.cpu, f"{large.cpu:.1f} / {small.cpu:.1f} s")
        yield Figure(f"{language}: GB, large", large.gigabytes, f"small: {small.gigabytes:.2f}", most=1)
        others = f"small: {borrowed[libraries.small]:.3f}, 1.0: {borrowed[released]:.3f}"
        yield Figure(f"{language}: borrowed, large", borrowed[libraries.large], others)


def finding(libraries: Libraries) -> Iterator[Figure]:
    with Corpus(open_store("", libraries.large), libraries.large) as corpus:
        # A very common key counts only for its oldest holders, so the true sources are made the youngest.
        real = (identify(url) for name in SETS for url in labelled_set(name).sources)
        list(reindex(corpus, [*real], lambda _: None))
        yield from recall_figures(corpus, [trial for name in SETS for trial in trials(name)])


def adding(libraries: Libraries) -> Iterator[Figure]:
    files = libraries.new_files("added", ADDED)
    costs = []
    for home in (libraries.small, libraries.large):
        costs.append(run(home, "add", files))
        run(home, "remove", files)
    small, large = costs
    rates = f"{ADDED / large.wall:.0f} / {ADDED / small.wall:.0f} documents/s"
    yield Figure("rate, large / small", small.wall / large.wall, rates, least=0.5)
    yield Figure("memory, large / small", large.gigabytes / small.gigabytes, f"{large.gigabytes:.2f} GB", most=1.2)
    # A short run may meet few merges, or many. The log of the filling has them all.
    tenth = len(libraries.batch_seconds) // 10
    first, last = (
        BATCH_DOCUMENTS / fmean(some) for some in (libraries.batch_seconds[20:40], libraries.batch_seconds[-tenth:])
    )
    yield Figure(
        "the store alone, last tenth / at 10,000",
        last / first,
        f"{last:,.0f} / {first:,.0f} a second of CPU",
        least=0.5,
    )
    yield Figure("the store's slowest batch, in seconds", max(libraries.batch_seconds))
    yield Figure("the index, in GB", (libraries.large / "index.sqlite").stat().st_size / 1e9)


def removing(libraries: Libraries) -> Iterator[Figure]:
    """Documents of each index are removed and put back. The command's start would hide the difference."""
    seconds = []
    for home, size in ((libraries.small, SMALL), (libraries.large, libraries.documents)):
        with Corpus(open_store("", home), home) as corpus:
            own = []
            for number in random.sample(range(size // 2, size), REMOVED):  # others each time: one put back is quicker
                (url, analysed) = next(texts(number + 1, number))
                began = time.perf_counter()
                list(remove(corpus, [url]))
                own.append(time.perf_counter() - began)
                corpus.add([entry_of(url, analysed)])
            seconds.append(median(own))
    small, large = seconds
    yield Figure("erasing, large / small", large / small, f"{1000 * large:.0f} / {1000 * small:.0f} ms", most=2)
    files = libraries.new_files("removed", RUNS)
    walls = []
    for home in (libraries.small, libraries.large):
        run(home, "add", files)
        walls.append(min(run(home, "remove", file).wall for file in files.iterdir()))
    yield Figure("the command, large / small", walls[1] / walls[0], f"{walls[1]:.2f} / {walls[0]:.2f} s", most=2)


def grouping(libraries: Libraries) -> Iterator[Figure]:
    for name, flags in (("starting over", ["--afresh"]), ("with nothing new", [])):
        cost = run(libraries.large, "groups", "--json", *flags)
        yield Figure(f"GB, {name}", cost.gigabytes, f"{cost.cpu / 60:.0f} minutes of CPU", most=2)


PARTS: dict[str, Callable[[Libraries], Iterator[Figure]]] = {
    "check": checking, "recall": finding, "add": adding, "remove": removing, "groups": grouping,
}  # fmt: skip


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--documents", type=int, default=1_000_000)
    arguments = parser.parse_args()
    (folder := arguments.folder.resolve()).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        libraries = Libraries(folder, arguments.documents, Path(scratch))
        missed = [report(name, PARTS[name](libraries)) for name in arguments.parts or PARTS]
    return int(any(missed))


if __name__ == "__main__":
    sys.exit(main())
