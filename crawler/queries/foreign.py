"""Queries for a source in another language: a passage's key terms in English or Belarusian, or names and numbers."""

from collections.abc import Sequence
from typing import Literal

from crawler.queries.keywords import DocumentFrequencies, keywords
from crawler.queries.loose import FEWEST_WORDS, QuerySpecificity
from crawler.queries.query import Query, packed, plain
from detection.analysis.vocabulary import Word
from detection.languages import apertium
from detection.meaning.glossary import in_english
from detection.text.analysed import AnalysedText
from detection.text.spans import Span

Kind = Literal["terms", "names", "belarusian"]

TURNS: tuple[Kind, ...] = ("terms", "names", "terms", "terms", "belarusian")
TRIED_TERMS = 20  # of a passage's best, since some have no sure translation


class ForeignQueries:
    def __init__(self, analysed: AnalysedText, words: Sequence[Word], length: int) -> None:
        self._analysed, self._length = analysed, length
        self._openings = set(analysed.starts[analysed.sentence_words[:-1]].tolist())
        self.specificity = QuerySpecificity(words)
        """Apart from that of the document's own language, in which an engine may have far more pages, or fewer."""
        has_belarusian = analysed.language == "ru" and apertium.installed()
        self.languages = {"en", "be"} if has_belarusian else {"en"}

    def query(self, turn: int, words: Sequence[Word], frequencies: DocumentFrequencies) -> Query | None:
        """A query for a passage's words. One that cannot be of its turn's kind has the key terms in English."""
        if not words:
            return None
        kind, place = TURNS[turn % len(TURNS)], Span(words[0].start, words[-1].end)
        terms = keywords(words, frequencies, TRIED_TERMS)
        query = None
        if kind == "belarusian" and "be" in self.languages:
            query = self._of(
                apertium.in_belarusian([word.lemma for word in terms if word.lemma.isalpha()]), "be", place
            )
        elif kind == "names":
            query = self._of(self._names_and_numbers(words, place), "en", place)
        return query or self._of(self._english(terms, place), "en", place)

    def _names_and_numbers(self, words: Sequence[Word], place: Span) -> list[str]:
        """A name first, since numbers alone are found everywhere. Names in Latin letters need no translation."""
        capitals = [word for word in words if word.text[0].isupper() and word.start not in self._openings]
        names = [word.text for word in capitals if word.text.isascii()] + self._english(capitals, place)
        numbers = [word.text for word in words if word.text.isdigit() and len(word.text) > 1]
        return [names[0], *sorted(numbers, key=len)[-1:], *names[1:]] if names else []

    def _english(self, words: Sequence[Word], place: Span) -> list[str]:
        return in_english(self._analysed, [word.start for word in words], place)

    def _of(self, texts: Sequence[str], language: str, place: Span) -> Query | None:
        words = dict.fromkeys(word for text in texts if 0 < len(word := plain(text)) <= self._length)
        line = next(iter(packed(words, self._length, self.specificity.keywords)), "")
        return Query(line, language, place=place) if len(line.split()) >= FEWEST_WORDS else None
