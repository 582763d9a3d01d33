"""Cut a text into sentences, in any mix of the languages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from detection.analysis.words import Words
from detection.languages import LANGUAGES
from detection.text.analysed import Positions
from index.ranges import distinct

# A longer run without a full stop is a list, a table or text stripped of punctuation. It is cut into equal parts, so
# that a match inside it neither drowns nor spreads over all of it.
LONGEST_SENTENCE = 150

_CLOSERS = "»”’\"')\\]）」』"
_STOP = re.compile(f"[.!?…。！？．](?:(?<=[。！？])[。！？]*+[{_CLOSERS}]*+|[.!?…]*+[{_CLOSERS}]*+(?:\\[\\d+\\])*+)")
_FOLLOWER = re.compile(r"\s++[^\w\s]{0,3}+\s?(\w)")
_ABBREVIATIONS = frozenset().union(*(language.abbreviations for language in LANGUAGES.values()))


class Sentences(NamedTuple):
    words: Positions
    """(sentences + 1,): the first word of each, and the number of words."""
    starts: Positions
    ends: Positions


def find_sentences(text: str, words: Words, paragraph_starts: Sequence[int]) -> Sentences:
    count = len(words.starts)
    cuts = distinct(np.array([*paragraph_starts, *_stops(text, words), len(text)]))  # offsets
    firsts = _shortened(distinct(np.append(np.searchsorted(words.starts, cuts), count)))
    first_letters, last_letters = words.starts[firsts[:-1]], words.ends[firsts[1:] - 1]
    # A sentence takes in its punctuation, out to the nearest cut or word on each side.
    left = cuts[np.searchsorted(cuts, first_letters, "right") - 1]
    left = np.where(left >= np.append([0], last_letters[:-1]), left, first_letters)
    right = np.minimum(cuts[np.searchsorted(cuts, last_letters)], np.append(left[1:], [len(text)]))
    starts = [
        end - len(text[start:end].lstrip()) for start, end in zip(left.tolist(), first_letters.tolist(), strict=True)
    ]
    ends = [
        start + len(text[start:end].rstrip()) for start, end in zip(last_letters.tolist(), right.tolist(), strict=True)
    ]
    return Sentences(firsts.astype(np.int32), np.array(starts, np.int32), np.array(ends, np.int32))


def _stops(text: str, words: Words) -> list[int]:
    marks = list(_STOP.finditer(text))
    previous_words = np.searchsorted(words.ends, [mark.start() for mark in marks], "right") - 1
    return [
        mark.end()
        for mark, previous in zip(marks, previous_words.tolist(), strict=True)
        if previous >= 0 and _ends_sentence(text, mark, words.spellings[previous])
    ]


def _ends_sentence(text: str, mark: re.Match[str], word: str) -> bool:
    stop = mark.group()
    if stop[0] in "。！？" or (stop[0] in "!?" and _is_han(word)):
        return True
    follower = _FOLLOWER.match(text, mark.end())
    if not follower:
        # `end.Next`, as extraction and careless typing leave it
        glued = text[mark.end() : mark.end() + 2]
        return len(word) > 3 and word.islower() and len(glued) == 2 and glued.istitle() and glued.isalpha()
    if follower[1].islower():
        return False
    if stop != "." or text[mark.start() - 1] != word[-1] or _is_han(word):
        return True
    if len(word) == 1 and word.isalpha():  # an initial, or `г.` and `с.` before a name or a number
        return word.islower() and not follower[1].isdigit() and text[mark.start() - 3 : mark.start() - 2].isdigit()
    return word.lower() not in _ABBREVIATIONS


def _is_han(word: str) -> bool:
    return word[0] >= "\u2f00"


def _shortened(firsts: Positions) -> Positions:
    extra = [
        np.linspace(firsts[at], firsts[at + 1], (firsts[at + 1] - firsts[at]) * 3 // LONGEST_SENTENCE + 1).astype(
            np.int32
        )
        for at in np.flatnonzero(np.diff(firsts) > LONGEST_SENTENCE)
    ]
    return distinct(np.concatenate([firsts, *extra])) if extra else firsts
