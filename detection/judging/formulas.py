"""Tell stock wording, such as a statement of aims or a program's usual opening, from borrowed text.

Here a piece of stock wording is called a formula. The matcher only finds what two texts share, and this module asks
whether that shows copying. It asks it of each stretch: a group of matches with one source that lie close together. A
stretch counts as copying in any of these cases, and is a formula otherwise:

- One of the rules in `TELLING` holds for it.
- Its source shares many close, distinctive sentences, wherever they are (`_patchwork`).
- Few other works have it, and its source shares much else (`is_borne_out`).
- It is part of a long series of matches with various sources (`_mosaics`).

Text is left out only if it is a formula in every source that has it.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from detection.analysis.analyser import analyse
from detection.document import Document
from detection.judging.findings import Finding, by_work
from detection.languages import language_of
from detection.matching.results import Passage, SentenceMatch
from detection.matching.weights import word_weights
from detection.structure.names import find_names
from detection.text.analysed import AnalysedText, Hashes
from detection.text.characters import weighted_length
from detection.text.remembering import once_a_text
from detection.text.spans import Span, merged, overlapping, without
from index.ranges import Weights, distinct, is_among

# Lengths are in letters, and a Chinese character counts as three.
NEAR = 200
"""The widest gap within a stretch."""
LONG_PROSE, CLOSE_PROSE = 250, 150
"""Prose of this length counts however many works have it, since a whole class can copy one page.

The first is two or three sentences. The second applies to two or more sentences that are close copies.
"""
DISTINCT_WEIGHT, VERY_LONG = 30.0, 600
"""Names and academic wording weigh little. Prose that weighs less than the first must be as long as the second."""
CLOSE = 0.85
"""The mean similarity from which a stretch is a close copy."""
LONG_CODE = 1200
"""Code of this length counts however many works have it. The usual code for a window or a socket is shorter."""
UNBROKEN_CODE, MOSTLY = 450, 0.95
"""Shorter code counts too, from this length, if this share of it matches. Usual code matches with gaps."""
RARE_CODE, RARE_CODE_SHARE = 300, 0.2
"""Code that few works have counts if one source shares this much of it: a dozen lines, or a fifth of a program."""
MANY_HOLDERS = 4
"""A short stretch is a formula if at least this many other works have it."""
EXACT_WORDS, EXACT_WEIGHT = 12, 12.0
"""So many equal words in a row, outside names, count. They must have this weight, which mere connectives lack."""
RARE_WORDS = 18.0
"""A short stretch counts if the words that it shares weigh this much. That is about seven everyday words."""
FIELD_SHARE, FEWEST_SOURCES = 0.4, 8
"""A word that this share of the sources use is the field's vocabulary. With fewer sources, that cannot be told."""
MUCH_SHARED = 600
"""If this much prose counts for a source, it was copied from, and so its shorter close matches count too."""
PATCHWORK = 400
"""If one source shares this much in close, distinctive sentences, they count, however scattered or widely held."""
MOSAIC, MOSAIC_GAP, MOSAIC_SIMILARITY = 600, 30, 0.5
"""Matches count if they follow each other for this length, even if each has a different source.

The second is the widest gap between two of them, and the third is the lowest similarity.
"""
MUCH_OF_WORK = 0.5
"""A stretch that is this share of the work counts, since a short answer may be one sentence."""
NAME_REACH = 150
"""How many characters around a stretch are searched for the names of laws and institutions."""


def find_formulas(document: Document, findings: Sequence[Finding], left_out: Sequence[Span]) -> list[Span]:
    """The spans of stock wording, in order and never overlapping.

    `left_out` is the text that does not count anyway. A match there is no evidence that its neighbours were copied.
    """
    field = _Field(document, [one for one in findings if one.standing in ("ordinary", "own")], left_out)
    stretches = [stretch for finding in field.findings for stretch in _stretches(finding, field)]
    telling = {stretch for stretch in stretches if any(rule(stretch) for rule in TELLING)}
    telling.update(_patchwork(stretches, telling))
    prose: Counter[Finding] = Counter()
    rare_code: Counter[Finding] = Counter()
    for stretch in stretches:
        prose[stretch.finding] += stretch.size if stretch in telling and not stretch.is_code else 0
        rare_code[stretch.finding] += stretch.rare_size if stretch.is_code else 0

    def is_borne_out(stretch: _Stretch) -> bool:
        """Whether the stretch is close and rare, and its source shares enough other text to show copying."""
        is_rare = 2 * stretch.rare_size > stretch.letters  # which also needs a similarity over a half
        if stretch.is_code:
            return is_rare and rare_code[stretch.finding] >= min(RARE_CODE, RARE_CODE_SHARE * field.judged)
        return is_rare and prose[stretch.finding] >= MUCH_SHARED

    kept = [span for one in stretches if one in telling or is_borne_out(one) for span in one.spans]
    others = merged(span for one in stretches for span in one.spans)
    holes = merged([*kept, *_mosaics(stretches, field), *left_out])
    return [part for span in others for part in without(span, holes) if document.counted(*part)]


