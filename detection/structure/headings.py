"""The headings that open and close a bibliography or a table of contents, in every language.

The patterns are written for `squeezed` lines: in lower case, without numbering, spaces or punctuation.
"""

import re
from collections.abc import Iterable
from itertools import chain

from detection.languages import LANGUAGES

_NUMBERING = re.compile(r"^\W*(?:(?:[IVX]+|[一二三四五六七八九十]+)[\s.、)）]+|第.{1,3}[章节節])")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
# Belarusian is often typed with a Latin i, and Russian without ё.
_SPELLINGS = str.maketrans("іўё", "iуе")


def squeezed(line: str) -> str:
    return _NOT_LETTERS.sub("", _NUMBERING.sub("", line)).lower().translate(_SPELLINGS)


def _any_of(patterns: Iterable[tuple[str, ...]]) -> re.Pattern[str]:
    return re.compile("|".join(chain.from_iterable(patterns)).translate(_SPELLINGS))


_HEADINGS = [language.headings for language in LANGUAGES.values()]
BIBLIOGRAPHY = _any_of(headings.bibliography for headings in _HEADINGS)
CONTENTS = _any_of(headings.contents for headings in _HEADINGS)
SEQUEL = _any_of(headings.sequel for headings in _HEADINGS)
HINTS = tuple(hint for headings in _HEADINGS for hint in headings.hints)
