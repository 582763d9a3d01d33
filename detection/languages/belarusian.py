"""Belarusian: each word takes the lemma of its Russian counterpart."""

from collections.abc import Collection

from detection.languages import apertium, russian
from detection.languages.language import Language, Meaning

_translations: dict[str, str] = {}


def prepare(words: Collection[str]) -> None:
    new = [word for word in words if word not in _translations and word.isalpha()]
    if new and apertium.installed():
        _translations.update(zip(new, apertium.translate(new), strict=True))


def in_russian(word: str) -> str:
    return max(_translations.get(word, "").split(), key=len, default=word.replace("і", "и"))


def meaning(word: str) -> Meaning:
    return russian.meaning(in_russian(word))


BELARUSIAN = Language("be", "cyrillic", meaning, russian.ABBREVIATIONS, prepare)
