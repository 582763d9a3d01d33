"""Pages a second in a real check, with 200 ms of latency on 50 hosts, beside extraction alone on as many workers."""

import argparse
import asyncio
import gzip
import json
import os
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count, cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.public_data import DATA
from detection.readers import read_page
from detection.readers.errors import UnreadableError
from examples.search_server import SearchServer
from tests.support.web import Site

HOSTS = 50
LATENCY = 0.2
RESULTS = 20  # for each query, all new
PAGES = 4000
THESIS_CHARACTERS = 400_000
TARGET = 0.85
QUIET = 0.85  # of the cores: if extraction alone gets less, a starved baseline would flatter the check
LONGEST_STALL = 1.0  # seconds for which downloads may ever wait for the event loop


class Timing(NamedTuple):
    pages: int
    seconds: float
    """From the first page asked for to the last one done, so without the process's start and the report."""
    cpu: float
    """Over the same span, with the workers."""


class Check(NamedTuple):
    timing: Timing
    whole_seconds: float
    """Of the process, from its start to its report."""
    usual_stall: float
    longest_stall: float
    """How late the event loop was for a timer: the 99th centile, and the most."""


def saved_pages() -> list[tuple[bytes, str]]:
    """Each page with the Content-Type that its server would send."""
    with zipfile.ZipFile(DATA / "pages.zip") as files:
        labels = map(json.loads, files.read("gold.jsonl").splitlines())
        return [(files.read(label["file"]), f"text/html; charset={label['encoding']}") for label in labels]


def thesis() -> str:
    """Russian papers, end to end, to the length of a thesis."""
    with gzip.open(DATA / "prose" / "ru-science.jsonl.gz") as lines:
        return "\n\n".join(json.loads(line)["text"] for line in lines)[:THESIS_CHARACTERS]


def children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def extract(page: tuple[bytes, str]) -> None:
    body, content_type = page
    text = body.decode(content_type.partition("=")[2], errors="replace")
    with suppress(UnreadableError):
        read_page("http://saved.example/", body, content_type=content_type, text=text)


def extraction_alone(pages: list[tuple[bytes, str]], workers: int) -> Timing:
    cpu, began = children_cpu(), time.monotonic()
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        list(pool.map(extract, pages))
        seconds = time.monotonic() - began
    return Timing(len(pages), seconds, children_cpu() - cpu)


class EndlessEngine(SearchServer):
    """Answers every query with addresses that it has not given before, until they run out."""

    def __init__(self, urls: list[str]) -> None:
        super().__init__({})
        self._urls = iter(urls)
        self._last = urls[-RESULTS:]

    def answer(self, query: str, page: int) -> tuple[int, bytes]:
        time.sleep(LATENCY)
        urls = list(islice(self._urls, RESULTS)) or self._last
        results = [{"url": url, "title": "A page", "content": query} for url in urls]
        return 200, json.dumps({"results": results}).encode()


