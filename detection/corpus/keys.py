"""Retrieval keys: what a source is filed under, and what a document asks the index for.

A key is the hash of two neighbouring content words' terms, in either order, so it survives inflection, a changed
function word and most reordering. A source is filed in overlapping parts and a document asks in windows, so a short
excerpt stands out however long both texts are, and chance keys scattered through a book add up to nothing.

A program's keys are hashes of runs of its tokens, which renaming does not change.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detection.programs.tokens import Tokens, tokens_of
from detection.text.analysed import AnalysedText, Hashes, Positions
from detection.text.hashing import HASHED
from detection.text.remembering import once_a_text
from detection.text.spans import Span
from index.ranges import distinct

KEYS_VERSION = 3
"""Raise it whenever a source's keys or parts change, as they do with the table of words."""
SHINGLE_WORDS = 4
PART_KEYS = 128
"""Keys in a part. Fewer keep chance keys apart; more cost less overlap."""
WINDOW_KEYS = 32
"""Keys in a window. Fewer isolate shorter excerpts; more gather reworded text's evidence and cost fewer queries."""
PART_OVERLAP = 16
"""Keys that neighbouring parts share, so that a border does not halve a short excerpt."""
PROGRAM_KEY_TOKENS = 14
"""About two statements. Fewer are in most programs, and more are broken by any added line."""
PROGRAM_KEY_STEP, PROGRAM_KEY_WEIGHT = 3, 60
"""One run in so many is a key, chosen by its hash. Each weighs less than a pair of words, since they overlap."""


@dataclass(frozen=True, eq=False)
class Window:
    keys: Hashes
    weights: NDArray[np.int64]
    span: Span
    """The text that it covers."""


def pair_hashes(first: Hashes, second: Hashes) -> Hashes:
    """Evenly spread hashes of ordered pairs (the finaliser of SplitMix64)."""
    mixed = first.astype(np.uint64) << np.uint64(32) | second
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed >> np.uint64(32), np.uint32)


@once_a_text
def shingles(text: AnalysedText) -> Hashes:
    return distinct(shingle_sequence(text))


def shingle_sequence(text: AnalysedText) -> Hashes:
    """The hash of every run of SHINGLE_WORDS words, in order."""
    hashes = text.forms
    for shift in range(1, min(SHINGLE_WORDS, len(text.forms))):
        hashes = pair_hashes(hashes[:-1], text.forms[shift:])
    return hashes


def shingle_overlap(one: Hashes, other: Hashes) -> int:
    return len(np.intersect1d(one, other, assume_unique=True))


def source_keys(analysed: AnalysedText) -> Hashes:
    """All of a source's keys, sorted and distinct."""
    return distinct(keys_in_order(analysed)[0])


def source_parts(analysed: AnalysedText) -> tuple[Hashes, ...]:
    return parts_of(keys_in_order(analysed)[0])


def parts_of(keys: Hashes) -> tuple[Hashes, ...]:
    starts = range(0, max(len(keys) - PART_OVERLAP, 1), PART_KEYS - PART_OVERLAP)
    return tuple(distinct(keys[start : start + PART_KEYS]) for start in starts if len(keys))


def document_windows(analysed: AnalysedText) -> list[Window]:
    keys, weights, offsets = keys_in_order(analysed)
    windows = []
    for step in range(0, len(keys), WINDOW_KEYS):
        start = max(min(step, len(keys) - WINDOW_KEYS), 0)  # the last window reaches back, to be as long as the rest
        own, firsts = np.unique(keys[start : start + WINDOW_KEYS], return_index=True)
        span = Span(int(offsets[start]), int(offsets[start : start + WINDOW_KEYS][-1]) + 1)
        windows.append(Window(own, weights[start + firsts], span))
    return windows


@once_a_text
def keys_in_order(analysed: AnalysedText) -> tuple[Hashes, NDArray[np.int64], Positions]:
    """The keys in the text's order, with their weights and their offsets."""
    keys, weights, offsets = _word_keys(analysed)
    if not analysed.programs:
        return keys, weights, offsets
    more_keys, more_offsets = _program_keys(tokens_of(analysed))
    offsets, weights = np.append(offsets, more_offsets), np.append(weights, np.full(len(more_keys), PROGRAM_KEY_WEIGHT))
    order = offsets.argsort(kind="stable")
    return np.append(keys, more_keys)[order], weights[order], offsets[order]


def _program_keys(tokens: Tokens) -> tuple[Hashes, Positions]:
    shingles = tokens.shingles(PROGRAM_KEY_TOKENS)
    keys = pair_hashes((shingles >> np.uint64(32)).astype(np.uint32), shingles.astype(np.uint32))
    own = tokens.own(np.arange(len(keys)), np.arange(len(keys)) + PROGRAM_KEY_TOKENS)
    kept = (2 * own > PROGRAM_KEY_TOKENS) & (keys % PROGRAM_KEY_STEP == 0)
    return keys[kept], tokens.starts[: len(keys)][kept]


def _word_keys(analysed: AnalysedText) -> tuple[Hashes, NDArray[np.int64], Positions]:
    content = analysed.terms != 0
    # A listing keeps the keys of its words, since its source may be a page where it is not recognised as one.
    if files := [program for program in analysed.programs if program.is_whole]:
        comments = tokens_of(analysed).comment_lines
        for spans, is_prose in ((files, False), ([span for _, span in comments], True)):
            for words in (analysed.words_between(*span[:2]) for span in spans):
                content[words] = is_prose and analysed.terms[words] != 0
    terms, rarities = analysed.terms[content], analysed.rarities[content].astype(np.int64)
    keys = pair_hashes(np.minimum(terms[:-1], terms[1:]), np.maximum(terms[:-1], terms[1:]))
    weights = np.maximum(rarities[:-1] + rarities[1:], 1)
    # Chinese has a key at every character, twice as many as the same content has in words. So half of them, chosen
    # by hash and therefore alike in every text, stand for all at twice the weight.
    is_han = analysed.forms[content] < HASHED
    dense = is_han[:-1] & is_han[1:]
    kept = ~dense | (keys % 2 == 0)
    return keys[kept], (weights << dense)[kept], analysed.starts[content][:-1][kept]
