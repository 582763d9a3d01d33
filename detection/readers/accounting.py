"""Hold a reader's result against the file's text as a second, crude route gives it, so that none is lost in silence.

The crude route must not pass through the reader's own walk of the file, or it is blind wherever the reader is. It takes
all the text that the file holds, and leaves out only what is known never to be shown.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from detection.messages import Message
from detection.readers.legibility import SAMPLE, is_legible
from detection.text.characters import shortened, weighted_length
from detection.text.extracted import ExtractedText
from detection.text.spans import Span, without

MOST_UNEXPLAINED = 80
"""Letters, about a sentence. Less may be a label or a field that no program shows either."""
WINDOW = 16
"""So many letters in a row are seldom found by chance."""

_NO_LETTERS, _LETTERS = re.compile(r"[\W\d_]+"), re.compile(r"[^\W\d_]+")


def accounted(extracted: ExtractedText, crude: Iterable[str]) -> ExtractedText:
    """The text, with a problem if it lacks much of the `crude` pieces. Spacing and order make no difference.

    Two tests must agree. Counting each letter is blind to order, but takes a second copy of a text for a loss. Looking
    for each stretch of letters forgives a copy, but takes short pieces in a new order for a loss.
    """
    whole = "\n".join(crude)
    written = without(Span(0, len(extracted.text)), extracted.recognised)  # OCR must not make up for a loss
    held = _NO_LETTERS.sub("", whole)
    read = "".join(_NO_LETTERS.sub("", extracted.text[start:end]) for start, end in written)
    if held == read:
        return extracted
    shortfall = sum(weighted_length(letter) * count for letter, count in (Counter(held) - Counter(read)).items())
    if shortfall <= MOST_UNEXPLAINED:
        return extracted
    lost = _stretches_not_in(held, read)
    count = min(shortfall, sum(weighted_length(held[start:end]) for start, end in lost))
    if count <= MOST_UNEXPLAINED:
        return extracted
    longest = max(lost, key=lambda stretch: stretch.end - stretch.start)
    problem = Message("lost_text", count=count, words=shortened(_from_letter(whole, longest.start), 60))
    return replace(extracted, problems=(*extracted.problems, problem))


def with_garbage_named(extracted: ExtractedText) -> ExtractedText:
    """The text, with a problem if most of it is in no language at all, as when a font has an encoding of its own."""
    text = extracted.text
    places = range(0, len(text), max(SAMPLE, len(text) // 5))
    garbled = [place for place in places if not is_legible(text[place : place + SAMPLE // 2])]
    if 2 * len(garbled) <= len(places):
        return extracted
    problem = Message("garbled_text", words=shortened(text[garbled[0] :], 40))
    return replace(extracted, problems=(*extracted.problems, problem))


def _stretches_not_in(held: str, read: str) -> list[Span]:
    """The stretches of `held` whose letters lie in no window that `read` has too."""
    known, sought = np.sort(_window_hashes(read)), _window_hashes(held)
    is_explained = np.zeros(len(held), bool)
    if len(known):
        is_found = known.take(known.searchsorted(sought), mode="clip") == sought
        for offset in range(WINDOW):
            is_explained[offset : offset + len(is_found)] |= is_found
    edges = np.flatnonzero(np.diff(is_explained, prepend=True, append=True))
    return [Span(start, end) for start, end in edges.reshape(-1, 2).tolist()]


def _window_hashes(letters: str) -> NDArray[np.uint32]:
    """(windows,): a polynomial hash of the `WINDOW` letters from each place on."""
    codes = np.frombuffer(letters.encode("utf-32-le"), "<u4")
    hashes = np.zeros(max(len(codes) - WINDOW + 1, 0), np.uint32)
    for offset in range(WINDOW):
        hashes *= 0x01000193
        hashes += codes[offset : offset + len(hashes)]
    return hashes


def _from_letter(text: str, number: int) -> str:
    """The text from the word that holds its letter of that number."""
    for word in _LETTERS.finditer(text):
        if number < len(word[0]):
            return text[word.start() :]
        number -= len(word[0])
    return ""
