"""Find a text's words. Every step keeps the text's length, so offsets need no way back."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from detection.analysis.spelling import is_listed
from detection.text.accents import bare
from detection.text.analysed import Positions
from detection.text.characters import APOSTROPHES, BLANK_LETTERS, COMBINING, HAN, INVISIBLE, LOOSE_ACCENTS, SOFT_HYPHEN
from detection.text.spans import Span, merged

_LETTER = f"[^\\W_{HAN}ʼʹˆˇ{BLANK_LETTERS}]"
_WORD = re.compile(
    "([A-Za-zА-я]++(?=[ ,.\\n])"  # most words, which the general pattern would take a third longer to find
    f"|{_LETTER}++(?:[{COMBINING}]++{_LETTER}*+|[{INVISIBLE}{SOFT_HYPHEN}]++{_LETTER}++|[{APOSTROPHES}{LOOSE_ACCENTS}]{_LETTER}++)*+"
    f"|[{HAN}])"
)
_LINE_END_HYPHEN = re.compile(f"[-\u2010{SOFT_HYPHEN}][ \t]*+(?:\r\n?|\n)[ \t]*+")
_BLANK = re.compile(f"[{BLANK_LETTERS}]")
_BLANKS_AND_LETTERS = re.compile(f"(?:{_LETTER}|[{BLANK_LETTERS}])++")
_LONGEST_WORD = 20
_LONGEST_HALF = 40
_LEADING_LETTERS = re.compile(f"(?:(?!\\d){_LETTER}){{0,{_LONGEST_HALF}}}")


class Words(NamedTuple):
    spellings: list[str]
    starts: Positions
    ends: Positions


def visible_text(text: str, hidden: Sequence[Span]) -> str:
    """The text as it is read: without hidden spans or line-end hyphens, and with spaces where blank letters are."""
    text = without_hidden(text, hidden)
    if _BLANK.search(text):
        text = _BLANKS_AND_LETTERS.sub(lambda run: _parted(run[0]), text)
    breaks = (Span(*match.span()) for match in _LINE_END_HYPHEN.finditer(text))
    return _painted(text, [(span, True) for span in breaks if _joins(text, span)])


def without_hidden(text: str, hidden: Sequence[Span]) -> str:
    """The text with hidden spans painted over: by soft hyphens inside a word, else by spaces."""
    return _painted(text, [(span, _is_inside_word(text, span)) for span in merged(hidden)])


def find_words(text: str) -> Words:
    pieces = _WORD.split(text)  # gap, word, gap, word, …, gap
    edges = np.fromiter(map(len, pieces), np.int32, len(pieces)).cumsum(dtype=np.int32)
    return Words(pieces[1::2], edges[:-1:2].copy(), edges[1::2].copy())


def _parted(run: str) -> str:
    """A run of letters with a space for each blank one, unless they only break up one word."""
    pieces = [bare(piece).lower() for piece in _BLANK.split(run) if piece]
    whole = "".join(pieces)
    is_one_word = is_listed(whole) or (len(whole) <= _LONGEST_WORD and not all(map(is_listed, pieces)))
    is_bounded = not _BLANK.match(run) and not _BLANK.match(run[-1])
    return run if is_one_word and is_bounded else _BLANK.sub(" ", run)


def _is_inside_word(text: str, gap: Span) -> bool:
    return text[gap.start - 1 : gap.start].isalnum() and text[gap.end : gap.end + 1].isalnum()


def _joins(text: str, gap: Span) -> bool:
    """Whether the letters on both sides make one word: `hyphen-/ation` does, `well-/known` does not."""
    before = _leading_letters(text[max(0, gap.start - _LONGEST_HALF) : gap.start][::-1])[::-1]
    after = _leading_letters(text[gap.end : gap.end + _LONGEST_HALF])
    if not before or not after or (after[0].isupper() and not before.isupper()):
        return False
    before, after = bare(before).lower(), bare(after).lower()
    return is_listed(before + after) or not all(is_listed(half) and len(half) > 2 for half in (before, after))


def _leading_letters(text: str) -> str:
    match = _LEADING_LETTERS.match(text)
    return match.group() if match else ""


def _painted(text: str, gaps: Sequence[tuple[Span, bool]]) -> str:
    pieces, done = [], 0
    for (start, end), inside_word in gaps:
        pieces += [text[done:start], (SOFT_HYPHEN if inside_word else " ") * len(text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])
