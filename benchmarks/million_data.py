"""The two libraries of the `million` benchmark, and its theses. What is made stays in a folder for the next run.

A library begins with the real sources of the four labelled sets, about 4,000 texts. The rest is `Filler` in Russian,
English and Chinese by turns: 300 to 400 words each, cut in short runs from 5 million words of real prose. So words
and pairs of words are as skewed as they really are. But the same prose serves all of the million, so a pair of words
has more holders than in a real library, which has more distinct ones.
"""

import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import islice
from pathlib import Path

from benchmarks.public_data import prose
from benchmarks.scale_data import (
    CHARACTERS_IN_A_WORD,
    FILLER,
    SETS,
    THESIS_WORDS,
    Filler,
    entry_of,
    fillers,
    labelled_set,
)
from detection.analysis.analyser import analyse
from detection.library.batches import BATCH_DOCUMENTS
from detection.text.analysed import AnalysedText
from index.opening import open_store

FEWEST_WORDS, MOST_WORDS = 300, 400
PROBE, PROBE_STEP = 20, 200
"""A text is taken to be in the filler's prose if any of its pieces of this length, taken at this step, is there."""
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\x7f]")  # a few articles have them, and a file with many is refused


@cache
def _fillers() -> list[Filler]:
    return fillers()


def filler(number: int) -> AnalysedText:
    return _fillers()[number % 3].analysed(number, FEWEST_WORDS + number % (MOST_WORDS - FEWEST_WORDS + 1))


def texts(documents: int, first: int = 0) -> Iterator[tuple[str, AnalysedText]]:
    """The addresses and texts of a library of that size."""
    real = [source for name in SETS for source in labelled_set(name).sources.items()]
    for number in range(first, documents):
        yield (
            (real[number][0], analyse(real[number][1])) if number < len(real) else (f"{FILLER}{number}", filler(number))
        )


def chinese_thesis() -> str:
    """Articles with planted sentences, whose sources the library holds. The filler is not cut from these articles."""
    planted, known = labelled_set("planted-zh"), "".join("".join(prose("zh-articles").values()).split())

    def is_new(text: str) -> bool:
        joined = "".join(text.split())
        return not any(joined[at : at + PROBE] in known for at in range(0, len(joined) - PROBE, PROBE_STEP))

    articles = filter(is_new, map(planted.texts.__getitem__, planted.true_sources))
    return "\n\n".join(articles)[: int(THESIS_WORDS * CHARACTERS_IN_A_WORD)]


def write_files(folder: Path, named: Iterable[tuple[str, AnalysedText]]) -> Path:
    folder.mkdir()
    for url, analysed in named:
        (folder / f"{url.replace('/', '-').removesuffix('.txt')}.txt").write_text(
            _CONTROL.sub(" ", analysed.text), "utf-8"
        )
    return folder


def fill(home: Path, documents: int) -> list[float]:
    """Fill the index, or go on filling it. Gives the CPU seconds that the store took for each batch."""
    home.mkdir(exist_ok=True)
    log = home / "batches.jsonl"
    with closing(open_store("", home)) as store, log.open("a", buffering=1) as lines:
        records = (entry_of(*text) for text in texts(documents, store.count()))
        while batch := list(islice(records, BATCH_DOCUMENTS)):
            began = time.process_time()
            store.write(batch)
            print(time.process_time() - began, file=lines)
    return [*map(json.loads, log.read_text().splitlines())]
