"""A text's content words as strings, for what people and search engines read: keywords, queries and portraits."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from detection.analysis.lexicon import lemma_info, spell
from detection.languages import language_of
from detection.languages.frequencies import rarity
from detection.text.accents import bare
from detection.text.analysed import AnalysedText
from detection.text.characters import INVISIBLE, SOFT_HYPHEN
from detection.text.hashing import HASHED

_UNSEEN = re.compile(f"[-\u2010]?\\s+|[{INVISIBLE}{SOFT_HYPHEN}]")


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
    return sorted([*_spaced_words(analysed), *_chinese_words(analysed)], key=lambda word: word.start)


def _spaced_words(analysed: AnalysedText) -> Iterator[Word]:
    chosen = np.flatnonzero((analysed.terms != 0) & (analysed.forms >= HASHED))
    language_spans = np.searchsorted(
        [language_span.end for language_span in analysed.language_spans], analysed.starts[chosen], "right"
    )
    columns = (
        analysed.starts[chosen],
        analysed.ends[chosen],
        analysed.terms[chosen],
        analysed.rarities[chosen],
        language_spans,
    )
    rows = list(zip(*(column.tolist() for column in columns), strict=True)) if analysed.language_spans else []
    written = [
        (_UNSEEN.sub("", analysed.text[row[0] : row[1]]), analysed.language_spans[row[4]].language) for row in rows
    ]
    for one in map(language_of, {code for _, code in written}):
        if one.translation:
            one.translation.prepare({spell(text, one)[0].folded for text, code in set(written) if code == one.code})
    for (start, end, term, tenths, _), (text, code) in zip(rows, written, strict=True):
        text, lemma, language, translated = _described(text, code)
        yield Word(text, lemma, term, start, end, tenths / 10, language, translated)


@lru_cache(maxsize=100_000)
def _described(text: str, paragraph_language: str) -> tuple[str, str, str, str]:
    spelling, language = spell(text, language_of(paragraph_language))
    is_plain = bare(text).casefold() == spelling.folded and "\u0301" not in text
    return (
        text if is_plain else spelling.folded,
        lemma_info(spelling.folded, language).lemma or spelling.folded,
        language.code,
        language.translation.word(spelling.folded) if language.translation else "",
    )


def _chinese_words(analysed: AnalysedText) -> Iterator[Word]:
    """Words of two characters or more: single ones are mostly particles, and poor keywords."""
    characters = np.flatnonzero(analysed.forms < HASHED)
    if not len(characters):
        return
    import rjieba  # it loads its dictionary on import

    starts, ends = analysed.starts[characters].tolist(), analysed.ends[characters].tolist()
    terms = analysed.terms[characters].tolist()
    parted = [at for at in range(1, len(starts)) if _UNSEEN.sub("", analysed.text[ends[at - 1] : starts[at]])]
    written = "".join(analysed.text[start] for start in starts)
    folded = "".join(map(chr, analysed.forms[characters].tolist()))
    for at, last in zip([0, *parted], [*parted, len(starts)], strict=True):
        for word in rjieba.cut(folded[at:last]):
            end = at + len(word)
            if len(word) > 1 and terms[at]:
                yield Word(written[at:end], word, terms[at], starts[at], ends[end - 1], rarity("zh", word), "zh")
            at = end
