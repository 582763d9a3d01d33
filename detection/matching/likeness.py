"""What is measured of a pair of sentences that may say the same, in other words or in another language.

Each word is aligned with the most alike word of the other sentence. Two honest texts on one subject have pairs that
are as alike as a translation's, so a pair is also measured against its neighbours: by how much it stands out from
them, and whether the sentences before and after it are alike in the same order. The fitted scorer weighs all that.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.matching.patches import AlignedPatch
from detection.meaning.words import MeaningWords, Vectors
from index.ranges import Indexes, Weights

CHANCE = 0.25
"""The cosine of two words that have nothing to do with each other may be this high."""
ALIKE, CLOSE = 0.4, 0.55
"""The likeness from which a word may be another's counterpart, and from which it probably is."""
FADING, OFF_DIAGONAL, STEPS = 0.75, 0.85, 3
"""What a neighbour's likeness keeps for each step away, and for a step that splits or joins a sentence."""
BESIDE_LOOSE, FADED = 0.5, 60
"""What a loose match leaves of its evidence about two sentences away, and the distance at which it leaves none."""
PAIRS_A_SENTENCE = 2
RANK = 10
"""The place of the feature that is 0 for a sentence's likeliest pair, and less for the other."""


class Cells(NamedTuple):
    """(pairs,): the likeliest pairs of some sentences, by the sentences' numbers in their texts."""

    sentences: Indexes
    source_firsts: Indexes
    source_lasts: Indexes
    similarities: Vectors
    is_beside_loose: NDArray[np.bool_]
    """It is near a much reworded match by words, in both texts."""
    features: Vectors
    """(pairs, features)"""


def beyond_chance(cosines: Vectors) -> Vectors:
    """How alike the words are, from 0 to 1."""
    return np.asarray(((cosines - CHANCE) / (1 - CHANCE)).clip(0))


def measured(
    ours: MeaningWords,
    paragraphs: Indexes,
    theirs: MeaningWords,
    loose: Weights,
    aligned: AlignedPatch,
    by_model: Vectors | None = None,
) -> Cells:
    """The best pairs of each of the patch's sentences.

    `paragraphs` has each of our sentences' paragraph. `loose` (4, pairs) has the fields of the much reworded pairs
    that were matched by words. `by_model` is the sentence model's cosines, if it is on.
    """
    patch, own, other = aligned[:3]
    words, is_same = beyond_chance(aligned.grid.cosines), aligned.grid.cosines == 1
    blocks, *alignment = aligned.planes()

    def best(values: NDArray[Any]) -> Vectors:
        return np.maximum.reduceat(values, other.firsts, 1)

    found, used = best(words), np.maximum.reduceat(words, own.firsts, 0).T  # (words, the other's sentences)
    same, is_close, numbers = best(is_same).astype(np.float32), found > CLOSE, ours.is_number[own.words, None]
    shares, beyond, before, after = np.split(own.sums(np.hstack(_readings(found))), 4, 1)
    used_shares, used_beyond, *used_joined = (one.T for one in np.split(other.sums(np.hstack(_readings(used))), 4, 1))
    specific = (ours.specific_weights[own.words] / own.weights)[:, None]
    sums = (
        same,
        is_close / np.maximum(is_close.sum(1, keepdims=True), 1),  # words that few other sentences of the source have
        best(_in_phrases(words)),
        same * numbers,
        (1 - same) * numbers,
        found * specific,
        found * (found > ALIKE) * specific * ~ours.is_repeated[own.words, None],  # neither frame nor subject
        np.broadcast_to(specific, found.shape),
    )
    exact, distinctive, phrases, same_numbers, other_numbers, specifics, fresh, specific_size = np.split(
        own.sums(np.hstack(sums, dtype=np.float32)), len(sums), 1
    )

    size, source_size = own.totals[:, None], other.totals
    joined, used_whole = np.maximum(before, after) / size, np.maximum(*used_joined) / source_size
    # It is damped for short sentences, which are alike by chance.
    likeness = (beyond + used_beyond) / (size + source_size + 10)
    cosines = ours.sentence_vectors[patch.rows] @ theirs.sentence_vectors[patch.columns].T
    along, nearness = _along(likeness), cosines - cosines.mean(1, keepdims=True)
    ranked = likeness + (along[1] + along[2]) / 3 + blocks / (size + 10) + (0 if by_model is None else by_model / 2)
    columns = np.argsort(-ranked, 1)[:, :PAIRS_A_SENTENCE]
    rows, columns = np.arange(len(ranked)).repeat(columns.shape[1]), columns.ravel()

    languages = ours.languages[own.words][own.firsts][:, None], theirs.languages[other.words][other.firsts]
    beside_loose = _beside_loose(ours.sentences[patch.rows], theirs.sentences[patch.columns], loose)
    planes = [
        *along, nearness, cosines, ranked - ranked.max(1, keepdims=True),
        shares / size, used_shares / source_size, joined, used_whole, beyond, exact / size, distinctive, phrases / size,
        same_numbers, other_numbers, size, source_size, np.abs(np.log(size / source_size)),
        languages[0] != languages[1],
        specifics / (specific_size + 3), specific_size / size, fresh, fresh / (specific_size + 3),
        *_in_paragraph(likeness.max(1), paragraphs[patch.rows]),
        blocks, blocks / size, *alignment, alignment[0] / size,
        *_in_paragraph(blocks.sum(1) / (own.totals + 5), paragraphs[patch.rows])[:2],
        *_paths(exact / size), *_in_paragraph((exact / size).max(1), paragraphs[patch.rows])[:2],
        *beside_loose,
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
        beside_loose[0][rows, columns] > BESIDE_LOOSE,
        np.ascontiguousarray(features[:, rows, columns].T),
    )


