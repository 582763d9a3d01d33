"""What is measured of a pair of sentences that may say the same, in other words or in another language.

Each word is aligned with the most alike word of the other sentence. Two honest texts on one subject have pairs that
are as alike as a translation's, so a pair is also measured against its neighbours: by how much it stands out from
them, and whether the sentences before and after it are alike in the same order. The fitted scorer weighs all that.
"""

from typing import NamedTuple

import numpy as np

from detection.meaning.words import MeaningWords, Vectors
from index.ranges import Indexes

CHANCE = 0.25
"""The cosine of two words that have nothing to do with each other may be this high."""
SAME_SOUND = 0.8
CLOSE = 0.55
FADING, OFF_DIAGONAL, STEPS = 0.75, 0.85, 3
"""What a neighbour's likeness keeps for each step away, and for a step that splits or joins a sentence."""
PAIRS_A_SENTENCE = 2


class Patch(NamedTuple):
    """Neighbouring sentences of the document and of the source, by their places in their `MeaningWords`."""

    rows: slice
    columns: slice


class Cells(NamedTuple):
    """(pairs,): the likeliest pairs of some sentences, by the sentences' numbers in their texts."""

    sentences: Indexes
    source_firsts: Indexes
    source_lasts: Indexes
    similarities: Vectors
    features: Vectors
    """(pairs, features)"""


class _Side(NamedTuple):
    """One text's words in a patch."""

    words: slice
    firsts: Indexes
    """(sentences,), within `words`."""
    weights: Vectors
    totals: Vectors

    @classmethod
    def of(cls, text: MeaningWords, sentences: slice) -> "_Side":
        bounds = text.bounds[sentences.start : sentences.stop + 1]
        words = slice(bounds[0], bounds[-1])
        return cls(words, bounds[:-1] - bounds[0], text.weights[words], text.sentence_weights[sentences])

    def sums(self, values: Vectors) -> Vectors:
        """From (its words, the other's sentences) to (its sentences, the other's), by the words' weights."""
        spread = np.zeros((len(self.firsts), len(self.weights)), np.float32)
        spread[
            np.arange(len(self.firsts)).repeat(np.diff(self.firsts, append=len(self.weights))),
            np.arange(len(self.weights)),
        ] = self.weights
        return spread @ values


def measured(ours: MeaningWords, theirs: MeaningWords, patch: Patch, by_model: Vectors | None = None) -> Cells:
    """The best pairs of each of the patch's sentences. `by_model` is the sentence model's cosines, if it is on."""
    own, other = _Side.of(ours, patch.rows), _Side.of(theirs, patch.columns)
    is_same = ours.terms[own.words, None] == theirs.terms[other.words]
    sounds_alike = ours.sounds[own.words, None] == theirs.sounds[other.words]
    words = (ours.vectors(own.words) @ theirs.vectors(other.words).T - CHANCE) / (1 - CHANCE)
    words = np.maximum(words, np.maximum(sounds_alike * np.float32(SAME_SOUND), is_same))  # (our words, their words)

    def best(values: Vectors) -> Vectors:
        return np.maximum.reduceat(values, other.firsts, 1)

    found, used = best(words), np.maximum.reduceat(words, own.firsts, 0).T  # (words, the other's sentences)
    same, is_close, numbers = best(is_same).astype(np.float32), found > CLOSE, ours.is_number[own.words, None]
    shares, beyond, before, after = np.split(own.sums(np.hstack(_readings(found))), 4, 1)
    used_shares, used_beyond, *used_joined = (one.T for one in np.split(other.sums(np.hstack(_readings(used))), 4, 1))
    counts = (
        same,
        is_close / np.maximum(is_close.sum(1, keepdims=True), 1),
        best(_in_phrases(words)),
        same * numbers,
        (1 - same) * numbers,
    )
    exact, distinctive, phrases, same_numbers, other_numbers = np.split(
        own.sums(np.hstack(counts, dtype=np.float32)), len(counts), 1
    )

    size, source_size = own.totals[:, None], other.totals
    joined, used_whole = np.maximum(before, after) / size, np.maximum(*used_joined) / source_size
    # It is damped for short sentences, which are alike by chance.
    likeness = (beyond + used_beyond) / (size + source_size + 10)
    cosines = ours.sentence_vectors[patch.rows] @ theirs.sentence_vectors[patch.columns].T
    along = _along(likeness)
    ranked = likeness + (along[1] + along[2]) / 3 + (0 if by_model is None else by_model / 2)
    columns = np.argsort(-ranked, 1)[:, :PAIRS_A_SENTENCE]
    rows, columns = np.arange(len(ranked)).repeat(columns.shape[1]), columns.ravel()

    languages = ours.languages[own.words][own.firsts][:, None], theirs.languages[other.words][other.firsts]
    planes = [
        *along, *_along(cosines - cosines.mean(1, keepdims=True))[:3], cosines, ranked - ranked.max(1, keepdims=True),
        shares / size, used_shares / source_size, joined, used_whole, beyond, exact / size, distinctive, phrases / size,
        same_numbers, other_numbers, *_along(exact / size)[1:3], size, source_size, np.abs(np.log(size / source_size)),
        languages[0] != languages[1],
        *(() if by_model is None else (by_model, *_along(by_model - by_model.mean(1, keepdims=True)))),
    ]  # fmt: skip
    features = np.empty((len(planes), *ranked.shape), np.float32)
    for plane, values in zip(features, planes, strict=True):
        plane[:] = values
    # A sentence may say what two of the source's do.
    gains = (np.maximum(before, after) - shares)[rows, columns] > shares[rows, columns] / 2
    step = np.where(after[rows, columns] > before[rows, columns], 1, -1) * gains
    numbered = theirs.sentences[patch.columns]
    return Cells(
        ours.sentences[patch.rows][rows],
        numbered[columns + step.clip(max=0)],
        numbered[columns + step.clip(min=0)],
        np.where(gains, joined[rows, columns], (shares / size)[rows, columns]),
        np.ascontiguousarray(features[:, rows, columns].T),
    )


