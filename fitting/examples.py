"""The labelled pairs of texts that the scorers are fitted on, from the public data."""

import json
import random
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.public_data import DATA, prose
from benchmarks.real_works import located, read_works
from detection.analysis.analyser import analyse
from detection.corpus.candidates import TOP, as_query, choose
from detection.corpus.concept_keys import concept_parts, foreign_windows, languages_of
from detection.corpus.keys import document_windows, source_parts
from detection.document import Document
from detection.matching.confidence import run_hashes
from detection.meaning.table import word_table
from detection.meaning.words import meaning_words
from detection.text.analysed import AnalysedText
from detection.text.spans import Span, merged, without
from index.pairs import numbered
from index.ranking import rank

LIBRARIES = ("rewritten-en", "rewritten-ru", "rewritten-zh", "theses-de-en", "translated-ru-en", "translated-zh-en")
PAIRS = ("pan-en", "paraplag-ru", "planted-zh", "ntrex-ru-en", "ntrex-zh-en", "ntrex-be-ru")
CANDIDATES = 25
"""The weak hits that a work is held against, beside the clear ones. They are its hard negatives."""
NEIGHBOURS = 6
"""The same for a text of a library, against the others."""
BESIDE_A_COPY = 300
"""Characters. What stands so near to shared wording may be rewritten from the same place."""
RETOLD = 4
"""The sentences of a short retelling."""
MISREAD_WEIGHT, MISREAD_SHARE = 2.8, 0.7


class Example(NamedTuple):
    set_name: str
    work: str
    document: AnalysedText
    source: AnalysedText
    reused: list[tuple[Span, str]]
    """What the document has from this source, each with its kind."""
    honest: list[Span]
    """What it is known not to have from anywhere. Of any other text, nothing is known."""
    group: str
    """Examples of one group share a text, and are left out of a fit together."""


def examples(seed: int) -> Iterator[Example]:
    for name in LIBRARIES:
        yield from _of_library(name, random.Random(seed))
    for name in PAIRS:
        yield from _of_pairs(name)
    for name in ("papers", "coursework"):
        yield from _of_real_works(name)
    yield from _short_translations(seed)
    yield from _short_retellings()
    yield from _of_neighbours()
    for name in ("customary", "rewritten"):
        yield from _of_own_texts(name)


def _of_library(name: str, chance: random.Random) -> Iterator[Example]:
    with zipfile.ZipFile(DATA / "libraries" / f"{name}.zip") as archive:
        texts = {one: analyse(archive.read(one).decode()) for one in archive.namelist() if one.endswith(".txt")}
        pieces = defaultdict(list)
        for piece in map(json.loads, archive.read("pieces.jsonl").splitlines()):
            pieces[piece["work"]].append((piece["source"], Span(piece["start"], piece["end"]), piece["kind"]))
    sources = {one: text for one, text in texts.items() if one.startswith("library/")}
    library = _Library(sources)
    for number, (work, its) in enumerate(pieces.items()):
        # A piece copies all of its short source. For every other work, sources get neighbours, as in a book.
        unused = [sources[one].text for one in sorted(sources.keys() - {source for source, *_ in its})]
        honest = [span for source, span, _ in its if not source]
        for name_ in sorted(library.candidates(texts[work]) | {source for source, *_ in its if source}):
            reused = [(span, kind) for source, span, kind in its if source == name_]
            others = [span for source, span, _ in its if source and source != name_ and reused]
            before, after = chance.sample(unused, 2)
            source_ = analyse(f"{before}\n\n{texts[name_].text}\n\n{after}") if number % 2 else texts[name_]
            yield Example(name, work, texts[work], source_, reused, sorted(honest + others), work)


