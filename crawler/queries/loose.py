"""Choose a few words of a sentence to search for. They outlive rewording that breaks every phrase."""

from collections import Counter
from collections.abc import Iterable, Sequence

from crawler.queries.keywords import WORDS_IN_QUERY, DocumentFrequencies, translated_into
from crawler.queries.query import plain
from detection.analysis.vocabulary import Word
from detection.languages.frequencies import RAREST

FEWEST_WORDS = 2

# In rarity. A word that the document repeats is its subject, which a rewriter keeps. An unlisted word that it uses
# once is often a slip or a far-fetched synonym, and one such word makes a query find nothing.
REPEATED_BONUS = 1.0
ODD_PENALTY = 2.0

# Sums of idf, so each is about the logarithm of the number of pages among which a query singles out a few.
WHOLE_WEB = 24.0
LARGE_ENGINE = 16.0
SMALL_ENGINE = 5.0
CROWD = 10  # results: the full page of most engines
AFTER_A_CROWD = 2.0  # added
AFTER_NOTHING = 0.6  # multiplied: the whole web has pages for any four words, so one empty answer says much


class QuerySpecificity:
    """How rare a query's words must be, learnt from the answers. More words shut out more pages, and the source too."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._uses = Counter(word.lemma for word in words)
        self._idf = WHOLE_WEB

    @property
    def engine_is_large(self) -> bool:
        return self._idf >= LARGE_ENGINE

    @property
    def keywords(self) -> int:
        """How many keywords go into one query."""
        return max(FEWEST_WORDS, round(WORDS_IN_QUERY * self._idf / WHOLE_WEB))

    def learn(self, results: int) -> None:
        if results >= CROWD:
            self._idf = min(WHOLE_WEB, self._idf + AFTER_A_CROWD)
        elif not results:
            self._idf = max(SMALL_ENGINE, self._idf * AFTER_NOTHING)

    def choose(self, words: Sequence[Word], length: int, *, translated: bool) -> str:
        """The best words that fit, in the text's order. Empty if there are too few."""
        chosen: dict[str, tuple[int, str]] = {}
        room, idf = length + 1, 0.0
        for word in sorted(words, key=self._worth, reverse=True):
            text = plain(word.translated if translated else word.text)
            if word.lemma in chosen or not 0 < len(text) < room or (translated and not translated_into(word)):
                continue
            chosen[word.lemma] = (word.start, text)
            room, idf = room - len(text) - 1, idf + DocumentFrequencies().idf(word)
            if len(chosen) == WORDS_IN_QUERY or (len(chosen) >= FEWEST_WORDS and idf >= self._idf):
                break
        return " ".join(text for _, text in sorted(chosen.values())) if len(chosen) >= FEWEST_WORDS else ""

    def _worth(self, word: Word) -> float:
        if self._uses[word.lemma] > 1:
            return word.rarity + REPEATED_BONUS
        return word.rarity - ODD_PENALTY * (word.rarity >= RAREST)
