"""A text's keywords, by TF-IDF over lemmas."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from crawler.queries.query import KEYWORD_RESULTS, Query, packed, plain
from detection.analysis.vocabulary import Word
from detection.languages import language_of
from detection.languages.frequencies import rarities

KEYWORDS = 15
WORDS_IN_QUERY = 4  # more words find fewer strangers, but a source must hold every one of them
LEAST_IDF = 0.5  # a term that three in five documents hold says nothing about one of them

# The shipped word frequencies stand in for this many documents of this length, so a small index cannot mislead.
PRIOR_DOCUMENTS = 1000
PRIOR_WORDS = 800


@dataclass(frozen=True)
class DocumentFrequencies:
    """How many documents the index holds, and how many of them hold each term."""

    size: int = 0
    holding: Mapping[int, int] = field(default_factory=dict)

    def idf(self, word: Word) -> float:
        expected = -math.expm1(-PRIOR_WORDS * 10**-word.rarity)
        return math.log((self.size + PRIOR_DOCUMENTS) / (self.holding.get(word.term, 0) + PRIOR_DOCUMENTS * expected))


def keywords(words: Iterable[Word], frequencies: DocumentFrequencies, count: int = KEYWORDS) -> list[Word]:
    """The terms with the highest TF-IDF, the best first, each as it first appears."""
    frequency: Counter[str] = Counter()
    first: dict[str, Word] = {}
    for word in words:
        if not word.text.isdigit():
            frequency[word.lemma] += 1
            first.setdefault(word.lemma, word)
    idf = {lemma: frequencies.idf(word) for lemma, word in first.items()}
    telling = [lemma for lemma in first if idf[lemma] >= LEAST_IDF]
    return [first[lemma] for lemma in sorted(telling, key=lambda lemma: -frequency[lemma] * idf[lemma])[:count]]


def keyword_queries(words: Sequence[Word], length: int, width: int = WORDS_IN_QUERY) -> list[Query]:
    """Queries for the keywords: one if they fit, or else several. Belarusian ones are asked in Russian too."""
    if not words:
        return []
    language = Counter(word.language for word in words).most_common(1)[0][0]
    queries = _split([_dictionary_form(word) for word in words], language, length, width)
    known = [word for word in words if translated_into(word)]
    translated = _split([word.translated for word in known], translated_into(known[0]), length, width) if known else []
    ranked = sorted([*enumerate(translated), *enumerate(queries)], key=lambda pair: pair[0])
    return [query for _, query in ranked]


def translated_into(word: Word) -> str:
    """The language of the word's counterpart, or "". A guess that is no real word would make a query find nothing."""
    translation = language_of(word.language).translation
    return translation.into if translation and word.translated in rarities(translation.into) else ""


def _dictionary_form(word: Word) -> str:
    """Chinese stays as written, so that traditional characters find pages in them."""
    language = language_of(word.language)
    return word.lemma if language.lemmas_are_words and language.script != "han" else word.text


def _split(texts: Sequence[str], language: str, length: int, width: int) -> list[Query]:
    words = [word for text in texts if 0 < len(word := plain(text)) <= length]
    lines = packed(words, length)
    if len(lines) > 1:
        lines = packed(words, length, width)
    return [Query(line, language, results=KEYWORD_RESULTS) for line in lines]
