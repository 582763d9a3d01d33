"""What the scorer runs: `python -m benchmarks.contenders NAME compare --pairs FILE`.

A contender is the product with some flags, or a textbook baseline on the product's own units, lemmas and stems.
"""

import json
import os
import resource
import sys
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from copytrail.cli.main import main as copytrail
from detection.analysis.analyser import analyse
from detection.matching.blocks import MinimumBlock, Run
from detection.matching.equal_runs import cut_at_sentences
from detection.matching.options import MatchOptions
from detection.matching.passages import Match, build_passages
from detection.matching.units import Unit, units_of
from detection.text.analysed import AnalysedText
from detection.text.hashing import HASHED

FLAGS = {"default": [], "units": ["--method", "units"], "blocks": ["--method", "blocks"]}
OPTIONS = MatchOptions()
SHORTEST = MinimumBlock(OPTIONS.block_words, OPTIONS.block_characters)
LEAST_JACCARD, LEAST_EDIT_SIMILARITY = 0.4, 0.35


def by_difflib(document: AnalysedText, source: AnalysedText) -> Iterator[Match]:
    least = SHORTEST.characters if document.language == "zh" else SHORTEST.words
    matcher = SequenceMatcher(None, _stems(document), _stems(source), autojunk=False)
    for block in matcher.get_matching_blocks():
        if block.size >= least:
            yield from (piece for _, piece in cut_at_sentences(Run(*block), document, 1))


def by_jaccard(document: AnalysedText, source: AnalysedText) -> Iterator[Match]:
    ours, theirs = _units(document), _units(source)
    own_sets, their_sets = ([*map(set, _stems_of_units(text))] for text in (document, source))
    table = [
        [(shared := len(one & other)) / (len(one) + len(other) - shared) for other in their_sets] for one in own_sets
    ]
    return _best(document, ours, theirs, np.array(table), LEAST_JACCARD)


def by_edit_distance(document: AnalysedText, source: AnalysedText) -> Iterator[Match]:
    from rapidfuzz import distance, process

    table = process.cdist(*map(_stems_of_units, (document, source)), scorer=distance.Levenshtein.normalized_similarity)
    return _best(document, _units(document), _units(source), table, LEAST_EDIT_SIMILARITY)


BASELINES = {"difflib": by_difflib, "Jaccard": by_jaccard, "edit distance": by_edit_distance}


def _stems(text: AnalysedText) -> list[int]:
    """Each word's lemma or stem. A function word has none, and a Chinese character stands for itself."""
    return np.where((text.terms != 0) & (text.forms >= HASHED), text.terms, text.forms).tolist()


def _stems_of_units(text: AnalysedText) -> list[list[int]]:
    stems = _stems(text)
    return [stems[unit.first : unit.stop] for unit in _units(text)]


def _units(text: AnalysedText) -> list[Unit]:
    return units_of(text, OPTIONS.unit_length)


def _best(
    document: AnalysedText, ours: list[Unit], theirs: list[Unit], table: NDArray, least: float
) -> Iterator[Match]:
    for unit, row in zip(ours, table, strict=True):
        if row.max() >= least:
            yield Match(*unit, *theirs[row.argmax()], float(row.max()))


def _compare(baseline: Callable[[AnalysedText, AnalysedText], Iterator[Match]], listing: Path) -> int:
    load = cache(lambda name: analyse(Path(name).read_bytes().decode()))
    for line in listing.read_text().splitlines():
        document, source = map(load, line.split("\t"))
        passages = build_passages(list(baseline(document, source)), document, source, SHORTEST)
        rows = [vars(one) | {"sentences": [match._asdict() for match in one.sentences]} for one in passages]
        print(json.dumps({"passages": rows}))
    return 0


def main(name: str, *words: str) -> int:
    code = copytrail([*words, *FLAGS[name]]) if name in FLAGS else _compare(BASELINES[name], Path(words[-1]))
    Path(os.environ["PEAK_MEMORY_FILE"]).write_text(str(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024))
    return code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
