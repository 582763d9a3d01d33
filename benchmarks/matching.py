"""The default method on the labelled sets beside the baselines, on translations, and on unrelated texts.

Times are CPU seconds. The rows with the sentence model need the `semantic` extra.
"""

import gzip
import json
import re
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.contenders import BASELINES
from benchmarks.public_data import DATA
from benchmarks.scores import describe, score, verdict
from detection.document import Document
from detection.text.extracted import ExtractedText
from tests.support.texts import judged

OTHERS = ("units", "blocks", *BASELINES)
# The slow baselines would take an hour on all of pan-en.
PAN_SAMPLE = 10
NEIGHBOURS = 10
MOST_BORROWED = 0.01
# Not the Wikipedia passages: many were written from one template, so they really do share their wording.
COLLECTIONS = ("ru-news", "ru-science", "zh-articles")


def floor_seconds(name: str) -> float:
    """Read the set's files and list every word, lower-cased, with its offset."""
    with TemporaryDirectory() as folder:
        zipfile.ZipFile(DATA / "pairs" / f"{name}.zip").extractall(folder)
        files = list(Path(folder).rglob("*.txt"))
        started = time.process_time()
        for file in files:
            _ = [(word.group().lower(), word.start()) for word in re.finditer(r"\w+", file.read_text())]
        return time.process_time() - started


def row(name: str, contender: str = "default", every: int = 1, **environment: str) -> dict[str, Any]:
    figures = score(name, contender, every, **environment)
    label = name if every == 1 else f"{name}, 1 in {every}"
    print(
        f"{label:16}{contender:14}{figures['cpu']:6.1f} s {figures['memory'] / 1e6:5.0f} MB  {describe(figures)}",
        *(f"{setting}={value}" for setting, value in environment.items()),
        flush=True,
    )
    return figures


def labelled() -> int:
    floor, english = floor_seconds("pan-en"), row("pan-en")
    for contender in ("default", *OTHERS):
        row("pan-en", contender, PAN_SAMPLE)
    russian = {contender: row("paraplag-ru", contender) for contender in ("default", *OTHERS)}["default"]
    chinese = {contender: row("planted-zh", contender) for contender in ("default", *OTHERS)}
    times_floor, times_units = english["cpu"] / floor, chinese["units"]["cpu"] / chinese["default"]["cpu"]
    print(f"pan-en takes {times_floor:.1f} times as long as listing its words, which takes {floor:.1f} s")
    return verdict(
        {
            "pan-en: plagdet at least 0.905": english["all"]["score"] >= 0.905,
            "pan-en: at most 1% of unrelated pairs flagged": english["unrelated"]["flagged"] <= 0.01,
            "paraplag-ru: F1 at least 0.87 light": russian["light"]["score"] >= 0.87,
            "paraplag-ru: F1 at least 0.70 heavy": russian["heavy"]["score"] >= 0.70,
            "planted-zh: F1 at least 0.98": chinese["default"]["all"]["score"] >= 0.98,
            "planted-zh: at most 3% of unrelated pairs flagged": chinese["default"]["unrelated"]["flagged"] <= 0.03,
            "pan-en: under 1.5 GB": english["memory"] < 1.5e9,
            f"planted-zh: {times_units:.1f} times as fast as units, at least 3": times_units >= 3,
        }
    )


def translation() -> int:
    """Translated text, and heavy rewording with the sentence model."""
    translated = row("ntrex-be-ru")
    spelt = row("ntrex-be-ru", PATH="")
    by_meaning = {name: row(name) for name in ("ntrex-ru-en", "ntrex-zh-en")}
    plain, semantic = row("paraplag-ru"), row("paraplag-ru", COPYTRAIL_SEMANTIC="on")
    gain = {kind: semantic[kind]["score"] - plain[kind]["score"] for kind in ("light", "heavy")}
    return verdict(
        {
            "ntrex-be-ru: F1 at least 0.93": translated["all"]["score"] >= 0.93,
            "ntrex-be-ru: F1 at least 0.80 by spelling alone": spelt["all"]["score"] >= 0.80,
            **{f"{name}: F1 at least 0.90": one["all"]["score"] >= 0.90 for name, one in by_meaning.items()},
            "at most 2% of unrelated pairs flagged": all(
                one["unrelated"]["flagged"] <= 0.02 for one in (translated, *by_meaning.values())
            ),
            f"paraplag-ru: heavy {gain['heavy']:+.3f} with the model, at least +0.04": gain["heavy"] >= 0.04,
            f"paraplag-ru: light {gain['light']:+.3f} with the model, no lower": gain["light"] >= 0,
        }
    )


def read_collection(path: Path) -> list[Document]:
    rows = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return [Document.of(ExtractedText(row["text"]), row["id"], row["id"]) for row in rows]


def measure(documents: list[Document], show: bool = False) -> tuple[float, float]:
    """The share of pairs with a borrowed passage, and the share of all the text that is called borrowed."""
    flagged = borrowed = 0.0
    for at, document in enumerate(documents):
        others = [documents[(at + step) % len(documents)].as_source() for step in range(1, NEIGHBOURS + 1)]
        report = judged(document, others)
        passages = [passage for passage in report.passages if passage.status == "borrowed"]
        flagged += len({passage.source for passage in passages})
        borrowed += report.shares.borrowed * len(document.extracted.text)
        for passage in passages if show else ():
            print(
                document.name,
                repr(document.extracted.text[passage.match.start : passage.match.end]),
                repr(passage.source_text),
                sep="\n  ",
            )
    return flagged / (len(documents) * NEIGHBOURS), borrowed / sum(len(one.extracted.text) for one in documents)


def false_matches() -> int:
    """Real texts with no known link, each against the next few of its collection. `--show` prints the matches.

    Neighbours often share a journal or a news story, and nobody labelled them, so this is an upper bound.
    """
    targets = {}
    for name in COLLECTIONS:
        documents = read_collection(DATA / "prose" / f"{name}.jsonl.gz")
        pairs, text = measure(documents, "--show" in sys.argv)
        evasive = sum(bool(document.analysed.flags) for document in documents)
        print(
            f"{name:13}{len(documents):5} texts {pairs:6.2%} of pairs {text:6.2%} of text  {evasive} with evasion flags"
        )
        targets[f"{name}: under {MOST_BORROWED:.0%} of the text called borrowed"] = text < MOST_BORROWED
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(max(labelled(), translation(), false_matches()))
