"""The analysed form of a text: what matching, keys and queries work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detection.text.spans import Flag, LanguageSpan, Program, Span, without

Positions = NDArray[np.int32]
Hashes = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class AnalysedText:
    """A text as arrays with one entry a word. A Chinese character counts as a word."""

    text: str
    starts: Positions
    ends: Positions
    forms: Hashes
    """Each word's spelling, with case, look-alike letters and script variants folded."""
    terms: Hashes
    """Its lemma or stem; in Chinese, the pair of characters that it begins. 0 for a function word.

    A Belarusian word has the term of its Russian counterpart, so the two languages share keys.
    """
    alternates: Hashes
    """The term of a second reading (`стали`: `стать` and `сталь`), or 0."""
    rarities: NDArray[np.uint8]
    """Tenths of the term's -log10(frequency) in its language, from shipped figures. 0 for a function word."""
    sentence_words: Positions
    """(sentences + 1,): sentence i holds the words from `sentence_words[i]` up to `sentence_words[i + 1]`."""
    sentence_starts: Positions
    sentence_ends: Positions
    """(sentences,): offsets, with the sentence's own punctuation."""
    language_spans: tuple[LanguageSpan, ...]
    """The language of every part of the text, in order."""
    flags: tuple[Flag, ...]
    untranslated: bool = False
    """It holds Belarusian that was read by spelling rules alone, because the translator was missing."""
    hidden: tuple[Span, ...] = ()
    """What was read as if it were not there. A stored analysis does not keep it."""
    programs: tuple[Program, ...] = ()
    """In order. Their words are among the text's too."""

    @cached_property
    def has_prose(self) -> bool:
        """Whether any word lies outside its programs."""
        within = (self.words_between(start, end) for start, end, *_ in self.programs)
        return sum(words.stop - words.start for words in within) < len(self.starts)

    @cached_property
    def language(self) -> str:
        """The code of the language with the most words. Empty when the text has no letters."""
        return self.language_outside(())

    def language_outside(self, holes: Sequence[Span]) -> str:
        words: dict[str, int] = {}
        for start, end, language in self.language_spans:
            for span in without(Span(start, end), holes):
                within = self.words_between(*span)
                words[language] = words.get(language, 0) + within.stop - within.start
        return max(words, key=words.__getitem__, default="")

    def words_between(self, start: int, end: int) -> slice:
        """The words that begin between two offsets."""
        # Searching for a wider type of integer would copy the whole array.
        return slice(*self.starts.searchsorted(np.array([start, end], self.starts.dtype)).tolist())
