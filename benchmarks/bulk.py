"""`copytrail add` of a WARC file, a WET file and a MediaWiki dump, beside extraction and analysis alone on all cores.

The WARC file holds the saved pages. The others hold real prose, and the dump's links, notes and templates are made up.
"""

import bz2
import gzip
import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.public_data import DATA
from benchmarks.scores import verdict
from benchmarks.throughput import saved_pages
from detection.analysis.analyser import analyse
from detection.library.dumps.reading import pages_of
from detection.readers.errors import UnreadableError
from detection.workers import core_count
from examples.demo import COPYTRAIL
from tests.support.dumps import article, warc, wiki

PAGES = 9000
"""Of prose. By then the index has made its largest merge, which sets the peak memory."""
SAVED_PAGES = 1500
TARGET = 0.8
MOST_GROWTH = 1.25
"""Of the peak memory, for three times the pages."""


def prose(count: int) -> list[str]:
    """Texts of about 5,000 characters, each a different draw of Russian paragraphs."""
    chance = random.Random(0)
    paragraphs = []
    for name in ("ru-news", "ru-science"):
        with gzip.open(DATA / "prose" / f"{name}.jsonl.gz") as lines:
            paragraphs += [
                one for line in lines for one in json.loads(line)["text"].splitlines() if 200 < len(one) < 900
            ]
    return ["\n".join(chance.sample(paragraphs, 12)) for _ in range(count)]


def wikitext(text: str) -> str:
    def linked(paragraph: str) -> str:
        words = (
            f"[[{word}]]" if at % 12 == 0 and word.isalpha() else word for at, word in enumerate(paragraph.split())
        )
        return " ".join(words) + "<ref>{{cite web|url=http://a.test/|title=A title|date=2020}}</ref>"

    return "{{Infobox" + "|name = [[value]]" * 20 + "}}\n" + "\n\n".join(map(linked, text.splitlines()))


def wet(count: int) -> bytes:
    texts = enumerate(prose(count))
    return warc(*({"url": f"http://a.test/{at}", "body": text, "kind": "conversion"} for at, text in texts))


def dumps() -> dict[str, bytes]:
    saved = enumerate(islice(cycle(saved_pages()), SAVED_PAGES))
    articles = (article(str(at), wikitext(text)) for at, text in enumerate(prose(PAGES)))
    return {
        "pages.warc.gz": warc(
            *(
                {"url": f"http://a.test/{at}", "body": body, "headers": {"Content-Type": kind}}
                for at, (body, kind) in saved
            )
        ),
        "articles.xml.bz2": bz2.compress(wiki(*articles)),
        "pages.wet.gz": wet(PAGES),
    }


def extract_and_analyse(page) -> None:
    with suppress(UnreadableError):
        analyse(page.read().text)


def alone(path: Path) -> float:
    """Seconds, from the file as it is."""
    began = time.monotonic()
    with path.open("rb") as file, ProcessPoolExecutor(core_count(), get_context("spawn")) as pool:
        list(pool.map(extract_and_analyse, pages_of(path, file), chunksize=8))
    return time.monotonic() - began


def added(path: Path, home: Path) -> tuple[float, float]:
    """Seconds for the whole command, and the peak MB of its main process."""
    began, peak = time.monotonic(), 0.0
    settings = {"COPYTRAIL_HOME": str(home), "COPYTRAIL_INDEX": "sqlite"}
    with subprocess.Popen([*COPYTRAIL, "add", path], env=os.environ | settings, stdout=subprocess.DEVNULL) as adding:
        while adding.poll() is None:
            with suppress(OSError, IndexError):
                peak = int(Path(f"/proc/{adding.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
            time.sleep(0.05)
    if adding.returncode:
        raise RuntimeError(f"adding {path.name} failed")
    return time.monotonic() - began, peak


def main() -> int:
    targets = {}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, data in dumps().items():
            (path := folder / name).write_bytes(data)
            bare, (seconds, peak) = alone(path), added(path, home := folder / f"home-{name}")
            again, _ = added(path, home)
            count = SAVED_PAGES if "warc" in name else PAGES
            size = sum(file.stat().st_size for file in home.glob("index.*")) / count / 1000
            print(
                f"{name:17}{count / seconds:5.0f} pages/s, {size:.0f} kB of index a page, {peak:.0f} MB;"
                f" again in {again / seconds:.0%} of the time",
                flush=True,
            )
            targets[f"{name}: {bare / seconds:.0%} of the bare speed, at least {TARGET:.0%}"] = bare / seconds >= TARGET
        path.write_bytes(wet(3 * PAGES))
        growth = added(path, folder / "larger")[1] / peak
        targets[f"memory grows {growth:.2f} times with the pages, at most {MOST_GROWTH}"] = growth <= MOST_GROWTH
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
