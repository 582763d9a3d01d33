"""Choose where to probe next: far from every earlier probe, beside a hit, and where the text changes its words."""

import numpy as np
from numpy.typing import NDArray

from detection.text.analysed import AnalysedText
from detection.text.paragraphs import paragraph_starts

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
Offsets = NDArray[np.int_]

# Distances are in chunks, and what makes a place attractive is in doublings of its distance from the nearest probe.
PARAGRAPH_BREAK = 4  # a probe says little about the next paragraph, since people paste whole ones
NEAR = 3  # how far "beside a hit" reaches
BESIDE_BONUS = 2.5  # borrowings come in company
NOVELTY_BONUS = 5.0  # for a sentence of only new words: more finds single pasted sentences, less spreads more evenly
WEIGHT_BONUS = 0.5  # for each doubling of the summed rarity of a chunk's words

CONTEXT = 15  # sentences on either side, whose words a sentence of the author's own tends to repeat
ASSUMED_TERMS = 3  # familiar ones, added to each sentence so that a short one cannot stand out by chance


class ProbeSelector:
    """Picks the next chunk to probe, by where the chunks lie and how rare they are. Arrays have one entry a chunk."""

    def __init__(self, analysed: AnalysedText, starts: Offsets, weights: Numbers) -> None:
        paragraphs = np.searchsorted(paragraph_starts(analysed.text), starts, "right")
        sentences = np.searchsorted(analysed.sentence_starts, starts, "right") - 1
        self._places = np.arange(len(starts), dtype=float) + PARAGRAPH_BREAK * paragraphs
        self._appeal = NOVELTY_BONUS * novelty(analysed)[sentences] + WEIGHT_BONUS * np.log2(1 + weights)

    def next_place(self, open_: Mask, explained: Mask, probed: Mask) -> int | None:
        """The open chunk to probe. The probes are spread at every moment, however soon the engines block."""
        if not open_.any():
            return None
        places = self._places
        across_edge = 2 * (np.minimum(places - places[0], places[-1] - places) + 1)
        to_hit, to_miss = self._distances(explained), np.minimum(self._distances(probed & ~explained), across_edge)
        beside = to_hit <= NEAR
        distance = np.where(beside, to_miss, np.minimum(to_miss, to_hit))
        scores = np.log2(np.maximum(distance, 1)) + self._appeal + BESIDE_BONUS * beside
        return int(np.argmax(np.where(open_, scores, -np.inf)))

    def _distances(self, marked: Mask) -> Numbers:
        """Each chunk's distance to the nearest marked one."""
        before = np.maximum.accumulate(np.where(marked, self._places, -np.inf))
        after = np.minimum.accumulate(np.where(marked, self._places, np.inf)[::-1])[::-1]
        distances: Numbers = np.minimum(self._places - before, after - self._places)
        return distances


def novelty(analysed: AnalysedText) -> Numbers:
    """(sentences,): the share of each one's terms that no sentence near it holds. Pasted text brings its own words."""
    count = len(analysed.sentence_starts)
    sentences = np.repeat(np.arange(count), np.diff(analysed.sentence_words))
    # One entry for each term of each sentence, sorted, so that the uses of a term are neighbours.
    stride = count + CONTEXT + 1
    uses = np.unique((analysed.terms.astype(np.int64) * stride + sentences)[analysed.terms != 0])
    alone = (np.diff(uses, prepend=-stride) > CONTEXT) & (np.diff(uses, append=2**62) > CONTEXT)
    users = uses % stride
    return np.bincount(users[alone], minlength=count) / (np.bincount(users, minlength=count) + ASSUMED_TERMS)
