"""How much of what `compare` finds in the true sources is found by way of the index."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.scale_data import labelled_set
from benchmarks.scale_stores import Figure
from detection.analysis.analyser import analyse
from detection.corpus.corpus import Corpus
from detection.document import Document
from detection.source import Source
from detection.text.extracted import ExtractedText
from tests.support.texts import judged

SETS = ("pan-en", "paraplag-ru", "planted-zh", "ntrex-be-ru")
FILLER = "filler/"
MOST_DOCUMENTS = 250
"""A larger set is sampled evenly."""


class Trial(NamedTuple):
    set_name: str
    document: Document
    true_sources: frozenset[str]
    borrowed: NDArray[np.bool_]
    """(characters,): by `compare`."""


def trials(set_name: str) -> Iterator[Trial]:
    labelled = labelled_set(set_name)
    step = -(-len(labelled.true_sources) // MOST_DOCUMENTS)
    for url, urls in sorted(labelled.true_sources.items())[::step]:
        document = Document.of(ExtractedText(labelled.texts[url]), url, url)
        sources = (Source(source, analyse(labelled.texts[source])) for source in urls)
        yield Trial(set_name, document, frozenset(urls), borrowed(document, sources))


def borrowed(document: Document, sources: Iterable[Source]) -> NDArray[np.bool_]:
    marked = np.zeros(len(document.extracted.text), np.bool_)
    for passage in judged(replace(document), sources).passages:  # a copy, which takes its matcher with it
        if passage.status == "borrowed":
            for sentence in passage.match.sentences:
                marked[sentence.start : sentence.end] = True
    return marked


def recall_figures(corpus: Corpus, cases: Sequence[Trial]) -> Iterator[Figure]:
    """Only a true source counts: filler is cut from real text, and must not stand in for a source that was missed."""
    for set_name in dict.fromkeys(trial.set_name for trial in cases):
        chosen = [trial for trial in cases if trial.set_name == set_name]
        found = candidates = 0
        for trial in chosen:
            sources = list(corpus.candidates(trial.document.analysed).sources)
            true = [source for source in sources if source.url in trial.true_sources]
            marked = trial.borrowed if len(true) == len(trial.true_sources) else borrowed(trial.document, true)
            found += int((marked & trial.borrowed).sum())
            candidates += len(sources)
        share = found / sum(int(trial.borrowed.sum()) for trial in chosen)
        basis = f"{len(chosen)} documents, {candidates / len(chosen):.0f} candidates each"
        yield Figure(f"found / found by compare, {set_name}", share, basis, least=0.97)
