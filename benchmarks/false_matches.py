"""What the matcher reports between real texts that have no known link: each against the next few of its collection.

The texts are unlabelled, and neighbours often share a journal or a news story, so this is an upper bound on false
matches. `--show` prints them.
"""

import gzip
import json
import sys
from pathlib import Path

from benchmarks.public_data import DATA
from benchmarks.scores import verdict
from detection.document import Document
from detection.text.extracted import ExtractedText
from tests.support.texts import judged

NEIGHBOURS = 10
MOST_BORROWED = 0.01
# Not the Wikipedia passages: many were written from one template, so they really do share their wording.
COLLECTIONS = ("ru-news", "ru-science", "zh-articles")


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


def main() -> int:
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
    sys.exit(main())