def _short_translations(seed: int) -> Iterator[Example]:
    """A few sentences of a news story, against the whole of it in another language, in every direction.

    Once they are its shortest sentences. And once the table misreads most of the rarer words: it knows those of news
    well, but not those of botany or law, and a literal translation must be found even so.
    """
    chance, stories = np.random.default_rng(seed), defaultdict(list)
    for example in (one for name in ("ntrex-ru-en", "ntrex-zh-en") for one in _of_pairs(name) if one.reused):
        stories[example.source.text].append(example)
    for english, its in stories.items():
        for ours, theirs in permutations([english, *(one.document.text for one in its)], 2):
            whole, source = analyse(ours), analyse(theirs)
            starts, ends = whole.sentence_starts, whole.sentence_ends
            first = int((ends[2:] - starts[:-2]).argmin()) if len(starts) > 2 else 0
            short = analyse(ours[starts[first] : ends[: first + 3][-1]])
            opening = analyse(ours[: ends[: chance.integers(4, 7)][-1]])
            # English is the language that the table knows best.
            misread_source = _misread(analyse(theirs), chance) if ours == english else source
            for kind, document, its_source in (
                ("short", short, source),
                ("misread", opening if ours == english else _misread(opening, chance), misread_source),
            ):
                reused = [(Span(0, len(document.text)), kind)]
                yield Example("ntrex excerpts", document.text, document, its_source, reused, [], its[0].group)


def _short_retellings() -> Iterator[Example]:
    """A few neighbouring sentences of an essay that a person rewrote, against the whole of their source.

    People turn their sentences round and skip about in the source, which chatbots and translators seldom do. These
    essays are the only such texts, and their passages are so long that none would be in doubt.
    """
    for essay in _of_pairs("paraplag-ru"):
        text, (_, kind) = essay.document, essay.reused[0]
        for start, end in merged(Span(start, end + 2) for (start, end), _ in essay.reused):
            first, stop = text.sentence_starts.searchsorted([start, end - 2]).tolist()
            starts = range(first, stop - RETOLD + 1, RETOLD)
            for at in starts if kind == "heavy" else starts[:1]:
                excerpt = analyse(text.text[text.sentence_starts[at] : text.sentence_ends[at + RETOLD - 1]])
                reused = [(Span(0, len(excerpt.text)), kind)]
                yield Example("paraplag excerpts", excerpt.text, excerpt, essay.source, reused, [], essay.group)


def _misread(text: AnalysedText, chance: np.random.Generator) -> AnalysedText:
    words = meaning_words(text)
    misread = (words.weights > MISREAD_WEIGHT) & (chance.random(len(words.rows)) < MISREAD_SHARE)
    words.rows[misread] = chance.integers(len(word_table().vectors), size=misread.sum())
    words.sounds[misread] = chance.integers(2**32, size=misread.sum())
    return text


def _of_neighbours() -> Iterator[Example]:
    """The libraries' own texts, each against those most like it, unless the two share long wording.

    They are abstracts, essays and reports by different people, and many follow one custom. So do encyclopaedias.
    """
    seen: set[str] = set()
    for name in LIBRARIES:
        with zipfile.ZipFile(DATA / "libraries" / f"{name}.zip") as archive:
            written = {archive.read(one).decode() for one in archive.namelist() if one.startswith("library/")}
        yield from _each_against_the_nearest("neighbours", sorted(written - seen))
        seen |= written
    yield from _each_against_the_nearest("encyclopaedia", prose("zh-wikipedia").values())


def _each_against_the_nearest(set_name: str, written: Iterable[str]) -> Iterator[Example]:
    texts = {text: analyse(text) for text in written}
    library = _Library(texts)
    for work, text in texts.items():
        for other in sorted(library.candidates(text, NEIGHBOURS) - {work}):
            if not _sharing_a_run(text, texts[other]):
                yield Example(set_name, work, text, texts[other], [], [Span(0, len(work))], min(work, other))


def _of_own_texts(name: str) -> Iterator[Example]:
    """Texts that share a custom or a subject, each against all the others. The file's head says how it is written."""
    for part in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").split("\n= ")[1:]:
        custom, *lines = part.strip().splitlines()
        texts = [(number, line[0], analyse(line[2:])) for number, line in enumerate(lines)]
        for (number, origin, text), (_, its_origin, source) in permutations(texts, 2):
            whole = Span(0, len(text.text))
            reused, honest = ([(whole, "derived")], []) if origin == its_origin else ([], [whole])
            yield Example(name, f"{custom} {number} {its_origin}", text, source, reused, honest, custom)


