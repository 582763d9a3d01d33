"""From a text to its analysed form."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from detection.analysis.evasion import evasion_flags
from detection.analysis.lexicon import lexicon
from detection.analysis.sentences import find_sentences
from detection.analysis.words import Words, find_words, visible_text, without_hidden
from detection.languages import LANGUAGES, first_language, language_of
from detection.languages.chinese import pair_characters
from detection.languages.identification import identify
from detection.programs.listings import with_listings
from detection.text.analysed import AnalysedText
from detection.text.paragraphs import paragraph_starts
from detection.text.spans import LanguageSpan, Program, Span, overlapping

ANALYSER_VERSION = 5
"""Raise it with any change to what `analyse` returns. An index of an earlier version is then analysed again."""


def analyser_version() -> str:
    """The version with the languages, since a new language changes how its texts are read."""
    return f"{ANALYSER_VERSION} {','.join(sorted(LANGUAGES))}"


def analyse(
    text: str, hidden: Sequence[Span] = (), language: str = "", programs: Sequence[Program] = ()
) -> AnalysedText:
    """The text's words, terms, sentences and languages. `hidden` spans are read as if they were not there.

    `language` is for a few loose words, whose language cannot be told from them. `programs` are those that
    the text's reader has marked.
    """
    visible = visible_text(text, hidden)
    words = find_words(visible)
    paragraphs = paragraph_starts(visible)
    language_spans = (LanguageSpan(0, len(text), language),) if language else identify(visible, paragraphs)
    entries = _entries(words, language_spans or (LanguageSpan(0, len(text), first_language("latin").code),))
    sentences = find_sentences(visible, words, paragraphs)
    forms, terms, rarities = entries["form"].copy(), entries["term"].copy(), entries["rarity"].copy()
    pair_characters(forms, terms, rarities, sentences.words)
    translations = {language_of(language_span.language).translation for language_span in language_spans}
    seen = without_hidden(text, hidden)
    programs = with_listings(seen, programs)
    # A program's names may mix digits and letters as they please.
    flags = (
        flag
        for flag in evasion_flags(seen, words, entries["disguised"])
        if not overlapping((flag.start, flag.end), programs)
    )
    return AnalysedText(
        text=text,
        starts=words.starts,
        ends=words.ends,
        forms=forms,
        terms=terms,
        alternates=entries["alternate"].copy(),
        rarities=rarities,
        sentence_words=sentences.words,
        sentence_starts=sentences.starts,
        sentence_ends=sentences.ends,
        language_spans=language_spans,
        flags=tuple(flags),
        untranslated=any(translation and not translation.is_installed() for translation in translations),
        hidden=tuple(hidden),
        programs=programs,
    )


def _entries(words: Words, language_spans: Sequence[LanguageSpan]) -> NDArray[np.void]:
    """Each word's lexicon entry. All the words of one language go together, since a translator is slow to start."""
    languages = sorted({language_span.language for language_span in language_spans})
    if len(languages) == 1:
        return lexicon(languages[0]).entries(words.spellings)
    stretch_of_word = np.searchsorted([language_span.end for language_span in language_spans], words.starts, "right")
    language_of_word = np.array([language_span.language for language_span in language_spans])[stretch_of_word]
    chosen = [np.flatnonzero(language_of_word == language) for language in languages]
    parts = [
        lexicon(language).entries([words.spellings[word] for word in its_words.tolist()])
        for language, its_words in zip(languages, chosen, strict=True)
    ]
    return np.concatenate(parts)[np.concatenate(chosen).argsort()]