@dataclass(frozen=True, eq=False)
class _Field:
    """A work and all of its sources, which together show what wording is usual in its field."""

    document: Document
    findings: Sequence[Finding]
    left_out: Sequence[Span]

    def size(self, start: int, end: int) -> int:
        if overlapping((start, end), self.document.analysed.programs):
            return self._judged_before[end] - self._judged_before[start]
        text = self.document.extracted.text[start:end]
        return self.document.counted(start, end) + weighted_length(text) - len(text)

    @cached_property
    def _judged_before(self) -> list[int]:
        """(characters + 1,): how many letters lie before each offset, without those that are left out."""
        counts = np.diff(self.document.letters_before)
        for start, end in self.left_out:
            counts[start:end] = 0
        return [0, *counts.cumsum().tolist()]

    def holders(self, sentence: SentenceMatch) -> int:
        """How many other works have the middle of this sentence."""
        middle = (sentence.start + sentence.end) // 2
        starts, ends = self._held
        return int(starts.searchsorted(middle, "right") - ends.searchsorted(middle, "right"))

    @cached_property
    def judged(self) -> int:
        whole = Span(0, len(self.document.extracted.text))
        return sum(self.document.counted(*part) for part in without(whole, self.left_out))

    @cached_property
    def weights(self) -> Weights:
        """(words,): the matcher's word weights, with 0 for the words of academic writing."""
        return _telling_weights(self.document.analysed)

    @cached_property
    def common_terms(self) -> set[int]:
        if len(self._works) < FEWEST_SOURCES:
            return set()
        held = [distinct(versions[0].source.analysed.terms) for versions in self._works]
        terms, counts = np.unique(np.concatenate(held), return_counts=True)
        return set(terms[counts >= FIELD_SHARE * len(held)].tolist())

    @cached_property
    def _works(self) -> list[list[Finding]]:
        return by_work(self.findings)

    @cached_property
    def _held(self) -> tuple[np.ndarray, np.ndarray]:
        """Two sorted arrays (spans,): the starts and the ends of the spans that each other work has."""
        each = (merged(Span(*one[:2]) for it in versions for one in it.sentences) for versions in self._works)
        starts, ends = np.sort(np.array([span for spans in each for span in spans]), axis=0).T
        return starts, ends


@dataclass(frozen=True, eq=False)
class _Stretch:
    finding: Finding
    matches: Sequence[tuple[SentenceMatch, Passage]]
    is_code: bool
    field: _Field

    @cached_property
    def spans(self) -> list[Span]:
        return [Span(*sentence[:2]) for sentence, _ in self.matches]

    @cached_property
    def letters(self) -> int:
        return sum(self.field.size(*span) for span in self.spans)

    @cached_property
    def size(self) -> int:
        """Its letters, with each sentence weighed by its similarity."""
        return self._size(sentence for sentence, _ in self.matches)

    @cached_property
    def rare_size(self) -> int:
        """Its `size`, counting only the sentences that few other works have."""
        return self._size(one for one, _ in self.matches if self.field.holders(one) < MANY_HOLDERS)

    @cached_property
    def is_close(self) -> bool:
        return self.size >= CLOSE * self.letters

    @cached_property
    def weight(self) -> float:
        """The total weight of the work's words in it, apart from names."""
        parts = (part for span in self.spans for part in without(span, self.names))
        return sum(float(self.field.weights[self.field.document.analysed.words_between(*part)].sum()) for part in parts)

    @cached_property
    def names(self) -> list[Span]:
        around = Span(max(self.spans[0].start - NAME_REACH, 0), self.spans[-1].end + NAME_REACH)
        return find_names(self.field.document.extracted.text, around)

    def _size(self, sentences: Iterable[SentenceMatch]) -> int:
        return round(sum(self.field.size(*one[:2]) * one.similarity for one in sentences))


@once_a_text
def _telling_weights(analysed: AnalysedText) -> Weights:
    languages = frozenset(one.language for one in analysed.language_spans)
    return word_weights(analysed) * ~is_among(analysed.terms, _academic_terms(languages))


@cache
def _academic_terms(languages: frozenset[str]) -> Hashes:
    """Sorted, and with the 0 of function words, so that there is always one."""
    texts = (analyse(language_of(language).boilerplate.academic_words) for language in languages)
    return distinct(np.concatenate([np.zeros(1, np.uint32), *(text.terms for text in texts)]))


