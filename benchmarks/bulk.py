"""Filling the corpus from dumps and by a crawl, beside extraction and analysis alone. Times are CPU seconds.

The WARC file and the crawled site hold the saved pages. The WET file and the MediaWiki dump hold real prose, and the
dump's links, notes and templates are made up. The crawl's peer only extracts.
"""

import bz2
import gzip
import json
import os
import random
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.commands import run
from benchmarks.extraction import saved_pages
from benchmarks.public_data import DATA
from detection.analysis.analyser import analyse
from detection.library.dumps.page import DumpedPage
from detection.library.dumps.reading import pages_of
from detection.readers import read_page
from detection.readers.errors import UnreadableError
from detection.workers import core_count
from tests.support.dumps import article, warc, wiki
from tests.support.web import Site

PAGES, SAVED_PAGES = 5000, 500
HTML = "text/html; charset=utf-8"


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


def dumps(saved: list[str]) -> dict[str, tuple[bytes, int]]:
    """Each file, with the number of its pages."""
    texts = [*enumerate(prose(PAGES))]
    responses = (
        {"url": f"http://a.test/{at}", "body": page, "headers": {"Content-Type": HTML}} for at, page in enumerate(saved)
    )
    conversions = ({"url": f"http://a.test/{at}", "body": text, "kind": "conversion"} for at, text in texts)
    return {
        "pages.warc.gz": (warc(*responses), len(saved)),
        "articles.xml.bz2": (bz2.compress(wiki(*(article(str(at), wikitext(text)) for at, text in texts))), PAGES),
        "pages.wet.gz": (warc(*conversions), PAGES),
    }


def extract(page: str) -> None:
    with suppress(UnreadableError):
        read_page("http://a.test/", page.encode(), content_type=HTML, text=page)


def extract_and_analyse(page: DumpedPage) -> None:
    with suppress(UnreadableError):
        analyse(page.read().text)


def alone(function: Callable[[Any], None], pages: Iterable[object]) -> float:
    """On all cores, as the commands work, so that both sides start as many processes."""
    began = sum(os.times()[:4])
    with ProcessPoolExecutor(core_count(), get_context("spawn")) as pool:
        list(pool.map(function, pages, chunksize=8))
    return sum(os.times()[:4]) - began


def crawled(pages: list[str], home: Path) -> float:
    # The saved pages name scripts on the real web, and may redirect to it.
    settings = "COPYTRAIL_BROWSER=off", "METAREFRESH_ENABLED=0", "DOWNLOAD_DELAY=0", "COPYTRAIL_ALLOW_PRIVATE_HOSTS=on"
    with Site() as site:
        urls = home.with_suffix(".txt")
        urls.write_text("\n".join(site.add(f"/{at}", page) for at, page in enumerate(pages)))
        return run(home, "crawl", f"--urls={urls}", *(f"--set={one}" for one in settings), ENGINES="none").cpu


def tell(name: str, count: int, seconds: float, bare: float, home: Path) -> None:
    size = sum(file.stat().st_size for file in home.glob("index.*")) / count / 1000
    print(f"{name:17}{count / seconds:5.0f} pages a second, {bare / seconds:.0%} of bare speed, {size:.0f} kB a page")


def main() -> None:
    saved = [page.markup for page in islice(cycle(saved_pages(DATA / "pages.zip")), SAVED_PAGES)]
    with TemporaryDirectory() as folder:
        for name, (data, count) in dumps(saved).items():
            (path := Path(folder, name)).write_bytes(data)
            with path.open("rb") as file:
                bare = alone(extract_and_analyse, pages_of(path, file))
            tell(name, count, run(home := Path(folder, f"home-{name}"), "add", path).cpu, bare, home)
        tell("a crawl", len(saved), crawled(saved, home := Path(folder, "crawl")), alone(extract, saved), home)


if __name__ == "__main__":
    main()
