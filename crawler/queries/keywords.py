"""A text's keywords, by TF-IDF over lemmas."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from crawler.queries.query import KEYWORD_RESULTS, Query, packed, plain
from detection.analysis.vocabulary import Word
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
    """Queries for the keywords: one if they fit, or else several. Belarusian ones are also asked in Russian."""
    if not words:
        return []
    language = Counter(word.language for word in words).most_common(1)[0][0]
    # An English lemma is a stem, which is no word to search for.
    queries = _split([word.lemma if word.language == "ru" else word.text for word in words], language, length, width)
    russian = _split([word.in_russian for word in words if has_russian(word)], "ru", length, width)
    ranked = sorted([*enumerate(russian), *enumerate(queries)], key=lambda pair: pair[0])
    return [query for _, query in ranked]


def has_russian(word: Word) -> bool:
    """A guessed counterpart that is no Russian word would make the whole query find nothing."""
    return bool(word.in_russian) and word.in_russian.lower().replace("ё", "е") in rarities("ru")


def _split(texts: Sequence[str], language: str, length: int, width: int) -> list[Query]:
    words = [word for text in texts if 0 < len(word := plain(text)) <= length]
    lines = packed(words, length)
    if len(lines) > 1:
        lines = packed(words, length, width)
    return [Query(line, language, results=KEYWORD_RESULTS) for line in lines]
