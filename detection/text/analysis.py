"""From a text to its analysed form."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from detection.languages import apertium
from detection.languages.chinese import pair_characters
from detection.languages.identification import identify
from detection.text.analysed import Analysed
from detection.text.evasion import evasion_flags
from detection.text.lexicon import lexicon
from detection.text.paragraphs import paragraph_starts
from detection.text.sentences import find_sentences
from detection.text.spans import Span, Stretch
from detection.text.words import Words, find_words, visible_text


def analyser_version() -> str:
    """Raise it with any change to what `analyse` returns: an index made by another version must be rebuilt."""
    return "1"


def analyse(text: str, hidden: Sequence[Span] = ()) -> Analysed:
    """The text's words, terms, sentences and languages. `hidden` spans are read as if they were not there."""
    visible = visible_text(text, hidden)
    words = find_words(visible)
    paragraphs = paragraph_starts(visible)
    stretches = identify(visible, paragraphs)
    entries = _entries(words, stretches or (Stretch(0, len(text), "en"),))
    sentences = find_sentences(visible, words, paragraphs)
    forms, terms, rarities = entries["form"].copy(), entries["term"].copy(), entries["rarity"].copy()
    pair_characters(forms, terms, rarities, sentences.words)
    return Analysed(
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
        stretches=stretches,
        flags=evasion_flags(visible, words, entries["disguised"]),
        untranslated=any(stretch.language == "be" for stretch in stretches) and not apertium.installed(),
    )


def _entries(words: Words, stretches: Sequence[Stretch]) -> NDArray[np.void]:
    """Each word's lexicon entry. All the words of one language go together, since a translator is slow to start."""
    languages = sorted({stretch.language for stretch in stretches})
    if len(languages) == 1:
        return lexicon(languages[0]).entries(words.spellings)
    stretch_of_word = np.searchsorted([stretch.end for stretch in stretches], words.starts, "right")
    language_of_word = np.array([stretch.language for stretch in stretches])[stretch_of_word]
    chosen = [np.flatnonzero(language_of_word == language) for language in languages]
    parts = [
        lexicon(language).entries([words.spellings[word] for word in its_words.tolist()])
        for language, its_words in zip(languages, chosen, strict=True)
    ]
    return np.concatenate(parts)[np.concatenate(chosen).argsort()]