class Stopwatch:
    """A Scrapy extension inside the check. It times the pages, and how late the event loop is for a timer."""

    TICK = 0.025

    @classmethod
    def from_crawler(cls, crawler):
        from scrapy import signals

        watch = cls()
        watch.stats = crawler.stats
        watch.path = Path(crawler.settings["STOPWATCH_FILE"])
        watch.began, watch.done, watch.delays = None, [], []
        crawler.signals.connect(watch.asked, signals.request_scheduled)
        crawler.signals.connect(watch.finished, signals.item_scraped)
        crawler.signals.connect(watch.closed, signals.spider_closed)
        return watch

    def asked(self):
        if self.began is None:
            self.began, self.first_cpu = time.monotonic(), time.process_time()
            self.ticking = asyncio.ensure_future(self.tick())

    async def tick(self):
        while True:
            due = time.monotonic() + self.TICK
            await asyncio.sleep(self.TICK)
            self.delays.append((due, time.monotonic() - due))

    def finished(self):
        self.done.append(time.monotonic())
        self.last_cpu = time.process_time()

    def closed(self):
        self.ticking.cancel()
        delays = sorted(delay for due, delay in self.delays if due < self.done[-1])
        figures = {
            "done": len(self.done),
            "fetched": self.stats.get_value("copytrail/pages/fetched"),
            "seconds": self.done[-1] - self.began,
            "cpu": self.last_cpu - self.first_cpu + children_cpu(),  # the workers have ended by now
            "stalls": [delays[len(delays) * 99 // 100], delays[-1]],
        }
        self.path.write_text(json.dumps(figures))


def check(pages: list[tuple[bytes, str]], workers: int) -> Check:
    from crawler.settings import EXTENSIONS

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        sites = [stack.enter_context(Site(f"127.0.0.{2 + number}", LATENCY)) for number in range(HOSTS)]
        urls = [
            site.add(f"/{number}", body, content_type=content_type)
            for number, site, (body, content_type) in zip(count(), cycle(sites), pages)
        ]
        engine = stack.enter_context(EndlessEngine(urls))
        (folder / "thesis.txt").write_text(thesis(), encoding="utf-8")
        settings = {
            "COPYTRAIL_HOME": folder,
            "COPYTRAIL_SEARXNG_URL": engine.url,
            "COPYTRAIL_SEARXNG_DELAY": 0,
            "COPYTRAIL_QUERY_BUDGET": len(pages) // RESULTS,
            "COPYTRAIL_ALLOW_PRIVATE_HOSTS": "on",
            "COPYTRAIL_WORKERS": workers,
            "COPYTRAIL_BROWSER": "off",  # the saved pages name scripts on the real web
            "METAREFRESH_ENABLED": 0,  # and may point there
            "EXTENSIONS": json.dumps(EXTENSIONS | {"benchmarks.throughput.Stopwatch": 0}),
            "STOPWATCH_FILE": folder / "stopwatch.json",
        }
        command = [sys.executable, "-c", "import sys; from copytrail.cli.main import main; sys.exit(main())"]
        command += ["check", str(folder / "thesis.txt"), "--engines", "searxng", "--out", str(folder / "report")]
        command += [f"--set={name}={value}" for name, value in settings.items()]
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("COPYTRAIL_") and not name.lower().endswith("_proxy")
        }
        began = time.monotonic()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        whole = time.monotonic() - began
        figures = json.loads((folder / "stopwatch.json").read_text())
    if figures["fetched"] != figures["done"]:
        raise RuntimeError(f"only {figures['fetched']} of {figures['done']} pages were downloaded: the rate is void")
    return Check(Timing(figures["done"], figures["seconds"], figures["cpu"]), whole, *figures["stalls"])


def main(pages: int = PAGES) -> int:
    from detection.workers import MOST_WORKERS, core_count

    workers = min(core_count(), MOST_WORKERS)
    served = list(islice(cycle(saved_pages()), pages))
    checked, whole_seconds, usual_stall, longest_stall = check(served, workers)
    alone = extraction_alone(served[: checked.pages], workers)
    ratio = alone.seconds / checked.seconds
    print(f"{checked.pages:,} pages, {HOSTS} hosts, {LATENCY * 1000:.0f} ms of latency, {workers} workers")
    for name, timing in (("extraction alone", alone), ("a check", checked)):
        rate, cost, cores = timing.pages / timing.seconds, 1000 * timing.cpu / timing.pages, timing.cpu / timing.seconds
        print(f"  {name:<17}{rate:6.1f} pages/s {cost:6.1f} ms of CPU a page {cores:5.2f} cores busy")
    print(f"  the check runs at {ratio:.0%} of extraction alone (target: {TARGET:.0%} or more)")
    print(
        f"  by CPU time: {alone.cpu / checked.cpu:.0%}; with its start and report: {alone.seconds / whole_seconds:.0%}"
    )
    print(f"  downloads wait for the event loop {usual_stall * 1000:.0f} ms at the 99th centile", end=", ")
    print(f"{longest_stall * 1000:.0f} ms at the longest (target: under {LONGEST_STALL * 1000:.0f})")
    if alone.cpu / alone.seconds < QUIET * workers:
        print("  other programs were using the cores, so only the CPU times can be compared")
        return 1
    return int(ratio < TARGET or longest_stall >= LONGEST_STALL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=PAGES)
    sys.exit(main(parser.parse_args().pages))
