"""Every language's words for headings and boilerplate, as patterns. A work may have its forms in two languages.

Those for headings match `squeezed` lines, and the others `folded` text.
"""

import re
from collections.abc import Iterable
from itertools import chain

from detection.languages import LANGUAGES

_NUMBERING = re.compile(r"^\W*(?:(?:[IVX]+|[一二三四五六七八九十]+)[\s.、)）]+|第.{1,3}[章节節])")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
# Belarusian is often typed with a Latin i, and Russian without ё.
_SPELLINGS = {"і": "i", "ў": "у", "ё": "е"}
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_WIDE_LETTER = re.compile("[０-９Ａ-Ｚａ-ｚ＠]+")


def narrowed(text: str) -> str:
    """With the usual letters, digits and stops in place of the full-width ones of Chinese type."""
    return text.translate(_NARROW) if not text.isascii() and _WIDE_LETTER.search(text) else text


def folded(text: str) -> str:
    """The text in lower case and in one spelling, with every offset kept."""
    if text.isascii():
        return text.lower()
    return _respelt(_WIDE_LETTER.sub(lambda wide: narrowed(wide[0]), text).replace("İ", "I").lower())


def squeezed(line: str) -> str:
    """The line folded, and without numbering, spaces or punctuation."""
    return folded(_NOT_LETTERS.sub("", _NUMBERING.sub("", line)))


def _respelt(text: str) -> str:
    for letter, spelling in _SPELLINGS.items():
        text = text.replace(letter, spelling)
    return text


def _any_of(patterns: Iterable[tuple[str, ...]], *, named: bool = False) -> re.Pattern[str]:
    """One pattern for them all. With `named`, a match's `lastindex` tells which it was."""
    group = "({})" if named else "{}"
    return re.compile(_respelt("|".join(map(group.format, chain.from_iterable(patterns)))), re.MULTILINE)


_HEADINGS = [language.headings for language in LANGUAGES.values()]
BIBLIOGRAPHY = _any_of(headings.bibliography for headings in _HEADINGS)
CONTENTS = _any_of(headings.contents for headings in _HEADINGS)
NOTES = _any_of(headings.notes for headings in _HEADINGS)
CHAPTER = _any_of(headings.chapter for headings in _HEADINGS)
APPENDIX = _any_of(headings.appendix for headings in _HEADINGS)
SEQUEL = _any_of(headings.chapter + headings.appendix + headings.closing for headings in _HEADINGS)
MAIN_HEADING = _any_of(headings.main for headings in _HEADINGS)
KNOWN_HEADING = _any_of(one.main + one.standard + one.contents + one.bibliography for one in _HEADINGS)

_FORMS = [language.boilerplate for language in LANGUAGES.values()]
INSTITUTION = _any_of(forms.institution for forms in _FORMS)
DEGREE = _any_of(forms.degree for forms in _FORMS)
WORK = _any_of(forms.degree + forms.work for forms in _FORMS)
AUTHOR = _any_of(forms.author for forms in _FORMS)
SUPERVISOR = _any_of(forms.supervisor for forms in _FORMS)
TOPIC = _any_of(forms.topic for forms in _FORMS)
DECLARATION = _any_of(forms.declaration for forms in _FORMS)
LICENCE = _any_of(forms.licence for forms in _FORMS)
FORM_HINTS = tuple(_respelt(hint) for forms in _FORMS for hint in forms.hints)
FORM_WORD = _any_of(forms.form_words for forms in _FORMS)
TASK = _any_of(forms.task for forms in _FORMS)
TASK_FIELD = _any_of((forms.task_fields for forms in _FORMS), named=True)
STATEMENT_LABEL = _any_of(forms.statement_labels for forms in _FORMS)
THANKS_HINTS = tuple(_respelt(hint) for forms in _FORMS for hint in forms.thanks_hints)
THANKS = _any_of(forms.thanks for forms in _FORMS)
THANKS_WORD = _any_of(forms.thanks_words for forms in _FORMS)
JOURNAL = _any_of(forms.journal for forms in _FORMS)
IMPRINT_LABEL = _any_of(forms.imprint_labels for forms in _FORMS)
ABSTRACT_LABEL = _any_of(forms.abstract_labels for forms in _FORMS)
KEYWORD_LABEL = _any_of(forms.keyword_labels for forms in _FORMS)
CAPTION_LABEL = _any_of(forms.caption_labels for forms in _FORMS)
OFFICIAL_NAME = _any_of(forms.official_names for forms in _FORMS)

IBID = _any_of(language.ibid for language in LANGUAGES.values())
