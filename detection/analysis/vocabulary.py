"""A text's words as strings, for what people, search engines and the sentence model read."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.analysis.lexicon import lemma_info, spell
from detection.analysis.words import without_hidden
from detection.languages import first_language, language_of
from detection.languages.frequencies import RAREST, rarities
from detection.text.accents import bare
from detection.text.analysed import AnalysedText
from detection.text.characters import INVISIBLE, SOFT_HYPHEN
from detection.text.hashing import HASHED
from detection.text.remembering import once_a_text
from detection.text.spans import LanguageSpan

_UNSEEN = re.compile(f"[-\u2010]?\\s+|[{INVISIBLE}{SOFT_HYPHEN}]")
_INVISIBLE, _LETTERS = re.compile(f"[{INVISIBLE}{SOFT_HYPHEN}]"), re.compile(r"\w+")


class Word(NamedTuple):
    text: str
    """As written, less any disguise."""
    lemma: str
    term: int
    """Its entry in `AnalysedText.terms`; for a Chinese word, that of its first two characters."""
    start: int
    end: int
    rarity: float
    """-log10 of its frequency in its language."""
    language: str
    translated: str = ""
    """Its counterpart, if its language is matched through another."""


def content_words(analysed: AnalysedText) -> list[Word]:
    """The text's content words, in order."""
    return sorted([*_spaced_words(analysed), *chinese_words(analysed)], key=lambda word: word.start)


@once_a_text
def plain_sentences(analysed: AnalysedText) -> list[str]:
    """Each sentence without hidden words or disguises. A language that is matched through another is put into it."""
    text = without_hidden(analysed.text, analysed.hidden)
    starts, ends = analysed.starts.tolist(), analysed.ends.tolist()
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    spaced = np.flatnonzero(analysed.forms >= HASHED)
    for at, spelt in zip(spaced.tolist(), _spelt_words(analysed, spaced), strict=True):
        words[at] = spelt.translated or spelt.text
    sentences = []
    edges = zip(analysed.sentence_starts.tolist(), analysed.sentence_ends.tolist(), strict=True)
    for (start, end), (first, stop) in zip(edges, pairwise(analysed.sentence_words.tolist()), strict=True):
        between = zip([start, *ends[first:stop]], [*starts[first:stop], end], [*words[first:stop], ""], strict=True)
        sentences.append(" ".join("".join([_marks(text[at:to]) + word for at, to, word in between]).split()))
    return sentences


@lru_cache(maxsize=1000)
def _marks(between_words: str) -> str:
    """Any letters there are hidden: a stored analysis does not say where."""
    return _LETTERS.sub(" ", _INVISIBLE.sub("", between_words))


def _spaced_words(analysed: AnalysedText) -> Iterator[Word]:
    chosen = np.flatnonzero((analysed.terms != 0) & (analysed.forms >= HASHED))
    columns = (one[chosen].tolist() for one in (analysed.starts, analysed.ends, analysed.terms, analysed.rarities))
    for spelt, start, end, term, tenths in zip(_spelt_words(analysed, chosen), *columns, strict=True):
        lemma = _lemma(spelt.folded, spelt.language)
        yield Word(spelt.text, lemma, term, start, end, tenths / 10, spelt.language, spelt.translated)


class _Spelt(NamedTuple):
    text: str
    folded: str
    language: str
    translated: str


def _spelt_words(analysed: AnalysedText, chosen: NDArray[np.intp]) -> list[_Spelt]:
    spans = analysed.language_spans or (LanguageSpan(0, len(analysed.text), first_language("latin").code),)
    places = np.searchsorted([span.end for span in spans], analysed.starts[chosen], "right").tolist()
    rows = zip(analysed.starts[chosen].tolist(), analysed.ends[chosen].tolist(), places, strict=True)
    seen = without_hidden(analysed.text, analysed.hidden)
    written = [(seen[start:end], spans[place].language) for start, end, place in rows]
    for one in map(language_of, {span.language for span in spans}):
        if one.translation:
            own = {_UNSEEN.sub("", text) for text, code in set(written) if code == one.code}
            one.translation.prepare({spell(text, one)[0].folded for text in own})
    return list(starmap(_spelt, written))


@lru_cache(maxsize=100_000)
def _spelt(written: str, paragraph_language: str) -> _Spelt:
    text = _UNSEEN.sub("", written)
    spelling, language = spell(text, language_of(paragraph_language))
    is_plain = bare(text).casefold() == spelling.folded and "\u0301" not in text
    translated = language.translation.word(spelling.folded) if language.translation else ""
    return _Spelt(text if is_plain else spelling.folded, spelling.folded, language.code, translated)


@lru_cache(maxsize=100_000)
def _lemma(folded: str, language: str) -> str:
    return lemma_info(folded, language_of(language)).lemma or folded


def chinese_words(analysed: AnalysedText) -> Iterator[Word]:
    """Words of two characters or more: single ones are mostly particles, and poor keywords."""
    characters = np.flatnonzero(analysed.forms < HASHED)
    if len(characters) < 2:
        return
    import rjieba  # it loads its dictionary on import

    starts, ends = analysed.starts[characters].tolist(), analysed.ends[characters].tolist()
    terms = analysed.terms[characters].tolist()
    apart = np.flatnonzero(analysed.starts[characters[1:]] != analysed.ends[characters[:-1]]) + 1
    parted = [at for at in apart.tolist() if _UNSEEN.sub("", analysed.text[ends[at - 1] : starts[at]])]
    written = "".join(map(analysed.text.__getitem__, starts))
    folded, listed = "".join(map(chr, analysed.forms[characters].tolist())), rarities("zh")
    for at, last in zip([0, *parted], [*parted, len(starts)], strict=True):
        for word in rjieba.cut(folded[at:last]):
            end = at + len(word)
            if len(word) > 1 and terms[at]:
                yield Word(written[at:end], word, terms[at], starts[at], ends[end - 1], listed.get(word, RAREST), "zh")
            at = end