def _readings(found: Vectors) -> tuple[Vectors, ...]:
    """Each word's likeness to each sentence: alone, beyond its mean with the rest, and with each neighbour joined."""
    subject = (found.sum(1, keepdims=True) - found) / found.shape[1]
    return found, found - subject, np.maximum(found, _shifted(found, 0, -1)), np.maximum(found, _shifted(found, 0, 1))


def _in_phrases(words: Vectors) -> Vectors:
    """The likeness of two words, as far as the words that follow them are alike too."""
    following = np.zeros_like(words)
    for down, across in ((1, 1), (1, 2), (2, 1)):
        np.maximum(following[:-down, :-across], words[down:, across:], out=following[:-down, :-across])
    return np.minimum(words, following)


def _along(likeness: Vectors) -> tuple[Vectors, ...]:
    """The likeness; that of the best path on from each pair, and back; against the order; and its two margins."""
    paths = []
    for grid in (likeness, likeness[::-1, ::-1]):
        padded, ahead = np.zeros((2, grid.shape[0] + 1, grid.shape[1] + 2), np.float32)
        for _ in range(STEPS):
            padded[:-1, :-2] = grid + FADING * ahead[:-1, :-2]
            ahead[:-1, :-2] = np.maximum(padded[1:, 1:-1], OFF_DIAGONAL * np.maximum(padded[1:, :-2], padded[1:, 2:]))
        paths.append(ahead[:-1, :-2])
    onward, back = paths[0], paths[1][::-1, ::-1]
    against = np.maximum(_shifted(likeness, 1, -1), _shifted(likeness, -1, 1))
    beside = _shifted(likeness, 1, 1), _shifted(likeness, -1, -1)
    return (
        likeness,
        np.maximum(onward, back),
        np.minimum(onward, back),
        np.maximum(*beside),
        np.minimum(*beside),
        against,
        _margin(likeness),
        _margin(likeness.T).T,
    )


def _margin(values: Vectors) -> Vectors:
    """By how much each leads the best of the others in its row."""
    second, first = np.sort(np.hstack([values, np.zeros((len(values), 1), np.float32)]), 1)[:, -2:, None].transpose(
        1, 0, 2
    )
    return np.asarray(values - np.where(values == first, second, first))


def _shifted(values: Vectors, down: int, across: int) -> Vectors:
    """At each place, the value so far from it, or 0 beyond the edge. A step is 1 at most."""
    padded = np.zeros((values.shape[0] + 2, values.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = values
    return padded[1 + down : 1 + down + values.shape[0], 1 + across : 1 + across + values.shape[1]]