def _of_pairs(name: str) -> Iterator[Example]:
    with zipfile.ZipFile(DATA / "pairs" / f"{name}.zip") as archive:
        read = cache(lambda member: analyse(archive.read(member).decode("utf-8-sig")))
        pairs = [*map(json.loads, archive.read("pairs.jsonl").splitlines())]
        for pair in sorted(pairs, key=lambda pair: pair["document"]):
            document, reused = read(pair["document"]), [(Span(*case[:2]), pair["kind"]) for case in pair["cases"]]
            honest = without(Span(0, len(document.text)), merged(span for span, _ in reused))
            yield Example(name, pair["document"], document, read(pair["source"]), reused, honest, pair["document"])


def _of_real_works(set_name: str) -> Iterator[Example]:
    """Real works of one field, each against those that are most like it. These are the hardest honest texts.

    Their labels are model-labelled, name no source, and cover only what was matched by words. So between two works that
    share a labelled reuse, only the noise is known to be honest. Between any others, all is taken to be but the reuse.
    A sentence with shared wording is not: it may be from a form, which is for judging to tell.
    """
    with zipfile.ZipFile(DATA / "real" / f"{set_name}.zip") as archive:
        labels = [*map(json.loads, archive.read("labels.jsonl").splitlines())]
    works = {name: Document.of(text, name, name) for name, text in read_works(set_name).items()}
    library = _Library({name: work.analysed for name, work in works.items()})
    for name, work in works.items():
        text, spans = work.analysed, defaultdict(list)
        for verdict, offsets in located(text.text, [one for one in labels if f"works/{one['work']}" == name]):
            spans[verdict].append(Span(offsets[0], offsets[-1] + 1))
        no_prose = [*work.unjudged, *(Span(*program[:2]) for program in text.programs)]
        for other in sorted(library.candidates(text, 3) - {name}):
            source = works[other].analysed
            copied = _sharing_a_run(text, source)
            reused = [one for one in spans["reuse"] if 2 * _length(without(one, copied)) < _length([one])]
            beside = [Span(start - BESIDE_A_COPY, end + BESIDE_A_COPY) for start, end in copied if not reused]
            unknown = merged([*no_prose, *spans["reuse"], *copied, *beside])
            honest = [
                part
                for one in (spans["noise"] if reused else [Span(0, len(text.text))])
                for part in without(one, unknown)
            ]
            yield Example(set_name, name, text, source, [(one, "reuse") for one in reused], honest, name)


def _sharing_a_run(text: AnalysedText, source: AnalysedText) -> list[Span]:
    """The sentences in which eight words in a row begin that the source has too."""
    (*_, ours), (*_, theirs) = run_hashes(text.forms), run_hashes(source.forms)
    sentences = np.unique(text.sentence_words.searchsorted(np.flatnonzero(np.isin(ours, theirs)), "right") - 1)
    return [*map(Span, text.sentence_starts[sentences].tolist(), text.sentence_ends[sentences].tolist())]


def _length(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)


class _Library:
    """The index's choice of candidates, in memory."""

    def __init__(self, texts: dict[str, AnalysedText]) -> None:
        self._names, self._owners, postings = [*texts], [], []
        for number, text in enumerate(texts.values()):
            parts = [*source_parts(text), *concept_parts(text)]
            postings.append(numbered(parts, len(self._owners)))
            self._owners += [number] * len(parts)
        self._postings = np.sort(np.concatenate([np.empty(0, np.uint64), *postings]))
        self._languages = {language for text in texts.values() for language in languages_of(text)}

    def candidates(self, work: AnalysedText, weak: int = CANDIDATES) -> set[str]:
        return {
            self._names[number]
            for windows in (document_windows(work), foreign_windows(work, sorted(self._languages)))
            for number in choose(rank([*map(as_query, windows)], self._postings, self._owned, TOP), weak)
        }

    def _owned(self, parts: list[int]) -> dict[int, int]:
        return {part: self._owners[part] for part in parts}