def _is_long(stretch: _Stretch) -> bool:
    if stretch.is_code:
        return stretch.size >= LONG_CODE
    least = CLOSE_PROSE if stretch.is_close and len(stretch.matches) > 1 else LONG_PROSE
    return stretch.size >= VERY_LONG or (stretch.size >= least and stretch.weight >= DISTINCT_WEIGHT)


def _is_the_same_program(stretch: _Stretch) -> bool:
    if not stretch.is_code:
        return False
    whole = stretch.field.size(stretch.spans[0].start, stretch.spans[-1].end)
    return stretch.letters >= MOSTLY * whole and stretch.size >= UNBROKEN_CODE


def _is_much_of_the_work(stretch: _Stretch) -> bool:
    return sum(stretch.field.document.counted(*span) for span in stretch.spans) >= MUCH_OF_WORK * stretch.field.judged


def _is_found_by_meaning(stretch: _Stretch) -> bool:
    """Such a match need share no word, so the rules about words cannot judge it. The matcher has weighed it already."""
    return any(passage.by_meaning for _, passage in stretch.matches)


def _has_exact_wording(stretch: _Stretch) -> bool:
    field = stretch.field
    blocks = (
        Span(max(block.start, sentence.start), min(block.end, sentence.end))
        for sentence, passage in stretch.matches
        if not stretch.is_code and field.holders(sentence) < MANY_HOLDERS
        for block in passage.blocks_between(sentence.start, sentence.end)
    )
    for block in blocks:
        parts = [field.weights[field.document.analysed.words_between(*part)] for part in without(block, stretch.names)]
        if sum(map(len, parts)) >= EXACT_WORDS and sum(map(np.sum, parts)) >= EXACT_WEIGHT:
            return True
    return False


def _has_rare_words(stretch: _Stretch) -> bool:
    ours, theirs = stretch.field.document.analysed, stretch.finding.source.analysed
    weights: dict[int, float] = {}
    for sentence, _ in () if stretch.is_code else stretch.matches:
        words = theirs.words_between(sentence.source_start, sentence.source_end)
        shared = {*theirs.terms[words].tolist(), *theirs.alternates[words].tolist()} - stretch.field.common_terms
        for part in without(Span(*sentence[:2]), stretch.names):
            words = ours.words_between(*part)
            pairs = zip(ours.terms[words].tolist(), stretch.field.weights[words].tolist(), strict=True)
            weights |= {term: weight for term, weight in pairs if term in shared}
    return sum(weights.values()) >= RARE_WORDS and 2 * stretch.rare_size > stretch.size


TELLING: tuple[Callable[[_Stretch], bool], ...] = (
    _is_long,
    _is_the_same_program,
    _is_found_by_meaning,
    _is_much_of_the_work,
    _has_exact_wording,
    _has_rare_words,
)


def _stretches(finding: Finding, field: _Field) -> Iterator[_Stretch]:
    """Group one source's matches into stretches. A stretch is either all prose or all code."""
    matches = sorted(
        ((one, passage) for passage in finding.passages for one in passage.sentences), key=lambda it: it[0]
    )
    runs: dict[bool, list[list[tuple[SentenceMatch, Passage]]]] = {False: [], True: []}
    for sentence, passage in matches:
        judged = sum(end - start for start, end in without(Span(*sentence[:2]), field.left_out))
        if 2 * judged >= sentence.end - sentence.start:
            its = runs[bool(overlapping(sentence, field.document.outline.code))]
            if its and field.document.counted(its[-1][-1][0].end, sentence.start) <= NEAR:
                its[-1].append((sentence, passage))
            else:
                its.append([(sentence, passage)])
    return (_Stretch(finding, run, is_code, field) for is_code, its in runs.items() for run in its)


def _patchwork(stretches: Sequence[_Stretch], telling: Container[_Stretch]) -> list[_Stretch]:
    """The close, distinctive stretches of each source that shares much prose of that kind.

    A source is skipped if all of its prose counts already.
    """
    prose = [one for one in stretches if not one.is_code]
    doubted = {one.finding for one in prose if one not in telling}
    patches = [one for one in prose if one.finding in doubted and one.is_close and one.weight >= RARE_WORDS]
    sizes: Counter[Finding] = Counter()
    for patch in patches:
        sizes[patch.finding] += patch.size
    return [one for one in patches if sizes[one.finding] >= PATCHWORK]


def _mosaics(stretches: Iterable[_Stretch], field: _Field) -> Iterator[Span]:
    close = (
        Span(*sentence[:2])
        for stretch in stretches
        if not stretch.is_code
        for sentence, _ in stretch.matches
        if sentence.similarity >= MOSAIC_SIMILARITY
    )
    for start, end in merged(Span(start, end + MOSAIC_GAP) for start, end in close):
        if field.size(start, end - MOSAIC_GAP) >= MOSAIC:
            yield Span(start, end - MOSAIC_GAP)