def _beside_loose(sentences: Indexes, source_sentences: Indexes, loose: Weights) -> tuple[Weights, ...]:
    """The evidence of the `loose` pairs, faded by their distance: on the better side, on the worse, and far around.

    Who retells a text goes on through it, but skips sentences and turns them round, so that the words may not align.
    The evidence fades more slowly onward in the source than back.
    """
    matched, source_firsts, source_lasts, evidence = loose[
        :, (loose[0] > sentences[0] - FADED) & (loose[0] < sentences[-1] + FADED)
    ]
    down = sentences[:, None] - matched
    across = source_sentences - (source_firsts + source_lasts)[:, None] / 2
    near, wide = (np.sqrt(evidence.clip(0)) * (down != 0) * fading ** np.abs(down) for fading in (0.6, 0.85))
    before, after = (
        (near * (way * down > 0)) @ np.where(way * across >= 0, 0.85, 0.6) ** np.abs(across) for way in (1, -1)
    )
    return np.maximum(before, after), np.minimum(before, after), wide @ 0.95 ** np.abs(across)


def _in_paragraph(best: Vectors, paragraphs: Indexes) -> tuple[Vectors, ...]:
    """From each sentence's `best` likeness: that of the rest of its paragraph, of its neighbours there, and if any."""
    apart = np.abs(np.arange(len(best))[:, None] - np.arange(len(best)))
    together = (paragraphs[:, None] == paragraphs) & (apart > 0)
    mean, beside = together @ best / (together.sum(1) + 0.5), (best * (together & (apart <= 2))).max(1)
    return mean[:, None], beside[:, None], together.any(1)[:, None]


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


def _paths(likeness: Vectors) -> tuple[Vectors, Vectors]:
    """What the next few pairs along the diagonal bring to each pair: on its better side, and on its worse."""
    grids = np.stack([likeness, likeness[::-1, ::-1]])  # onward, and back
    padded, ahead = np.zeros((2, 2, likeness.shape[0] + 1, likeness.shape[1] + 2), np.float32)
    for _ in range(STEPS):
        padded[:, :-1, :-2] = grids + FADING * ahead[:, :-1, :-2]
        beside = np.maximum(padded[:, 1:, :-2], padded[:, 1:, 2:])
        ahead[:, :-1, :-2] = np.maximum(padded[:, 1:, 1:-1], OFF_DIAGONAL * beside)
    onward, back = ahead[0, :-1, :-2], ahead[1, :-1, :-2][::-1, ::-1]
    return np.maximum(onward, back), np.minimum(onward, back)


def _along(likeness: Vectors) -> tuple[Vectors, ...]:
    """The likeness; its paths; that of the pairs beside it, in order and against the order; and its two margins."""
    against = np.maximum(_shifted(likeness, 1, -1), _shifted(likeness, -1, 1))
    beside = _shifted(likeness, 1, 1), _shifted(likeness, -1, -1)
    return (
        likeness,
        *_paths(likeness),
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
