"""How well citations are found in real papers. `--show` prints the mistakes.

The finder was written against the even-numbered papers of each collection. From the odd-numbered ones, 220 marks were
drawn at random, at most 20 from a paper: brackets, parentheses, circled digits and superscripts that hold a digit or a
word for "note" or "ibid.". Each is model-labelled from its context, without sight of the finder's answer. A citation
points from the running text to a source, so the number of an entry, a formula or a figure is none. Superscripts that
became plain digits when the papers were turned into text could not be drawn, and are not found.
One fault that the sample showed has been mended since: brackets within parentheses were passed over.
"""

import csv
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.public_data import prose
from benchmarks.scores import verdict
from detection.document import Document
from detection.text.extracted import ExtractedText

COLLECTIONS = ("ru-science", "zh-articles")
LEAST_PRECISION, LEAST_RECALL = 0.95, 0.85


class Score(NamedTuple):
    citations: int
    precision: float
    recall: float
    tied: float
    """The share of those found that lead to an entry or a note."""


def measure(collection: str, show: bool = False) -> Score:
    with Path(__file__).with_name("citation_labels.tsv").open(encoding="utf-8") as table:
        labels = [row for row in csv.DictReader(table, delimiter="\t") if row["collection"] == collection]
    texts = prose(collection)
    papers = {id_: Document.of(ExtractedText(texts[id_]), "", "") for id_ in {label["id"] for label in labels}}
    counts: Counter[tuple[bool, bool]] = Counter()
    tied = 0
    for label in labels:
        paper, start, end, is_one = (
            papers[label["id"]],
            int(label["start"]),
            int(label["end"]),
            label["is_citation"] == "1",
        )
        found = [one for one in paper.outline.citations if one.start < end and start < one.end]
        counts[is_one, bool(found)] += 1
        tied += is_one and any(one.entries for one in found)
        if show and is_one != bool(found):
            print("missed" if is_one else "false ", repr(paper.extracted.text[max(start - 20, 0) : end + 10]))
    right, missed, false = counts[True, True], counts[True, False], counts[False, True]
    return Score(right + missed, right / (right + false), right / (right + missed), tied / right)


def main() -> int:
    targets = {}
    for name in COLLECTIONS:
        score = measure(name, "--show" in sys.argv)
        print(
            f"{name:12}{score.citations:4} citations: precision {score.precision:.3f}, "
            f"recall {score.recall:.3f}, tied {score.tied:.3f}"
        )
        targets[f"{name}: precision {LEAST_PRECISION}"] = score.precision >= LEAST_PRECISION
        targets[f"{name}: recall {LEAST_RECALL}"] = score.recall >= LEAST_RECALL
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
