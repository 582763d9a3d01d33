"""The languages: a file each, and a line in this table."""

from detection.languages import belarusian, chinese, english, german, other, russian, ukrainian
from detection.languages.language import Language, Script

LANGUAGES = {
    language.code: language
    for language in (
        english.ENGLISH,
        russian.RUSSIAN,
        belarusian.BELARUSIAN,
        chinese.CHINESE,
        ukrainian.UKRAINIAN,
        german.GERMAN,
    )
}
OTHER = other.OTHER


def language_of(code: str) -> Language:
    return LANGUAGES.get(code, OTHER)


def first_language(script: Script) -> Language:
    """The language in which a script is read when nothing says otherwise, as in a paragraph of another script."""
    return next((language for language in LANGUAGES.values() if language.script == script), OTHER)
