"""The evidence that a sentence says what a sentence of the source says, in other words or in another language."""

import re
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detection.analysis.vocabulary import plain_sentences
from detection.matching import thresholds
from detection.matching.chains import SentencePair, best_of_each_sentence
from detection.matching.weights import sentence_scripts
from detection.meaning.sentence_model import Vectors, unit
from detection.meaning.static_vectors import StaticVectors
from detection.text.analysed import AnalysedText
from index.ranges import Indexes, Weights

_NUMBER = re.compile(r"[1-9][0-9]+")
# The ways to read a pair, as the neighbour joined to the document's sentence and that joined to the source's.
_READINGS = np.array([(0, 0), (0, -1), (0, 1), (-1, 0), (1, 0)])


class Sentences:
    """A text's sentences, with static vectors for all. The model reads only those that it is asked about."""

    def __init__(self, text: AnalysedText, static: StaticVectors) -> None:
        self._wordings, self._model = plain_sentences(text), static.model
        pieces = static.model.pieces(self._wordings)
        self.scripts = sentence_scripts(text)
        self.lengths = np.array([max(len(one), 1) for one in pieces], np.float32)
        """(sentences,), in pieces. A sentence and its translation have about as many."""
        self.static = unit(static.sums(pieces))
        self.subjects = _means_of_neighbours(self.static)
        """(sentences, dimensions): what the text is about there."""

    def __len__(self) -> int:
        return len(self._wordings)

    def read(self, sentences: Indexes) -> Vectors:
        """The model's vectors. Each new sentence costs as much as matching a page by its words."""
        return self._model.vectors([self._wordings[at] for at in sentences.tolist()])

    def numbers(self, sentences: Indexes) -> NDArray[np.uint64]:
        """The numbers in each, as a bit for each number."""
        found = (_NUMBER.findall(self._wordings[at]) for at in sentences.tolist())
        return np.array([sum({1 << zlib.crc32(one.encode()) % 64 for one in own}) for own in found], np.uint64)


class Likeness(NamedTuple):
    """What is measured of some pairs: (pairs,), or (readings, pairs)."""

    sentences: Indexes
    others: Indexes
    across: NDArray[np.bool_]
    """The two are in different scripts."""
    by_model: Weights
    static: Weights
    subject: Weights
    unevenness: Weights
    numbers: Weights
    """1 where they share a number, and -1 where each has only others."""
    lengths: Weights
    neighbours: Weights
    """(2, pairs): the model's cosine of the source's sentence with the sentences before and after the document's."""

    @classmethod
    def of(cls, ours: Sentences, theirs: Sentences, sentences: Indexes, others: Indexes) -> "Likeness":
        own, other = _Read.of(ours, sentences), _Read.of(theirs, others)
        readings = [(own.joined(step), other.joined(other_step)) for step, other_step in _READINGS]
        by_model, static = np.stack([np.einsum("ikj,ikj->ki", one[0], another[0]) for one, another in readings], 1)
        numbers, other_numbers = own.numbers[own.places[0]], other.numbers[other.places[0]]
        return cls(
            sentences,
            others,
            ours.scripts[sentences] != theirs.scripts[others],
            by_model,
            static,
            subject_cosines(ours, theirs, sentences, others),
            np.abs(np.log([one[1] / another[1] for one, another in readings])),
            np.where(numbers & other_numbers, 1.0, -1.0 * ((numbers > 0) & (other_numbers > 0))),
            np.minimum(ours.lengths[sentences], 2 * theirs.lengths[others]),
            np.stack(
                [
                    np.einsum("ij,ij->i", unit(own.vectors[own.places[step], 0]), readings[0][1][0][:, 0])
                    for step in (-1, 1)
                ]
            ),
        )

    def pairs(self, worth: Weights) -> list[SentencePair]:
        """The best pairs, each in its best reading. `worth` is (sentences,)."""
        scale = np.where(self.across[:, None], thresholds.TRANSLATION, thresholds.REWRITE).T
        by_model, static, subject, uneven, chance = scale
        evidence = by_model * self.by_model + static * self.static - uneven * self.unevenness
        evidence[1:3] -= thresholds.JOINED
        # A sentence is half of the source's only if it adds to what the other half says.
        is_half = self.by_model[3:] > self.neighbours + thresholds.HALF_GAIN
        evidence[3:] = np.where(is_half, evidence[3:] - thresholds.HALVED, -np.inf)
        best = evidence.max(0) - subject * self.subject - chance
        best += np.where(self.numbers > 0, thresholds.SAME_NUMBER, thresholds.OTHER_NUMBER) * self.numbers
        best = np.minimum(best * fullness(self.lengths), thresholds.MOST_MEANING) * worth[self.sentences]
        step = _READINGS[evidence.argmax(0), 1]
        return best_of_each_sentence(self.sentences, self.others + step.clip(max=0), self.others + step.clip(0), best)


def subject_cosines(ours: Sentences, theirs: Sentences, sentences: Indexes, others: Indexes) -> Weights:
    """The static cosines that the pairs owe to their subject: each sentence's with the other's neighbours."""
    there = np.einsum("ij,ij->i", ours.static[sentences], theirs.subjects[others])
    return np.asarray((there + np.einsum("ij,ij->i", ours.subjects[sentences], theirs.static[others])) / 2)


def fullness(lengths: Weights) -> Weights:
    """The share of its evidence that a sentence of each length keeps: short ones are alike by chance."""
    return np.minimum(lengths / thresholds.FULL_SENTENCE, 1)


class _Read(NamedTuple):
    """Some sentences as the model has read them, with a last, empty one for any neighbour that is not among them."""

    vectors: Vectors
    """(distinct + 1; by the model and static; dimensions), the longer for a longer sentence."""
    lengths: Weights
    numbers: NDArray[np.uint64]
    places: dict[int, Indexes]
    """For each step to a neighbour, and 0 for none: (sentences,)."""

    @classmethod
    def of(cls, text: Sentences, sentences: Indexes) -> "_Read":
        wanted, own = np.unique(sentences, return_inverse=True)
        vectors = np.stack([text.read(wanted), text.static[wanted]], 1) * np.sqrt(text.lengths[wanted])[:, None, None]
        places = {
            step: np.where(wanted[(own + step) % len(wanted)] == sentences + step, own + step, -1)
            for step in (-1, 0, 1)
        }
        return cls(
            np.pad(vectors, ((0, 1), (0, 0), (0, 0))),
            np.append(text.lengths[wanted], [0]),
            text.numbers(wanted),
            places,
        )

    def joined(self, step: int) -> tuple[Vectors, Weights]:
        """The unit vectors and the lengths of the sentences, each with its neighbour at that step."""
        own, other = self.places[0], self.places[step] if step else -1
        return unit(self.vectors[own] + self.vectors[other]), self.lengths[own] + self.lengths[other]


def _means_of_neighbours(vectors: Vectors) -> Vectors:
    sums, at = np.pad(vectors.cumsum(0), ((1, 0), (0, 0))), np.arange(len(vectors))
    firsts, stops = (
        (at - thresholds.SUBJECT_SENTENCES).clip(0),
        (at + thresholds.SUBJECT_SENTENCES + 1).clip(max=len(at)),
    )
    return np.asarray((sums[stops] - sums[firsts] - vectors) / (stops - firsts)[:, None], np.float32)
