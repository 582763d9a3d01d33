"""Spend a budget of queries on a document, and learn from what they find."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice, pairwise, repeat
from typing import Literal

import numpy as np

from crawler.queries.chunks import chunks
from crawler.queries.foreign import ForeignQueries
from crawler.queries.keywords import DocumentFrequencies, keyword_queries, keywords
from crawler.queries.loose import QuerySpecificity
from crawler.queries.probes import Offsets, ProbeSelector
from crawler.queries.query import QUOTATION_MARKS, Query
from detection.analysis.vocabulary import Word, content_words
from detection.document import Document
from detection.languages import OTHER, language_of
from detection.settings import Configuration
from detection.text.spans import Span

Kind = Literal["phrase", "loose", "translated"]

# The default budget is a tenth of the chunks, within these bounds. The upper one is half an hour of DuckDuckGo.
CHUNKS_PER_QUERY = 10
LEAST_BUDGET = 100
MOST_BUDGET = 400

EVERY_CHUNK = 0.45  # a text is short if its chunks take this share of the budget: keywords and paging need the rest
KEYWORD_SHARE = 0.15  # of the budget, at most, for the whole text's keywords, and as much again for its sections'
SECTION = 75  # chunks, about a page: the least text that has keywords of its own
LOOSE_CHUNKS = 4  # loose words come from this many chunks of one sentence, so that one source is likely to hold them
FOREIGN_TURN = 4  # one query in this many is in another language
PASSAGE = 36  # content words, about three sentences, whose key terms make such a query
PHRASE_TURN = 7  # loose probes to each phrase on a small engine, where a few words find all that a phrase would


def budget_for(chunk_count: int) -> int:
    return min(max(chunk_count // CHUNKS_PER_QUERY, LEAST_BUDGET), MOST_BUDGET)


class Planner:
    """Chooses a document's queries. Take them from `queries`, and tell `explain` which text has found its source."""

    def __init__(
        self,
        document: Document,
        length: int = Configuration.query_length,
        unwanted: Sequence[Span] = (),
    ) -> None:
        """`unwanted` is text that needs no search, beside the bibliography and the contents.

        A text that is not in English is searched for in other languages too.
        """
        analysed = document.analysed
        self._length = length
        self._headings = [heading.start for heading in document.extracted.headings]
        self._explained_text = np.zeros(len(analysed.text), bool)
        wanted = np.ones(len(analysed.text), bool)
        for spans, is_wanted in (
            (document.unjudged, False),
            (document.outline.sentences_in_lists, True),
            (unwanted, False),
            (document.outline.code, False),  # a program is not for the engines' eyes, and they would not find it
        ):
            for start, end in spans:
                wanted[start:end] = is_wanted
        hidden = document.extracted.hidden
        self.chunks = [chunk for chunk in chunks(analysed, length - QUOTATION_MARKS, hidden) if wanted[chunk.start]]
        self.words = [word for word in content_words(analysed) if wanted[word.start]]

        # One entry a chunk.
        self._starts = np.array([chunk.start for chunk in self.chunks], int)
        self._ends = np.array([chunk.end for chunk in self.chunks], int)
        self._sentences = np.searchsorted(analysed.sentence_starts, self._starts, "right")
        self._explained = np.zeros(len(self.chunks), bool)
        word_starts = [word.start for word in self.words]
        self._first_words = np.searchsorted(word_starts, self._starts)
        self._last_words = np.searchsorted(word_starts, self._ends)
        rarity_before = np.cumsum([0, *(word.rarity for word in self.words)])
        weights = rarity_before[self._last_words] - rarity_before[self._first_words]
        numbers: dict[str, int] = {}
        self._wordings = np.array([numbers.setdefault(chunk.words, len(numbers)) for chunk in self.chunks], int)

        self._selector = ProbeSelector(analysed, self._starts, weights)
        self._specificity = QuerySpecificity(self.words)
        self._places: dict[str, list[Offsets]] = {}
        """The chunks that each query so far stands for."""
        is_translatable = self.chunks and analysed.language not in ("en", OTHER.code)
        self._foreign = ForeignQueries(analysed, self.words, length) if is_translatable else None
        self._foreign_sent: set[str] = set()

    @property
    def default_budget(self) -> int:
        return budget_for(len(self.chunks))

    @property
    def languages(self) -> set[str]:
        """The languages in which there may be queries."""
        found = {chunk.language for chunk in self.chunks} | {word.language for word in self.words}
        return found | self._translated_into | (self._foreign.languages if self._foreign else set())

    @cached_property
    def _translated_into(self) -> set[str]:
        translations = {language_of(word.language).translation for word in self.words}
        return {translation.into for translation in translations if translation}

    def queries(self, budget: int, frequencies: DocumentFrequencies) -> Iterator[Query]:
        """The best next query each time, given what is explained by then. The caller stops at the budget."""
        foreign = self._foreign_queries(budget // FOREIGN_TURN, frequencies)
        for sent, query in enumerate(self._own_queries(budget, frequencies), 1):
            yield query
            if sent % (FOREIGN_TURN - 1) == 0:
                yield from islice(foreign, 1)
        yield from foreign

    def _foreign_queries(self, most: int, frequencies: DocumentFrequencies) -> Iterator[Query]:
        """A query for each of `most` passages, evenly spread. They probe no wording, so they explain none."""
        if not self._foreign:
            return
        for turn, first in enumerate(np.linspace(0, max(len(self.words) - PASSAGE, 0), most).astype(int).tolist()):
            query = self._foreign.query(turn, self._unexplained(self.words[first : first + PASSAGE]), frequencies)
            if query and query.text not in self._places:
                self._places[query.text] = []
                self._foreign_sent.add(query.text)
                yield query

    def _own_queries(self, budget: int, frequencies: DocumentFrequencies) -> Iterator[Query]:
        share = max(1, round(KEYWORD_SHARE * budget))
        yield from self._keyword_queries(slice(None), frequencies, share)
        loose: list[Kind] = ["translated", "loose"] if self._translated_into else ["loose"]
        if len(self.chunks) <= EVERY_CHUNK * budget:
            yield from self._probes(repeat("phrase"))
        else:
            for section in self._sections(share):
                yield from self._keyword_queries(section, frequencies, len(loose))
            yield from self._probes(self._in_turn(loose))
            yield from self._probes(repeat("phrase"))
        for kind in loose:
            yield from self._probes(repeat(kind))

    def explain(self, spans: Iterable[Span]) -> None:
        """Note text that has found its source. A chunk is explained once most of it is."""
        for start, end in spans:
            self._explained_text[start:end] = True
            for at in range(np.searchsorted(self._ends, start, "right"), np.searchsorted(self._starts, end)):
                self._explained[at] = self._explained_text[self._starts[at] : self._ends[at]].mean() > 0.5

    def learn(self, query: Query, results: int) -> None:
        """Fit the loose queries to the size of the engine."""
        if self._foreign and query.text in self._foreign_sent:
            self._foreign.specificity.learn(results)
        elif not query.exact:
            self._specificity.learn(results)

    def probed(self, answered: Iterable[Query]) -> float:
        """The share of the text that is explained, or that one of these queries was taken from."""
        reached = self._explained.copy()
        for query in answered:
            for place in self._places[query.text]:
                reached[place] = True
        lengths = self._ends - self._starts
        return float(lengths[reached].sum() / lengths.sum()) if self.chunks else 1.0

    def _keyword_queries(self, place: slice, frequencies: DocumentFrequencies, most: int) -> Iterator[Query]:
        best = keywords(self._words_of(place) if self.chunks else self.words, frequencies)
        for _ in range(most):
            queries = keyword_queries(best, self._length, self._specificity.keywords)
            query = next((query for query in queries if query.text not in self._places), None)
            if query is None or (self.chunks and self._explained[place].all()):
                return
            self._places[query.text] = []
            yield query

    def _sections(self, most: int) -> list[slice]:
        """Parts of about equal length, which begin at a heading where there is one near."""
        parts = min(most, len(self.chunks) // SECTION)
        if parts < 2:
            return []
        headings = np.searchsorted(self._starts, self._headings).tolist()
        width = len(self.chunks) / parts
        cuts = []
        for even in (round(part * width) for part in range(1, parts)):
            nearest = min(headings, key=lambda heading: abs(heading - even), default=even)
            cuts.append(nearest if abs(nearest - even) < width / 2 - 1 else even)
        return [slice(start, end) for start, end in pairwise([0, *cuts, len(self.chunks)])]

    def _in_turn(self, loose: Sequence[Kind]) -> Iterator[Kind]:
        for turn in count(1):
            yield from loose
            if self._specificity.engine_is_large or turn % PHRASE_TURN == 0:
                yield "phrase"

    def _probes(self, kinds: Iterable[Kind]) -> Iterator[Query]:
        """Go over all that is unexplained. A place with too few words for a loose query gets a phrase."""
        probed, spent = np.zeros((2, len(self.chunks)), bool)
        for kind in kinds:
            best = self._selector.next_place(~(spent | self._explained), self._explained, probed)
            if best is None:
                return
            place = self._around(best)
            query = None if kind == "phrase" else self._loose(place, translated=kind == "translated")
            if query is None:
                place, query = slice(best, best + 1), self._phrase(best)
            with_repeats = np.flatnonzero(np.isin(self._wordings, self._wordings[place]))
            # A repeat needs no query of its own, but tells nothing about the text around it.
            probed[place] = spent[with_repeats] = True
            is_new = query.text not in self._places
            self._places.setdefault(query.text, []).append(with_repeats)
            if is_new:
                yield query

    def _around(self, at: int) -> slice:
        first, last = (int(np.searchsorted(self._sentences, self._sentences[at], side)) for side in ("left", "right"))
        start = max(first, min(at - LOOSE_CHUNKS // 2, last - LOOSE_CHUNKS))
        return slice(start, min(last, start + LOOSE_CHUNKS))

    def _phrase(self, at: int) -> Query:
        words, start, end, language = self.chunks[at]
        return Query(words, language, exact=True, place=Span(start, end))

    def _loose(self, place: slice, *, translated: bool) -> Query | None:
        words = self._specificity.choose(self._words_of(place), self._length, translated=translated)
        first, last = self.chunks[place.start], self.chunks[place.stop - 1]
        language = min(self._translated_into) if translated else first.language
        return Query(words, language, place=Span(first.start, last.end)) if words else None

    def _words_of(self, place: slice) -> list[Word]:
        """The unexplained content words of some chunks."""
        return self._unexplained(self.words[self._first_words[place][0] : self._last_words[place][-1]])

    def _unexplained(self, words: Sequence[Word]) -> list[Word]:
        return [word for word in words if not self._explained_text[word.start]]
