"""How much of a saved page's main text is extracted, beside trafilatura alone and the whole page."""

import json
import re
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from statistics import fmean

import trafilatura
from w3lib.encoding import html_body_declared_encoding

from benchmarks.public_data import DATA
from detection.readers import html, read_page
from detection.readers.errors import UnreadableError
from detection.readers.plain import decode

TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
SHINGLE = 4
MOST_PRECISION_LOST = 0.05
"""Recall bought with more menus and advertisements than this is no gain."""


@dataclass(frozen=True)
class Page:
    name: str
    language: str
    body: bytes
    markup: str
    """Decoded in the encoding that the labels give. Only the baselines see it."""
    gold: list[str]
    gold_is_whole: bool


@dataclass(frozen=True)
class Score:
    recall: float
    precision: float


def saved_pages(archive: Path) -> Iterator[Page]:
    with zipfile.ZipFile(archive) as files:
        labels = next(name for name in files.namelist() if name.endswith("gold.jsonl"))
        for label in map(json.loads, files.read(labels).splitlines()):
            body = files.read(labels.removesuffix("gold.jsonl") + label["file"])
            markup = body.decode(label["encoding"], errors="replace")
            gold = label.get("must_have") or [label["text"]]
            yield Page(label["file"], label["lang"], body, markup, gold, "text" in label)


def ours(page: Page) -> str:
    """As in a crawl whose server names no encoding."""
    text = decode(page.body, html_body_declared_encoding(page.body))
    try:
        return read_page("http://saved.example/", page.body, content_type="text/html", text=text).text
    except UnreadableError:
        return ""


def trafilatura_alone(page: Page) -> str:
    return trafilatura.extract(page.markup) or ""


def whole_page(page: Page) -> str:
    return html.read(page.markup).text


def shingles(*texts: str) -> Counter[tuple[str, ...]]:
    found: Counter[tuple[str, ...]] = Counter()
    for text in texts:
        tokens = TOKEN.findall(text.lower())
        found.update(tuple(tokens[at : at + SHINGLE]) for at in range(max(1, len(tokens) - SHINGLE + 1)))
    return found


def scores(pages: list[Page], texts: list[str]) -> dict[str, Score]:
    """By language, the means over pages. Precision is known only where the whole main text is labelled."""
    recalls, precisions = defaultdict(list), defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        gold, found = shingles(*page.gold), shingles(text)
        shared = (gold & found).total()
        recalls[page.language].append(shared / gold.total())
        if page.gold_is_whole:
            precisions[page.language].append(shared / found.total())
    return {language: Score(fmean(recalls[language]), fmean(precisions[language])) for language in sorted(recalls)}


def garbled(pages: list[Page], texts: list[str]) -> list[str]:
    """The pages whose text is missing, or has a character that the rightly decoded page lacks."""
    return [
        page.name
        for page, text in zip(pages, texts, strict=True)
        if not text or {letter for letter in text if letter > "~"} - set(unescape(unescape(page.markup)))
    ]


def misses(own: dict[str, Score], baseline: dict[str, Score]) -> list[str]:
    missed = [f"recall in {name}" for name in own if own[name].recall < baseline[name].recall]
    missed += ["more recall in zh"] * (own["zh"].recall <= baseline["zh"].recall)
    return missed + [
        f"precision in {name}" for name in own if own[name].precision < baseline[name].precision - MOST_PRECISION_LOST
    ]


def main() -> int:
    pages = list(saved_pages(DATA / "pages.zip"))
    extractors: dict[str, Callable[[Page], str]] = {
        "copytrail": ours,
        "trafilatura alone": trafilatura_alone,
        "the whole page": whole_page,
    }
    print(f"Main text of {len(pages)} saved pages: recall / precision of {SHINGLE}-word shingles")
    results, texts = {}, {}
    for name, extract in extractors.items():
        extract(pages[0])
        started = time.process_time()
        texts[name] = [extract(page) for page in pages]
        speed = len(pages) / (time.process_time() - started)
        results[name] = scores(pages, texts[name])
        cells = (f"{language} {score.recall:.3f} / {score.precision:.3f}" for language, score in results[name].items())
        print(f"  {name:18} {'   '.join(cells)}   {speed:.0f} pages a CPU second")
    spoilt = garbled(pages, texts["copytrail"])
    print(f"  garbled or lost: {len(spoilt)} {' '.join(spoilt)}")
    print(f"Targets: trafilatura's recall or more, more in zh, precision within {MOST_PRECISION_LOST}, none garbled")
    missed = misses(results["copytrail"], results["trafilatura alone"]) + ["garbled pages"] * bool(spoilt)
    print(f"MISSED: {', '.join(missed)}" if missed else "All met")
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
