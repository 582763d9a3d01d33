"""What the index's benchmarks share: a temporary corpus on each store, and figures printed beside their targets."""

import json
import math
import os
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from detection.corpus.corpus import Corpus
from index.elastic.connection import Connection
from index.opening import open_store


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    basis: str = ""
    least: float = -math.inf
    most: float = math.inf

    @property
    def missed(self) -> bool:
        return not self.least <= self.value <= self.most

    def __str__(self) -> str:
        target = (
            f">= {self.least:.3g}" if self.least > -math.inf else f"<= {self.most:.3g}" if self.most < math.inf else ""
        )
        return f"  {self.name:<46}{self.value:8.3f}  {target:<9}{'MISSED ' if self.missed else ''}{self.basis}"


def report(title: str, figures: Iterable[Figure]) -> bool:
    """Print the figures as they come, and say whether any missed its target."""
    print(title, flush=True)
    missed = False
    for figure in figures:
        print(figure, flush=True)
        missed |= figure.missed
    return missed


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
