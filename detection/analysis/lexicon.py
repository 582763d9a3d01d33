"""Each spelling's form, term and rarity, worked out once a process: a text has few distinct words."""

import re
import struct
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from detection.analysis.spelling import Spelling, fold
from detection.languages import first_language, language_of
from detection.languages.chinese import simplified
from detection.languages.frequencies import RAREST
from detection.languages.language import Language, LemmaInfo
from detection.text.accents import bare
from detection.text.characters import HAN, RADICALS
from detection.text.hashing import word_hash

ENTRY = np.dtype([("form", "<u4"), ("term", "<u4"), ("alternate", "<u4"), ("rarity", "u1"), ("disguised", "?")])
_PACK_ENTRY = struct.Struct("<IIIB?").pack

# About 60 MB a language. A crawl that runs for months starts afresh at this size.
MOST_REMEMBERED = 400_000
# No language has a longer word. What is longer is a code or a sequence, and is matched as it is written.
LONGEST_WORD = 48

_HAN, _RADICAL = re.compile(f"[{HAN}]"), re.compile(f"[{RADICALS}]")


def spell(word: str, paragraph_language: Language) -> tuple[Spelling, Language]:
    """The folded word, and the language that it is read in."""
    if _HAN.match(word):
        spelling = Spelling(simplified(bare(word)), "han", disguised=bool(_RADICAL.match(word)))
    else:
        spelling = fold(word, paragraph_language.script)
    if paragraph_language.script in (spelling.script, "other"):
        return spelling, paragraph_language
    return spelling, first_language(spelling.script)


def lemma_info(folded: str, language: Language) -> LemmaInfo:
    if folded.isdigit():
        return LemmaInfo(folded, "", min(1.5 + 0.75 * len(folded), RAREST))
    if len(folded) > LONGEST_WORD:
        return LemmaInfo(folded, "", RAREST)
    if len(folded) < 2 and language.script != "han":  # an initial, a variable or a list's label
        return LemmaInfo()
    return language.lemmatise(folded)


class Lexicon(dict[str, str]):
    """Spelling → its packed entry, for the words of one language's paragraphs.

    The entry's bytes are kept as Latin-1 text, since Python joins strings several times as fast as bytes.
    """

    def __init__(self, language: Language) -> None:
        self.language = language

    def entries(self, words: Sequence[str]) -> NDArray[np.void]:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        if translation := self.language.translation:
            spelt = (spell(word, self.language) for word in dict.fromkeys(words) if word not in self)
            translation.prepare([spelling.folded for spelling, language in spelt if language is self.language])
        return np.frombuffer("".join(map(self.__getitem__, words)).encode("latin-1"), ENTRY)

    def __missing__(self, word: str) -> str:
        spelling, language = spell(word, self.language)
        lemma, alternate, rarity = lemma_info(spelling.folded, language)
        form = (
            ord(spelling.folded) if spelling.script == "han" else word_hash(spelling.folded.replace("ў", "у") or word)
        )
        entry = self[word] = _PACK_ENTRY(
            form, word_hash(lemma), word_hash(alternate), round(10 * rarity), spelling.disguised
        ).decode("latin-1")
        return entry


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language_of(language))
