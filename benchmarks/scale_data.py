"""Real texts for the index's benchmarks, and filler made from their statistics."""

import json
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from benchmarks.public_data import DATA, prose
from detection.analysis.analyser import analyse
from detection.corpus.layout import Layout
from detection.corpus.records import assemble, now
from detection.languages.chinese import pair_characters
from detection.text.analysed import AnalysedText
from detection.text.hashing import HASHED
from detection.text.spans import LanguageSpan
from index.ranges import spread
from index.records import DocumentMetadata, Record, Visit

SETS = ("pan-en", "paraplag-ru", "planted-zh", "ntrex-be-ru")
"""The labelled sets whose sources a library begins with."""
FILLER = "filler/"
FILLER_WORDS = 800
RUN_WORDS = 2
"""Filler is made of runs of real text, this long on average, so that it has the common collocations of real pages."""
CHARACTERS_IN_A_WORD = 1.6
"""In Chinese."""
THESIS_WORDS, THESIS_ORIGINAL_WORDS, THESIS_PAPERS = 60_000, 40_000, 20
"""The thesis's own words come from the first papers, which are therefore kept out of the filler."""


@dataclass(frozen=True)
class LabelledSet:
    texts: dict[str, str]
    """By name, which is `SET/documents/N.txt` or `SET/sources/N.txt`."""
    true_sources: dict[str, list[str]]
    """Of each document that has any."""

    @property
    def sources(self) -> dict[str, str]:
        return {name: text for name, text in self.texts.items() if "/sources/" in name}


def labelled_set(name: str) -> LabelledSet:
    with zipfile.ZipFile(DATA / "pairs" / f"{name}.zip") as archive:
        texts = {f"{name}/{file}": archive.read(file).decode() for file in archive.namelist() if file.endswith(".txt")}
        pairs = [json.loads(line) for line in archive.read("pairs.jsonl").splitlines()]
    true_sources: dict[str, list[str]] = {}
    for pair in pairs:
        if pair["cases"]:
            true_sources.setdefault(f"{name}/{pair['document']}", []).append(f"{name}/{pair['source']}")
    return LabelledSet(texts, true_sources)


@dataclass(frozen=True)
class LibrarySet:
    library: dict[str, str]
    true_sources: dict[str, list[str]]
    """By the text of each work."""
    honest: list[str]


def library_set(name: str) -> LibrarySet:
    with zipfile.ZipFile(DATA / "libraries" / f"{name}.zip") as archive:
        texts = {file: archive.read(file).decode() for file in archive.namelist() if file.endswith(".txt")}
        pieces = [json.loads(line) for line in archive.read("pieces.jsonl").splitlines()]
    found = LibrarySet({file: text for file, text in texts.items() if file.startswith("library/")}, {}, [])
    for piece in pieces:
        if piece["source"]:
            found.true_sources.setdefault(texts[piece["work"]], []).append(piece["source"])
        else:
            found.honest.append(texts[piece["work"]][piece["start"] : piece["end"]])
    return found


class Filler:
    """Endless documents in one language, each decided by its number alone.

    The real text is analysed once, and a document's analysis is put together from that of its words, which
    takes a fraction of the time that analysing it would.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._real = real = analyse("\n\n".join(texts))
        self.language = real.language
        self._scale = CHARACTERS_IN_A_WORD if self.language == "zh" else 1
        self._ends_sentence = np.isin(np.arange(len(real.starts)), real.sentence_words[1:] - 1)
        self._characters = np.frombuffer(real.text.encode("utf-32-le"), np.uint32)
        self._widths = np.diff(real.starts, append=len(real.text))  # with the punctuation and space that follow

    def analysed(self, number: int, words: int = FILLER_WORDS) -> AnalysedText:
        real, chance, size = self._real, np.random.default_rng(number), int(words * self._scale)
        jumps = chance.integers(len(real.starts), size=size)
        jumps[1:] *= chance.random(size - 1) < 1 / (RUN_WORDS * self._scale)
        places = np.cumsum(jumps + 1) % len(real.starts)  # (words,): where each stands in the real text
        widths = self._widths[places]
        starts = (np.cumsum(widths) - widths).astype(np.int32)
        ends = starts + real.ends[places] - real.starts[places]
        text = self._characters[spread(real.starts[places], widths)[1]].tobytes().decode("utf-32-le")
        sentences = np.unique([0, size, *np.flatnonzero(self._ends_sentence[places]) + 1]).astype(np.int32)
        forms, terms, rarities = real.forms[places], real.terms[places], real.rarities[places]
        terms[forms < HASHED] = rarities[forms < HASHED] = 0
        pair_characters(forms, terms, rarities, sentences)
        return AnalysedText(
            text=text,
            starts=starts,
            ends=ends,
            forms=forms,
            terms=terms,
            alternates=real.alternates[places],
            rarities=rarities,
            sentence_words=sentences,
            sentence_starts=starts[sentences[:-1]],
            sentence_ends=ends[sentences[1:] - 1],
            language_spans=(LanguageSpan(0, len(text), self.language),),
            flags=(),
        )


def fillers() -> list[Filler]:
    """Russian, English and Chinese."""
    return [
        Filler([*prose("ru-news").values(), *list(prose("ru-science").values())[THESIS_PAPERS:]]),
        Filler(labelled_set("pan-en").sources.values()),  # there is no other English prose
        Filler([*prose("zh-articles").values(), *prose("zh-wikipedia").values()]),
    ]


def thesis() -> str:
    """Russian: two thirds from papers that the index lacks, and one from essays whose sources it holds."""
    essays = labelled_set("paraplag-ru")
    original = first_words(list(prose("ru-science").values())[:THESIS_PAPERS], THESIS_ORIGINAL_WORDS)
    rewritten = first_words(map(essays.texts.__getitem__, essays.true_sources), THESIS_WORDS - THESIS_ORIGINAL_WORDS)
    return f"{original}\n\n{rewritten}"


def first_words(texts: Iterable[str], words: int) -> str:
    return "".join(re.findall(r"\S+\s*", "\n\n".join(texts))[:words])


def entry_of(url: str, analysed: AnalysedText) -> Record:
    moment = now()
    return assemble(DocumentMetadata(url, "", "", "", moment, moment, Visit(moment)), analysed, Layout())
